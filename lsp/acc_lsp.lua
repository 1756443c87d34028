-- With this repository on the runtime path: vim.lsp.enable('acc_lsp')

--- What running a code lens does: go to its one target, or list several.
local function show_locations(command, context)
  local encoding = assert(vim.lsp.get_client_by_id(context.client_id)).offset_encoding
  local locations = command.arguments[3]
  if #locations == 0 then
    vim.notify('What this names is not in the file', vim.log.levels.INFO)
  elseif #locations == 1 then
    vim.lsp.util.show_document(locations[1], encoding, { focus = true })
  else
    local items = vim.lsp.util.locations_to_items(locations, encoding)
    vim.fn.setqflist({}, ' ', { title = command.title, items = items })
    vim.cmd('botright copen')
  end
end

--- What the server generates, such as a test's output, opens beside the file that it comes from.
local function show_document(err, params, context)
  local path = vim.uri_to_fname(params.uri)
  if path:match('[/\\]acc%-lsp%-[^/\\]+[/\\]%d+[/\\][^/\\]+$') and vim.fn.bufwinid(path) < 0 then
    vim.cmd('rightbelow vertical sview ' .. vim.fn.fnameescape(path))
  end
  return vim.lsp.handlers['window/showDocument'](err, params, context)
end

local function show_lenses(bufnr)
  if vim.lsp.codelens.enable then
    vim.lsp.codelens.enable(true, { bufnr = bufnr })
    return
  end
  -- Neovim 0.11 does not keep lenses up to date by itself.
  local function refresh()
    vim.lsp.codelens.refresh({ bufnr = bufnr })
  end
  vim.api.nvim_create_autocmd({ 'BufEnter', 'InsertLeave', 'TextChanged' }, {
    group = vim.api.nvim_create_augroup('acc_lsp.lenses.' .. bufnr, {}),
    buffer = bufnr,
    callback = refresh,
  })
  refresh()
end

--- The commands that need an argument. All else is a code action or a lens.
local function add_commands(client, bufnr)
  local function request(name, argument)
    argument.uri = vim.uri_from_bufnr(bufnr)
    return { command = 'acc-lsp.' .. name, arguments = { argument } }
  end

  local function execute(name, argument, use)
    client:request('workspace/executeCommand', request(name, argument), function(err, result)
      if err then
        vim.notify(err.message, vim.log.levels.ERROR)
      elseif use then
        use(result)
      end
    end, bufnr)
  end

  local function pass_names(typed)
    local listing = request('listPasses', {})
    local answer = client:request_sync('workspace/executeCommand', listing, 5000, bufnr)
    local before, word = typed:match('^(.-)([%w-]*)$')
    local names = {}
    for _, pass in ipairs(answer and answer.result or {}) do
      if vim.startswith(pass.name, word) then
        table.insert(names, before .. pass.name)
      end
    end
    return vim.fn.uniq(vim.fn.sort(names))
  end

  local function apply(result)
    local said = type(result.messages) == 'string' and result.messages or ''
    if said ~= '' or #result.edits == 0 then
      vim.notify(said ~= '' and said or 'That changes nothing in this file')
    end
    local loss = type(result.plainBecause) == 'string' and result.plainBecause
    if loss and vim.fn.confirm(loss, '&Apply it anyway\n&Cancel', 2) ~= 1 then
      return
    elseif result.version ~= vim.lsp.util.buf_versions[bufnr] then
      vim.notify('The file has changed. Run the pass again.', vim.log.levels.WARN)
    else
      vim.lsp.util.apply_text_edits(result.edits, bufnr, client.offset_encoding)
    end
  end

  vim.api.nvim_buf_create_user_command(bufnr, 'AccRunPass', function(given)
    execute('runPass', { pipeline = given.args, fromBuild = given.bang }, apply)
  end, { nargs = 1, bang = true, complete = pass_names, desc = 'Apply a pass or a pipeline' })
  vim.api.nvim_buf_create_user_command(bufnr, 'AccDumpPipeline', function(given)
    execute('dumpPipeline', { pipeline = given.args })
  end, { nargs = 1, complete = pass_names, desc = 'Show the IR after each pass of a pipeline' })
end

---@type vim.lsp.Config
return {
  cmd = { 'acc-lsp', 'serve' },
  filetypes = { 'mlir' },
  root_markers = { 'acc-lsp.toml', '.git' },
  commands = { ['acc-lsp.goTo'] = show_locations },
  handlers = { ['window/showDocument'] = show_document },
  on_attach = function(client, bufnr)
    show_lenses(bufnr)
    add_commands(client, bufnr)
  end,
}
