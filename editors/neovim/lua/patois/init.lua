-- Commands for the server's own requests. Everything else is Neovim's built-in client.
local M = {}

--- Of each target's code.
M.filetypes = { cuda = "cuda", hlsl = "hlsl", wgsl = "wgsl", ["spirv-asm"] = "", ptx = "ptx", llvm = "llvm", ir = "" }

--- The path of `patois`, or else nil and what to do about it.
function M.executable()
  local command = vim.lsp.config.patois.cmd
  local name = type(command) == "table" and command[1] or "patois"
  if vim.fn.executable(name) == 1 then
    return vim.uv.fs_realpath(vim.fn.exepath(name))
  end
  return nil, ("Cannot find '%s'. Put it on PATH, or set cmd with vim.lsp.config('patois', ...)."):format(name)
end

local function request(method, params, show, buffer)
  buffer = buffer or vim.api.nvim_get_current_buf()
  local client = vim.lsp.get_clients({ name = "patois", bufnr = buffer })[1]
  if not client then
    local advice = select(2, M.executable()) or "patois is not attached to this buffer. See :checkhealth patois."
    return vim.notify(advice, vim.log.levels.ERROR)
  end
  params = vim.tbl_extend("force", params or {}, { textDocument = vim.lsp.util.make_text_document_params(buffer) })
  client:request(method, params, function(failure, result)
    if failure then
      return vim.notify(failure.message, vim.log.levels.ERROR)
    end
    show(result, client, buffer)
  end, buffer)
end

--- Completes the options with those of the last lens of these commands at or above the cursor, or else of the first.
local function at_cursor(commands, options, continue)
  local cursor = vim.fn.line(".") - 1
  request("textDocument/codeLens", {}, function(lenses, _, buffer)
    local found
    for _, lens in ipairs(lenses or {}) do
      if vim.list_contains(commands, lens.command.command) and (not found or lens.range.start.line <= cursor) then
        found = lens.command.arguments[1]
      end
    end
    continue(vim.tbl_extend("force", found or {}, options or {}), buffer)
  end)
end

