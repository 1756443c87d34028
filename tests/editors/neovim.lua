-- nvim --clean --headless -l neovim.lua REPOSITORY FILE SCENARIO SECONDS SETTINGS
local repository, file, scenario, seconds, settings = unpack(arg)

local function wait_for(what, condition)
  assert(vim.wait(seconds * 1000, condition, 20), 'gave up waiting for ' .. what)
end

local function type_keys(keys)
  vim.api.nvim_feedkeys(vim.keycode(keys), 'tx', false)
end

local function go_to(text)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search('\\V' .. text, 'c') > 0, 'no ' .. text)
end

local function errors()
  return vim.diagnostic.get(0, { severity = vim.diagnostic.severity.ERROR })
end

local function first_error()
  wait_for('an error', function()
    return #errors() > 0
  end)
  return errors()[1]
end

local function line_begins(text)
  return function()
    return vim.startswith(vim.api.nvim_get_current_line(), text)
  end
end

local function shows(text)
  return function()
    return vim.fn.search('\\V' .. text, 'nw') > 0
  end
end

local function run_lens(text)
  go_to(text)
  wait_for('a lens', function()
    -- Neovim 0.12 takes a filter, and wraps each lens.
    local lenses = vim.lsp.codelens.get(vim.lsp.codelens.enable and { bufnr = 0 } or 0)
    return vim.iter(lenses):any(function(found)
      return (found.lens or found).range.start.line + 1 == vim.fn.line('.')
    end)
  end)
  vim.lsp.codelens.run()
end

local scenarios = {}

function scenarios.fix_by_typing()
  assert(first_error().code == 'seq-with-parallelism' and #errors() == 1, vim.inspect(errors()))
  go_to('seq =')
  type_keys('ciwindependent<Esc>')
  wait_for('the error to go', function()
    return #errors() == 0
  end)
end

function scenarios.implicit_routine()
  go_to('@clamp(%old)')
  vim.lsp.buf.code_action({
    context = { only = { 'refactor.rewrite.acc-implicit-routine' } },
    apply = true,
  })
  wait_for('the routine', shows('func(@clamp) implicit'))
end

function scenarios.definition()
  go_to('@scale_routine, <vector>')
  vim.lsp.buf.definition()
  wait_for('the jump', line_begins('acc.routine @scale_routine'))
end

function scenarios.lenses()
  run_lens('func.func private @scale')
  wait_for('the jump', line_begins('func.func @scale_device'))
  run_lens('func.func @scale_device')
  wait_for('the list', function()
    return vim.bo.buftype == 'quickfix'
  end)
  type_keys('<CR>')
  wait_for('the routine', line_begins('acc.routine @scale_routine'))
end

function scenarios.settings()
  wait_for("main's verdict", function()
    return vim.iter(errors()):any(function(found)
      return found.code == 'wrong-spelling'
    end)
  end)
end

local function wait_for_the_build()
  wait_for("the build's passes", function()
    return vim.list_contains(vim.fn.getcompletion('AccRunPass cse,canon', 'cmdline'), 'cse,canonicalize')
  end)
end

function scenarios.verdict()
  local found = first_error()
  assert(found.source == 'mlir-opt' and found.lnum == 1, vim.inspect(found))
end

function scenarios.pass_of_the_build()
  wait_for_the_build()
  vim.cmd('AccRunPass cse')
  wait_for('the edit', shows('%one, %one'))
end

function scenarios.dump()
  wait_for_the_build()
  vim.cmd('AccDumpPipeline cse,canonicalize')
  wait_for('the dump', shows('IR Dump After Canonicalizer'))
  go_to('arith.addi')
  vim.lsp.buf.code_action({
    filter = function(action)
      return action.title:find('goes')
    end,
    apply = true,
  })
  wait_for('the pass that removed it', function()
    return vim.api.nvim_get_current_line():find('Canonicalizer')
  end)
  run_lens('IR Dump After Canonicalizer')
  wait_for('the difference', shows('\\^-\\.\\*arith.addi'))
  assert(vim.bo.filetype == 'diff' and vim.bo.readonly)
end

function scenarios.failing_test()
  run_lens('RUN:')
  local found = first_error()
  assert(found.code == 'test-failure' and found.lnum + 1 == 16, vim.inspect(found))
end

function scenarios.format()
  vim.lsp.buf.format({ timeout_ms = seconds * 1000 })
end

function scenarios.signature()
  go_to('%a : memref<64xf32>) ->')
  vim.lsp.buf.signature_help()
  wait_for('the signature', function()
    local popup = vim.b.lsp_floating_preview
    return popup and vim.fn.getbufoneline(vim.fn.winbufnr(popup), 2):find('varPtr')
  end)
end

vim.opt.runtimepath:prepend(repository)
vim.lsp.config('acc_lsp', { settings = { ['acc-lsp'] = vim.json.decode(settings) } })
vim.lsp.enable('acc_lsp')
vim.cmd.edit(vim.fn.fnameescape(file))
wait_for('the server', function()
  return vim.fn.exists(':AccRunPass') == 2
end)
local window = vim.api.nvim_get_current_win()
scenarios[scenario]()
vim.api.nvim_set_current_win(window)
vim.cmd('silent write')
assert(vim.v.errmsg == '', vim.v.errmsg)
