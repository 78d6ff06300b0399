add_library(patois_grammar STATIC src/parser.c src/scanner.c)
target_include_directories(patois_grammar PRIVATE src)
set_target_properties(patois_grammar PROPERTIES C_STANDARD 11)
set_source_files_properties(src/scanner.c PROPERTIES COMPILE_OPTIONS "-Wall;-Wextra;-Werror")

find_library(TREE_SITTER_LIBRARY NAMES libtree-sitter.a tree-sitter REQUIRED)
find_path(TREE_SITTER_INCLUDE_DIR tree_sitter/api.h REQUIRED)
target_include_directories(patois_grammar SYSTEM INTERFACE ${TREE_SITTER_INCLUDE_DIR})
target_link_libraries(patois_grammar INTERFACE ${TREE_SITTER_LIBRARY})
