-- The server's configuration, for vim.lsp.enable. Override it with vim.lsp.config("patois", {...}).
return {
  cmd = { "patois", "lsp" },
  filetypes = { "shaderslang" },
  root_markers = { "patois.json", "slangdconfig.json", ".git" },
}
