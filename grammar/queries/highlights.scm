; Later patterns override earlier ones.

(identifier) @variable

(member_expression name: (identifier) @property)
(parameter name: (identifier) @variable.parameter)
(enum_case name: (identifier) @constant)
(labeled_statement name: (identifier) @label)
(jump_statement name: (identifier) @label)

(_ type: (identifier) @type)
(_ type: (member_expression name: (identifier) @type))
(_ type: (_ base: (identifier) @type))
(base_list (identifier) @type)
(generic_parameter name: (identifier) @type)
(struct_declaration name: (identifier) @type)
(interface_declaration name: (identifier) @type)
(enum_declaration name: (identifier) @type)
(typealias_declaration name: (identifier) @type)
(associated_type_declaration name: (identifier) @type)
(namespace_declaration name: (identifier) @module)
(module_path (identifier) @module)

(function_declaration name: (identifier) @function)
(call_expression base: (identifier) @function.call)
(call_expression base: (member_expression name: (identifier) @function.call))
(call_expression base: (generic_expression base: (identifier) @function.call))

(attribute name: (identifier) @attribute)
(semantic name: (identifier) @attribute)

((identifier) @type.builtin
  (#match? @type.builtin "^(void|vector|matrix|This|(bool|half|float|double|u?int|(float|u?int)(8|16|32|64)_t)([1-4](x[1-4])?)?)$"))
((identifier) @constant.builtin
  (#match? @constant.builtin "^(true|false|none|nullptr)$"))
((identifier) @variable.builtin
  (#eq? @variable.builtin "this"))
((identifier) @keyword
  (#match? @keyword "^((__)?(fwd|bwd)_diff|sizeof|alignof|countof)$"))

(modifier) @keyword
[
  "__constraint" "__extension" "__func_extension" "__generic" "__import" "__include" "__init" "__intrinsic_asm"
  "__stage_switch" "__subscript" "__target_switch" "as" "associatedtype" "attribute_syntax" "break" "case" "catch"
  "cbuffer" "class" "continue" "default" "defer" "discard" "do" "each" "else" "enum" "expand" "extension" "for" "func"
  "functype" "get" "if" "implementing" "import" "interface" "is" "let" "module" "namespace" "new" "no_diff" "operator"
  "optional" "property" "ref" "return" "set" "spirv_asm" "struct" "switch" "tbuffer" "throw" "throws" "try"
  "type_param" "typealias" "typedef" "typename" "using" "var" "where" "while"
] @keyword

[
  "+" "-" "*" "/" "%" "<<" ">>" "&" "|" "^" "~" "!" "&&" "||" "==" "!=" "<" ">" "<=" ">=" "++" "--" "?" "->" "=>"
  "=" "+=" "-=" "*=" "/=" "%=" "<<=" ">>=" "&=" "|=" "^="
] @operator
["(" ")" "[" "]" "{" "}"] @punctuation.bracket
(generic_arguments ["<" ">"] @punctuation.bracket)
(generic_parameters ["<" ">"] @punctuation.bracket)
["," ";" "." ":" "::"] @punctuation.delimiter

(number_literal) @number
(char_literal) @character
[(string_literal) (raw_string_literal)] @string
(comment) @comment
(directive) @keyword.directive
