// Writes terms and declarations as a user would.
#include "analysis/sema/services/overloads.h"
#include "analysis/sema/services/terms.h"
#include "analysis/sema/store/resolve.h"
#include "analysis/stdlib/library.h"

namespace patois::sema {
namespace {

std::string printOperation(Context& cx, const Term& term) {
  const auto op = static_cast<TermOp>(term.value);
  const auto operand = [&](size_t index) {
    const Term& inner = cx[term.args[index]];
    const bool needsBrackets = inner.kind == TermKind::Operation && inner.value != term.value &&
                               inner.value != static_cast<int64_t>(TermOp::Multiply) &&
                               static_cast<TermOp>(inner.value) <= TermOp::Select;
    return needsBrackets ? "(" + print(cx, term.args[index]) + ")" : print(cx, term.args[index]);
  };
  if (op <= TermOp::Or)
    return operand(0) + " " +
           syntax::spelling(static_cast<Operator>(term.value + static_cast<int>(Operator::Add))).str() + " " +
           operand(1);
  if (op == TermOp::Select)
    return operand(0) + " ? " + operand(1) + " : " + operand(2);
  if (op == TermOp::Cast || op == TermOp::Is)
    return op == TermOp::Is ? operand(0) + " is " + operand(1) : operand(0) + "(" + print(cx, term.args[1]) + ")";
  constexpr const char* names[] = {"sizeof",        "alignof",        "countof",     "",
                                   "__first",       "__last",         "__trimFirst", "__trimLast",
                                   "__shapeConcat", "__shapePermute", "__shapeSwap", "__shapeReduce"};
  return std::string(names[term.value - static_cast<int64_t>(TermOp::SizeOf)]) + "(" + printList(cx, term.args) + ")";
}

/// By the alias that users write. Empty when there is none, as for a shape that is still generic.
std::string printTexture(Context& cx, ArrayRef<TermId> arguments) {
  enum Argument : uint8_t { Element, Shape, IsArray, IsMultisampled, Samples, Access, IsShadow, IsCombined, Format };
  const auto valueOf = [&](Argument which) { return integerOf(cx, arguments[which]); };
  constexpr const char* accesses[] = {"", "RW", "W", "RasterizerOrdered", "Feedback"};
  StringRef shape = cx[arguments[Shape]].decl ? cx[cx[arguments[Shape]].decl].name.text() : "";
  if (!shape.consume_front("__Shape") ||
      !llvm::all_of(std::array{IsArray, IsMultisampled, Access, IsShadow, IsCombined}, valueOf) ||
      static_cast<uint64_t>(*valueOf(Access)) >= std::size(accesses))
    return "";

  const bool isShadow = valueOf(IsShadow) != 0;
  const bool isCombined = valueOf(IsCombined) != 0;
  std::string name = accesses[*valueOf(Access)];
  name += shape == "Buffer" ? "" : isCombined ? "Sampler" : isShadow ? "DepthTexture" : "Texture";
  name += shape.str() + (valueOf(IsMultisampled) != 0 ? "MS" : "") + (valueOf(IsArray) != 0 ? "Array" : "");
  name += isCombined && isShadow ? "Shadow" : "";
  if (stdlib::find(name).empty())
    return "";

  Terms shown;
  if (!isShadow)
    shown.push_back(arguments[Element]);
  if (!isShadow && shape != "Buffer")
    shown.push_back(arguments[Samples]);
  shown.push_back(arguments[Format]);
  while (!shown.empty() && integerOf(cx, shown.back()) == 0)
    shown.pop_back();
  return shown.empty() ? name : name + "<" + printList(cx, shown) + ">";
}

std::string printNamed(Context& cx, TermId id) {
  const Term& term = cx[id];
  const Decl& d = cx[term.decl];
  const ArrayRef<TermId> arguments = term.args;
  const auto isSmall = [&](size_t index) {
    return integerOf(cx, arguments[index]) >= 1 && integerOf(cx, arguments[index]) <= 4;
  };
  const bool isComplete = arguments.size() == d.generics.size();
  if (isComplete && d.builtin == Builtin::Array) {
    std::string sizes;
    TermId element = id;
    for (; builtinOf(cx, element) == Builtin::Array; element = cx[element].args[0])
      sizes.insert(
          0, "[" + (integerOf(cx, cx[element].args[1]) == unsizedLength ? "" : print(cx, cx[element].args[1])) + "]");
    return print(cx, element) + sizes;
  }
  if (isComplete && d.builtin == Builtin::Vector && builtinOf(cx, arguments[0]) == Builtin::Scalar && isSmall(1))
    return print(cx, arguments[0]) + print(cx, arguments[1]);
  if (isComplete && d.builtin == Builtin::Matrix && builtinOf(cx, arguments[0]) == Builtin::Scalar && isSmall(1) &&
      isSmall(2))
    return print(cx, arguments[0]) + print(cx, arguments[1]) + "x" + print(cx, arguments[2]);
  if (isComplete && d.builtin == Builtin::Pointer && id == pointerType(cx, arguments[0]))
    return print(cx, arguments[0]) + "*";
  const bool isResource = isComplete && d.builtin == Builtin::Opaque;
  if (std::string alias = isResource && d.name == "_Texture" ? printTexture(cx, arguments) : ""; !alias.empty())
    return alias;
  if (isResource && d.name == "__SubpassImpl" && integerOf(cx, arguments[1]))
    return (integerOf(cx, arguments[1]) == 0 ? "SubpassInput<" : "SubpassInputMS<") + print(cx, arguments[0]) + ">";

  std::string result;
  const size_t outerCount = std::min(arguments.size(), d.generics.size() - d.ownGenericCount);
  if (d.parent && (cx[d.parent].isAggregate() || d.kind == DeclKind::Accessor)) {
    const TermId container = cx.terms.named(d.parent, arguments.take_front(outerCount));
    const bool namesSelf = cx[d.parent].kind == DeclKind::Extension ||
                           (cx[d.parent].kind == DeclKind::Interface && d.kind == DeclKind::AssociatedType);
    const TermId owner = namesSelf && cx.state(d.parent).typeStep != Progress::Running
                             ? substitute(cx, selfType(cx, d.parent), container)
                             : container;
    result = print(cx, owner) + ".";
  } else if (d.parent && cx[d.parent].kind == DeclKind::Namespace && d.parent != globalScope) {
    result = print(cx, selfTerm(cx, d.parent)) + ".";
  }
  const bool isOperator =
      d.kind == DeclKind::Function && d.name && d.name.text().find_first_of("+-*/%<>=!~&|^([,?") == 0;
  result += d.has(Trait::Lambda) ? "lambda" : (isOperator ? "operator" : "") + reporting::text(cx, term.decl);
  ArrayRef<TermId> own =
      arguments.drop_front(outerCount).take_front(d.ownGenericCount - (d.kind == DeclKind::Interface ? 1 : 0));
  // The library's trailing defaults (a layout, an address space) are noise.
  while (own.size() > 1 && d.module == libraryModule && d.isType() && d.builtin != Builtin::Vector &&
         (d.builtin != Builtin::Matrix || own.size() > 3) &&
         own.back() == defaultArgument(cx, d.ownGenerics()[own.size() - 1]))
    own = own.drop_back();
  return own.empty() ? result : result + "<" + printList(cx, own) + ">";
}

std::string printCallable(Context& cx, TermId reference) {
  const Signature signature = signatureOf(cx, reference);
  const Decl* d = cx[reference].decl ? &cx[cx[reference].decl] : nullptr;
  std::string result = d && d->kind == DeclKind::Constructor ? "" : print(cx, signature.result) + " ";
  if (d && d->has(Trait::Static))
    result.insert(0, "static ");
  result += print(cx, reference) + "(";
  constexpr const char* passings[] = {"", "out ", "inout ", "__ref ", "__constref "};
  for (const auto& [index, parameter] : llvm::enumerate(signature.explicitParameters())) {
    const bool isNoDiff = d && parameter.decl && cx[parameter.decl].has(Trait::NoDiff);
    result += std::string(index == 0 ? "" : ", ") + (isNoDiff ? "no_diff " : "") +
              passings[static_cast<int>(parameter.passing)] + print(cx, parameter.type);
    if (parameter.name && !parameter.name.text().starts_with("$"))
      result += " " + parameter.name.str();
  }
  return result + ")" + (signature.error ? " throws " + print(cx, signature.error) : "");
}

} // namespace

std::string printList(Context& cx, ArrayRef<TermId> list) {
  std::string result;
  for (const TermId term : list)
    if (const std::string item = print(cx, term); !item.empty())
      result += (result.empty() ? "" : ", ") + item;
  return result;
}

std::string print(Context& cx, TermId id) {
  if (!id)
    return "?";
  const Term& term = cx[id];
  switch (term.kind) {
  case TermKind::Error: return "?";
  case TermKind::Named: return printNamed(cx, id);
  case TermKind::Parameter: return reporting::text(cx, term.decl);
  case TermKind::Integer: return std::to_string(term.value);
  case TermKind::Operation: return printOperation(cx, term);
  case TermKind::Pack: return printList(cx, term.args);
  case TermKind::Expand: return "expand " + print(cx, term.args[0]);
  case TermKind::Each: return "each " + print(cx, term.args[0]);
  case TermKind::Opened: return print(cx, term.args[0]);
  case TermKind::Forward: return "fwd_diff(" + print(cx, term.args[0]) + ")";
  case TermKind::Backward: return "bwd_diff(" + print(cx, term.args[0]) + ")";
  case TermKind::FunctionType:
    return "functype(" + printList(cx, term.args.drop_front()) + ") -> " + print(cx, term.args[0]);
  case TermKind::Conjunction: break;
  }
  std::string result;
  for (const TermId part : term.args)
    result += (result.empty() ? "" : " & ") + print(cx, part);
  return result;
}

std::string printDeclaration(Context& cx, TermId reference) {
  const Term& term = cx[reference];
  if (term.kind == TermKind::Forward || term.kind == TermKind::Backward)
    return printCallable(cx, reference);
  if (!term.decl)
    return print(cx, reference);
  const Decl& d = cx[term.decl];
  const auto withBounds = [&](std::string head, ArrayRef<TermId> bounds) {
    Terms shown;
    for (const TermId bound : bounds)
      if (!cx[bound].decl || !cx[cx[bound].decl].name.text().starts_with("__") || d.kind == DeclKind::TypeParameter)
        shown.push_back(term.kind == TermKind::Named ? substitute(cx, bound, reference) : bound);
    return shown.empty() ? head : head + " : " + printList(cx, shown);
  };
  const bool isLocal = d.kind == DeclKind::Local || d.kind == DeclKind::Parameter;
  switch (d.kind) {
  case DeclKind::Namespace: return "namespace " + print(cx, reference);
  case DeclKind::Struct:
    return withBounds((d.has(Trait::Class) ? "class " : "struct ") + print(cx, reference), basesOf(cx, term.decl));
  case DeclKind::Interface: return withBounds("interface " + print(cx, reference), basesOf(cx, term.decl));
  case DeclKind::Enum: return withBounds("enum " + print(cx, reference), basesOf(cx, term.decl));
  case DeclKind::Extension: return withBounds("extension " + print(cx, typeOf(cx, reference)), basesOf(cx, term.decl));
  case DeclKind::TypeAlias: return "typealias " + print(cx, reference) + " = " + print(cx, typeOf(cx, reference));
  case DeclKind::AssociatedType: return withBounds("associatedtype " + print(cx, reference), basesOf(cx, term.decl));
  case DeclKind::TypeParameter: {
    Terms bounds;
    for (const Clause& clause : clausesOf(cx, d.parent))
      if (clause.kind == Clause::Kind::Conforms && clause.subject == reference)
        bounds.push_back(clause.bound);
    return withBounds((d.has(Trait::Pack) ? "each " : "") + print(cx, reference), bounds);
  }
  case DeclKind::ValueParameter: return "let " + print(cx, reference) + " : " + print(cx, typeOf(cx, term.decl));
  case DeclKind::EnumCase: return print(cx, reference) + " = " + print(cx, constantOf(cx, reference));
  case DeclKind::Property: return "property " + print(cx, reference) + " : " + print(cx, typeOf(cx, reference));
  case DeclKind::Attribute: return "[" + printCallable(cx, reference).substr(std::string("void ").size()) + "]";
  case DeclKind::Using: return "using " + print(cx, typeOf(cx, term.decl));
  default: break;
  }
  if (!d.isVariable())
    return printCallable(cx, reference);
  constexpr std::pair<Trait, const char*> words[] = {{Trait::Static, "static "},
                                                     {Trait::GroupShared, "groupshared "},
                                                     {Trait::Uniform, "uniform "},
                                                     {Trait::Const, "const "},
                                                     {Trait::NoDiff, "no_diff "}};
  std::string result = d.passing == Passing::Out ? "out " : d.passing == Passing::InOut ? "inout " : "";
  for (const auto& [trait, word] : words)
    if (d.has(trait))
      result += word;
  return result + print(cx, isLocal ? typeOf(cx, term.decl) : typeOf(cx, reference)) + " " +
         (isLocal ? reporting::text(cx, term.decl) : print(cx, reference));
}

} // namespace patois::sema
