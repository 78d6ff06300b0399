vim.bo.cindent = true
vim.bo.cinoptions = ":0,(s,m1,j1"
if require("patois.syntax").load() then
  vim.bo.indentexpr = "v:lua.require'patois.syntax'.indent(v:lnum)"
end
vim.b.undo_indent = "setlocal cindent< cinoptions< indentexpr<"
