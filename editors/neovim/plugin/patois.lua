vim.filetype.add({
  extension = { slang = "shaderslang", slangh = "shaderslang" },
  filename = { ["patois.json"] = "jsonc" },
  pattern = { [".*%.job%.json"] = "jsonc.patoisjob" },
})
vim.lsp.enable("patois")

local function command(name, description, action, words)
  vim.api.nvim_create_user_command("Patois" .. name, function(given)
    action(require("patois"), given.fargs, given.bang)
  end, {
    desc = description,
    nargs = "*",
    bang = vim.endswith(name, "Call"),
    complete = function(start)
      return vim.tbl_filter(function(word) return vim.startswith(word, start) end, words and words() or {})
    end,
  })
end

local devices = { "cpu", "cuda", "vulkan", "webgpu", "interpreter" }

command("Checkpoints", "List what each backward derivative stores: [function]", function(patois, words)
  patois.checkpoints({ ["function"] = words[1] })
end)

command("Run", "Run a kernel or a job: [entry point] [device] [X,Y,Z] [NAME=VALUE]...", function(patois, words)
  local options = { bind = {} }
  for _, word in ipairs(words) do
    if word:find("=") then
      table.insert(options.bind, word)
    else
      options[vim.list_contains(devices, word) and "device" or word:find("^%d") and "groups" or "entry"] = word
    end
  end
  patois.run(options)
end, function() return devices end)

command("Gradcheck", "Hold derivatives against finite differences: [function]", function(patois, words)
  patois.gradcheck({ ["function"] = words[1] })
end)

command("Call", "Call a function, with ! for its gradient: function [argument]...", function(patois, words, bang)
  patois.call({ ["function"] = words[1], arguments = vim.list_slice(words, 2), grad = bang })
end)

command("Debug", "Debug a kernel: [entry point] [X,Y,Z] [@X,Y,Z] [NAME=VALUE]...", function(patois, words)
  local options = { bind = {} }
  for _, word in ipairs(words) do
    if word:find("=") then
      table.insert(options.bind, word)
    elseif word:find("^@?%d") then
      options[word:find("^@") and "thread" or "groups"] = vim.tbl_map(tonumber, vim.split(word:match("%d.*"), ","))
    else
      options.entry = word
    end
  end
  patois.debug(options)
end)

command("DebugCall", "Debug a function, with ! its gradient: function [argument]...", function(_, words, bang)
  require("patois.dap").start({ ["function"] = words[1] or vim.fn.expand("<cword>"), arguments = vim.list_slice(words, 2), grad = bang })
end)

command("Code", "Show the generated code of what is at the cursor: [target]", function(patois, words)
  patois.code(words[1] or "cuda")
end, function() return vim.tbl_keys(require("patois").filetypes) end)

command("Configuration", "Switch to a configuration of patois.json: [name]", function(patois, words)
  patois.configuration(words[1])
end)

command("Cancel", "Stop the kernels and reports that are running", function(patois)
  patois.cancel()
end)
