{
  "targets": [
    {
      "target_name": "tree_sitter_slang_binding",
      "include_dirs": ["src", "bindings/c"],
      "sources": ["bindings/node/binding.c", "src/parser.c", "src/scanner.c"],
      "cflags_c": ["-std=c11"]
    }
  ]
}
