find_package(CLI11 2.1 REQUIRED)
find_library(UV_LIBRARY NAMES uv_a uv REQUIRED)
add_subdirectory(worker)
patois_library(patois_server FOLDERS project process rpc views lsp
               LINKS patois_ide patois_catalogue patois_report patois_protocol nlohmann_json::nlohmann_json
                     ${UV_LIBRARY} ${CMAKE_DL_LIBS})
target_compile_definitions(patois_server PUBLIC PATOIS_VERSION="${PROJECT_VERSION}")

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(patois ${cli_sources})
target_link_libraries(patois PRIVATE patois_server CLI11::CLI11)
target_compile_options(patois PRIVATE -Werror)
