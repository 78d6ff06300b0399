// Finds values that are read, or returned, when no path or only some have given them.
#include "analysis/flow/checks.h"
#include "analysis/flow/flow.h"
#include "analysis/flow/paths.h"
#include "analysis/sema/body_walk.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Sequence.h>

namespace patois::flow {

using sema::Body;
using sema::Expr;
using sema::ExprId;
using sema::ExprKind;

namespace {

using Text = std::string;
constexpr Message<Text> missingReturn{41010, "'{0}' can reach its end without returning a value", Severity::Warning};
constexpr Message<Text> readsOutParameter{
    41015, "the 'out' parameter '{0}' is read before it has a value; make it 'inout' to get the caller's",
    Severity::Warning};
constexpr Message<Text> readsVariable{41016, "'{0}' is read before it has a value", Severity::Warning};
constexpr Message<Text> readsDefaults{
    41016, "'{0}' is read with no value under slangc, which runs its fields' initializers only for '= {}'",
    Severity::Warning};
constexpr Message<Text> unwrittenOutParameter{41018, "this returns without giving the 'out' parameter '{0}' a value",
                                              Severity::Warning};
constexpr Message<Text> unwrittenField{41020, "the constructor ends without giving '{0}' a value", Severity::Warning};
constexpr Message<Text> mayReadVariable{41035, "'{0}' has no value on some of the paths that lead here",
                                        Severity::Warning};

/// Types may hold themselves, which is reported where they are declared.
constexpr unsigned deepestField = 8;

bool needsValue(sema::Program& program, TermId type, unsigned depth) {
  if (program[type].kind != TermKind::Named || depth > deepestField)
    return false;

  const Decl& decl = program[program[type].decl];
  const llvm::StringRef name = decl.name.text();
  switch (decl.builtin) {
  case Builtin::Scalar:
  case Builtin::Vector:
  case Builtin::Matrix:
  case Builtin::Pointer:
  case Builtin::Array: return true;
  case Builtin::Opaque: return name == "_Texture" || name.starts_with("Sampler") || name.ends_with("Buffer");
  case Builtin::None: break;
  default: return false;
  }

  if (decl.kind != DeclKind::Struct || decl.has(Trait::Class))
    return decl.kind == DeclKind::Enum;
  return llvm::any_of(program.fieldsOf(program.selfTerm(program[type].decl)),
                      [&](TermId field) { return needsValue(program, program.typeOf(field), depth + 1); });
}

bool hasConstructorWithoutArguments(sema::Program& program, TermId type) {
  if (program.builtinOf(type) != Builtin::None || !program[type].decl)
    return false;

  return llvm::any_of(program[program[type].decl].members, [&](DeclId member) {
    const auto hasDefault = [&](DeclId parameter) { return program[parameter].has(Trait::Defined); };
    return program[member].kind == DeclKind::Constructor && !program[member].has(Trait::Synthesized) &&
           llvm::all_of(program[member].parameters, hasDefault);
  });
}

void addParameters(sema::Program& program, DeclId function, std::vector<Slot>& slots) {
  for (const DeclId parameter : program[function].parameters)
    if (program[parameter].passing == Passing::Out && program[parameter].name) {
      const TermId type = program.typeOf(parameter);
      const bool isMeshOutput =
          program.builtinOf(type) == Builtin::Opaque && program[program[type].decl].name.text().starts_with("Output");
      if (!isMeshOutput && program[type].kind != TermKind::Expand && !program[program.typeOf(parameter)].hasError)
        slots.push_back({Slot::Kind::OutParameter, parameter});
    }
}

void addFields(sema::Program& program, DeclId constructor, std::vector<Slot>& slots) {
  const TermId type = program.signatureOf(program.selfTerm(constructor)).result;
  if (program.builtinOf(type) != Builtin::None || program[type].hasParameters || !program[type].args.empty())
    return;

  for (const TermId field : program.fieldsOf(type)) {
    const Decl& decl = program[program[field].decl];
    const TermId held = program.typeOf(field);
    if (!decl.has(Trait::Defined) && !decl.has(Trait::BaseField) && needsValue(program, held, 0) &&
        !hasConstructorWithoutArguments(program, held))
      slots.push_back({Slot::Kind::Field, program[field].decl});
  }
}

/// Gives those that patois fills with their fields' initializers.
llvm::DenseSet<DeclId> addLocals(sema::Program& program, const Body& body, std::vector<Slot>& slots) {
  llvm::DenseSet<DeclId> defaulted;
  llvm::DenseSet<DeclId> tracked;
  std::vector<const sema::Stmt*> copies;
  const size_t first = slots.size();

  forEachStmt(body, body.root, [&](const sema::Stmt& statement) {
    const DeclId local = statement.kind == sema::StmtKind::Declare ? statement.decl : DeclId();
    if (!local || program[local].kind != DeclKind::Local || program[local].has(Trait::Synthesized))
      return;

    const Place place = program[local].place;
    if (treeOf(program, place).child(place.node, syntax::Body)) {
      if (statement.value && rootOf(body, statement.value).kind == ExprKind::Local)
        copies.push_back(&statement);
      return;
    }

    const ExprKind initial = statement.value ? body[statement.value].kind : ExprKind::Error;
    if ((statement.value && initial != ExprKind::Aggregate) || !needsValue(program, program.typeOf(local), 0))
      return;
    if (statement.value)
      defaulted.insert(local);
    slots.push_back({Slot::Kind::Local, local, true});
  });
  if (slots.size() == first)
    return defaulted;

  llvm::DenseSet<DeclId> writtenInPart;
  forEachExpr(body, body.root, [&](const Expr& expr) {
    forEachWritten(program, body, expr, [&](ExprId storage) {
      const bool assigns = expr.kind == ExprKind::Assign || expr.kind == ExprKind::Modify;
      if (!assigns || body[storage].kind != ExprKind::Local)
        writtenInPart.insert(rootOf(body, storage).decl ? rootOf(body, storage).decl : body.decl);
    });
  });
  for (Slot& slot : llvm::drop_begin(slots, first)) {
    slot.isWhole = !writtenInPart.contains(slot.decl);
    if (slot.isWhole)
      tracked.insert(slot.decl);
  }

  for (const sema::Stmt* copy : copies) {
    const bool isPlain = body[copy->value].kind == ExprKind::Local || body[copy->value].kind == ExprKind::Field;
    if (isPlain && tracked.contains(rootOf(body, copy->value).decl) && !writtenInPart.contains(copy->decl)) {
      tracked.insert(copy->decl);
      slots.push_back({Slot::Kind::Local, copy->decl, true});
    }
  }
  return defaulted;
}

/// A brace is no node, so the diagnostic gets its range here.
void reportAtClosingBrace(sema::Program& program, Place block, const Text& name, Diagnostics& diagnostics) {
  const syntax::Unit& unit = program.unit(block.unit);
  const uint32_t end = nodeOf(program, block).span.end;
  const syntax::Span brace{end - 1, end};

  if (const std::optional<Severity> level = unit.warningLevel(unwrittenOutParameter.code, block.tree, brace)) {
    Diagnostic& made = report(diagnostics, block, unwrittenOutParameter, name);
    made.range = unit.rangeOf(block.tree, brace);
    made.severity = *level;
  }
}

bool mustReturnValue(sema::Program& program, const Body& body) {
  const auto isReturnValue = [&](uint32_t index) { return body[ExprId(index)].kind == ExprKind::Unsupported; };
  const TermId result = program.signatureOf(program.selfTerm(body.decl)).result;

  return program[body.decl].kind != DeclKind::Constructor && program.builtinOf(result) != Builtin::Void &&
         llvm::none_of(llvm::seq(body.exprs.size()), isReturnValue);
}

} // namespace

bool needsValue(sema::Program& program, TermId type) { return needsValue(program, type, 0); }

void checkInitialization(sema::Program& program, const Body& body, Diagnostics& diagnostics) {
  const Decl& function = program[body.decl];
  std::vector<Slot> slots;
  addParameters(program, body.decl, slots);
  if (function.kind == DeclKind::Constructor)
    addFields(program, body.decl, slots);
  const llvm::DenseSet<DeclId> defaulted =
      program.options().zeroInitialize ? llvm::DenseSet<DeclId>() : addLocals(program, body, slots);

  // The reference compiler does not look into a generic inside a generic, and real code relies on that.
  if (function.ownGenericCount > 0 && function.generics.size() > function.ownGenericCount)
    slots.clear();

  const Paths paths = followPaths(program, body, slots);
  if (paths.reachesEnd && mustReturnValue(program, body))
    report(diagnostics, function.place, missingReturn, function.name.str());

  for (const EarlyRead& read : paths.reads) {
    const Slot& slot = slots[read.slot];
    const Text name = program[slot.decl].name.str();
    const Place place = read.place ? read.place : function.place;

    if (read.mayHaveValue) {
      if (slot.kind == Slot::Kind::Local)
        report(diagnostics, place, mayReadVariable, name);
    } else if (slot.kind == Slot::Kind::Local) {
      report(diagnostics, place, defaulted.contains(slot.decl) ? readsDefaults : readsVariable, name);
    } else if (slot.kind == Slot::Kind::Field) {
      report(diagnostics, place, unwrittenField, name);
    } else if (!read.place && body[body.root].place) {
      reportAtClosingBrace(program, body[body.root].place, name, diagnostics);
    } else {
      report(diagnostics, place, read.isReturn ? unwrittenOutParameter : readsOutParameter, name);
    }
  }
}

} // namespace patois::flow
