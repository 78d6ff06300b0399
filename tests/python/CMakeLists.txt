patois_tool_test(python tests/python pytest -q -p no:cacheprovider test_wheel.py)
patois_tool_test(python_load tests/python/load $ENV{PATOIS_CACHE}/python/torch/bin/python -B -m pytest -q -p no:cacheprovider)
set_property(TEST python_load APPEND PROPERTY ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/python)
