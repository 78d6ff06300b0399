add_library(patois_protocol STATIC protocol.cpp sparkline.cpp)
target_link_libraries(patois_protocol PUBLIC patois_base PRIVATE nlohmann_json::nlohmann_json)
target_compile_options(patois_protocol PRIVATE -Werror)

file(GLOB worker_sources CONFIGURE_DEPENDS *.cpp debug/*.cpp)
list(FILTER worker_sources EXCLUDE REGEX "(protocol|sparkline)[.]cpp$")
add_executable(patois-worker ${worker_sources})
target_link_libraries(patois-worker PRIVATE patois_protocol patois_report patois_driver patois_calls patois_debug patois_tasks
                                            nlohmann_json::nlohmann_json LLVMFileCheck ${UV_LIBRARY} ${CMAKE_DL_LIBS})
target_compile_options(patois-worker PRIVATE -Werror)
