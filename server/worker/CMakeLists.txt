add_library(patois_protocol STATIC protocol.cpp)
target_link_libraries(patois_protocol PUBLIC patois_base PRIVATE nlohmann_json::nlohmann_json)
target_compile_options(patois_protocol PRIVATE -Werror)
