-- nvim --clean --headless -l neovim.lua REPOSITORY FILE SCENARIO SECONDS
local repository, file, scenario, seconds = unpack(arg)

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

local function line_begins(text)
  return function()
    return vim.startswith(vim.api.nvim_get_current_line(), text)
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
  wait_for('the error', function()
    return #errors() > 0
  end)
  assert(#errors() == 1 and errors()[1].code == 'seq-with-parallelism', vim.inspect(errors()))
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
  wait_for('the routine', function()
    return vim.fn.search('\\Vfunc(@clamp) implicit', 'nw') > 0
  end)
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

vim.opt.runtimepath:prepend(repository)
if scenario == 'settings' then
  vim.lsp.config('acc_lsp', { settings = { ['acc-lsp'] = { llvm = 'main' } } })
end
vim.lsp.enable('acc_lsp')
vim.cmd.edit(vim.fn.fnameescape(file))
wait_for('the server', function()
  return #vim.lsp.get_clients({ bufnr = 0, name = 'acc_lsp' }) > 0
end)
scenarios[scenario]()
vim.cmd('silent write')
assert(vim.v.errmsg == '', vim.v.errmsg)
