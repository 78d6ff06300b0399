# `./dev test --windows` runs the rest of this folder.
add_executable(crashes crashes.cpp)
target_link_libraries(crashes PRIVATE patois_base)
set_target_properties(crashes PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
add_test(NAME crashes COMMAND crashes)
