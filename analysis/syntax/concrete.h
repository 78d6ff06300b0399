// tree-sitter's tree, flattened and named, as lowering reads it.
#pragma once

#include "analysis/preprocess/token.h"

#include <llvm/ADT/iterator_range.h>

#include <vector>

namespace patois::syntax {

using preprocess::Token;

/// One token of the parser's input.
struct Piece {
  const Token* token = nullptr;
  /// Its place among the tree's own tokens, which is what spans count. A repair's token has that of the next real one.
  uint32_t index = 0;
  /// The scanner is to take its other guess here.
  bool flipped = false;
  /// A repair supplied it.
  bool inserted = false;
};

using Pieces = std::vector<Piece>;

// The grammar's node types and fields, under their own names.
// clang-format off
#define PATOIS_RULES(X)                                                                                               \
  X(accessor) X(accessor_list) X(arguments) X(asm_operand) X(assignment_expression) X(associated_type_declaration)    \
  X(attribute) X(attribute_declaration) X(attribute_list) X(attributed_statement) X(base_list) X(binary_expression)   \
  X(binding_declaration) X(block) X(buffer_declaration) X(call_expression) X(capability_declaration) X(case_label)    \
  X(cast_expression) X(catch_clause) X(char_literal) X(comma_expression) X(conditional_expression)                    \
  X(constraint_declaration) X(constructor_declaration) X(declaration_group) X(declaration_list)                       \
  X(declaration_statement) X(declarator) X(defer_statement) X(do_statement) X(empty_declaration) X(enum_case)         \
  X(enum_case_list) X(enum_declaration) X(expression_statement) X(extension_declaration) X(for_statement)             \
  X(function_declaration) X(function_extension) X(function_type) X(generic_arguments) X(generic_expression)           \
  X(generic_parameter) X(generic_parameters) X(generic_prefix) X(global_name) X(identifier) X(if_statement)           \
  X(index_expression) X(indices) X(initializer_list) X(interface_declaration) X(intrinsic_asm_statement)              \
  X(jump_statement) X(labeled_statement) X(lambda_expression) X(member_expression) X(modified_type) X(modifier)       \
  X(modifier_call) X(modifiers) X(module_declaration) X(module_path) X(namespace_declaration) X(number_literal)       \
  X(operator_name) X(pack_expression) X(parameter) X(parameters) X(parenthesized_expression) X(pointer_type)          \
  X(postfix_expression) X(prefix_expression) X(property_declaration) X(range_for_statement) X(semantic)               \
  X(source_file) X(spirv_asm_expression) X(string_expression) X(string_literal) X(struct_declaration)                 \
  X(subscript_declaration) X(switch_statement) X(syntax_declaration) X(target_switch_statement)                       \
  X(type_test_expression) X(typealias_declaration) X(typedef_declaration) X(using_declaration)                        \
  X(variable_declaration) X(where_clause) X(while_statement)
#define PATOIS_FIELDS(X)                                                                                              \
  X(alternative) X(arguments) X(base) X(bases) X(body) X(condition) X(definition) X(generics) X(initializer)          \
  X(keyword) X(left) X(name) X(operand) X(parameter) X(parameters) X(path) X(right) X(target) X(throws) X(type)       \
  X(update) X(value) X(width)
// clang-format on

#define PATOIS_ENUMERATOR(name) name,
/// `token` is any keyword or punctuation.
enum class Rule : uint8_t { token, PATOIS_RULES(PATOIS_ENUMERATOR) };
/// `op` is the field `operator`.
enum class Field : uint8_t { none, op, PATOIS_FIELDS(PATOIS_ENUMERATOR) };
#undef PATOIS_ENUMERATOR

/// Nodes lie in preorder, so a node's children follow it.
struct ConcreteNode {
  Rule rule = Rule::token;
  Field field = Field::none;
  /// Of the subtree, in nodes.
  uint32_t size = 1;
  const Piece* first = nullptr;
  const Piece* last = nullptr;
};

/// A node, or nothing. Nothing has no children, so lookups chain.
class Concrete {
public:
  Concrete() = default;
  explicit Concrete(const ConcreteNode* node) : node(node) {}

  explicit operator bool() const { return node != nullptr; }
  Rule rule() const { return node->rule; }
  Field role() const { return node->field; }
  bool is(Rule rule) const { return node && node->rule == rule; }
  const Piece& first() const { return *node->first; }
  const Piece& last() const { return *node->last; }
  /// Of its first token.
  llvm::StringRef text() const { return node ? first().token->text() : ""; }

  struct Iterator {
    const ConcreteNode* at;
    Concrete operator*() const { return Concrete(at); }
    void operator++() { at += at->size; }
    bool operator==(const Iterator&) const = default;
  };
  Iterator begin() const { return {node ? node + 1 : nullptr}; }
  Iterator end() const { return {node ? node + node->size : nullptr}; }

  Concrete operator[](Field field) const {
    return find([&](Concrete child) { return child.role() == field; });
  }
  Concrete operator[](Rule rule) const {
    return find([&](Concrete child) { return child.is(rule); });
  }
  Concrete keyword(llvm::StringRef spelling) const {
    return find([&](Concrete child) { return child.is(Rule::token) && child.text() == spelling; });
  }
  Concrete firstNamed() const {
    return find([](Concrete child) { return !child.is(Rule::token); });
  }

private:
  template <typename Predicate>
  Concrete find(Predicate matches) const {
    for (const Concrete child : *this)
      if (matches(child))
        return child;
    return {};
  }

  const ConcreteNode* node = nullptr;
};

} // namespace patois::syntax
