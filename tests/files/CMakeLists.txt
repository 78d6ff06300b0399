patois_test(files_test FOLDERS . LINKS patois_server)
target_compile_definitions(files_test PRIVATE PATOIS_EXECUTABLE="${PROJECT_BINARY_DIR}/bin/patois")
