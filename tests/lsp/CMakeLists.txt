foreach(suite features protocol clients jobs workspace compile_checks)
  patois_tool_test(lsp_${suite} tests/lsp python3 -B -m unittest test_${suite})
endforeach()
foreach(session rename soak)
  patois_tool_test(lsp_${session} tests/lsp python3 -B long_sessions.py ${session} $<TARGET_FILE:patois> ../bench/kernels
                   brdf.slang --count 60)
endforeach()
