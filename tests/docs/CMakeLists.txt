patois_tool_test(docs tests/docs python3 -B -m unittest test_docs)
