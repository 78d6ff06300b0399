patois_test(tasks_test FOLDERS . LINKS patois-tasks)

# The example is built against the installed library by another test. This gives the linter its command.
configure_file(${PROJECT_SOURCE_DIR}/runtime/tasks/tasks.h include/patois/tasks.h COPYONLY)
add_library(host_example OBJECT EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/examples/host.cpp)
target_include_directories(host_example PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/include)
