-- Drives real Neovim, with our plug-in, against the built server.
vim.opt.runtimepath:prepend(vim.fn.fnamemodify("../../editors/neovim", ":p"))
vim.cmd("filetype plugin indent on | runtime plugin/patois.lua | set shiftwidth=4 expandtab hidden")
local messages = {}
vim.notify = function(text) table.insert(messages, text) end

local function await(what, condition)
  assert(vim.wait(120000, condition, 10), "timed out waiting for " .. what .. vim.inspect(messages))
end
local function same(found, expected)
  assert(vim.deep_equal(found, expected), vim.inspect(found) .. " is not " .. vim.inspect(expected))
end
local function move_to(pattern)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search(pattern) > 0, pattern)
end
local function text_of(buffer)
  return table.concat(vim.fn.getbufline(buffer, 1, "$"), "\n")
end
local function await_text(buffer, text)
  await(text, function() return text_of(buffer):find(text, 1, true) end)
end
local function await_message(text)
  await(text, function() return table.concat(messages):find(text, 1, true) end)
end
local function await_entry(text)
  local entry
  await(text, function()
    entry = vim.iter(vim.fn.getqflist()):find(function(item) return item.text:find(text, 1, true) end)
    return entry ~= nil
  end)
  return { vim.fs.basename(vim.fn.bufname(entry.bufnr)), entry.lnum }
end

local folder = vim.fn.tempname() .. " é"
vim.fn.mkdir(folder)
for name in vim.fs.dir("project") do
  vim.uv.fs_copyfile("project/" .. name, folder .. "/" .. name)
end
local indented = vim.fn.readfile("indented.slang")
vim.fn.chdir(folder)

vim.lsp.config("patois", { cmd = { "no-such-patois", "lsp" } })
vim.cmd.PatoisCheckpoints()
await_message("Cannot find 'no-such-patois'. Put it on PATH")
vim.lsp.config("patois", { cmd = { vim.env.PATOIS, "lsp" } })

-- Syntax.
vim.cmd.edit("shape.slang")
vim.fn.setline(1, vim.tbl_map(vim.trim, indented))
vim.cmd("silent normal! gg=G")
same(vim.fn.getline(1, "$"), indented)
vim.treesitter.get_parser():parse()
same(vim.iter(vim.treesitter.get_captures_at_pos(0, 10, 7)):last().capture, "function")
vim.wo.foldmethod = "expr"
same({ vim.fn.foldlevel(9), vim.fn.foldlevel(16), vim.fn.foldlevel(33) }, { 0, 1, 3 })
vim.wo.foldmethod = "manual"
vim.wo.foldenable = false
for keys, expected in pairs({ ["5Gwyif"] = "return height;", ["12G^yaa"] = "float x,", ["33Gyal"] = "for (int i" }) do
  vim.cmd("silent normal " .. keys)
  same(vim.fn.getreg('"'):sub(1, #expected), expected)
end
vim.cmd("normal Govoid typed()\r{\rif (true) {\rreturn;\r}\r}")
same(vim.fn.getline(#indented + 1, "$"), { "void typed()", "{", "    if (true) {", "        return;", "    }", "}" })

-- The server. The fix is never saved: everything after it must use the buffer.
vim.cmd.edit("main.slang")
local main = vim.api.nvim_get_current_buf()
await("a diagnostic", function() return #vim.diagnostic.get(main) > 0 end)
same(vim.tbl_map(function(each) return { each.lnum + 1, each.code } end, vim.diagnostic.get(main)), { { 13, "E30015" } })
move_to("cubed")
vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.title == "Change to 'cube'" end })
await("the diagnostic to go", function() return #vim.diagnostic.get(main) == 0 end)

move_to("cube(x)")
vim.lsp.buf.hover()
await("the hover window", function() return vim.b[main].lsp_floating_preview ~= nil end)
await_text(vim.api.nvim_win_get_buf(vim.b[main].lsp_floating_preview), "Cubes its argument")

vim.lsp.buf.definition()
await("the jump", function() return vim.fn.expand("%:t") == "curves.slang" end)
same(vim.api.nvim_win_get_cursor(0), { 3, 6 })
await("the server to attach", function() return #vim.lsp.get_clients({ bufnr = 0 }) > 0 end)
vim.cmd.PatoisGradcheck()
same(await_entry("cube passed"), { "curves.slang", 3 })
same(await_entry("at fault is halveBackward"), { "curves.slang", 9 })
vim.lsp.buf.rename("third")
await_text(main, "x = third(x);")
await_text("curves.slang", "float third(float x)")
vim.cmd("PatoisCall third 2")
await_text("patois://results", "result = 8")
vim.api.nvim_set_current_buf(main)

vim.cmd.PatoisCheckpoints("raise")
same(await_entry("raise stores 8 bytes"), { "main.slang", 10 })
vim.cmd.PatoisRun()
await_text("patois://results", "slope = [2304]") -- The derivative of x^9 at 2.
vim.cmd("PatoisCall! third 2")
await_text("patois://results", "d result / d x = 12")
move_to("^void computeMain")
vim.cmd.PatoisCode("cuda")
await_text("patois://code", "__global__")

vim.cmd.PatoisConfiguration("final")
await("the switch", function() return vim.lsp.get_clients({ bufnr = main })[1].settings.patois ~= nil end)
vim.cmd.PatoisCheckpoints("raise")
await_entry("raise stores 12 bytes")

local progress = {}
vim.api.nvim_create_autocmd("LspProgress", { callback = function(event) progress = event.data.params.value end })
vim.cmd.PatoisRun("spins=true")
await("the kernel to start", function() return progress.message == "running" end)
vim.cmd.PatoisCancel()
await("the kernel to stop", function() return progress.kind == "end" end)

vim.cmd("silent checkhealth patois")
await_text("health://", "OK the parser")
await_text("health://", "OK cpu: ")
assert(not text_of("health://"):find("ERROR"), text_of("health://"))

vim.cmd("help :PatoisRun")
same(vim.fn.expand("%:t"), "patois.txt")

local client = vim.lsp.get_clients({ name = "patois" })[1]
client:stop()
await("the server to exit", function() return vim.lsp.get_client_by_id(client.id) == nil end)
vim.lsp.start(vim.tbl_extend("force", vim.lsp.config.patois, { cmd = { "sh", "-c", "kill -SEGV $$" } }), { attach = false })
await_message("The patois server crashed")
print("neovim: passed\n")
