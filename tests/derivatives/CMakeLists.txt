foreach(name cases library report flow tools memory proof values)
  patois_tool_test(derivatives_${name} tests/derivatives python3 -B -m unittest test_${name})
endforeach()
