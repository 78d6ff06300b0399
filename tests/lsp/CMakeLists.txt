foreach(suite features protocol jobs)
  patois_tool_test(lsp_${suite} tests/lsp python3 -B -m unittest test_${suite})
endforeach()
