-- Commands for the server's own requests. Everything else is Neovim's built-in client.
local M = {}

local function request(method, params, show)
  local client = vim.lsp.get_clients({ name = "patois", bufnr = 0 })[1]
  if not client then
    return vim.notify("patois is not attached to this buffer", vim.log.levels.ERROR)
  end
  params.textDocument = vim.lsp.util.make_text_document_params()
  client:request(method, params, function(failure, result)
    if failure then
      return vim.notify(failure.message, vim.log.levels.ERROR)
    end
    show(result)
  end, 0)
end

--- Fills the quickfix list with the checkpoint report of the buffer, or of one function.
function M.checkpoints(name)
  local path = vim.api.nvim_buf_get_name(0)
  request("patois/checkpoints", { ["function"] = name }, function(report)
    local items = {}
    local function add(file, line, ...)
      table.insert(items, { filename = file, lnum = line, text = string.format(...) })
    end
    for _, context in ipairs(report.contexts) do
      add(context.file, context.line, "%s stores %d bytes, %d at its peak", context["function"], context.bytes, context.peakBytes)
      for _, item in ipairs(context.items) do
        add(context.file, item.line, "%s %s: %d x %d bytes, %s", item.type, item.name, item.count, item.bytes, item.reason)
      end
    end
    for _, skipped in ipairs(report.skipped) do
      add(path, skipped.line, "%s: %s", skipped["function"], skipped.reason)
    end
    vim.fn.setqflist({}, " ", { title = "Checkpoints", items = items })
    vim.cmd("copen | wincmd p")
  end)
end

--- Runs a kernel of the buffer as it is, saved or not. Options: entry, device, groups, bind.
function M.run(options)
  request("patois/run", options or {}, function(result)
    local lines = { string.format("%s: %.3f ms", result.device, result.kernelMs) }
    for name, values in vim.spairs(result.outputs) do
      table.insert(lines, name .. " = " .. vim.json.encode(values))
    end
    vim.notify(table.concat(lines, "\n"))
  end)
end

function M.cancel()
  for _, client in ipairs(vim.lsp.get_clients({ name = "patois" })) do
    for id, pending in pairs(client.requests) do
      if pending.type == "pending" and (vim.startswith(pending.method, "patois/") or pending.method == "workspace/executeCommand") then
        client:cancel_request(id)
      end
    end
  end
end

return M
