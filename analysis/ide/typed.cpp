#include "analysis/ide/typed.h"

#include "analysis/sema/body_walk.h"

namespace patois::ide {
namespace {

using syntax::Kind;

void addBodies(sema::Program& program, DeclId decl, std::vector<const sema::Body*>& bodies) {
  if (program[decl].isAggregate() || program[decl].kind == DeclKind::Property ||
      program[decl].kind == DeclKind::Subscript) {
    for (const DeclId member : llvm::to_vector(program[decl].members))
      addBodies(program, member, bodies);
    return;
  }
  const sema::Body* body = program[decl].kind == DeclKind::Local ? nullptr : program.bodyOf(decl);
  if (!body || !body->root || llvm::is_contained(bodies, body))
    return;
  bodies.push_back(body);
  for (const DeclId local : body->locals)
    if (program[local].isFunction() || program[local].kind == DeclKind::Struct ||
        program[local].kind == DeclKind::Global)
      addBodies(program, local, bodies);
}

} // namespace

std::vector<const sema::Body*> bodiesOf(const View& view, uint32_t number) {
  std::vector<const sema::Body*> bodies;
  if (const DeclId owner = number > 0 ? view.program.ownerOfTree(view.unit, number) : DeclId())
    addBodies(view.program, owner, bodies);
  for (uint32_t index = 0; number == 0 && index < view.tree(0).nodes.size(); ++index) {
    const Kind kind = view.tree(0).nodes[index].kind;
    if ((kind == Kind::Variable || kind == Kind::Parameter) && view.tree(0).child(NodeId(index), syntax::Body))
      if (const DeclId decl = view.program.declAt({view.unit, 0, NodeId(index)}))
        addBodies(view.program, decl, bodies);
  }
  return bodies;
}

std::vector<TypedExpr> typedAt(const View& view, Place place) {
  std::vector<TypedExpr> found;
  // What the checker tried and dropped is in the store too, so only what the statements reach counts.
  for (const sema::Body* body : bodiesOf(view, place.tree))
    sema::walkExprs(*body, [&](sema::ExprId id) {
      if ((*body)[id].place == place)
        found.push_back({body, id});
      return true;
    });
  return found;
}

std::vector<NodeId> parentsIn(const syntax::Tree& tree) {
  std::vector<NodeId> parents(tree.nodes.size());
  for (std::vector<NodeId> pending{tree.root}; !pending.empty();) {
    const NodeId parent = pending.back();
    pending.pop_back();
    for (const NodeId child : tree.children(parent))
      if (child && !std::exchange(parents[child.index], parent))
        pending.push_back(child);
  }
  return parents;
}

NodeId callOf(const syntax::Tree& tree, NodeId name) {
  for (uint32_t index = 0; index < tree.nodes.size(); ++index)
    if (tree.nodes[index].kind == Kind::Call && calleeName(tree, tree.child(NodeId(index), 0)) == name)
      return NodeId(index);
  return {};
}

TermId constructorCalledAt(const View& view, const Occurrence& occurrence) {
  sema::Program& program = view.program;
  const Place name = occurrence.place;
  const NodeId call = program[occurrence.decl].isType() ? callOf(view.tree(name.tree), name.node) : NodeId();
  if (!call)
    return {};
  const std::vector<TypedExpr> typed = typedAt(view, {name.unit, name.tree, call});
  for (const TypedExpr expr : llvm::reverse(typed))
    if (const DeclId callee = expr->kind == sema::ExprKind::Call ? program[expr->term].decl : DeclId();
        callee && program[callee].kind == DeclKind::Constructor && !program[callee].has(Trait::Synthesized) &&
        (!occurrence.type || expr->type == occurrence.type))
      return expr->term;
  return {};
}

TermId writtenFunction(sema::Program& program, TermId function) {
  const DeclId decl = function ? program[function].decl : DeclId();
  const sema::Body* adapter = decl && program[decl].has(Trait::Synthesized) ? program.bodyOf(decl) : nullptr;
  TermId written;
  if (adapter && adapter->root)
    sema::forEachExpr(*adapter, adapter->root, [&](const sema::Expr& expr) {
      const DeclId callee = expr.kind == sema::ExprKind::Call ? program[expr.term].decl : DeclId();
      if (!written && callee && program[callee].kind == DeclKind::Function &&
          !program.isInLibrary(program[callee].place))
        written = expr.term;
    });
  return written ? written : function;
}

} // namespace patois::ide
