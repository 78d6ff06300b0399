local syntax = require("patois.syntax")
vim.bo.commentstring = "// %s"
vim.bo.errorformat = [=[%f:%l:%c: %trror[%*[^]]]: %m,%f:%l:%c: %tarning[%*[^]]]: %m,%-G%.%#]=]
vim.bo.makeprg = "patois check"
local undo = { vim.b.undo_ftplugin or "", "setlocal commentstring< errorformat< makeprg<" }

local parser, advice = syntax.load()
if parser then
  vim.treesitter.start(0, syntax.language)
  vim.wo[0][0].foldexpr = "v:lua.vim.treesitter.foldexpr()"
  table.insert(undo, "call v:lua.vim.treesitter.stop()")
else
  vim.notify_once(advice, vim.log.levels.WARN)
end

for key, object in pairs(parser and not vim.g.no_plugin_maps and { f = "function", c = "class", l = "loop", a = "parameter" } or {}) do
  for prefix, part in pairs({ a = "outer", i = "inner" }) do
    local select = ("<Cmd>lua require('patois.syntax').select('%s.%s')<CR>"):format(object, part)
    vim.keymap.set({ "x", "o" }, prefix .. key, select, { buffer = true, desc = part .. " " .. object })
    table.insert(undo, ("execute 'silent! xunmap <buffer> %s' | execute 'silent! ounmap <buffer> %s'"):format(prefix .. key, prefix .. key))
  end
end
vim.b.undo_ftplugin = table.concat(undo, " | ")

require("patois.dap").register()
