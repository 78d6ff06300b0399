# The suites of the other folders that tell most about a port, and this folder's own.
patois_tool_test(web_lsp tests/lsp python3 -B -m unittest test_protocol test_features test_jobs)
patois_tool_test(web_debugger tests/debugger node --test-reporter=spec adapter.mjs)
patois_tool_test(web_commands tests/web python3 -B -m unittest test_commands)
set_property(TEST web_commands APPEND PROPERTY ENVIRONMENT NATIVE=${PROJECT_SOURCE_DIR}/build/release/bin/patois)
patois_tool_test(web_hosts tests/web node --test-reporter=spec hosts.mjs)
patois_tool_test(web_npm tests/web node --test-reporter=spec npm.mjs)

foreach(host node worker)
  patois_tool_test(web_vscode_${host} tests/editors code-server -- node vscode.mjs)
  set_property(TEST web_vscode_${host} APPEND PROPERTY ENVIRONMENT WASM_HOST=${host})
  set_tests_properties(web_vscode_${host} PROPERTIES RUN_SERIAL ON)
endforeach()
