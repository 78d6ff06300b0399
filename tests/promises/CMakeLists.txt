patois_tool_test(promises tests/promises python3 -B -m unittest test_promises)
