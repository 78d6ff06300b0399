foreach(name cases library report flow tools memory)
  patois_tool_test(derivatives_${name} tests/derivatives python3 -B -m unittest test_${name})
endforeach()
