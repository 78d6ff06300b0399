#include "compiler/specialize/attributes.h"

#include "analysis/language/image_formats.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/bit.h>

namespace patois::specialize {

using syntax::Kind;

namespace {

const syntax::Tree& treeOf(sema::Program& program, Place place) { return program.unit(place.unit).tree(place.tree); }

WrittenAttribute layoutQualifier(const syntax::Tree& tree, Place place) {
  const bool hasValue = tree[place.node].kind == Kind::Assign;
  const llvm::StringRef word = tree[hasValue ? tree.child(place.node, 0) : place.node].name.text();
  WrittenAttribute written{findAttribute(AttributeForm::Layout, word), {AttributeForm::Layout, word}, place};
  if (hasValue)
    written.arguments = {tree.child(place.node, 1)};
  if (written.kind == Attr::Unknown && findImageFormat(word)) {
    written.kind = Attr::Format;
    written.arguments = {place.node};
  }
  return written;
}

void appendWritten(const syntax::Tree& tree, Place owner, std::vector<WrittenAttribute>& found) {
  for (const NodeId id : tree.list(owner.node, syntax::Modifiers)) {
    const syntax::Node& node = tree[id];
    if (node.attribute() == Attr::Layout) {
      for (const NodeId item : tree.children(id))
        found.push_back(layoutQualifier(tree, {owner.unit, owner.tree, item}));
    } else if (node.kind != Kind::Error) {
      const AttributeForm form = node.kind == Kind::Attribute  ? AttributeForm::Brackets
                                 : node.kind == Kind::Modifier ? AttributeForm::Modifier
                                                               : AttributeForm::Colon;
      const llvm::ArrayRef<NodeId> arguments = tree.children(id).drop_front(node.kind == Kind::Attribute ? 1 : 0);
      found.push_back({node.attribute(),
                       {form, node.name.text()},
                       {owner.unit, owner.tree, id},
                       {arguments.begin(), arguments.end()}});
    }
  }
}

/// `unorm` and `snorm` stand within a texture's type.
Name normalizationIn(const syntax::Tree& tree, NodeId type) {
  if (!type)
    return {};
  if (tree[type].kind == Kind::ModifiedType &&
      findAttribute(AttributeForm::Modifier, tree[type].name.text()) == Attr::Normalized)
    return tree[type].name;
  for (const NodeId part : tree.children(type))
    if (const Name found = normalizationIn(tree, part))
      return found;
  return {};
}

/// Works out the values of the arguments.
class Reader {
public:
  Reader(sema::Program& program, DeclId decl, TermId instance)
      : program(program), decl(decl), instance(instance), tree(treeOf(program, program[decl].place)) {}

  ir::Attributes read(llvm::ArrayRef<WrittenAttribute> all) {
    ir::Attributes result{.place = program[decl].place};
    for (const WrittenAttribute& written : all) {
      if (written.kind != Attr::Unknown)
        result.all.push_back(builtIn(written));
      else if (written.spelling.form == AttributeForm::Brackets)
        appendUsers(written, result.users);
    }

    joinSetToBinding(result);
    if (program[decl].isVariable() && tree[program[decl].place.node].kind != Kind::BufferBlock)
      if (const Name range = normalizationIn(tree, tree.child(program[decl].place.node, syntax::Type)))
        result.all.push_back({.kind = Attr::Normalized, .words = {range}});
    return result;
  }

private:
  std::optional<int64_t> integerOf(NodeId argument) {
    if (tree[argument].kind == Kind::IntLiteral || tree[argument].kind == Kind::BoolLiteral)
      return tree[argument].value;
    TermId term = tree[argument].kind == Kind::StringLiteral ? TermId() : program.integerArgument(decl, argument);
    term = term ? program.substitute(term, instance) : term;
    return term && program[term].kind == TermKind::Integer ? std::optional(program[term].value) : std::nullopt;
  }

  std::optional<double> realOf(NodeId argument) {
    const syntax::Node& node = tree[argument];
    if (node.kind == Kind::FloatLiteral)
      return llvm::bit_cast<double>(node.value);
    const bool negates = node.kind == Kind::Unary && node.op == syntax::Operator::Negate;
    const std::optional<double> inner =
        negates || node.kind == Kind::Paren ? realOf(tree.child(argument, 0)) : std::nullopt;
    return inner && negates ? -*inner : inner;
  }

