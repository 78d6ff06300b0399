[
  (function_declaration) (constructor_declaration) (subscript_declaration) (function_extension) (accessor)
  (lambda_expression)
] @function.outer
(_ parameters: (parameters) body: (block "{" (_)+ @function.inner "}"))
(accessor body: (block "{" (_)+ @function.inner "}"))

[
  (struct_declaration) (interface_declaration) (extension_declaration) (enum_declaration) (buffer_declaration)
] @class.outer
(declaration_list "{" (_)+ @class.inner "}")
(enum_case_list "{" . (_) @class.inner (_)? @class.inner . "}")

[(for_statement) (range_for_statement) (while_statement) (do_statement)] @loop.outer
[
  (for_statement body: (block "{" (_)+ @loop.inner "}"))
  (while_statement body: (block "{" (_)+ @loop.inner "}"))
  (do_statement body: (block "{" (_)+ @loop.inner "}"))
]

[(if_statement) (switch_statement)] @conditional.outer
(call_expression) @call.outer

[(parameters (parameter) @parameter.inner) (arguments (_) @parameter.inner)]
([(parameter) @parameter.outer] . "," @parameter.outer)
(parameters "," @parameter.outer . (parameter) @parameter.outer . ")")
(arguments (_) @parameter.outer . "," @parameter.outer)
(arguments "," @parameter.outer . (_) @parameter.outer . ")")

(comment) @comment.outer
