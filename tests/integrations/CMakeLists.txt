patois_tool_test(integrations tests/integrations pytest -q -p no:cacheprovider)
