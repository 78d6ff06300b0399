find_package(Python3 REQUIRED COMPONENTS Interpreter)
find_path(SPIRV_HEADERS spirv/unified1/spirv.core.grammar.json REQUIRED)
set(spirv_grammar ${PROJECT_SOURCE_DIR}/tools/spirv_grammar.py)
add_custom_command(OUTPUT spirv_tables.cpp DEPENDS ${spirv_grammar}
                   COMMAND Python3::Interpreter ${spirv_grammar} ${SPIRV_HEADERS}/spirv/unified1 spirv_tables.cpp)
patois_library(patois_base FOLDERS base language)
target_sources(patois_base PRIVATE spirv_tables.cpp)
patois_library(patois_syntax FOLDERS preprocess syntax LINKS patois_base patois_grammar)
patois_library(patois_ir FOLDERS ir LINKS patois_base)

add_executable(index_library ${PROJECT_SOURCE_DIR}/tools/index_library.cpp)
target_link_libraries(index_library PRIVATE patois_base)
patois_strict(index_library)
set_target_properties(index_library PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tools)
file(GLOB library_sources CONFIGURE_DEPENDS stdlib/*.slang)
add_custom_command(OUTPUT library_index.cpp COMMAND index_library library_index.cpp ${library_sources}
                   DEPENDS index_library ${library_sources})
patois_library(patois_sema FOLDERS types stdlib sema LINKS patois_syntax)
target_sources(patois_sema PRIVATE library_index.cpp)
patois_library(patois_lower FOLDERS lower LINKS patois_sema patois_ir)
patois_library(patois_flow FOLDERS flow LINKS patois_lower)
patois_library(patois_audit FOLDERS audit capabilities LINKS patois_flow)
patois_library(patois_ide FOLDERS ide refactor lint format LINKS patois_audit)
patois_library(patois_options FOLDERS options LINKS patois_ide)
file(GLOB catalogue_pages CONFIGURE_DEPENDS catalogue/pages/*.md)
set(embed_catalogue ${PROJECT_SOURCE_DIR}/cmake/EmbedCatalogue.cmake)
add_custom_command(OUTPUT catalogue_pages.cpp DEPENDS ${embed_catalogue} ${catalogue_pages} VERBATIM
                   COMMAND ${CMAKE_COMMAND} "-DPAGES=${catalogue_pages}" -DOUTPUT=catalogue_pages.cpp -P ${embed_catalogue})
patois_library(patois_catalogue FOLDERS catalogue LINKS patois_base)
target_sources(patois_catalogue PRIVATE catalogue_pages.cpp)

set(thread_local base/name.cpp base/crash_guard.cpp syntax/parser.cpp syntax/parser_memory.cpp)
if(NOT WIN32)
  # Their thread-local variables must be reachable from the shared library too.
  set_source_files_properties(${thread_local} PROPERTIES COMPILE_OPTIONS -fPIC)
elseif(CMAKE_CXX_FLAGS MATCHES -femulated-tls)
  # Emulated ones take a lock at each use, and are freed before their destructors run.
  set_source_files_properties(${thread_local} PROPERTIES COMPILE_OPTIONS -fno-emulated-tls)
endif()
