patois_tool_test(playground tests/playground chromium -- node playground.mjs)
set_property(TEST playground APPEND PROPERTY ENVIRONMENT NATIVE=${PROJECT_SOURCE_DIR}/build/release/bin/patois)
# A browser that runs WebGPU in software fills two cores by itself.
set_tests_properties(playground PROPERTIES RUN_SERIAL ON)
