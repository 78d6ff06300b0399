-- The server's configuration, for vim.lsp.enable. Override it with vim.lsp.config("patois", {...}).
local function through(action)
  return function(command)
    require("patois")[action](command.arguments[1])
  end
end

return {
  cmd = { "patois", "lsp" },
  filetypes = { "shaderslang", "jsonc.patoisjob" },
  root_markers = { "patois.json", "slangdconfig.json", ".git" },
  -- What a code lens does.
  commands = {
    ["patois.checkpoints"] = through("checkpoints"),
    ["patois.run"] = through("run"),
    ["patois.gradcheck"] = through("gradcheck"),
  },
  on_exit = function(status, signal)
    if status ~= 0 or signal > 0 and signal ~= 15 then
      vim.schedule(function()
        vim.notify("The patois server crashed. :edit starts it again; please report :checkhealth vim.lsp's log.", vim.log.levels.ERROR)
      end)
    end
  end,
}
