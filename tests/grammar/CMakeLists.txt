patois_tool_test(grammar_corpus grammar tree-sitter test)
set_property(TEST grammar_corpus APPEND PROPERTY ENVIRONMENT CC=${CMAKE_C_COMPILER})
