(function_declaration name: (_) @name) @definition.function
(struct_declaration name: (identifier) @name) @definition.class
(enum_declaration name: (identifier) @name) @definition.class
(interface_declaration name: (identifier) @name) @definition.interface
(namespace_declaration name: (identifier) @name) @definition.module
(call_expression base: (identifier) @name) @reference.call
(call_expression base: (member_expression name: (identifier) @name)) @reference.call
(base_list (identifier) @name) @reference.implementation
