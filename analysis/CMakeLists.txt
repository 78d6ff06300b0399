patois_library(patois_base FOLDERS base language)
patois_library(patois_syntax FOLDERS preprocess syntax LINKS patois_base patois_grammar)
patois_library(patois_ir FOLDERS ir LINKS patois_base)

add_executable(index_library ${PROJECT_SOURCE_DIR}/tools/index_library.cpp)
target_link_libraries(index_library PRIVATE patois_base)
target_compile_options(index_library PRIVATE -Werror)
set_target_properties(index_library PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tools)
file(GLOB library_sources CONFIGURE_DEPENDS stdlib/*.slang)
add_custom_command(OUTPUT library_index.cpp COMMAND index_library library_index.cpp ${library_sources}
                   DEPENDS index_library ${library_sources})
patois_library(patois_sema FOLDERS types stdlib sema LINKS patois_syntax)
target_sources(patois_sema PRIVATE library_index.cpp)
patois_library(patois_lower FOLDERS lower LINKS patois_sema patois_ir)
patois_library(patois_flow FOLDERS flow LINKS patois_lower)
patois_library(patois_ide FOLDERS ide lint format LINKS patois_flow)
file(GLOB catalogue_pages CONFIGURE_DEPENDS catalogue/pages/*.md)
set(embed_catalogue ${PROJECT_SOURCE_DIR}/cmake/EmbedCatalogue.cmake)
add_custom_command(OUTPUT catalogue_pages.cpp DEPENDS ${embed_catalogue} ${catalogue_pages} VERBATIM
                   COMMAND ${CMAKE_COMMAND} "-DPAGES=${catalogue_pages}" -DOUTPUT=catalogue_pages.cpp -P ${embed_catalogue})
patois_library(patois_catalogue FOLDERS catalogue LINKS patois_base)
target_sources(patois_catalogue PRIVATE catalogue_pages.cpp)
# Their thread-local variables must be reachable from the shared library too.
set_source_files_properties(syntax/parser.cpp syntax/parser_memory.cpp PROPERTIES COMPILE_OPTIONS -fPIC)
