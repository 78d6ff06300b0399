// Lowers statements.
#include "analysis/syntax/lowering.h"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/Support/SaveAndRestore.h>

namespace patois::syntax {
namespace {

constexpr Message<> expectedCase{20001, "expected 'case' or 'default'"};
constexpr Message<> expectedTarget{20001, "expected a target's name after 'case'"};
constexpr Message<> rangeArguments{20001, "'Range' takes an end, or a start and an end"};
constexpr Message<> labeledContinue{20001, "'continue' takes no label"};
constexpr Message<> emptyThrow{20002, "'throw' needs a value"};
constexpr Message<> emptyBranch{20101, "this ';' is the whole branch; write '{}' if that is meant", Severity::Warning};

} // namespace

NodeId Lowering::block(Concrete braces) {
  Nodes items;
  for (const Concrete item : braces)
    if (!item.is(Rule::token))
      items.push_back(statement(item));
  return add(Kind::Block, braces, {}, items);
}

NodeId Lowering::statement(Concrete node) {
  if (!node)
    return {};
  const llvm::SaveAndRestore deeper(depth, depth + 1);
  if (isTooDeep(node))
    return add(Kind::Error, node, {});
  const auto condition = [&] { return expression(node[Field::condition]); };
  const auto body = [&] { return statement(node[Field::body]); };
  switch (node.rule()) {
  case Rule::block: return block(node);
  case Rule::declaration_statement: {
    Nodes items;
    declaration(node.firstNamed(), Kind::Block, items);
    return add(Kind::Declarations, node, {}, items);
  }
  case Rule::expression_statement: return expressionStatement(node);
  case Rule::attributed_statement: return attributed(node);
  case Rule::labeled_statement: return addNamed(Kind::Labeled, node, node[Field::name], {body()});
  case Rule::if_statement: return ifStatement(node);
  case Rule::for_statement:
    return add(Kind::For, node, {},
               {statement(node[Field::initializer]), condition(), expression(node[Field::update]), body()});
  case Rule::range_for_statement: {
    Nodes bounds = operands(node[Field::arguments]);
    if (bounds.empty() || bounds.size() > 2) {
      report(node[Field::arguments], rangeArguments);
      return add(Kind::Error, node, {});
    }
    return addNamed(Kind::CompileTimeFor, node, node[Field::name],
                    {bounds.size() == 2 ? bounds.front() : NodeId(), bounds.back(), body()});
  }
  case Rule::while_statement: return add(Kind::While, node, {}, {condition(), body()});
  case Rule::do_statement: return doStatement(node);
  case Rule::switch_statement: return add(Kind::Switch, node, {}, {condition(), body()});
  case Rule::target_switch_statement: return targetSwitch(node);
  case Rule::case_label:
    return node[Field::value] ? add(Kind::Case, node, {}, {expression(node[Field::value])})
                              : add(Kind::Default, node, {});
  case Rule::jump_statement: return jump(node);
  case Rule::defer_statement: return add(Kind::Defer, node, {}, {body()});
  default: return add(Kind::IntrinsicAsm, node, {}, operands(node));
  }
}

NodeId Lowering::expressionStatement(Concrete node) {
  const Concrete value = node.firstNamed();
  if (!value)
    return add(Kind::Empty, node, {});
  if (value.is(Rule::call_expression) && value.text() == "__requireCapability")
    return add(Kind::RequireCapabilityStatement, node, {}, operands(value[Field::arguments]));
  return add(Kind::ExpressionStatement, node, {}, {expression(value)});
}

NodeId Lowering::attributed(Concrete node) {
  Nodes items;
  Concrete inner = node;
  for (; inner.is(Rule::attributed_statement); inner = inner[Field::body])
    attributes(inner[Rule::attribute_list], items);
  if (!inner.is(Rule::declaration_statement))
    return add(Kind::Attributed, node, {}, {addList(items), statement(inner)});
  leadingAttributes = items;
  const NodeId declared = statement(inner);
  leadingAttributes.clear();
  at(declared).span = spanOf(node);
  return declared;
}

NodeId Lowering::ifStatement(Concrete node) {
  NodeId condition = expression(node[Field::condition]);
  if (const Concrete name = node[Field::name]) {
    const Concrete value = node[Field::value];
    condition = add(Kind::Variable,
                    {.whole = name, .focus = name, .name = nameOf(name), .flags = Let, .body = expression(value)});
    at(condition).span.end = spanOf(value).end;
  }
  const Concrete body = node[Field::body];
  const Concrete alternative = node[Field::alternative];
  for (const Concrete branch : {body, alternative})
    if (branch.text() == ";" && !branch.first().inserted)
      report(branch, emptyBranch);
  return add(Kind::If, node, {}, {condition, statement(body), statement(alternative)});
}

NodeId Lowering::doStatement(Concrete node) {
  Nodes items{statement(node[Field::body])};
  if (const Concrete condition = node[Field::condition])
    return add(Kind::DoWhile, node, {}, {expression(condition), items.front()});
  for (const Concrete clause : node) {
    if (!clause.is(Rule::catch_clause))
      continue;
    const Concrete caught = clause[Field::parameter];
    items.push_back(
        add(Kind::Catch, clause, {}, {caught ? parameter(caught) : NodeId(), statement(clause[Field::body])}));
  }
  return add(Kind::DoCatch, node, {}, items);
}

NodeId Lowering::jump(Concrete node) {
  const Kind kind = llvm::StringSwitch<Kind>(node.text())
                        .Case("break", Kind::Break)
                        .Case("continue", Kind::Continue)
                        .Case("return", Kind::Return)
                        .Case("throw", Kind::Throw)
                        .Default(Kind::Discard);
  NodeId value = expression(node[Field::value]);
  if (kind == Kind::Throw && !value) {
    report(node, emptyThrow);
    value = add(Kind::Error, node, {});
  }
  if (kind == Kind::Continue && node[Field::name])
    report(node[Field::name], labeledContinue);
  if (kind == Kind::Return || kind == Kind::Throw)
    return add(kind, node, {}, {value});
  return addNamed(kind, node, node[Field::name]);
}

NodeId Lowering::targetSwitch(Concrete node) {
  Nodes cases;
  Nodes statements;
  Concrete label;
  const auto finishCase = [&] {
    if (!label)
      return;
    cases.push_back(addNamed(Kind::TargetCase, label, label[Field::value], statements));
    if (!statements.empty())
      at(cases.back()).span.end = at(statements.back()).span.end;
    statements.clear();
  };
  for (const Concrete item : node[Field::body]) {
    if (item.is(Rule::case_label)) {
      finishCase();
      label = item;
      if (item[Field::value] && !item[Field::value].is(Rule::identifier))
        report(item[Field::value], expectedTarget);
    } else if (!item.is(Rule::token) && label) {
      statements.push_back(statement(item));
    } else if (!item.is(Rule::token)) {
      report(item, expectedCase);
    }
  }
  finishCase();
  return add(Kind::TargetSwitch, node, {}, cases, node.text() == "__stage_switch" ? Stage : 0);
}

} // namespace patois::syntax
