#include "analysis/syntax/printer.h"

#include <llvm/Support/FormatVariadic.h>

#include <bit>

namespace patois::syntax {
namespace {

// clang-format off
constexpr const char* kindNames[] = {
    "Error", "List", "File", "Module", "Implementing", "Import", "Include", "Namespace", "Using", "Struct", "Class",
    "Interface", "Enum", "EnumCase", "Extension", "TypeAlias", "AssociatedType", "Variable", "Parameter",
    "Function", "Constructor", "Subscript", "Property", "Accessor", "BufferBlock", "AttributeSyntax",
    "GlobalTypeParameter", "GlobalValueParameter", "RequireCapability", "Constraint", "FunctionExtension",
    "EmptyDeclaration", "Modifier", "Attribute", "Semantic", "TypeParameter", "ValueParameter", "WhereConforms",
    "WhereEquals", "WhereConverts", "WherePredicate", "LazyBody", "Block", "Declarations", "ExpressionStatement",
    "Empty", "If", "For", "While", "DoWhile", "CompileTimeFor", "Switch", "Case", "Default", "Break", "Continue",
    "Return", "Discard", "Defer", "Throw", "DoCatch", "Catch", "Labeled", "Attributed", "TargetSwitch",
    "TargetCase", "IntrinsicAsm", "RequireCapabilityStatement", "Name", "IntLiteral", "FloatLiteral", "BoolLiteral",
    "StringLiteral", "Member", "Call", "Index", "Generic", "Unary", "Binary", "Assign", "Conditional", "Cast",
    "Paren", "InitList", "Is", "As", "Lambda", "Try", "New", "NoDiff", "ForwardDiff", "BackwardDiff", "Expand",
    "Each", "PointerType", "ModifiedType", "FunctionType", "SpirvAsm",};
// clang-format on
static_assert(std::size(kindNames) == static_cast<size_t>(Kind::SpirvAsm) + 1);

} // namespace

std::string print(const Tree& tree, NodeId id) {
  if (!id)
    return "_";
  const Node& node = tree[id];
  switch (node.kind) {
  case Kind::Name: return (node.has(Global) ? "::" : "") + node.name.str();
  case Kind::IntLiteral: return std::to_string(node.value) + node.name.str();
  case Kind::FloatLiteral: return llvm::formatv("{0:F3}{1}", std::bit_cast<double>(node.value), node.name.text());
  case Kind::BoolLiteral: return node.value != 0 ? "true" : "false";
  case Kind::StringLiteral: return '"' + node.name.str() + '"';
  default: break;
  }
  std::string text = node.kind == Kind::List ? "" : kindNames[static_cast<size_t>(node.kind)];
  const auto append = [&](llvm::StringRef part) { text.append(text.empty() || part.empty() ? "" : " ").append(part); };
  append(spelling(node.op));
  append(node.name.text());
  auto children = tree.children(id);
  while (!children.empty() && !children.back())
    children = children.drop_back();
  for (const NodeId child : children)
    append(print(tree, child));
  return node.kind == Kind::List ? "[" + text + "]" : "(" + text + ")";
}

} // namespace patois::syntax
