-- What tree-sitter gives: the parser, indentation and text objects.
local M = {}

--- Not "slang", which other plug-ins use for another grammar with other nodes.
M.language = "patois"

--- Loads the parser that is installed with the executable. Gives its path, or else nil and the reason.
function M.load()
  local executable, advice = require("patois").executable()
  if not executable then
    return nil, advice
  end
  local ending = executable:lower():match("%.exe$") and ".dll" or ".so"
  local path = vim.fs.normalize(vim.fs.dirname(executable) .. "/../lib/patois/libtree-sitter-slang" .. ending)
  if not vim.uv.fs_stat(path) then
    return nil, "The parser " .. path .. " is missing. Install patois whole, not its executables alone."
  end
  vim.treesitter.language.add(M.language, { path = path, symbol_name = "slang" })
  vim.treesitter.language.register(M.language, "shaderslang")
  return path
end

local function root()
  return vim.treesitter.get_parser(0, M.language):parse()[1]:root()
end

--- For 'indentexpr'. A line is one level in from the first line of the innermost @indent.begin around it.
function M.indent(number)
  local row, text = number - 1, vim.fn.getline(number)
  local column = #text:match("^%s*")
  local tree, query = root(), vim.treesitter.query.get(M.language, "indents")
  local captured = {}
  for id, node in query:iter_captures(tree, 0, math.max(vim.fn.prevnonblank(number - 1) - 1, 0), row + 1) do
    captured[query.captures[id] .. node:id()] = true
  end
  local node = tree:named_descendant_for_range(row, column, row, column)
  local first, is_branch = tree:descendant_for_range(row, column, row, column), false
  while first and vim.deep_equal({ first:start() }, { row, column, select(3, first:start()) }) do
    if captured["indent.zero" .. first:id()] then
      return 0
    end
    is_branch = is_branch or captured["indent.branch" .. first:id()] and first:type()
    first = first:parent()
  end
  while node do
    local start = node:start()
    -- While code is being typed its tree is broken, and C's rules do better.
    if node:has_error() and (node:type() == "ERROR" or start < row) or start < row and captured["indent.auto" .. node:id()] then
      return vim.fn.cindent(number)
    end
    if start < row and (captured["indent.begin" .. node:id()] or is_branch == "else" and node:type() == "if_statement") then
      local is_level = is_branch and (is_branch ~= "{" or not node:type():find("block") and not node:type():find("list$"))
      return vim.fn.indent(start + 1) + (is_level and 0 or vim.fn.shiftwidth())
    end
    node = node:parent()
  end
  return 0
end

--- Selects the smallest match of a capture of textobjects.scm around the cursor, or else the next one.
function M.select(capture)
  local query = vim.treesitter.query.get(M.language, "textobjects")
  local outer = capture:gsub("inner", "outer")
  local cursor = vim.api.nvim_buf_get_offset(0, vim.fn.line(".") - 1) + vim.fn.col(".") - 1
  local function best(name, offset)
    local chosen, least
    for _, match in query:iter_matches(root(), 0) do
      for id, nodes in pairs(match) do
        local from, to = select(3, nodes[1]:start()), select(3, nodes[#nodes]:end_())
        local cost = from > offset and 2 ^ 32 + from or to - from
        if query.captures[id] == name and to > offset and cost < (least or math.huge) then
          chosen, least = nodes, cost
        end
      end
    end
    return chosen
  end
  -- From a function's header, its inside is its own body and not the one around it.
  local whole = capture ~= "parameter.inner" and best(outer, cursor)
  local body = capture ~= outer and whole and whole[1]:field("body")[1]
  local nodes = best(capture, body and body:named_child(0) and select(3, body:named_child(0):start()) or cursor)
  if not nodes then
    return
  end
  local first_row, first_column = nodes[1]:start()
  local last_row, last_column = nodes[#nodes]:end_()
  vim.cmd("normal! \27")
  vim.api.nvim_win_set_cursor(0, { first_row + 1, first_column })
  vim.cmd("normal! v")
  vim.api.nvim_win_set_cursor(0, { last_row + 1, last_column - (vim.o.selection == "exclusive" and 0 or 1) })
end

return M
