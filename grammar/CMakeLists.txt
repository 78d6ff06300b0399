# Also builds alone, as the shared library that editors load.
cmake_minimum_required(VERSION 3.25)
project(tree-sitter-slang LANGUAGES C)
include(GNUInstallDirs)

add_library(slang_parser OBJECT src/parser.c src/scanner.c)
target_include_directories(slang_parser PRIVATE src)
set_target_properties(slang_parser PROPERTIES C_STANDARD 11 POSITION_INDEPENDENT_CODE ON)
if(NOT MSVC)
  set_source_files_properties(src/scanner.c PROPERTIES COMPILE_OPTIONS "-Wall;-Wextra;-Werror")
endif()
if(EMSCRIPTEN)
  set_target_properties(slang_parser PROPERTIES POSITION_INDEPENDENT_CODE OFF)
  add_library(tree-sitter-slang INTERFACE)
else()
  add_library(tree-sitter-slang SHARED $<TARGET_OBJECTS:slang_parser>)
endif()

if(PROJECT_IS_TOP_LEVEL)
  install(TARGETS tree-sitter-slang)
  install(DIRECTORY bindings/c/tree_sitter TYPE INCLUDE)
  install(DIRECTORY queries/ DESTINATION ${CMAKE_INSTALL_DATADIR}/tree-sitter/queries/slang)
  return()
endif()

# Editors find it from where `patois` is, in the build folder as when installed.
set_target_properties(tree-sitter-slang PROPERTIES PREFIX lib LIBRARY_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/lib/patois
                                                   RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/lib/patois)
add_library(patois_grammar STATIC $<TARGET_OBJECTS:slang_parser>)
add_dependencies(patois_grammar tree-sitter-slang)
find_library(TREE_SITTER_LIBRARY NAMES libtree-sitter.a tree-sitter REQUIRED)
find_path(TREE_SITTER_INCLUDE_DIR tree_sitter/api.h REQUIRED)
target_include_directories(patois_grammar SYSTEM INTERFACE ${TREE_SITTER_INCLUDE_DIR})
target_link_libraries(patois_grammar INTERFACE ${TREE_SITTER_LIBRARY})
