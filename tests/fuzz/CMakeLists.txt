# Every build compiles the targets, so that they do not rot. Only the preset `fuzz` links them.
foreach(target source format test_input npy)
  add_library(fuzz_${target}_code OBJECT ${target}.cpp)
  target_link_libraries(fuzz_${target}_code PUBLIC patois_ide patois_data)
  if(PATOIS_FUZZ)
    add_executable(fuzz_${target})
    target_link_libraries(fuzz_${target} PRIVATE fuzz_${target}_code -fsanitize=fuzzer)
  endif()
endforeach()
