// Lowers expressions and types.
#include "analysis/syntax/literals.h"
#include "analysis/syntax/lowering.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Support/SaveAndRestore.h>

namespace patois::syntax {
namespace {

/// The first operator from `first` on that is spelled so, or none.
Operator operatorSpelled(llvm::StringRef text, Operator first) {
  for (auto op = static_cast<unsigned>(first); op <= static_cast<unsigned>(Operator::PostDecrement); ++op)
    if (spelling(static_cast<Operator>(op)) == text)
      return static_cast<Operator>(op);
  return Operator::None;
}

bool couldBeType(Concrete node) {
  while (node.is(Rule::member_expression) || node.is(Rule::index_expression) || node.is(Rule::generic_expression))
    node = node[Field::base];
  return node.is(Rule::identifier) || node.is(Rule::global_name);
}

/// Whether the piece, after `(name)`, reads both as the start of a cast's operand and as an operator.
bool isAmbiguousAfterCast(const Piece& piece) {
  return llvm::is_contained({"+", "-", "*", "&", "("}, piece.token->text());
}

} // namespace

Lowering::Nodes Lowering::operands(Concrete list, NodeId first) {
  Nodes items;
  if (first)
    items.push_back(first);
  for (const Concrete item : list)
    if (!item.is(Rule::token))
      items.push_back(expression(item));
  return items;
}

NodeId Lowering::expression(Concrete node) {
  if (!node)
    return {};
  const llvm::SaveAndRestore deeper(depth, depth + 1);
  if (isTooDeep(node))
    return add(Kind::Error, node, {});
  const auto part = [&](Field field) { return expression(node[field]); };
  switch (node.rule()) {
  case Rule::global_name:
    return addNamed(nameOf(node[Field::name]) ? Kind::Name : Kind::Error, node, node[Field::name], {}, Global);
  case Rule::member_expression: {
    const llvm::StringRef op = node[Field::op].text();
    return addNamed(Kind::Member, node, node[Field::name], {part(Field::base)},
                    op == "::"   ? Static
                    : op == "->" ? Arrow
                                 : 0);
  }
  case Rule::call_expression: return call(node);
  case Rule::index_expression: {
    const Concrete indices = node[Field::arguments];
    return add(Kind::Index, node, *indices.begin(), operands(indices, part(Field::base)));
  }
  case Rule::generic_expression: return generic(node);
  case Rule::pointer_type: return add(Kind::PointerType, node, {}, {part(Field::base)});
  case Rule::prefix_expression:
  case Rule::postfix_expression:
  case Rule::pack_expression: return prefix(node);
  case Rule::binary_expression:
  case Rule::comma_expression:
  case Rule::assignment_expression:
  case Rule::type_test_expression: return infix(node);
  case Rule::conditional_expression:
    return add(Kind::Conditional, node, node.keyword("?"),
               {part(Field::condition), part(Field::left), part(Field::right)});
  case Rule::cast_expression:
    return add(Kind::Cast, node, {}, {part(Field::type), part(Field::operand)},
               isAmbiguousAfterCast(node[Field::operand].first()) && couldBeType(node[Field::type]) ? Guessed : 0);
  case Rule::parenthesized_expression: return parenthesized(node);
  case Rule::initializer_list: return add(Kind::InitList, node, {}, operands(node));
  case Rule::lambda_expression: {
    const Concrete body = node[Field::body];
    return add(
        Kind::Lambda, node, node.keyword("=>"),
        {parameterList(node[Field::parameters]), NodeId(), body.is(Rule::block) ? block(body) : expression(body)});
  }
  case Rule::modified_type: return addNamed(Kind::ModifiedType, node, node[Rule::modifier], {part(Field::type)});
  case Rule::function_type: return functionType(node);
  case Rule::spirv_asm_expression: return spirvAsm(node);
  default: return leaf(node);
  }
}

NodeId Lowering::leaf(Concrete node) {
  const NodeId id = add(Kind::Name, node, node);
  const llvm::StringRef text = node.text();
  if (node.first().inserted || node.first().token->unterminated) {
    at(id).kind = Kind::Error;
  } else if (node.is(Rule::number_literal)) {
    readNumber(text, node.first().index > 0 && (&node.first() - 1)->token->is('-'), at(id), problems);
  } else if (node.is(Rule::char_literal)) {
    readCharacter(text, at(id), problems);
  } else if (node.is(Rule::string_expression)) {
    std::string joined;
    for (const Concrete part : node)
      joined += readString(part.text(), spanOf(part), problems);
    at(id).kind = Kind::StringLiteral;
    at(id).name = Name(joined);
  } else if (text == "true" || text == "false") {
    at(id).kind = Kind::BoolLiteral;
    at(id).value = text == "true";
  } else {
    at(id).name = nameOf(node);
  }
  return id;
}

NodeId Lowering::call(Concrete node) {
  const Concrete callee = node[Field::base];
  const Concrete arguments = node[Field::arguments];
  const Kind kind = llvm::StringSwitch<Kind>(callee.is(Rule::identifier) ? callee.text() : "")
                        .Cases("fwd_diff", "__fwd_diff", Kind::ForwardDiff)
                        .Cases("bwd_diff", "__bwd_diff", Kind::BackwardDiff)
                        .Default(Kind::Call);
  if (kind == Kind::Call)
    return add(kind, node, *arguments.begin(), operands(arguments, expression(callee)));
  Nodes function = operands(arguments);
  if (function.size() != 1) {
    constexpr Message<llvm::StringRef> oneFunction{20001, "'{0}' takes one function"};
    report(arguments, oneFunction, callee.text());
    return add(Kind::Error, node, {});
  }
  return add(kind, node, callee, function);
}

NodeId Lowering::generic(Concrete node) {
  const Concrete arguments = node[Field::arguments];
  const Nodes items = operands(arguments, expression(node[Field::base]));
  for (const NodeId argument : llvm::drop_begin(items)) {
    if (at(argument).kind != Kind::NoDiff)
      continue;
    at(argument).kind = Kind::ModifiedType;
    at(argument).name = Name("no_diff");
  }
  // A comparison can go on only with an operand.
  const Token& following = *(&node.last() + 1)->token;
  const bool couldCompare = following.is('(') || following.is('*') || following.is('&') || following.is("::") ||
                            following.is('>') || following.isWord();
  return add(Kind::Generic, node, *arguments.begin(), items, couldCompare ? Guessed : 0);
}

NodeId Lowering::prefix(Concrete node) {
  const Concrete op = node[Field::op];
  const Kind kind = llvm::StringSwitch<Kind>(op.text())
                        .Case("try", Kind::Try)
                        .Case("new", Kind::New)
                        .Case("no_diff", Kind::NoDiff)
                        .Case("each", Kind::Each)
                        .Case("expand", Kind::Expand)
                        .Default(Kind::Unary);

  const NodeId id = add(kind, node, op, {expression(node[Field::operand])});
  at(id).op = operatorSpelled(op.text(), node.is(Rule::postfix_expression) ? Operator::PostIncrement : Operator::Plus);
  return id;
}

NodeId Lowering::infix(Concrete node) {
  const Concrete op = node[Field::op];
  const Concrete left = node[Field::left];
  const bool assigns = node.is(Rule::assignment_expression);
  const Kind kind = assigns ? Kind::Assign : op.text() == "is" ? Kind::Is : op.text() == "as" ? Kind::As : Kind::Binary;
  const bool guessed = op.text() == "<" && left.last().token->isWord();
  const NodeId id = add(kind, node, op, {expression(left), expression(node[Field::right])}, guessed ? Guessed : 0);
  at(id).op = operatorSpelled(op.text().drop_back(assigns ? 1 : 0), Operator::None);
  return id;
}

NodeId Lowering::parenthesized(Concrete node) {
  Nodes items = operands(node);
  if (items.empty() && version < LanguageVersion::V2026 && !node.last().inserted) {
    constexpr Message<> emptyParentheses{20005, "'()' is no expression before Slang 2026"};
    report(node, emptyParentheses);
    return add(Kind::Error, node, {});
  }

  const bool guessed = items.size() == 1 && couldBeType(node.firstNamed()) && isAmbiguousAfterCast(*(&node.last() + 1));
  const llvm::SaveAndRestore deeper(depth, depth + static_cast<unsigned>(items.size()));
  if (isTooDeep(node))
    return add(Kind::Error, node, {});
  for (size_t i = 1; i < items.size(); ++i) {
    const Span left = at(items.front()).span;
    items.front() = add(Kind::Binary, {}, {}, {items.front(), items[i]});
    Node& comma = at(items.front());
    comma.op = Operator::Comma;
    comma.span = {left.begin, at(items[i]).span.end};
    comma.focus = {left.end, left.end + 1};
  }
  return add(Kind::Paren, node, {}, llvm::ArrayRef(items).take_front(), guessed ? Guessed : 0);
}

NodeId Lowering::functionType(Concrete node) {
  Nodes items{expression(node[Field::type])};
  for (Concrete type : node) {
    if (type.role() != Field::parameter)
      continue;
    Declaration parts{.whole = type};
    for (; type.is(Rule::modified_type); type = type[Field::type])
      parts.modifiers.push_back(addNamed(Kind::Modifier, type[Rule::modifier], type[Rule::modifier]));
    parts.type = expression(type);
    items.push_back(add(Kind::Parameter, parts));
  }
  return add(Kind::FunctionType, node, {}, items);
}

} // namespace patois::syntax
