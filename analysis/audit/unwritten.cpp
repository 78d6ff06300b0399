// Globals and fields that nothing in the module gives a value.
#include "analysis/audit/subject.h"
#include "analysis/flow/flow.h"

#include <llvm/ADT/DenseSet.h>

namespace patois::audit {
namespace {

constexpr Message<Text> unwrittenGlobal{41017, "nothing in this module gives '{0}' a value", Severity::Warning};
constexpr Message<Text, Text> hiddenField{
    41021, "the constructor that '{0}' is given cannot set '{1}', which is less visible; give it an initializer",
    Severity::Warning};

bool startsWithoutValue(sema::Program& program, DeclId decl) {
  const Decl& own = program[decl];
  if (own.kind != DeclKind::Global || own.has(Trait::Defined) || own.has(Trait::Extern) || own.has(Trait::Const) ||
      (!own.has(Trait::Static) && !own.has(Trait::GroupShared)) || program[own.parent].kind == DeclKind::Interface)
    return false;

  const auto has = [&](Attr attribute) { return static_cast<bool>(program.attributeOf(decl, attribute)); };
  const TermId type = program.typeOf(decl);
  const bool isConstructed = program.builtinOf(type) == Builtin::None && program[type].decl &&
                             llvm::any_of(program[program[type].decl].members, [&](DeclId member) {
                               return program[member].kind == DeclKind::Constructor &&
                                      !program[member].has(Trait::Synthesized) && program[member].parameters.empty();
                             });
  return !isConstructed && flow::needsValue(program, type) &&
         llvm::none_of(std::array{Attr::Semantic, Attr::In, Attr::HitAttributes, Attr::HitObjectAttributes,
                                  Attr::RayPayload, Attr::CallablePayload, Attr::ExternCpp},
                       has);
}

void checkGlobals(const Subject& subject, llvm::DenseSet<DeclId> unwritten, llvm::ArrayRef<const Body*> bodies) {
  sema::Program& program = subject.program;
  std::vector<const Expr*> reads;
  for (const Body* body : bodies)
    forEachExpr(*body, body->root, [&](const Expr& expr) {
      if (expr.kind == ExprKind::Global && unwritten.contains(program[expr.term].decl))
        reads.push_back(&expr);

      // An amplification shader need not fill its payload.
      if (libraryCallee(program, expr) == "DispatchMesh" && (*body)[expr.operands.back()].kind == ExprKind::Global)
        unwritten.erase(program[(*body)[expr.operands.back()].term].decl);

      forEachWritten(program, *body, expr, [&](ExprId storage) {
        forEachExpr(*body, storage, [&](const Expr& part) {
          if (part.kind == ExprKind::Global)
            unwritten.erase(program[part.term].decl);
        });
      });
    });

  for (const Expr* read : reads)
    if (const DeclId global = program[read->term].decl; unwritten.contains(global) && read->place)
      subject.report(read->place, unwrittenGlobal, subject.nameOf(global));
}

/// The fields that the constructor made from a struct's fields leaves out.
void findHiddenFields(sema::Program& program, DeclId type, std::vector<DeclId>& hidden) {
  const Decl& own = program[type];
  const auto isConstructor = [&](DeclId member) {
    return program[member].kind == DeclKind::Constructor && !program[member].has(Trait::Synthesized);
  };
  const auto isShown = [&](DeclId member) {
    return program[member].kind == DeclKind::Field && program[member].visibility >= own.visibility;
  };
  if (!own.generics.empty() || llvm::any_of(own.members, isConstructor) || llvm::none_of(own.members, isShown))
    return;

  for (const DeclId member : llvm::to_vector(own.members))
    if (program[member].kind == DeclKind::Field && !isShown(member) && !program[member].has(Trait::Defined) &&
        !program[member].has(Trait::BaseField) && flow::needsValue(program, program.typeOf(member)))
      hidden.push_back(member);
}

void checkFields(const Subject& subject, llvm::ArrayRef<DeclId> hidden, llvm::ArrayRef<const Body*> bodies) {
  sema::Program& program = subject.program;
  llvm::DenseSet<DeclId> constructed;
  for (const Body* body : bodies)
    forEachExpr(*body, body->root, [&](const Expr& expr) {
      const bool isWrittenOut = expr.place && llvm::is_contained({syntax::Kind::InitList, syntax::Kind::Call},
                                                                 nodeOf(program, expr.place).kind);
      if (expr.kind == ExprKind::Aggregate && isWrittenOut && program[expr.type].decl)
        constructed.insert(program[expr.type].decl);
    });

  for (const DeclId field : hidden)
    if (constructed.contains(program[field].parent))
      subject.report(program[field].place, hiddenField, subject.nameOf(program[field].parent), subject.nameOf(field));
}

} // namespace

void checkUnwritten(const Subject& subject, llvm::ArrayRef<DeclId> declarations, llvm::ArrayRef<const Body*> bodies) {
  sema::Program& program = subject.program;
  if (program.options().zeroInitialize)
    return;

  llvm::DenseSet<DeclId> globals;
  std::vector<DeclId> hidden;
  for (const DeclId decl : declarations) {
    if (program[decl].kind == DeclKind::Struct)
      findHiddenFields(program, decl, hidden);
    else if (startsWithoutValue(program, decl))
      globals.insert(decl);
  }

  if (!globals.empty())
    checkGlobals(subject, std::move(globals), bodies);
  if (!hidden.empty())
    checkFields(subject, hidden, bodies);
}

} // namespace patois::audit
