patois_tool_test(install tests/install python3 -B -m unittest test_install)
patois_tool_test(grammar_bindings tests/install npm -- python3 -B -m unittest test_grammar)
set_property(TEST install grammar_bindings APPEND PROPERTY ENVIRONMENT CC=${CMAKE_C_COMPILER} CXX=${CMAKE_CXX_COMPILER})
