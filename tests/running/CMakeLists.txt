patois_tool_test(running tests/running python3 -B -m unittest test_running test_cache test_lanes test_blends)
patois_tool_test(jobs tests/running python3 -B -m unittest test_jobs.Jobs test_files.Files test_files.Examples)
add_test(NAME run_cases COMMAND patois test ${PROJECT_SOURCE_DIR}/tests/cases/run)
set_tests_properties(run_cases PROPERTIES ENVIRONMENT PATOIS_KERNEL_CACHE=off)
