patois_tool_test(cli tests/cli python3 -B -m unittest discover)
