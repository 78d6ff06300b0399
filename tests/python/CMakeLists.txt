patois_tool_test(python tests/python pytest -q -p no:cacheprovider)
