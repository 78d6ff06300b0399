// Slang's syntax, as a deterministic LR(1) grammar. Types are written with the same nodes as
// expressions. What needs unbounded look-ahead (`<`, casts, lambdas, declarations among
// statements, soft keywords) is guessed by src/scanner.c.

const PREC = {
  comma: 1,
  lambda: 2,
  assignment: 3,
  relational: 11,
  prefix: 15,
  postfix: 16,
};

const BINARY = [
  [5, ["||"]],
  [6, ["&&"]],
  [7, ["|"]],
  [8, ["^"]],
  [9, ["&"]],
  [10, ["==", "!="]],
  [PREC.relational, ["<", ">", "<=", ">="]],
  [12, ["<<", ">>"]],
  [13, ["+", "-"]],
  [14, ["*", "/", "%"]],
];

const ASSIGNMENT = ["=", "+=", "-=", "*=", "/=", "%=", "<<=", ">>=", "&=", "|=", "^="];

const separated = (rule, separator = ",") => seq(rule, repeat(seq(separator, rule)));
const list = (rule) => optional(seq(separated(rule), optional(",")));
const name = ($) => field("name", $.identifier);
const angled = ($, rule) =>
  seq(alias($._generic_open, "<"), optional(separated(rule)), alias($._generic_close, ">"));
const generics = ($) => optional(field("generics", $.generic_parameters));
const bases = ($) => optional(field("bases", $.base_list));
const initializer = ($) => optional(seq("=", field("value", $._value)));
const annotation = ($) => seq(":", field("type", $._type));
const each = ($) => alias($._each, "each");
const packOperator = ($) => field("operator", choice(each($), alias($._expand, "expand")));

// The suffixes that types, expressions and `spirv_asm` operands share.
const member = (base, operator, memberName) =>
  prec(
    PREC.postfix,
    seq(field("base", base), field("operator", operator), field("name", memberName)),
  );
const applied = (base, suffix) =>
  prec(PREC.postfix, seq(field("base", base), field("arguments", suffix)));

