-- Drives real Neovim, with our plug-in, against the built server.
vim.opt.runtimepath:prepend(vim.fn.fnamemodify("../../editors/neovim", ":p"))
vim.lsp.config("patois", { cmd = { vim.env.PATOIS, "lsp" } })
vim.cmd("filetype on | runtime plugin/patois.lua")

local function await(what, condition)
  assert(vim.wait(60000, condition, 10), "timed out waiting for " .. what)
end

local function moveTo(pattern)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search(pattern) > 0, pattern)
end

local folder = vim.fn.tempname() .. " é"
vim.fn.mkdir(folder)
vim.fn.writefile({ "{}" }, folder .. "/patois.json")
vim.fn.writefile({ "/// Cubes its argument.", "[Differentiable]", "float cube(float x) { return x * x * x; }" }, folder .. "/curves.slang")
vim.fn.writefile({
  "import curves;",
  "//TEST_INPUT: ubuffer(data=[0], stride=4):out,name=slope",
  "RWStructuredBuffer<float> slope;",
  "[Differentiable]",
  "float twice(float x) {",
  "    for (int i = 0; i < 2; i++) x = cubed(x);",
  "    return x;",
  "}",
  "[numthreads(1, 1, 1)]",
  "void computeMain() { var x = diffPair(2.0); bwd_diff(twice)(x, 1.0); slope[0] = x.d; }",
}, folder .. "/main.slang")

vim.cmd.edit(vim.fn.fnameescape(folder .. "/main.slang"))
local main = vim.api.nvim_get_current_buf()
await("a diagnostic", function() return #vim.diagnostic.get(main) > 0 end)
local found = vim.diagnostic.get(main)
assert(#found == 1 and found[1].lnum == 5 and found[1].code == "E30015", vim.inspect(found))

-- The fix is never saved: everything after it must use the buffer.
moveTo("cubed")
vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.title == "Change to 'cube'" end })
await("the diagnostic to go", function() return #vim.diagnostic.get(main) == 0 end)

moveTo("cube(x)")
vim.lsp.buf.hover()
await("the hover window", function() return vim.b[main].lsp_floating_preview ~= nil end)
local popup = vim.api.nvim_win_get_buf(vim.b[main].lsp_floating_preview)
local hover = table.concat(vim.api.nvim_buf_get_lines(popup, 0, -1, false), "\n")
assert(hover:find("float cube(float x)", 1, true) and hover:find("Cubes its argument", 1, true), hover)

vim.lsp.buf.definition()
await("the jump", function() return vim.fn.expand("%:t") == "curves.slang" end)
assert(vim.deep_equal(vim.api.nvim_win_get_cursor(0), { 3, 6 }))
vim.api.nvim_set_current_buf(main)

local shown
vim.notify = function(text) shown = text end
vim.cmd.PatoisCheckpoints("twice")
await("the checkpoint report", function() return shown or #vim.fn.getqflist() > 0 end)
local report = vim.iter(vim.fn.getqflist()):find(function(item) return item.text:find("^twice stores %d+ bytes") end)
assert(report and report.lnum == 5, shown or vim.inspect(vim.fn.getqflist()))

vim.cmd.PatoisRun()
await("the kernel's result", function() return shown ~= nil end)
-- The derivative of x^9 at 2.
assert(shown:find("slope = %[2304"), shown)

local client = vim.lsp.get_clients({ name = "patois" })[1]
client:stop()
await("the server to exit", function() return vim.lsp.get_client_by_id(client.id) == nil end)
print("neovim: passed\n")
