-- Drives real nvim-dap, from the folder that $NVIM_DAP names, with our plug-in's configuration.
if not vim.env.NVIM_DAP then
  print("set NVIM_DAP to a checkout of nvim-dap\n")
  os.exit(77)
end
vim.opt.runtimepath:prepend({ vim.fn.fnamemodify("../../editors/neovim", ":p"), vim.env.NVIM_DAP })
vim.cmd("filetype plugin on | runtime plugin/patois.lua")
vim.lsp.config("patois", { cmd = { vim.env.PATOIS, "lsp" } })
vim.cmd.edit("debugged.slang")

local dap = require("dap")
local function await(what, condition)
  assert(vim.wait(120000, condition, 10), "timed out waiting for " .. what)
end
local function await_frame(name, line)
  await(name, function()
    local frame = dap.session() and dap.session().current_frame
    return frame and frame.name == name and frame.line == line
  end)
end
local function finish()
  dap.terminate()
  await("the session to end", function() return not dap.session() end)
end

assert(#dap.configurations.shaderslang == 3)
await("the server", function() return #vim.lsp.get_clients({ name = "patois", bufnr = 0 }) > 0 end)
vim.cmd.PatoisDebug("2,1,1", "@1", "gain=3")
await_frame("computeMain", 13)
assert(dap.session().threads[1].name == "Thread (1, 0, 0)")
finish()

vim.fn.cursor(7, 1)
dap.toggle_breakpoint()
vim.cmd("PatoisDebugCall! square 2")
await_frame("square", 7)
dap.continue()
await_frame("square (reverse sweep)", 7)
finish()
print("nvim-dap: passed\n")
