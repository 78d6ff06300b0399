// The grammar's guesses: which `<` opens generic arguments, which `(` opens a cast or a lambda,
// which statement is a declaration, and which word is a keyword here. The scanner keeps no state,
// so a guess depends only on the text that follows, and incremental parsing stays exact.

#include "tree_sitter/parser.h"

// A scanner that is built as WebAssembly may use few of the C library's functions: not `bsearch` or `strchr`.
#include <string.h>

// In the order of `externals` in grammar.js.
enum Token {
  GENERIC_OPEN,
  GENERIC_CLOSE,
  CAST_OPEN,
  LAMBDA_OPEN,
  POINTER_STAR,
  DECLARATION_START,
  TRAILING_NAME,
  EACH,
  EXPAND,
  NEW,
  MODIFIER,
  MODIFIER_BEFORE_ARGUMENTS,
  RAW_STRING,
  EFFECT_ANNOTATION,
  ERROR_RECOVERY,
};

enum {
  FLIP_MARK = 1,
  BYTE_ORDER_MARK = 0xFEFF,
  MAX_WORD = 32,
  // Bounds each guess, so that a run of `<` or `(` cannot make parsing quadratic.
  MAX_LOOKAHEAD = 4096,
};

typedef struct {
  char text[MAX_WORD];
} Word;

// The lists are sorted.
// clang-format off
static const char *const MODIFIERS[] = {
    "__builtin", "__constref", "__exported", "__extern_cpp", "__global", "__intrinsic_op",
    "__postfix", "__prefix", "__ref", "__specialized_for_target", "__target_intrinsic",
    "column_major", "const", "dynamic_uniform", "export", "extern", "globallycoherent",
    "groupshared", "highp", "hitAttributeEXT", "in", "inline", "inout", "lowp", "mediump",
    "no_diff", "nointerpolation", "noperspective", "out", "private", "public", "row_major", "snorm",
    "static", "uniform", "unorm", "volatile"};
// These are also common names of types, variables and functions.
static const char *const SOFT_MODIFIERS[] = {
    "buffer", "centroid", "coherent", "constexpr", "dyn", "flat", "indices", "internal",
    "invariant", "line", "lineadj", "linear", "override", "param", "patch", "payload",
    "pervertex", "pervertexEXT", "point", "precise", "precision", "primitives", "readonly",
    "require", "restrict", "sample", "shared", "smooth", "some", "triangle", "triangleadj",
    "vertices", "writeonly"};
static const char *const MODIFIERS_WITH_ARGUMENTS[] = {
    "__attributeTarget", "__builtin_requirement", "__builtin_type", "__cuda_sm_version",
    "__glsl_extension", "__glsl_version", "__implicit_conversion", "__intrinsic_op",
    "__intrinsic_type", "__magic_enum", "__magic_type", "__specialized_for_target",
    "__spirv_version", "__target_intrinsic", "__wgsl_extension", "layout"};
static const char *const TYPE_MODIFIERS[] = {
    "column_major", "const", "no_diff", "row_major", "snorm", "unorm", "volatile"};
static const char *const STATEMENT_WORDS[] = {
    "__intrinsic_asm", "break", "case", "catch", "continue", "defer", "discard", "do", "each",
    "else", "expand", "for", "if", "new", "return", "switch", "throw", "try", "while"};
static const char *const SCALAR_TYPES[] = {
    "bool", "double", "float", "float16_t", "float32_t", "float64_t", "half", "int", "int16_t",
    "int32_t", "int64_t", "int8_t", "intptr_t", "uint", "uint16_t", "uint32_t", "uint64_t",
    "uint8_t", "uintptr_t"};
// clang-format on

static bool is_listed(const char* word, const char* const* list, size_t count) {
  for (size_t low = 0, high = count; low < high;) {
    size_t middle = (low + high) / 2;
    int order = strcmp(word, list[middle]);
    if (order == 0)
      return true;
    if (order < 0)
      high = middle;
    else
      low = middle + 1;
  }
  return false;
}

#define IS_IN(word, list) is_listed((word).text, list, sizeof(list) / sizeof(*(list)))