module.exports = grammar({
  name: "slang",

  word: ($) => $.identifier,

  // U+0001 before a token tells the scanner to take its other guess.
  extras: ($) => [/[\s\u0001\uFEFF]|\\\r?\n/, $.comment, $.directive],

  externals: ($) => [
    $._generic_open,
    $._generic_close,
    $._cast_open,
    $._lambda_open,
    $._pointer_star,
    $._declaration_start,
    $._trailing_name,
    $._each,
    $._expand,
    $._new,
    $.modifier,
    $._modifier_before_arguments,
    $.raw_string_literal,
    $.effect_annotation,
    $._error_recovery,
  ],

  supertypes: ($) => [$._declaration, $._statement, $._expression],

  inline: ($) => [$._value, $._expressions, $._name, $._modifier, $._generic_argument],

  rules: {
    source_file: ($) => repeat($._declaration),

    // Declarations

    _declaration: ($) =>
      choice(
        $.variable_declaration,
        $.binding_declaration,
        $.function_declaration,
        $.constructor_declaration,
        $.subscript_declaration,
        $.property_declaration,
        $.struct_declaration,
        $.interface_declaration,
        $.extension_declaration,
        $.enum_declaration,
        $.buffer_declaration,
        $.namespace_declaration,
        $.typedef_declaration,
        $.typealias_declaration,
        $.associated_type_declaration,
        $.constraint_declaration,
        $.module_declaration,
        $.using_declaration,
        $.attribute_declaration,
        $.syntax_declaration,
        $.capability_declaration,
        $.function_extension,
        $.declaration_group,
        $.empty_declaration,
      ),

    modifiers: ($) => repeat1(choice($._modifier, $.attribute_list, $.generic_prefix)),
    _modifier: ($) => choice($.modifier, $.modifier_call),
    modifier_call: ($) =>
      seq(
        field("name", alias($._modifier_before_arguments, $.modifier)),
        field("arguments", $.arguments),
      ),
    generic_prefix: ($) => seq("__generic", field("generics", $.generic_parameters)),
    attribute_list: ($) => choice($._attributes, seq("[", $._attributes, "]")),
    _attributes: ($) => seq("[", repeat1(seq($.attribute, optional(","))), "]"),
    attribute: ($) =>
      prec.right(
        seq(
          optional("::"),
          separated(name($), "::"),
          optional(field("arguments", $.arguments)),
        ),
      ),

    variable_declaration: ($) =>
      seq(optional($.modifiers), field("type", $._plain_type), optional($._declarators), ";"),
    _declarators: ($) => separated($.declarator),
    declarator: ($) =>
      seq(
        repeat("*"),
        name($),
        repeat($.indices),
        optional($.effect_annotation),
        repeat($.semantic),
        initializer($),
      ),
    semantic: ($) =>
      seq(
        ":",
        choice(
          field("width", $.number_literal),
          seq(name($), optional(field("arguments", $.arguments)), optional($.effect_annotation)),
        ),
      ),
    binding_declaration: ($) =>
      seq(
        optional($.modifiers),
        field("keyword", choice("let", "var", "__generic_value_param")),
        name($),
        optional(seq(annotation($), repeat($.semantic))),
        initializer($),
        ";",
      ),

    function_declaration: ($) =>
      seq(
        optional($.modifiers),
        choice(field("type", $._plain_type), "func"),
        field("name", $._name),
        $._signature,
        $._function_body,
      ),
    constructor_declaration: ($) =>
      seq(optional($.modifiers), field("keyword", "__init"), $._signature, $._function_body),
    subscript_declaration: ($) =>
      seq(optional($.modifiers), field("keyword", "__subscript"), $._signature, $._accessors),
    function_extension: ($) =>
      seq(
        optional($.modifiers),
        field("keyword", "__func_extension"),
        generics($),
        field("target", alias($._derivative_target, $.call_expression)),
        $._signature,
        $._function_body,
      ),
    _derivative_target: ($) => applied($.identifier, $.arguments),
    _signature: ($) =>
      seq(
        generics($),
        field("parameters", $.parameters),
        optional(seq("throws", field("throws", $._type))),
        optional(seq("->", field("type", $._type))),
        repeat($.semantic),
        repeat($.where_clause),
      ),
    _function_body: ($) => choice(field("body", $.block), ";"),
    parameters: ($) => seq("(", list($.parameter), ")"),
    parameter: ($) =>
      seq(
        optional($.modifiers),
        choice(
          seq(name($), annotation($), repeat($.semantic)),
          seq(
            field("type", $._plain_type),
            optional(seq(name($), repeat($.indices), repeat($.semantic))),
          ),
        ),
        initializer($),
      ),

    property_declaration: ($) =>
      seq(
        optional($.modifiers),
        choice(
          seq(field("keyword", "property"), name($), annotation($)),
          seq(field("keyword", "property"), field("type", $._type), name($), repeat($.indices)),
          seq(field("keyword", "semantic"), name($)),
        ),
        $._accessors,
      ),
    _accessors: ($) => choice(field("body", $.accessor_list), ";"),
    accessor_list: ($) => seq("{", repeat($.accessor), "}"),
    accessor: ($) =>
      seq(
        optional($.modifiers),
        field("keyword", choice("get", "set", "ref")),
        optional(choice(field("parameters", $.parameters), annotation($))),
        $._function_body,
      ),

    struct_declaration: ($) => seq(optional($.modifiers), $._struct),
    _struct: ($) =>
      seq(
        field("keyword", choice("struct", "class")),
        optional($.attribute_list),
        optional(name($)),
        generics($),
        bases($),
        choice(
          $._struct_body,
          seq(optional(seq("=", field("value", $._type))), ";"),
        ),
      ),
    _struct_body: ($) =>
      seq(repeat($.where_clause), field("body", $.declaration_list), optional($._instances)),
    _instances: ($) => seq($._trailing_name, $._declarators, ";"),
    interface_declaration: ($) =>
      seq(optional($.modifiers), "interface", name($), generics($), $._members),
    extension_declaration: ($) =>
      seq(
        optional($.modifiers),
        field("keyword", choice("extension", "__extension")),
        generics($),
        field("type", $._type),
        $._members,
      ),
    _members: ($) => seq(bases($), repeat($.where_clause), field("body", $.declaration_list)),
    declaration_list: ($) => seq("{", repeat($._declaration), "}"),
    base_list: ($) => seq(":", separated($._type)),
    enum_declaration: ($) => seq(optional($.modifiers), $._enum),
    _enum: ($) =>
      seq(
        field("keyword", "enum"),
        optional("class"),
        optional(name($)),
        generics($),
        bases($),
        repeat($.where_clause),
        field("body", $.enum_case_list),
        optional($._instances),
      ),
    enum_case_list: ($) => seq("{", list($.enum_case), "}"),
    enum_case: ($) => seq(name($), initializer($)),

    // HLSL's `cbuffer`, and GLSL's blocks, whose keyword is among the modifiers.
    buffer_declaration: ($) =>
      seq(
        choice(
          seq(
            optional($.modifiers),
            field("keyword", choice("cbuffer", "tbuffer")),
            name($),
            repeat($.semantic),
          ),
          seq($.modifiers, name($)),
        ),
        field("body", $.declaration_list),
        optional($._instances),
      ),
    namespace_declaration: ($) =>
      seq(
        optional($.modifiers),
        "namespace",
        separated(name($), choice(".", "::")),
        field("body", $.declaration_list),
      ),
    declaration_group: ($) =>
      seq(
        optional($.modifiers),
        field("keyword", choice("__transparent_block", "__ignored_block", "__file_decl")),
        field("body", $.declaration_list),
      ),
    typedef_declaration: ($) =>
      seq(
        optional($.modifiers),
        "typedef",
        choice(
          seq(field("type", $._type), alias($._type_declarator, $.declarator)),
          field("definition", alias($._struct, $.struct_declaration)),
          field("definition", alias($._enum, $.enum_declaration)),
        ),
      ),
    // The `;` after a `typedef` is optional, so it is an empty declaration of its own.
    _type_declarator: ($) => prec.right(seq(name($), repeat($.indices))),
    typealias_declaration: ($) =>
      seq(
        optional($.modifiers),
        "typealias",
        name($),
        generics($),
        repeat($.where_clause),
        "=",
        field("type", $._type),
        ";",
      ),
    associated_type_declaration: ($) =>
      seq(
        optional($.modifiers),
        field("keyword", choice("associatedtype", "type_param")),
        name($),
        bases($),
        repeat($.where_clause),
        ";",
      ),
    constraint_declaration: ($) =>
      seq(optional($.modifiers), "__constraint", $._constraint, ";"),
    module_declaration: ($) =>
      seq(
        optional($.modifiers),
        field("keyword", choice("module", "import", "__import", "__include", "implementing")),
        optional(field("path", choice($.module_path, $.string_literal))),
        ";",
      ),
    module_path: ($) => separated($.identifier, "."),
    using_declaration: ($) =>
      seq(
        optional($.modifiers),
        "using",
        optional("namespace"),
        field("type", $._plain_type),
        ";",
      ),
    attribute_declaration: ($) =>
      seq(
        optional($.modifiers),
        "attribute_syntax",
        "[",
        name($),
        optional(field("parameters", $.parameters)),
        "]",
        optional(annotation($)),
        ";",
      ),
    syntax_declaration: ($) =>
      seq(optional($.modifiers), "syntax", name($), optional(annotation($)), initializer($), ";"),
    capability_declaration: ($) =>
      seq(optional($.modifiers), "__require_capability", separated(name($), choice("+", ",")), ";"),
    empty_declaration: ($) => seq(optional($.modifiers), ";"),

    generic_parameters: ($) => angled($, $.generic_parameter),
    generic_parameter: ($) =>
      seq(
        choice(
          seq(
            optional(field("keyword", choice("let", "typename", "functype"))),
            optional(each($)),
            name($),
            optional(annotation($)),
          ),
          seq(optional(each($)), field("type", $._named_type), name($)),
        ),
        optional(seq("=", field("value", $._generic_argument))),
      ),
    where_clause: ($) => seq("where", optional("optional"), $._constraint),
    _constraint: ($) =>
      choice(
        seq(field("left", $._plain_type), field("bases", $.base_list)),
        seq(field("left", $._plain_type), field("operator", "=="), field("right", $._type)),
        seq(
          field("left", $._plain_type),
          field("arguments", $.arguments),
          optional(choice("implicit", $._count_comparison)),
        ),
      ),

    _count_comparison: ($) =>
      seq(field("operator", choice("==", "!=", "<", ">", "<=", ">=")), field("right", $._expression)),

    _name: ($) => choice($.identifier, $.operator_name),
    operator_name: () =>
      seq(
        "operator",
        choice(
          ...BINARY.flatMap(([, operators]) => operators),
          ...ASSIGNMENT,
          ...["!", "~", "++", "--", ","],
          seq("(", ")"),
          seq("[", "]"),
          seq("?", ":"),
        ),
      ),

    // Types

    _type: ($) => choice($._plain_type, $.modified_type),
    _plain_type: ($) =>
      prec.right(
        choice(
          $._named_type,
          $.function_type,
          alias($._pack_type, $.pack_expression),
          alias($._conjunction_type, $.binary_expression),
        ),
      ),
    _named_type: ($) =>
      choice(
        $.identifier,
        $.global_name,
        alias($._member_type, $.member_expression),
        alias($._generic_type, $.generic_expression),
        alias($._array_type, $.index_expression),
        alias($._pointer_type, $.pointer_type),
        alias($._computed_type, $.call_expression),
      ),
    _member_type: ($) => member($._named_type, choice(".", "::"), $.identifier),
    _generic_type: ($) => applied($._named_type, $.generic_arguments),
    _array_type: ($) => applied($._named_type, $.indices),
    _pointer_type: ($) => prec(PREC.postfix, seq(field("base", $._named_type), "*")),
    _computed_type: ($) => applied(alias($._type_function, $.identifier), $.arguments),
    _type_function: () =>
      choice(
        ...["__first", "__last", "__trimFirst", "__trimLast", "__packBranch", "__func_as_type"],
        ...["__shapeConcat", "__shapePermute", "__shapeSwap", "__shapeReduce"],
      ),
    _pack_type: ($) =>
      prec.right(
        seq(packOperator($), field("operand", choice($._plain_type, $.parenthesized_expression))),
      ),
    _conjunction_type: ($) =>
      prec.right(
        1,
        seq(field("left", $._named_type), field("operator", "&"), field("right", $._plain_type)),
      ),
    modified_type: ($) => seq(field("modifier", $.modifier), field("type", $._type)),
    function_type: ($) =>
      seq("functype", "(", list(field("parameter", $._type)), ")", "->", field("type", $._type)),

    // Statements

    _statement: ($) =>
      choice(
        $.block,
        $.declaration_statement,
        $.expression_statement,
        $.attributed_statement,
        $.labeled_statement,
        $.if_statement,
        $.for_statement,
        $.range_for_statement,
        $.while_statement,
        $.do_statement,
        $.switch_statement,
        $.target_switch_statement,
        $.case_label,
        $.jump_statement,
        $.defer_statement,
        $.intrinsic_asm_statement,
      ),
    block: ($) => seq("{", repeat($._statement), "}"),
    declaration_statement: ($) => seq($._declaration_start, $._declaration),
    expression_statement: ($) => seq(optional($._expressions), ";"),
    attributed_statement: ($) => seq($.attribute_list, field("body", $._statement)),
    labeled_statement: ($) => seq(name($), ":", field("body", $._statement)),
    _condition: ($) => seq("(", field("condition", $._expressions), ")"),
    if_statement: ($) =>
      prec.right(
        seq(
          "if",
          choice($._condition, seq("(", "let", name($), "=", field("value", $._expression), ")")),
          field("body", $._statement),
          optional(seq("else", field("alternative", $._statement))),
        ),
      ),
    for_statement: ($) =>
      seq(
        "for",
        "(",
        field(
          "initializer",
          choice(alias($._loop_variables, $.declaration_statement), $.expression_statement),
        ),
        optional(field("condition", $._expressions)),
        ";",
        optional(field("update", $._expressions)),
        ")",
        field("body", $._statement),
      ),
    _loop_variables: ($) =>
      seq($._declaration_start, choice($.variable_declaration, $.binding_declaration)),
    range_for_statement: ($) =>
      seq(
        "$",
        "for",
        "(",
        name($),
        "in",
        "Range",
        field("arguments", $.arguments),
        ")",
        field("body", $._statement),
      ),
    while_statement: ($) => seq("while", $._condition, field("body", $._statement)),
    do_statement: ($) =>
      prec.right(
        seq(
          "do",
          field("body", $._statement),
          choice(seq("while", $._condition, ";"), $._catch_clauses),
        ),
      ),
    _catch_clauses: ($) => prec.right(seq($.catch_clause, optional($._catch_clauses))),
    catch_clause: ($) =>
      seq("catch", optional(seq("(", field("parameter", $.parameter), ")")), field("body", $.block)),
    switch_statement: ($) => seq("switch", $._condition, field("body", $.block)),
    target_switch_statement: ($) =>
      seq(field("keyword", choice("__target_switch", "__stage_switch")), field("body", $.block)),
    case_label: ($) => seq(choice(seq("case", field("value", $._expression)), "default"), ":"),
    jump_statement: ($) =>
      seq(
        choice(
          seq(field("keyword", choice("break", "continue")), optional(name($))),
          seq(
            field("keyword", choice("return", "throw")),
            optional(field("value", choice($._expressions, $.initializer_list))),
          ),
          field("keyword", "discard"),
        ),
        ";",
      ),
    defer_statement: ($) => seq("defer", field("body", $._statement)),
    intrinsic_asm_statement: ($) => seq("__intrinsic_asm", separated($._expression), ";"),

    // Expressions

    _expressions: ($) => choice($._expression, $.comma_expression),
    _value: ($) => choice($._expression, $.initializer_list),
    _generic_argument: ($) =>
      choice($._expression, $.function_type, $.modified_type),
    _expression: ($) =>
      choice(
        $.identifier,
        $.operator_name,
        $.global_name,
        $.number_literal,
        $.char_literal,
        $.string_expression,
        $.parenthesized_expression,
        $.member_expression,
        $.generic_expression,
        $.call_expression,
        $.index_expression,
        $.postfix_expression,
        $.pointer_type,
        $.prefix_expression,
        $.pack_expression,
        $.cast_expression,
        $.binary_expression,
        $.type_test_expression,
        $.conditional_expression,
        $.assignment_expression,
        $.lambda_expression,
        $.spirv_asm_expression,
      ),
    global_name: ($) => seq("::", name($)),
    string_expression: ($) => repeat1(choice($.string_literal, $.raw_string_literal)),
    parenthesized_expression: ($) => seq("(", list($._value), ")"),
    initializer_list: ($) => seq("{", list($._value), "}"),
    arguments: ($) => seq("(", list($._value), ")"),
    indices: ($) => seq("[", list($._expression), "]"),
    generic_arguments: ($) => angled($, $._generic_argument),
    member_expression: ($) => member($._expression, choice(".", "::", "->"), $._name),
    generic_expression: ($) => applied($._expression, $.generic_arguments),
    call_expression: ($) => applied($._expression, $.arguments),
    index_expression: ($) => applied($._expression, $.indices),
    pointer_type: ($) =>
      prec(PREC.postfix, seq(field("base", $._expression), alias($._pointer_star, "*"))),
    postfix_expression: ($) =>
      prec(
        PREC.postfix,
        seq(field("operand", $._expression), field("operator", choice("++", "--"))),
      ),
    prefix_expression: ($) =>
      prec(
        PREC.prefix,
        seq(
          field(
            "operator",
            choice(..."+-!~*&", "++", "--", "try", "no_diff", alias($._new, "new")),
          ),
          field("operand", $._expression),
        ),
      ),
    pack_expression: ($) =>
      choice(
        prec(PREC.prefix, seq(field("operator", each($)), field("operand", $._expression))),
        prec(
          PREC.lambda,
          seq(field("operator", alias($._expand, "expand")), field("operand", $._expression)),
        ),
      ),
    cast_expression: ($) =>
      prec(
        PREC.prefix,
        seq(alias($._cast_open, "("), field("type", $._type), ")", field("operand", $._value)),
      ),
    binary_expression: ($) =>
      choice(
        ...BINARY.map(([level, operators]) =>
          prec.left(
            level,
            seq(
              field("left", $._expression),
              field("operator", operators.length > 1 ? choice(...operators) : operators[0]),
              field("right", $._value),
            ),
          ),
        ),
      ),
    type_test_expression: ($) =>
      prec.left(
        PREC.relational,
        seq(
          field("left", $._expression),
          field("operator", choice("is", "as")),
          field("right", $._expression),
        ),
      ),
    conditional_expression: ($) =>
      prec.right(
        PREC.assignment,
        seq(
          field("condition", $._expression),
          "?",
          field("left", $._value),
          ":",
          field("right", $._value),
        ),
      ),
    assignment_expression: ($) =>
      prec.right(
        PREC.assignment,
        seq(
          field("left", $._expression),
          field("operator", choice(...ASSIGNMENT)),
          field("right", $._value),
        ),
      ),
    comma_expression: ($) =>
      prec.left(
        PREC.comma,
        seq(field("left", $._expressions), field("operator", ","), field("right", $._expression)),
      ),
    lambda_expression: ($) =>
      prec(
        PREC.lambda,
        seq(
          field("parameters", alias($._lambda_parameters, $.parameters)),
          "=>",
          field("body", choice($.block, $._expression)),
        ),
      ),
    _lambda_parameters: ($) => seq(alias($._lambda_open, "("), list($.parameter), ")"),

    spirv_asm_expression: ($) => seq("spirv_asm", "{", repeat($._asm_token), "}"),
    _asm_token: ($) =>
      choice($.asm_operand, $.identifier, $.number_literal, $.string_literal, ..."%=:;|()-"),
    asm_operand: ($) =>
      prec.right(
        seq(field("operator", choice("$", "$$", "&", "!")), field("operand", $._asm_value)),
      ),
    _asm_value: ($) =>
      choice(
        $.identifier,
        $.number_literal,
        $.parenthesized_expression,
        alias($._asm_member, $.member_expression),
        alias($._asm_generic, $.generic_expression),
        alias($._asm_index, $.index_expression),
        alias($._asm_call, $.call_expression),
        alias($._asm_pointer, $.pointer_type),
      ),
    _asm_member: ($) => member($._asm_value, choice(".", "::", "->"), $.identifier),
    _asm_generic: ($) => applied($._asm_value, $.generic_arguments),
    _asm_index: ($) => applied($._asm_value, $.indices),
    _asm_call: ($) => applied($._asm_value, $.arguments),
    _asm_pointer: ($) => prec(PREC.postfix, seq(field("base", $._asm_value), "*")),

    // Tokens

    identifier: () => /[A-Za-z_\u0080-\uFEFE\uFF00-\u{10FFFF}][\w\u0080-\uFEFE\uFF00-\u{10FFFF}]*/u,
    number_literal: () =>
      token(
        choice(
          /0[xX][\da-fA-F_]*(\.[\da-fA-F]*)?([pP][+-]?\d+|#INF)?\w*/,
          /(\d[\d_]*(\.\d*)?|\.\d+)([eE][+-]?\d+|#INF)?\w*/,
        ),
      ),
    string_literal: () => /"([^"\\\n]|\\(.|\r?\n))*"/,
    char_literal: () => /'([^'\\\n]|\\.)*'/,
    comment: () => token(choice(/\/\/(\\\r?\n|[^\n])*/, /\/\*[^*]*\*+([^/*][^*]*\*+)*\//)),
    directive: () => /#(\\\r?\n|[^\n])*/,
  },
});
