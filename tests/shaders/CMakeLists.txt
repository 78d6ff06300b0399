find_package(Vulkan REQUIRED)
add_executable(draw draw.cpp)
target_link_libraries(draw PRIVATE patois_common Vulkan::Vulkan)
set_target_properties(draw PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

patois_tool_test(shaders tests/shaders spirv-val -- python3 -B -m unittest test_compile test_linking test_layout test_stages test_results test_draw)
set_property(TEST shaders APPEND PROPERTY ENVIRONMENT DRAW=${PROJECT_BINARY_DIR}/tests/draw)
