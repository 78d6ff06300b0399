; The later lines of an @indent.begin are one level in from its first, but for those that start with an @indent.branch.
[
  (block) (declaration_list) (enum_case_list) (accessor_list) (initializer_list) (spirv_asm_expression)
  (arguments) (parameters) (parenthesized_expression)
  (declarator) (expression_statement) (jump_statement)
] @indent.begin

; A body without braces.
([(if_statement body: (_) @_body) (for_statement body: (_) @_body) (while_statement body: (_) @_body)] @indent.begin
  (#not-match? @_body "^[{]"))
((if_statement alternative: (_) @_body) @indent.begin
  (#not-match? @_body "^([{]|if[ (])"))

["{" "}" ")" "else" (case_label)] @indent.branch
(directive) @indent.zero
(comment) @indent.auto