static bool is(const Word* word, const char* text) { return strcmp(word->text, text) == 0; }
static bool is_space(int32_t c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
static bool is_digit(int32_t c) { return c >= '0' && c <= '9'; }
static bool is_letter(int32_t c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || (c > 127 && c != BYTE_ORDER_MARK);
}
static bool is_one_of(int32_t c, const char* set) { return c > 0 && c < 128 && memchr(set, c, strlen(set)); }
static void advance(TSLexer* lexer) { lexer->advance(lexer, false); }

static bool accept(TSLexer* lexer, int32_t c) {
  if (lexer->lookahead != c)
    return false;
  advance(lexer);
  return true;
}

static bool emit(TSLexer* lexer, enum Token token) {
  lexer->result_symbol = token;
  return true;
}

static Word read_word(TSLexer* lexer) {
  Word word = {{0}};
  for (int length = 0; is_letter(lexer->lookahead) || is_digit(lexer->lookahead); advance(lexer))
    if (length < MAX_WORD - 1)
      word.text[length++] = (char)(lexer->lookahead < 128 ? lexer->lookahead : '?');
  return word;
}

// Skips white space and comments, and returns the next character. A `/` that opens no comment has
// been consumed when it is returned.
static int32_t peek(TSLexer* lexer) {
  for (;;) {
    while (is_space(lexer->lookahead) || lexer->lookahead == FLIP_MARK)
      advance(lexer);
    if (!accept(lexer, '/'))
      return lexer->lookahead;
    if (accept(lexer, '/')) {
      while (lexer->lookahead != '\n' && !lexer->eof(lexer))
        advance(lexer);
    } else if (accept(lexer, '*')) {
      for (bool star = false; !lexer->eof(lexer) && !(star && accept(lexer, '/')); advance(lexer))
        star = lexer->lookahead == '*';
    } else {
      return '/';
    }
  }
}

// Skips to just past the bracket that closes one already consumed.
static bool skip_brackets(TSLexer* lexer) {
  for (int depth = 1, steps = 0; steps < MAX_LOOKAHEAD; steps++) {
    int32_t c = peek(lexer);
    if (c == '/')
      continue;
    if (c == ';' || lexer->eof(lexer))
      return false;
    advance(lexer);
    depth += is_one_of(c, "([{") - is_one_of(c, ")]}");
    if (depth == 0)
      return true;
  }
  return false;
}

// Skips to just past the `>` that closes a `<` already consumed, unless what lies between cannot be
// generic arguments.
static bool skip_angles(TSLexer* lexer, bool* has_comma) {
  for (int depth = 1, steps = 0; steps < MAX_LOOKAHEAD; steps++) {
    int32_t c = peek(lexer);
    if (c == '/')
      continue;
    if (is_one_of(c, ";{})]?") || lexer->eof(lexer))
      return false;
    advance(lexer);
    if (c == '(' || c == '[') {
      if (!skip_brackets(lexer))
        return false;
    } else if (c == '&' || c == '|') {
      if (depth == 1 && lexer->lookahead == c)
        return false;
    } else if (c == ':') {
      if (!accept(lexer, ':'))
        return false;
    } else if (c == '-') {
      accept(lexer, '>');
    } else if (c == '<') {
      depth += !accept(lexer, '<') && !accept(lexer, '=');
    } else if (c == '>' && --depth == 0) {
      return true;
    } else if (c == ',' && depth == 1) {
      *has_comma = true;
    }
  }
  return false;
}

// `float`, `uint3`, `half2x2` and the like.
static bool is_numeric_type(Word word) {
  size_t length = strlen(word.text);
  if (length > 3 && is_digit(word.text[length - 1]))
    word.text[length - (word.text[length - 2] == 'x' ? 3 : 1)] = 0;
  return IS_IN(word, SCALAR_TYPES);
}

typedef enum { NOT_TYPE, MAYBE_TYPE, MAYBE_POINTER, SURELY_TYPE } Shape;

// Skips the rest of a type whose first word was `first`.
static Shape skip_type(TSLexer* lexer, Word first) {
  Shape shape = is_numeric_type(first) ? SURELY_TYPE : MAYBE_TYPE;
  for (bool has_comma = false;;) {
    int32_t c = peek(lexer);
    if (!is_one_of(c, ".:<[*&"))
      return c == '/' ? NOT_TYPE : shape;
    advance(lexer);
    if (c == '<') {
      if (is_one_of(lexer->lookahead, "<=") || !skip_angles(lexer, &has_comma))
        return NOT_TYPE;
      shape = SURELY_TYPE;
    } else if (c == '[') {
      if (!skip_brackets(lexer))
        return NOT_TYPE;
    } else if (c == '*') {
      shape = MAYBE_POINTER;
    } else {
      if ((c == ':' && !accept(lexer, ':')) || !is_letter(peek(lexer)))
        return NOT_TYPE;
      read_word(lexer);
      shape = MAYBE_TYPE;
    }
  }
}

static bool skip_global_scope(TSLexer* lexer) {
  return (!accept(lexer, ':') || accept(lexer, ':')) && is_letter(peek(lexer));
}

static bool is_infix_word(const Word* word) { return is(word, "is") || is(word, "as"); }

// Whether `first` starts a type that a name follows; a modifier or a keyword reads as a type here.
static bool at_declaration(TSLexer* lexer, Word first) {
  while (is(&first, "no_diff") && is_letter(peek(lexer)))
    first = read_word(lexer);
  if (IS_IN(first, STATEMENT_WORDS))
    return false;
  if (is(&first, "struct") || is(&first, "enum") || is(&first, "functype"))
    return true;
  if (strncmp(first.text, "__", 2) == 0 && accept(lexer, '(') && !skip_brackets(lexer))
    return false;
  Shape shape = skip_type(lexer, first);
  if (shape == NOT_TYPE || !is_letter(lexer->lookahead))
    return false;
  Word name = read_word(lexer);
  if (shape == MAYBE_POINTER)
    return is_one_of(peek(lexer), ";=,[)");
  return !is_infix_word(&name) || is_one_of(peek(lexer), ";=,");
}

static bool opens_generic_arguments(TSLexer* lexer, bool nested) {
  bool has_comma = false;
  if (!skip_angles(lexer, &has_comma) || lexer->lookahead == '=')
    return false;
  int32_t next = peek(lexer);
  if (next == '>')
    return nested;
  if (is_letter(next)) {
    Word word = read_word(lexer);
    return nested || !has_comma || is(&word, "where") || is_infix_word(&word);
  }
  if (accept(lexer, '!'))
    return lexer->lookahead == '=';
  if (accept(lexer, '.'))
    return !is_digit(lexer->lookahead);
  return is_one_of(next, ":()[],?;={}&|*");
}

static bool scan_less(TSLexer* lexer, const bool* valid, bool flipped) {
  advance(lexer);
  lexer->mark_end(lexer);
  if (valid[EFFECT_ANNOTATION]) {
    bool has_semicolon = false;
    for (int steps = 0; steps < MAX_LOOKAHEAD && lexer->lookahead != '>'; steps++, advance(lexer))
      has_semicolon |= lexer->lookahead == ';';
    if (has_semicolon && accept(lexer, '>')) {
      lexer->mark_end(lexer);
      return emit(lexer, EFFECT_ANNOTATION);
    }
    return valid[GENERIC_OPEN] && emit(lexer, GENERIC_OPEN);
  }
  if (is_one_of(lexer->lookahead, "<="))
    return false;
  // A pointer star is possible exactly after an expression, and only there can `<` compare.
  bool generic = !valid[POINTER_STAR] || opens_generic_arguments(lexer, valid[GENERIC_CLOSE]) != flipped;
  return generic && emit(lexer, GENERIC_OPEN);
}

static bool at_arrow(TSLexer* lexer) { return peek(lexer) == '=' && accept(lexer, '=') && lexer->lookahead == '>'; }

// Whether an operand follows `(name)`, which makes it a cast.
static bool at_cast_operand(TSLexer* lexer, Shape shape) {
  int32_t next = peek(lexer);
  if (is_letter(next)) {
    Word word = read_word(lexer);
    return !is_infix_word(&word);
  }
  if (accept(lexer, '!'))
    return lexer->lookahead != '=';
  if (accept(lexer, '.'))
    return is_digit(lexer->lookahead);
  if (accept(lexer, ':'))
    return lexer->lookahead == ':' && shape != MAYBE_TYPE;
  if (is_one_of(next, "+-*&"))
    return shape != MAYBE_TYPE;
  return is_digit(next) || is_one_of(next, "~({\"'");
}

static bool scan_parenthesis(TSLexer* lexer, bool flipped) {
  advance(lexer);
  lexer->mark_end(lexer);
  if (peek(lexer) == ')') {
    advance(lexer);
    return at_arrow(lexer) && emit(lexer, LAMBDA_OPEN);
  }
  Word first;
  do {
    if (!skip_global_scope(lexer))
      return false;
    first = read_word(lexer);
  } while (IS_IN(first, TYPE_MODIFIERS) && is_letter(peek(lexer)));
  Shape shape = skip_type(lexer, first);
  if (shape == NOT_TYPE)
    return false;
  if (accept(lexer, ')'))
    return at_cast_operand(lexer, shape) != flipped && emit(lexer, CAST_OPEN);
  return is_letter(lexer->lookahead) && skip_brackets(lexer) && at_arrow(lexer) && emit(lexer, LAMBDA_OPEN);
}

static bool scan_pointer_star(TSLexer* lexer) {
  advance(lexer);
  lexer->mark_end(lexer);
  while (peek(lexer) == '*')
    advance(lexer);
  return is_one_of(lexer->lookahead, ",)>[") && emit(lexer, POINTER_STAR);
}

static bool scan_raw_string(TSLexer* lexer) {
  int32_t delimiter[MAX_WORD];
  int length = 0;
  for (advance(lexer); !accept(lexer, '('); advance(lexer)) {
    if (length == MAX_WORD - 1 || lexer->eof(lexer))
      return false;
    delimiter[length++] = lexer->lookahead;
  }
  delimiter[length++] = '"';
  while (!lexer->eof(lexer)) {
    if (!accept(lexer, ')')) {
      advance(lexer);
      continue;
    }
    int matched = 0;
    while (matched < length && accept(lexer, delimiter[matched]))
      matched++;
    if (matched == length) {
      lexer->mark_end(lexer);
      return emit(lexer, RAW_STRING);
    }
  }
  return false;
}

// `expand(...)` is a pack expansion, and no call, when it mentions `each`.
static bool mentions_each(TSLexer* lexer) {
  for (int steps = 0; steps < MAX_LOOKAHEAD && !is_one_of(lexer->lookahead, ";{"); steps++) {
    Word word = read_word(lexer);
    if (is(&word, "each"))
      return true;
    if (!word.text[0])
      advance(lexer);
  }
  return false;
}

static bool is_modifier(TSLexer* lexer, Word word, const bool* valid) {
  // Among generic arguments, `no_diff` is the expression's operator.
  if (valid[CAST_OPEN] && is(&word, "no_diff"))
    return false;
  if (IS_IN(word, MODIFIERS)) {
    int32_t next = peek(lexer);
    if (accept(lexer, ':'))
      return lexer->lookahead == ':';
    return is_letter(next) || is_one_of(next, "[;");
  }
  if (!IS_IN(word, SOFT_MODIFIERS) || !is_letter(peek(lexer)))
    return false;
  if (is(&word, "dyn") || is(&word, "some") || is(&word, "precision") || is(&word, "constexpr"))
    return true;
  Word next = read_word(lexer);
  if (IS_IN(next, MODIFIERS_WITH_ARGUMENTS) || strncmp(next.text, "__", 2) == 0)
    return true;
  return skip_type(lexer, next) != NOT_TYPE &&
         (is_letter(lexer->lookahead) || (lexer->lookahead == '{' && is(&word, "buffer")));
}

// Whether the word just read names an instance of the type before it: `struct Light {...} sun;`.
static bool is_trailing_name(TSLexer* lexer, bool new_line) {
  int32_t next = peek(lexer);
  if (accept(lexer, ':'))
    return lexer->lookahead != ':';
  return is_one_of(next, ";,=") || (next == '[' && !new_line);
}

static bool scan_prefix_word(TSLexer* lexer, enum Token token) {
  lexer->mark_end(lexer);
  int32_t next = peek(lexer);
  bool has_operand = is_letter(next) || (token == EACH && next == '(') ||
                     (token == EXPAND && is_one_of(next, "(-!~") && mentions_each(lexer));
  return has_operand && emit(lexer, token);
}

static bool scan_word(TSLexer* lexer, const bool* valid, bool new_line) {
  if (!valid[EACH] && !valid[MODIFIER] && !valid[RAW_STRING] && !valid[TRAILING_NAME])
    return false;
  // The two tokens without text end here.
  lexer->mark_end(lexer);
  Word word = read_word(lexer);
  if (valid[RAW_STRING] && is(&word, "R") && lexer->lookahead == '"')
    return scan_raw_string(lexer);
  if (valid[EACH] && is(&word, "each"))
    return scan_prefix_word(lexer, EACH);
  if (valid[EXPAND] && is(&word, "expand"))
    return scan_prefix_word(lexer, EXPAND);
  if (valid[NEW] && is(&word, "new"))
    return scan_prefix_word(lexer, NEW);
  if (valid[TRAILING_NAME] && !IS_IN(word, MODIFIERS) && !IS_IN(word, STATEMENT_WORDS) &&
      !(new_line && valid[DECLARATION_START]) && !IS_IN(word, MODIFIERS_WITH_ARGUMENTS)) {
    // A word that could be a modifier must be delimited before looking past it.
    bool modifies = is_space(lexer->lookahead) && IS_IN(word, SOFT_MODIFIERS);
    if (!modifies && is_one_of(peek(lexer), ";,=[:"))
      return is_trailing_name(lexer, new_line) && emit(lexer, TRAILING_NAME);
  }
  if (valid[DECLARATION_START])
    return at_declaration(lexer, word) && emit(lexer, DECLARATION_START);
  if (!valid[MODIFIER])
    return false;
  lexer->mark_end(lexer);
  if (valid[MODIFIER_BEFORE_ARGUMENTS] && IS_IN(word, MODIFIERS_WITH_ARGUMENTS) && peek(lexer) == '(')
    return emit(lexer, MODIFIER_BEFORE_ARGUMENTS);
  return is_modifier(lexer, word, valid) && emit(lexer, MODIFIER);
}

bool tree_sitter_slang_external_scanner_scan(void* payload, TSLexer* lexer, const bool* valid) {
  (void)payload;
  if (valid[ERROR_RECOVERY])
    return false;
  bool flipped = false;
  bool new_line = false;
  for (;; lexer->advance(lexer, true)) {
    int32_t c = lexer->lookahead;
    if (!is_space(c) && c != FLIP_MARK && c != BYTE_ORDER_MARK)
      break;
    flipped |= c == FLIP_MARK;
    new_line |= c == '\n' || c == '\r';
  }
  switch (lexer->lookahead) {
  case '<': return (valid[GENERIC_OPEN] || valid[EFFECT_ANNOTATION]) && scan_less(lexer, valid, flipped);
  case '>': return valid[GENERIC_CLOSE] && accept(lexer, '>') && emit(lexer, GENERIC_CLOSE);
  case '(': return valid[CAST_OPEN] && scan_parenthesis(lexer, flipped);
  case '*': return valid[POINTER_STAR] && scan_pointer_star(lexer);
  case ':':
    lexer->mark_end(lexer);
    return valid[DECLARATION_START] && skip_global_scope(lexer) && at_declaration(lexer, read_word(lexer)) &&
           emit(lexer, DECLARATION_START);
  default: return is_letter(lexer->lookahead) && scan_word(lexer, valid, new_line);
  }
}

void* tree_sitter_slang_external_scanner_create(void) { return NULL; }
void tree_sitter_slang_external_scanner_destroy(void* payload) { (void)payload; }

unsigned tree_sitter_slang_external_scanner_serialize(void* payload, char* buffer) {
  (void)payload;
  (void)buffer;
  return 0;
}

void tree_sitter_slang_external_scanner_deserialize(void* payload, const char* buffer, unsigned length) {
  (void)payload;
  (void)buffer;
  (void)length;
}
