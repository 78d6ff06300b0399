-- :checkhealth patois
local M = {}

function M.check()
  local health = vim.health
  health.start("patois")
  if vim.fn.has("nvim-0.11") == 0 then
    return health.error("Neovim 0.11 or later is needed")
  end
  local executable, advice = require("patois").executable()
  if not executable then
    return health.error(advice)
  end
  health.ok(vim.trim(vim.system({ executable, "--version" }):wait().stdout) .. " at " .. executable)

  local syntax = require("patois.syntax")
  local parser, problem = syntax.load()
  if parser then
    health.ok("the parser " .. parser)
    for _, name in ipairs({ "highlights", "indents", "folds", "textobjects" }) do
      local loaded, query = pcall(vim.treesitter.query.get, syntax.language, name)
      if not (loaded and query) then
        health.error(name .. ".scm does not load: " .. tostring(query), "Use the plug-in of this release of patois.")
      end
    end
  else
    health.warn(problem)
  end
  for _, client in ipairs(vim.lsp.get_clients({ name = "patois" })) do
    health.ok("a server runs for " .. (client.root_dir or "single files"))
  end

  health.start("Devices")
  local listing = vim.system({ executable, "devices", "--format", "json" }):wait()
  if listing.code ~= 0 then
    return health.error(vim.trim(listing.stderr), "Install patois whole: patois-worker must be beside it.")
  end
  for _, device in ipairs(vim.json.decode(listing.stdout).devices) do
    health[device.available and "ok" or "info"](device.name .. ": " .. device.description)
  end
end

return M
