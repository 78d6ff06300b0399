// Writes terms and declarations as a user would.
#include "analysis/sema/checker.h"

namespace patois::sema {

std::string Checker::printList(ArrayRef<TermId> list) {
  std::string result;
  for (const TermId term : list)
    if (const std::string item = print(term); !item.empty())
      result += (result.empty() ? "" : ", ") + item;
  return result;
}

std::string Checker::print(TermId id) {
  if (!id)
    return "?";
  const Term& term = at(id);
  switch (term.kind) {
  case TermKind::Error: return "?";
  case TermKind::Named: return printNamed(id);
  case TermKind::Parameter: return text(term.decl);
  case TermKind::Integer: return std::to_string(term.value);
  case TermKind::Operation: return printOperation(term);
  case TermKind::Pack: return printList(term.args);
  case TermKind::Expand: return "expand " + print(term.args[0]);
  case TermKind::Each: return "each " + print(term.args[0]);
  case TermKind::Opened: return print(term.args[0]);
  case TermKind::Forward: return "fwd_diff(" + print(term.args[0]) + ")";
  case TermKind::Backward: return "bwd_diff(" + print(term.args[0]) + ")";
  case TermKind::FunctionType: return "functype(" + printList(term.args.drop_front()) + ") -> " + print(term.args[0]);
  case TermKind::Conjunction: break;
  }
  std::string result;
  for (const TermId part : term.args)
    result += (result.empty() ? "" : " & ") + print(part);
  return result;
}

std::string Checker::printOperation(const Term& term) {
  const auto op = static_cast<TermOp>(term.value);
  const auto operand = [&](size_t index) {
    const Term& inner = at(term.args[index]);
    const bool needsBrackets = inner.kind == TermKind::Operation && inner.value != term.value &&
                               inner.value != static_cast<int64_t>(TermOp::Multiply) &&
                               static_cast<TermOp>(inner.value) <= TermOp::Select;
    return needsBrackets ? "(" + print(term.args[index]) + ")" : print(term.args[index]);
  };
  if (op <= TermOp::Or)
    return operand(0) + " " +
           syntax::spelling(static_cast<Operator>(term.value + static_cast<int>(Operator::Add))).str() + " " +
           operand(1);
  if (op == TermOp::Select)
    return operand(0) + " ? " + operand(1) + " : " + operand(2);
  if (op == TermOp::Cast || op == TermOp::Is)
    return op == TermOp::Is ? operand(0) + " is " + operand(1) : operand(0) + "(" + print(term.args[1]) + ")";
  constexpr const char* names[] = {"sizeof",  "alignof", "countof",     "",
                                   "__first", "__last",  "__trimFirst", "__trimLast"};
  return std::string(names[term.value - static_cast<int64_t>(TermOp::SizeOf)]) + "(" + printList(term.args) + ")";
}

std::string Checker::printNamed(TermId id) {
  const Term& term = at(id);
  const Decl& d = at(term.decl);
  const ArrayRef<TermId> arguments = term.args;
  const auto isSmall = [&](size_t index) {
    return integerOf(arguments[index]) >= 1 && integerOf(arguments[index]) <= 4;
  };
  const bool isComplete = arguments.size() == d.generics.size();
  if (isComplete && d.builtin == Builtin::Array) {
    std::string sizes;
    TermId element = id;
    for (; builtinOf(element) == Builtin::Array; element = at(element).args[0])
      sizes.insert(0, "[" + (integerOf(at(element).args[1]) == unsizedLength ? "" : print(at(element).args[1])) + "]");
    return print(element) + sizes;
  }
  if (isComplete && d.builtin == Builtin::Vector && builtinOf(arguments[0]) == Builtin::Scalar && isSmall(1))
    return print(arguments[0]) + print(arguments[1]);
  if (isComplete && d.builtin == Builtin::Matrix && builtinOf(arguments[0]) == Builtin::Scalar && isSmall(1) &&
      isSmall(2))
    return print(arguments[0]) + print(arguments[1]) + "x" + print(arguments[2]);
  if (isComplete && d.builtin == Builtin::Pointer && id == pointerType(arguments[0]))
    return print(arguments[0]) + "*";

  std::string result;
  const size_t outerCount = std::min(arguments.size(), d.generics.size() - d.ownGenericCount);
  if (d.parent && (at(d.parent).isAggregate() || d.kind == DeclKind::Accessor)) {
    const TermId container = terms.named(d.parent, arguments.take_front(outerCount));
    const bool namesSelf = at(d.parent).kind == DeclKind::Extension ||
                           (at(d.parent).kind == DeclKind::Interface && d.kind == DeclKind::AssociatedType);
    const TermId owner = namesSelf && state(d.parent).typeStep != Progress::Running
                             ? substitute(selfType(d.parent), container)
                             : container;
    result = print(owner) + ".";
  } else if (d.parent && at(d.parent).kind == DeclKind::Namespace && d.parent != globalScope) {
    result = print(selfTerm(d.parent)) + ".";
  }
  const bool isOperator =
      d.kind == DeclKind::Function && d.name && d.name.text().find_first_of("+-*/%<>=!~&|^([,?") == 0;
  result += d.has(Trait::Lambda) ? "lambda" : (isOperator ? "operator" : "") + text(term.decl);
  ArrayRef<TermId> own =
      arguments.drop_front(outerCount).take_front(d.ownGenericCount - (d.kind == DeclKind::Interface ? 1 : 0));
  // The library's trailing defaults (a layout, an address space) are noise.
  while (own.size() > 1 && d.module == libraryModule && d.isType() && d.builtin != Builtin::Vector &&
         (d.builtin != Builtin::Matrix || own.size() > 3) &&
         own.back() == defaultArgument(d.ownGenerics()[own.size() - 1]))
    own = own.drop_back();
  return own.empty() ? result : result + "<" + printList(own) + ">";
}

std::string Checker::printCallable(TermId reference) {
  const Signature signature = signatureOf(reference);
  const Decl* d = at(reference).decl ? &at(at(reference).decl) : nullptr;
  std::string result = d && d->kind == DeclKind::Constructor ? "" : print(signature.result) + " ";
  if (d && d->has(Trait::Static))
    result.insert(0, "static ");
  result += print(reference) + "(";
  constexpr const char* passings[] = {"", "out ", "inout ", "__ref ", "__constref "};
  for (const auto& [index, parameter] : llvm::enumerate(signature.explicitParameters())) {
    const bool isNoDiff = d && parameter.decl && at(parameter.decl).has(Trait::NoDiff);
    result += std::string(index == 0 ? "" : ", ") + (isNoDiff ? "no_diff " : "") +
              passings[static_cast<int>(parameter.passing)] + print(parameter.type);
    if (parameter.name && !parameter.name.text().starts_with("$"))
      result += " " + parameter.name.str();
  }
  return result + ")" + (signature.error ? " throws " + print(signature.error) : "");
}

std::string Checker::printDeclaration(TermId reference) {
  const Term& term = at(reference);
  if (term.kind == TermKind::Forward || term.kind == TermKind::Backward)
    return printCallable(reference);
  if (!term.decl)
    return print(reference);
  const Decl& d = at(term.decl);
  const auto withBounds = [&](std::string head, ArrayRef<TermId> bounds) {
    Terms shown;
    for (const TermId bound : bounds)
      if (!at(bound).decl || !at(at(bound).decl).name.text().starts_with("__") || d.kind == DeclKind::TypeParameter)
        shown.push_back(term.kind == TermKind::Named ? substitute(bound, reference) : bound);
    return shown.empty() ? head : head + " : " + printList(shown);
  };
  const bool isLocal = d.kind == DeclKind::Local || d.kind == DeclKind::Parameter;
  switch (d.kind) {
  case DeclKind::Namespace: return "namespace " + print(reference);
  case DeclKind::Struct:
    return withBounds((d.has(Trait::Class) ? "class " : "struct ") + print(reference), basesOf(term.decl));
  case DeclKind::Interface: return withBounds("interface " + print(reference), basesOf(term.decl));
  case DeclKind::Enum: return withBounds("enum " + print(reference), basesOf(term.decl));
  case DeclKind::Extension: return withBounds("extension " + print(typeOf(reference)), basesOf(term.decl));
  case DeclKind::TypeAlias: return "typealias " + print(reference) + " = " + print(typeOf(reference));
  case DeclKind::AssociatedType: return withBounds("associatedtype " + print(reference), basesOf(term.decl));
  case DeclKind::TypeParameter: {
    Terms bounds;
    for (const Clause& clause : clausesOf(d.parent))
      if (clause.kind == Clause::Kind::Conforms && clause.subject == reference)
        bounds.push_back(clause.bound);
    return withBounds((d.has(Trait::Pack) ? "each " : "") + print(reference), bounds);
  }
  case DeclKind::ValueParameter: return "let " + print(reference) + " : " + print(typeOf(term.decl));
  case DeclKind::EnumCase: return print(reference) + " = " + print(constantOf(reference));
  case DeclKind::Property: return "property " + print(reference) + " : " + print(typeOf(reference));
  case DeclKind::Attribute: return "[" + printCallable(reference).substr(std::string("void ").size()) + "]";
  case DeclKind::Using: return "using " + print(typeOf(term.decl));
  default: break;
  }
  if (!d.isVariable())
    return printCallable(reference);
  constexpr std::pair<Trait, const char*> words[] = {{Trait::Static, "static "},
                                                     {Trait::GroupShared, "groupshared "},
                                                     {Trait::Uniform, "uniform "},
                                                     {Trait::Const, "const "},
                                                     {Trait::NoDiff, "no_diff "}};
  std::string result = d.passing == Passing::Out ? "out " : d.passing == Passing::InOut ? "inout " : "";
  for (const auto& [trait, word] : words)
    if (d.has(trait))
      result += word;
  return result + print(isLocal ? typeOf(term.decl) : typeOf(reference)) + " " +
         (isLocal ? text(term.decl) : print(reference));
}

} // namespace patois::sema
