foreach(suite files processes limits)
  patois_tool_test(faults_${suite} tests/faults python3 -B -m unittest test_${suite})
  set_property(TEST faults_${suite} APPEND PROPERTY ENVIRONMENT PYTHONPATH=../lsp:../running)
endforeach()
