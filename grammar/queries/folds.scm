[
  (function_declaration) (constructor_declaration) (subscript_declaration) (property_declaration) (function_extension)
  (struct_declaration) (interface_declaration) (extension_declaration) (enum_declaration) (buffer_declaration)
  (namespace_declaration) (accessor)
  (if_statement) (for_statement) (range_for_statement) (while_statement) (do_statement) (switch_statement)
  (target_switch_statement) (initializer_list) (spirv_asm_expression) (comment)
] @fold

(block (block) @fold)
(module_declaration)+ @fold
