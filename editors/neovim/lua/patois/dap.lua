-- The adapter and the configurations for nvim-dap.
local M = {}

--- Starts `patois dap`, beside the executable that serves the language.
function M.adapter(callback)
  local path, advice = require("patois").executable()
  if not path then
    return vim.notify(advice, vim.log.levels.ERROR)
  end
  callback({ type = "executable", command = path, args = { "dap" } })
end

local function words(prompt)
  return function() return vim.split(vim.fn.input(prompt), "%s+", { trimempty = true }) end
end

local function of_function(name, grad)
  return {
    type = "patois",
    request = "launch",
    name = name,
    program = "${file}",
    ["function"] = function() return vim.fn.input("Function: ", vim.fn.expand("<cword>")) end,
    arguments = words("Arguments, such as 0.5 [1,2], or none for random ones: "),
    grad = grad,
  }
end

M.configurations = {
  { type = "patois", request = "launch", name = "Kernel", program = "${file}", bind = words("NAME=VALUE...: ") },
  of_function("Function", false),
  of_function("Gradient of a function", true),
}

--- Gives nvim-dap, or nil if it is not installed. What the user has set is kept.
function M.register()
  local found, dap = pcall(require, "dap")
  if not found then
    return nil
  end
  dap.adapters.patois = dap.adapters.patois or M.adapter
  dap.configurations.shaderslang = dap.configurations.shaderslang or M.configurations
  return dap
end

--- Debugs the buffer's file, with those launch arguments. It stops on entry unless there are breakpoints.
function M.start(arguments)
  local dap = M.register()
  if not dap then
    return vim.notify("Debugging needs the plug-in nvim-dap.", vim.log.levels.ERROR)
  end
  vim.cmd("silent update")
  dap.run(vim.tbl_extend("force", {
    type = "patois",
    request = "launch",
    name = arguments["function"] or arguments.entry or "Kernel",
    program = vim.api.nvim_buf_get_name(0),
    stopOnEntry = vim.tbl_isempty(require("dap.breakpoints").get()),
  }, arguments))
end

return M
