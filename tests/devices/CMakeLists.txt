# These tools come with lavapipe and wgpu-native.
patois_tool_test(devices tests/devices pytest -q -p no:cacheprovider)
