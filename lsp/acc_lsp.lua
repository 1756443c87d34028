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

local function show_lenses(_, bufnr)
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

---@type vim.lsp.Config
return {
  cmd = { 'acc-lsp', 'serve' },
  filetypes = { 'mlir' },
  root_markers = { 'acc-lsp.toml', '.git' },
  commands = { ['acc-lsp.showLocations'] = show_locations },
  on_attach = show_lenses,
}
