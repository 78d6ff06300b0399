patois_tool_test(debug_adapter tests/debugger node --test-reporter=spec adapter.mjs)
patois_tool_test(sanitizer tests/debugger python3 -B -m unittest test_interpreter test_sanitizer)
set_property(TEST sanitizer APPEND PROPERTY ENVIRONMENT PYTHONPATH=../running)
