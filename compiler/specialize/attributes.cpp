#include "compiler/specialize/attributes.h"

#include <llvm/ADT/StringSwitch.h>

namespace patois::specialize {

using syntax::Kind;

namespace {

Name canonical(Name name) {
  return Name(llvm::StringSwitch<llvm::StringRef>(name.text())
                  .Cases("gl_binding", "binding", "vk_binding")
                  .Case("push_constant", "vk_push_constant")
                  .Cases("shader_record", "shaderRecordEXT", "shaderRecordNV", "vk_shader_record")
                  .Case("SpecializationConstant", "vk_specialization_constant")
                  .Case("constant_id", "vk_constant_id")
                  .Case("location", "vk_location")
                  .Case("index", "vk_index")
                  .Case("offset", "vk_offset")
                  .Case("input_attachment_index", "vk_input_attachment_index")
                  .Case("vk_image_format", "format")
                  .Case("NumThreads", "numthreads")
                  .Case("flat", "nointerpolation")
                  .Case("early_fragment_tests", "earlydepthstencil")
                  .Case("derivative_group_quadsNV", "DerivativeGroupQuad")
                  .Case("derivative_group_linearNV", "DerivativeGroupLinear")
                  .Default(name.text()));
}

class Reader {
public:
  Reader(sema::Program& program, DeclId decl, TermId instance)
      : program(program), decl(decl), instance(instance),
        tree(program.unit(program[decl].place.unit).tree(program[decl].place.tree)) {}

  void read(NodeId owner) {
    result.place = program[decl].place;
    for (const NodeId id : tree.list(owner, syntax::Modifiers)) {
      const syntax::Node& node = tree[id];
      if (node.kind == Kind::Semantic && node.childCount == 0)
        result.all.push_back({.name = Name("semantic"), .words = {Name(node.name.text().upper())}});
      else if (node.kind == Kind::Modifier && node.name == "layout")
        readLayout(id);
      else if (node.kind == Kind::Semantic)
        readWords(id);
      else
        add(node.name, tree.children(id).drop_front(node.kind == Kind::Attribute ? 1 : 0));
    }
  }

  ir::Attributes result;

private:
  ir::Attribute& add(Name name, llvm::ArrayRef<NodeId> arguments) {
    ir::Attribute& attribute = result.all.emplace_back(ir::Attribute{canonical(name)});
    for (const NodeId argument : arguments) {
      if (const auto known = integerOf(argument))
        attribute.numbers.push_back(*known);
      else if (tree[argument].name)
        attribute.words.push_back(tree[argument].name);
    }
    return attribute;
  }

  std::optional<int64_t> integerOf(NodeId argument) {
    if (tree[argument].kind == Kind::IntLiteral)
      return tree[argument].value;
    TermId term = tree[argument].kind == Kind::StringLiteral ? TermId() : program.integerArgument(decl, argument);
    term = term ? program.substitute(term, instance) : term;
    return term && program[term].kind == TermKind::Integer ? std::optional(program[term].value) : std::nullopt;
  }

  /// `register(t0, space1)`, `packoffset(c1.y)`.
  void readWords(NodeId id) {
    ir::Attribute& attribute = add(tree[id].name, {});
    for (const NodeId argument : tree.children(id)) {
      if (tree[argument].kind == Kind::Member)
        attribute.words.push_back(tree[tree.child(argument, 0)].name);
      attribute.words.push_back(tree[argument].name);
    }
  }

  void readLayout(NodeId id) {
    std::optional<int64_t> set;
    for (const NodeId item : tree.children(id)) {
      if (tree[item].kind != Kind::Assign)
        add(tree[item].name, {});
      else if (tree[tree.child(item, 0)].name == "set")
        set = integerOf(tree.child(item, 1));
      else
        add(tree[tree.child(item, 0)].name, tree.child(item, 1));
    }
    if (set && !result.has("vk_binding"))
      add(Name("binding"), {}).numbers = {0};
    for (ir::Attribute& attribute : result.all)
      if (set && attribute.name == "vk_binding")
        attribute.numbers.push_back(*set);
  }

  sema::Program& program;
  DeclId decl;
  TermId instance;
  const syntax::Tree& tree;
};

} // namespace

ir::Attributes attributesOf(sema::Program& program, DeclId decl, TermId instance) {
  if (!decl || !program[decl].place || program[decl].has(Trait::Synthesized))
    return {};
  Reader reader(program, decl, instance ? instance : program.selfTerm(decl));
  // GLSL writes those of a block's instance on the block, and those of an entry point in `layout(...) in;`.
  const syntax::Tree& tree = program.unit(program[decl].place.unit).tree(0);
  if (program[decl].kind != DeclKind::Field && program[decl].kind != DeclKind::Parameter &&
      program[decl].place.tree == 0)
    for (const NodeId sibling : tree.list(tree.root, syntax::Body))
      if (program[decl].isFunction() ? tree[sibling].kind == Kind::EmptyDeclaration
                                     : tree[sibling].kind == Kind::BufferBlock &&
                                           tree.child(sibling, syntax::Extra) == program[decl].place.node)
        reader.read(sibling);
  reader.read(program[decl].place.node);
  return std::move(reader.result);
}

} // namespace patois::specialize
