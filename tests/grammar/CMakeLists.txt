patois_tool_test(grammar_corpus grammar tree-sitter test)
