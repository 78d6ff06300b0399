patois_tool_test(neovim tests/editors nvim --clean --headless -n -l neovim.lua)
