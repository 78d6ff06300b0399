add_library(patois_protocol STATIC protocol.cpp sparkline.cpp)
target_link_libraries(patois_protocol PUBLIC patois_base PRIVATE nlohmann_json::nlohmann_json)
patois_strict(patois_protocol)

file(GLOB worker_sources CONFIGURE_DEPENDS *.cpp debug/*.cpp)
list(FILTER worker_sources EXCLUDE REGEX "/(protocol|sparkline|main|outside_program)[.]cpp$")
add_library(patois_commands STATIC ${worker_sources})
target_link_libraries(patois_commands PUBLIC patois_protocol patois_report patois_binaries patois_calls patois_debug patois_tasks
                                             patois_system nlohmann_json::nlohmann_json LLVMFileCheck)
patois_strict(patois_commands)
if(EMSCRIPTEN)
  return()
endif()

add_executable(patois-worker main.cpp outside_program.cpp)
target_link_libraries(patois-worker PRIVATE patois_commands)
patois_strict(patois-worker)
