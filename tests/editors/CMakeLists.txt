patois_tool_test(neovim tests/editors nvim --clean --headless -n -l neovim.lua)
patois_tool_test(emacs tests/editors emacs -Q --batch -L ../../editors/emacs -l emacs.el -f ert-run-tests-batch-and-exit)
set_property(TEST emacs APPEND PROPERTY ENVIRONMENT LC_ALL=C.UTF-8)
patois_tool_test(vscode tests/editors code-server -- node vscode.mjs)
# A browser and VS Code fill two cores by themselves.
set_tests_properties(vscode PROPERTIES RUN_SERIAL ON)
# No package has these two clients, so each is skipped unless NVIM_DAP or DAPE names a checkout.
patois_tool_test(neovim_dap tests/editors nvim --clean --headless -n -l neovim_dap.lua)
patois_tool_test(emacs_dape tests/editors emacs -Q --batch -L ../../editors/emacs -l emacs_dape.el -f ert-run-tests-batch-and-exit)