local function show_list(title, fill)
  local items = {}
  fill(function(place, ...)
    table.insert(items, { filename = place.file, lnum = place.line, text = string.format(...) })
  end)
  if #items == 0 then
    return vim.notify("No function here is [Differentiable].")
  end
  vim.fn.setqflist({}, " ", { title = title, items = items })
  vim.cmd("botright copen " .. math.min(#items, 10) .. " | wincmd p")
end

local scratch = {}

--- One window for each name, reused.
local function show_text(name, lines, filetype, split)
  local buffer = scratch[name]
  if not (buffer and vim.api.nvim_buf_is_valid(buffer)) then
    buffer = vim.api.nvim_create_buf(false, true)
    scratch[name] = buffer
    vim.api.nvim_buf_set_name(buffer, "patois://" .. name)
    vim.keymap.set("n", "q", "<Cmd>close<CR>", { buffer = buffer })
  end
  vim.bo[buffer].modifiable = true
  vim.api.nvim_buf_set_lines(buffer, 0, -1, false, vim.split(table.concat(lines, "\n"), "\n"))
  vim.bo[buffer].modifiable = false
  vim.bo[buffer].filetype = filetype
  if vim.fn.bufwinid(buffer) == -1 then
    vim.api.nvim_open_win(buffer, false, { split = split, height = split == "below" and 10 or nil })
  end
end

--- Fills the quickfix list with the checkpoint report. Options: function.
function M.checkpoints(options)
  request("patois/checkpoints", options, function(report)
    show_list("Checkpoints", function(add)
      for _, context in ipairs(report.contexts) do
        add(context, "%s stores %d bytes, %d at its peak", context["function"], context.bytes, context.peakBytes)
        for _, item in ipairs(context.items) do
          add(item, "└ %s %s, %d × %d bytes: %s", item.type, item.name, item.count, item.bytes, item.reason)
        end
        for _, advice in ipairs(context.advice) do
          add(advice, "└ [%s] on %s would save %d bytes", advice.attribute, advice["function"], advice.savedBytes)
        end
      end
      for _, skipped in ipairs(report.skipped) do
        add(skipped, "%s is skipped: %s", skipped["function"], skipped.reason)
      end
    end)
  end)
end

--- Fills the quickfix list with each function's verdict. Options: function, at, seed.
function M.gradcheck(options)
  request("patois/gradcheck", options, function(result)
    show_list("Gradient checks", function(add)
      for _, check in ipairs(result.functions) do
        add(check, "%s %s%s", check["function"], check.status, check.reason and ": " .. check.reason or "")
        for _, each in ipairs(check.mismatches or {}) do
          local form = "└ d %s / d %s is %s by differences, %s forward, %s backward"
          add(check, form, each.output, each.input, each.differences, vim.json.encode(each.forward), vim.json.encode(each.backward))
        end
        for _, gap in ipairs(vim.list_extend(check.findings or {}, check.unreached or {})) do
          if not gap.fails then
            add(gap.line and gap or check, "└ %s", gap.message)
          end
        end
        if check.fault then
          add(check.fault, "└ the custom derivative at fault is %s", check.fault["function"])
        end
      end
    end)
  end)
end

--- Runs the job, or the kernel at the cursor, saved or not. Options: entry, device, groups, bind.
function M.run(options)
  at_cursor({ "patois.run" }, options, function(params, buffer)
    request("patois/run", params, function(result)
      local lines = { ("Ran on %s in %.3f ms"):format(result.device, result.kernelMs) }
      for name, values in vim.spairs(result.outputs) do
        table.insert(lines, name .. " = " .. vim.json.encode(values):gsub(",", ", "))
      end
      for _, problem in ipairs(result.diagnostics or {}) do
        table.insert(lines, ("line %d: %s"):format(problem.range.start.line + 1, problem.message))
      end
      table.insert(lines, result.log)
      show_text("results", lines, "", "below")
    end, buffer)
  end)
end

--- Debugs the kernel at the cursor with nvim-dap. Options: those of a launch.
function M.debug(options)
  at_cursor({ "patois.run" }, options, function(params, buffer)
    params.textDocument = nil
    vim.api.nvim_buf_call(buffer, function() require("patois.dap").start(params) end)
  end)
end

--- Runs one function. Options: function, arguments, grad.
function M.call(options)
  request("patois/call", options, function(result)
    local lines = {}
    for _, call in ipairs(result.calls) do
      for name, value in vim.spairs(call.outputs) do
        table.insert(lines, name .. " = " .. vim.json.encode(value))
      end
      for output, inputs in vim.spairs(call.gradients or {}) do
        for name, value in vim.spairs(inputs) do
          table.insert(lines, ("d %s / d %s = %s"):format(output, name, vim.json.encode(value)))
        end
      end
    end
    table.insert(lines, result.log)
    show_text("results", lines, "", "below")
  end)
end

--- Shows the code of the kernel at the cursor, or of the function's backward derivative.
function M.code(target)
  at_cursor({ "patois.run", "patois.gradcheck" }, { target = target }, function(params, buffer)
    request("patois/compile", params, function(result)
      show_text("code", { result.code }, M.filetypes[target] or "", "right")
    end, buffer)
  end)
end

--- Without a name, offers the project's.
function M.configuration(name)
  request("patois/project", {}, function(project, client)
    local function switch(chosen)
      if chosen then
        client.settings = vim.tbl_deep_extend("force", client.settings, { patois = { configuration = chosen } })
        client:notify("workspace/didChangeConfiguration", { settings = client.settings })
      end
    end
    if #project.configurations == 0 or name and not vim.list_contains(project.configurations, name) then
      vim.notify("patois.json has no configuration " .. (name or "to switch to"), vim.log.levels.ERROR)
    elseif name then
      switch(name)
    else
      vim.ui.select(project.configurations, { prompt = "Configuration, now " .. project.configuration }, switch)
    end
  end)
end

function M.cancel()
  for _, client in ipairs(vim.lsp.get_clients({ name = "patois" })) do
    for id, pending in pairs(client.requests) do
      if pending.type == "pending" and vim.startswith(pending.method, "patois/") then
        client:cancel_request(id)
      end
    end
  end
end

return M
