# tree-sitter's library, which has no CMake file of its own.
cmake_minimum_required(VERSION 3.25)
project(tree-sitter LANGUAGES C)

add_library(tree-sitter ${SOURCE}/lib/src/lib.c)
target_include_directories(tree-sitter PRIVATE ${SOURCE}/lib/include ${SOURCE}/lib/src)
install(TARGETS tree-sitter)
install(DIRECTORY ${SOURCE}/lib/include/ TYPE INCLUDE)
