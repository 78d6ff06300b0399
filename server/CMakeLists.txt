find_package(CLI11 2.1 REQUIRED)
add_subdirectory(system)
add_subdirectory(worker)
patois_library(patois_server FOLDERS project process rpc views lsp
               LINKS patois_options patois_catalogue patois_report patois_protocol patois_system nlohmann_json::nlohmann_json)
target_compile_definitions(patois_server PUBLIC PATOIS_VERSION="${PROJECT_VERSION}")

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(patois ${cli_sources})
target_link_libraries(patois PRIVATE patois_server CLI11::CLI11)
patois_strict(patois)
if(EMSCRIPTEN)
  add_subdirectory(web)
endif()
