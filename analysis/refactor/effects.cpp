#include "analysis/refactor/effects.h"

#include "analysis/sema/body_walk.h"

namespace patois::refactor {
namespace {

using sema::Body;
using sema::Expr;
using sema::ExprId;
using sema::ExprKind;

/// What a piece of storage is part of, or none.
ExprId wholeOf(const Body& body, ExprId storage) {
  const Expr& part = body[storage];
  const bool isPart = llvm::is_contained(
      {ExprKind::Field, ExprKind::Element, ExprKind::Swizzle, ExprKind::Open, ExprKind::Convert, ExprKind::Accessor},
      part.kind);
  return isPart && !part.operands.empty() ? part.operands[0] : ExprId();
}

bool startsWithAny(Text name, llvm::ArrayRef<Text> prefixes) {
  return llvm::any_of(prefixes, [&](Text prefix) { return name.starts_with(prefix); });
}

class Collector {
public:
  explicit Collector(sema::Program& program) : program(program) {}

  void add(const Body& body, const Expr& expr) {
    sema::forEachWritten(program, body, expr, [&](ExprId storage) { addWrite(body, storage); });
    switch (expr.kind) {
    case ExprKind::Local:
    case ExprKind::This: effects.reads.insert(expr.kind == ExprKind::This ? body.decl : expr.decl); break;
    case ExprKind::Global: {
      const Decl& decl = program[program[expr.term].decl];
      effects.readsMemory |=
          expr.isMutable && program.builtinOf(expr.type) != Builtin::Opaque && !decl.has(Trait::Const);
      break;
    }
    case ExprKind::Dereference:
      effects.readsMemory |= expr.isMutable || program.builtinOf(body[expr.operands[0]].type) != Builtin::Block;
      break;
    case ExprKind::Field: effects.readsMemory |= isReference(body[expr.operands[0]].type); break;
    case ExprKind::Accessor:
    case ExprKind::Call: addCall(body, expr); break;
    case ExprKind::AddressOf:
    case ExprKind::IndirectCall:
    case ExprKind::SpirvAsm:
    case ExprKind::Try:
    case ExprKind::Unsupported: addAnything(); break;
    default: break;
    }
  }

  Effects effects;

private:
  void addAnything() { effects.readsMemory = effects.writesMemory = effects.isCollective = true; }

  bool isReference(TermId type) const {
    const Builtin builtin = program.builtinOf(type);
    const DeclId decl = program[type].decl;
    return builtin == Builtin::Opaque || builtin == Builtin::Pointer || (decl && program[decl].has(Trait::Class));
  }

  void addWrite(const Body& body, ExprId storage) {
    for (ExprId whole = wholeOf(body, storage); whole; whole = wholeOf(body, storage = whole)) {
      // What lies behind a resource is no part of the variable that holds the resource.
      if (isReference(body[whole].type) && body[storage].kind != ExprKind::Convert) {
        effects.writesMemory = true;
        return;
      }
      if (body[storage].kind == ExprKind::Accessor)
        addCallee(program.accessorOf(body[storage].term, "set"));
    }

    const Expr& root = body[storage];
    if (root.kind == ExprKind::Local || root.kind == ExprKind::This)
      effects.writes.insert(root.kind == ExprKind::This ? body.decl : root.decl);
    else
      effects.writesMemory = true;
  }

