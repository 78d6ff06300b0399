// Lowers what declarations share: modifiers, attributes, generic parameters, constraints and parameters.
#include "analysis/language/attributes.h"
#include "analysis/syntax/literals.h"
#include "analysis/syntax/lowering.h"

#include <llvm/ADT/STLExtras.h>

namespace patois::syntax {
namespace {

using Text = llvm::StringRef;
constexpr Message<Text> keywordAsName{20103, "'{0}' is a keyword; code cannot refer to this name", Severity::Warning};
constexpr Message<> badSpirvVersion{20012, "expected a version of SPIR-V, such as 1.4"};
constexpr Message<> badCudaVersion{20013, "expected a version of CUDA's architecture, such as 7.0"};
constexpr Message<> optionalDiffInfo{30315, "'__hasDiffTypeInfo' cannot be optional"};
constexpr Message<> countNeedsEquality{30436, "a pack's size can only be constrained with '=='"};
constexpr Message<> oneOperand{20001, "this constraint takes one operand"};
constexpr Message<> lateAttribute{31204, "attributes belong before 'struct'", Severity::Warning};
constexpr Message<> lateAttributeError{31205, "attributes must stand before 'struct'"};
constexpr Message<Text> semanticWithArguments{20001, "the semantic '{0}' takes no arguments"};

/// `major.minor`, or in quotes `major.minor.patch`.
bool isVersion(Text spelling) {
  const Text digits = spelling.trim('"');
  return digits.contains('.') && digits.ltrim("0123456789.").empty();
}

} // namespace

Lowering::Declaration Lowering::header(Concrete node) {
  Declaration parts{.whole = node, .modifiers = std::exchange(leadingAttributes, {})};
  for (const Concrete child : node) {
    switch (child.role()) {
    case Field::keyword: parts.focus = child; break;
    case Field::name:
      parts.focus = child;
      parts.name = nameOf(child);
      if (llvm::is_contained({"struct", "class", "enum", "typealias", "typedef"}, child.text()))
        report(child, keywordAsName, child.text());
      break;
    case Field::generics:
      for (const Concrete item : child)
        if (item.is(Rule::generic_parameter))
          parts.generics.push_back(genericParameter(item));
      break;
    case Field::type: parts.type = expression(child); break;
    case Field::parameters: parts.parameters = parameterList(child); break;
    case Field::bases: parts.bases = addList(operands(child), child); break;
    case Field::throws: parts.extra = expression(child); break;
    default: break;
    }
    if (child.is(Rule::modifiers)) {
      modifiers(child, parts);
    } else if (child.is(Rule::where_clause)) {
      parts.where.push_back(constraint(child));
    } else if (child.is(Rule::semantic) && child[Field::width]) {
      parts.extra = expression(child[Field::width]);
    } else if (child.is(Rule::semantic)) {
      parts.modifiers.push_back(addNamed(Kind::Semantic, child, child[Field::name], operands(child[Field::arguments])));
      Node& semantic = at(parts.modifiers.back());
      const Attr named = findAttribute(AttributeForm::Colon, semantic.name.text());
      semantic.value = static_cast<uint64_t>(semantic.childCount == 0 ? Attr::Semantic : named);
      if (semantic.childCount != 0 && named == Attr::Unknown)
        report(child[Field::name], semanticWithArguments, child[Field::name].text());
    } else if (child.is(Rule::attribute_list)) {
      if (version >= LanguageVersion::V2025)
        report(child, version >= LanguageVersion::V2026 ? lateAttributeError : lateAttribute);
      attributes(child, parts.modifiers);
    }
  }
  return parts;
}

void Lowering::modifiers(Concrete list, Declaration& parts) {
  for (const Concrete item : list) {
    const Concrete first = item[Field::arguments].firstNamed();
    if ((item.text() == "__spirv_version" || item.text() == "__cuda_sm_version") && !isVersion(first.text()))
      report(first ? first : item, item.text() == "__spirv_version" ? badSpirvVersion : badCudaVersion);

    if (item.is(Rule::attribute_list))
      attributes(item, parts.modifiers);
    else if (item.is(Rule::generic_prefix))
      parts.generics.append(header(item).generics);
    else if (item.is(Rule::modifier_call))
      parts.modifiers.push_back(addNamed(Kind::Modifier, item, item[Field::name], operands(item[Field::arguments])));
    else
      parts.modifiers.push_back(addNamed(Kind::Modifier, item, item));
  }
}

void Lowering::attributes(Concrete list, Nodes& result) {
  for (const Concrete attribute : list) {
    if (!attribute.is(Rule::attribute))
      continue;
    const bool isGlobal = attribute.text() == "::";
    std::string joined;
    NodeId path;
    Concrete last;
    for (const Concrete part : attribute) {
      if (part.role() != Field::name)
        continue;
      joined.append(last || isGlobal ? "_" : "").append(part.text());
      path = last ? addNamed(Kind::Member, part, part, {path}, Static)
                  : addNamed(Kind::Name, part, part, {}, isGlobal ? Global : 0);
      at(path).span.begin = attribute.first().index;
      last = part;
    }
    if (last.first().inserted)
      continue;
    result.push_back(add(Kind::Attribute, attribute, last, operands(attribute[Field::arguments], path)));
    at(result.back()).name = Name(joined);
    at(result.back()).value = static_cast<uint64_t>(findAttribute(AttributeForm::Brackets, joined));
  }
}

NodeId Lowering::genericParameter(Concrete node) {
  const Concrete name = node[Field::name];
  const Concrete type = node[Field::type];
  const bool isValue = node[Field::keyword].text() == "let" || (type && &type.first() < &name.first());
  return addNamed(isValue ? Kind::ValueParameter : Kind::TypeParameter, node, name,
                  {expression(type), expression(node[Field::value])}, node.keyword("each") ? Pack : 0);
}

NodeId Lowering::constraint(Concrete node) {
  const uint16_t flags = (node.keyword("optional") ? Optional : 0) | (node.keyword("implicit") ? Implicit : 0);
  const Concrete left = node[Field::left];
  const Concrete op = node[Field::op];
  const Concrete arguments = node[Field::arguments];
  if (const Concrete bases = node[Field::bases])
    return add(Kind::WhereConforms, node, left, operands(bases, expression(left)), flags);
  if (op && op.text() != "==")
    report(op, countNeedsEquality);
  if (op) {
    const NodeId subject =
        arguments ? add(Kind::Call, node, left, operands(arguments, expression(left))) : expression(left);
    at(subject).span.end = op.first().index;
    return add(Kind::WhereEquals, node, op, {subject, expression(node[Field::right])}, flags);
  }
  Nodes inside = operands(arguments);
  if (inside.size() != 1) {
    report(arguments, oneOperand);
    inside = {add(Kind::Error, arguments, {})};
  }
  if (left.text() == "__hasDiffTypeInfo" && (flags & Optional) != 0)
    report(left, optionalDiffInfo);
  if (left.text() == "nonempty" || left.text() == "__hasDiffTypeInfo")
    return addNamed(Kind::WherePredicate, node, left, inside, flags);
  return add(Kind::WhereConverts, node, left, {expression(left), inside.front()}, flags);
}

NodeId Lowering::parameter(Concrete node) {
  Declaration parts = header(node);
  parts.type = declaredType(parts.type, node);
  parts.body = expression(node[Field::value]);

  // A parameter that is written `name : Type` is a constant, unless it passes a value back.
  const Concrete name = node[Field::name];
  const Concrete type = node[Field::type];
  const auto passesBack = [&](NodeId modifier) {
    return llvm::is_contained({Attr::Out, Attr::InOut, Attr::Ref}, tree[modifier].attribute());
  };
  if (name && type && &name.first() < &type.first() && llvm::none_of(parts.modifiers, passesBack))
    parts.flags = Let;
  return add(Kind::Parameter, parts);
}

NodeId Lowering::parameterList(Concrete list) {
  Nodes items;
  for (const Concrete item : list)
    if (item.is(Rule::parameter) && (item.text() != "void" || &item.first() != &item.last()))
      items.push_back(parameter(item));
  return addList(items, list);
}

/// `int *a[2][3]` is two arrays of three pointers.
NodeId Lowering::declaredType(NodeId base, Concrete declarator) {
  llvm::SmallVector<Concrete> suffixes;
  for (const Concrete child : declarator)
    if (child.is(Rule::indices) || (child.is(Rule::token) && child.text() == "*"))
      suffixes.push_back(child);
  std::reverse(llvm::find_if(suffixes, [](Concrete suffix) { return suffix.is(Rule::indices); }), suffixes.end());
  for (const Concrete suffix : llvm::ArrayRef(suffixes).take_front(mostDepth)) {
    const uint32_t begin = at(base).span.begin;
    base = add(suffix.is(Rule::indices) ? Kind::Index : Kind::PointerType, suffix, {}, operands(suffix, base));
    at(base).span.begin = std::min(begin, at(base).span.begin);
  }
  return base;
}

} // namespace patois::syntax