  ir::Attribute builtIn(const WrittenAttribute& written) {
    ir::Attribute attribute{.kind = written.kind, .place = written.place};
    if (written.kind == Attr::Semantic)
      attribute.words = {Name(written.spelling.word.upper())};

    // `register(t0, space1)` and `packoffset(c1.y)` have words that name nothing.
    const bool hasOnlyWords = written.spelling.form == AttributeForm::Colon || written.kind == Attr::Format;
    for (const NodeId argument : written.arguments) {
      if (const std::optional<int64_t> known = hasOnlyWords ? std::nullopt : integerOf(argument)) {
        attribute.numbers.push_back(*known);
        continue;
      }
      if (hasOnlyWords && tree[argument].kind == Kind::Member)
        attribute.words.push_back(tree[tree.child(argument, 0)].name);
      if (tree[argument].name)
        attribute.words.push_back(tree[argument].name);
    }
    return attribute;
  }

  /// Nothing for one that no struct declares.
  void appendUsers(const WrittenAttribute& written, std::vector<ir::UserAttribute>& users) {
    const TermId type = program.userAttributeAt(decl, written.place.node);
    if (!type)
      return;

    ir::UserAttribute& user = users.emplace_back(ir::UserAttribute{Name(written.spelling.word)});
    for (const auto [argument, field] : llvm::zip(written.arguments, program.fieldsOf(type))) {
      const DeclId held = program[program.typeOf(field)].decl;
      const bool wantsReal = held && program[held].builtin == Builtin::Scalar && isReal(program[held].scalar);
      auto& value = user.arguments.emplace_back();
      if (tree[argument].kind == Kind::StringLiteral)
        value = tree[argument].name;
      else if (const std::optional<double> real = realOf(argument))
        value = *real;
      else if (const std::optional<int64_t> whole = integerOf(argument))
        wantsReal ? value = static_cast<double>(*whole) : value = *whole;
    }
  }

  /// `layout(set = 1, binding = 2)` is `[vk::binding(2, 1)]`.
  static void joinSetToBinding(ir::Attributes& attributes) {
    const std::optional<uint32_t> set = attributes.number(Attr::Set);
    if (set && !attributes.has(Attr::Binding))
      attributes.all.push_back({Attr::Binding, {0}});
    for (ir::Attribute& attribute : attributes.all)
      if (set && attribute.kind == Attr::Binding)
        attribute.numbers.push_back(*set);
  }

  sema::Program& program;
  DeclId decl;
  TermId instance;
  const syntax::Tree& tree;
};

} // namespace

std::vector<WrittenAttribute> writtenAttributesOf(sema::Program& program, DeclId decl, bool isEntryPoint) {
  std::vector<WrittenAttribute> found;
  const Place place = decl ? program[decl].place : Place();
  if (!place || program[decl].has(Trait::Synthesized))
    return found;
  const syntax::Tree& tree = treeOf(program, place);
  if (tree[place.node].kind == Kind::TypeParameter || tree[place.node].kind == Kind::ValueParameter)
    return found;

  if (place.tree == 0 && (isEntryPoint || program[decl].kind == DeclKind::Global))
    for (const NodeId sibling : tree.list(tree.root, syntax::Body)) {
      const bool isItsBlock =
          tree[sibling].kind == Kind::BufferBlock && tree.child(sibling, syntax::Extra) == place.node;
      if (isEntryPoint ? tree[sibling].kind == Kind::EmptyDeclaration : isItsBlock)
        appendWritten(tree, {place.unit, 0, sibling}, found);
    }
  appendWritten(tree, place, found);
  return found;
}

ir::Attributes attributesOf(sema::Program& program, DeclId decl, TermId instance, bool isEntryPoint) {
  if (!decl || !program[decl].place || program[decl].has(Trait::Synthesized))
    return {};
  return Reader(program, decl, instance ? instance : program.selfTerm(decl))
      .read(writtenAttributesOf(program, decl, isEntryPoint));
}

} // namespace patois::specialize