  void addCall(const Body& body, const Expr& call) {
    const DeclId decl = program[call.term].decl;
    if (!decl)
      return addAnything();
    if (!program.isInLibrary(program[decl].place))
      return addCallee(call.kind == ExprKind::Accessor ? program.accessorOf(call.term, "get") : call.term);

    const Text name = program[decl].name.text();
    const bool isLookup = call.kind == ExprKind::Accessor ||
                          startsWithAny(name, {"Load", "Sample", "Gather", "Get", "Calculate", "$init"});
    const bool isImplicit = name.starts_with("Sample") && !name.contains("Level") && !name.contains("Grad");
    effects.isCollective |=
        isImplicit || startsWithAny(name, {"Wave", "Quad", "ddx", "ddy", "fwidth", "Calculate", "subgroup"});

    bool takesReference = false;
    for (const ExprId operand : call.operands)
      if (const TermId type = body[operand].type; isReference(type)) {
        takesReference = true;
        effects.readsMemory |= !startsWithAny(
            program.print(type), {"Texture", "Sampler", "StructuredBuffer", "ByteAddressBuffer", "Buffer"});
      }
    const bool givesNothing = program.builtinOf(call.type) == Builtin::Void && name != "sincos";
    const bool hasOwnState = name.contains_insensitive("clock") || name == "ReportHit";
    effects.writesMemory |= !isLookup && (takesReference || givesNothing || hasOwnState);
  }

  /// Its own variables are gone when it returns.
  void addCallee(TermId callee) {
    const DeclId decl = callee ? program[callee].decl : DeclId();
    if (decl && !visited.insert(decl).second)
      return;
    const bool isKnown = decl && program[program[decl].parent].kind != DeclKind::Interface;
    const Body* body = isKnown ? program.bodyOf(decl) : nullptr;
    if (!body || !body->root || body->hasErrors)
      return addAnything();

    const auto [reads, writes] = std::pair(effects.reads, effects.writes);
    sema::forEachExpr(*body, body->root, [&](const Expr& expr) { add(*body, expr); });
    sema::forEachStmt(*body, body->root, [&](const sema::Stmt& statement) {
      if (statement.kind == sema::StmtKind::Discard || statement.kind == sema::StmtKind::IntrinsicAsm)
        addAnything();
    });
    effects.reads = reads;
    effects.writes = writes;
  }

  sema::Program& program;
  llvm::DenseSet<DeclId> visited;
};

} // namespace

bool Effects::conflictsWith(const Effects& other) const {
  const auto disturbs = [](const Effects& writer, const Effects& user) {
    const auto isUsed = [&](DeclId variable) {
      return user.reads.contains(variable) || user.writes.contains(variable);
    };
    return (writer.writesMemory && (user.readsMemory || user.writesMemory)) || llvm::any_of(writer.writes, isUsed);
  };
  return disturbs(*this, other) || disturbs(other, *this);
}

Effects effectsOf(const Site& site, llvm::function_ref<bool(Span)> isWanted) {
  const Body& body = site.body();
  Collector collector(site.program);
  // What the checker adds has no place of its own, and is where its user is.
  std::vector<std::pair<ExprId, Span>> pending;
  sema::forEachStmt(body, body.root, [&](const sema::Stmt& statement) {
    const Span span = statement.place && statement.place.tree == site.number ? site[statement.place.node].span : Span();
    pending.insert(pending.end(), {{statement.value, span}, {statement.step, span}});
  });

  while (!pending.empty()) {
    auto [id, span] = pending.back();
    pending.pop_back();
    if (!id)
      continue;
    const Expr& expr = body[id];
    if (expr.place && expr.place.unit == site.view.unit && expr.place.tree == site.number)
      span = site[expr.place.node].span;
    if (isWanted(span))
      collector.add(body, expr);
    for (const ExprId operand : expr.operands)
      pending.emplace_back(operand, span);
  }
  return std::move(collector.effects);
}

Effects effectsWithin(const Site& site, Span span) {
  return effectsOf(site, [&](Span own) { return holds(span, own); });
}

bool isWrittenTo(const Site& site, NodeId node) {
  const Place place = site.placeOf(site.withoutParentheses(node));
  bool isWritten = false;
  for (const Body* body : ide::bodiesOf(site.view, site.number))
    sema::forEachExpr(*body, body->root, [&](const Expr& expr) {
      sema::forEachWritten(site.program, *body, expr, [&](ExprId storage) {
        for (; storage; storage = wholeOf(*body, storage))
          isWritten |= (*body)[storage].place == place;
      });
    });
  return isWritten;
}

} // namespace patois::refactor
