vim.filetype.add({ extension = { slang = "shaderslang", slangh = "shaderslang" } })
vim.lsp.enable("patois")

vim.api.nvim_create_user_command("PatoisCheckpoints", function(command)
  require("patois").checkpoints(command.args ~= "" and command.args or nil)
end, { nargs = "?", desc = "List what each backward derivative stores" })

vim.api.nvim_create_user_command("PatoisRun", function(command)
  require("patois").run({ entry = command.fargs[1], device = command.fargs[2] })
end, { nargs = "*", desc = "Run a compute kernel: [entry point] [device]" })

vim.api.nvim_create_user_command("PatoisCancel", function()
  require("patois").cancel()
end, { desc = "Stop the kernels and reports that are running" })
