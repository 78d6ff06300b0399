#include "analysis/lower/lowerer.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/SaveAndRestore.h>

namespace patois::lower {

namespace {

/// A copy of it would be of no use. Structs that contain themselves have been refused.
bool holdsAtomic(sema::Program& program, TermId type) {
  const DeclId decl = program[type].kind == TermKind::Named ? program[type].decl : DeclId();
  if (!decl || program[decl].kind != DeclKind::Struct || program.builtinOf(type) != Builtin::None)
    return false;
  if (program.isInLibrary(program[decl].place))
    return program[decl].name == "Atomic";
  return llvm::any_of(program.fieldsOf(type),
                      [&](TermId field) { return holdsAtomic(program, program.typeOf(field)); });
}

} // namespace

ir::Function lowerBody(sema::Program& program, const sema::Body& body, ir::TypeTable& types) {
  return Lowerer(program, body, types).run();
}

TermId primalOf(const sema::Program& program, TermId callee) {
  while (program[callee].kind == TermKind::Forward || program[callee].kind == TermKind::Backward)
    callee = program[callee].args[0];
  return callee;
}

ir::Passing passingOf(sema::Program& program, TermId callee, const Signature& signature, size_t index) {
  switch (signature.parameters[index].passing) {
  case Passing::In: return ir::Passing::In;
  case Passing::ConstRef:
    return holdsAtomic(program, signature.parameters[index].type) ? ir::Passing::Reference : ir::Passing::In;
  case Passing::Out: return ir::Passing::Out;
  case Passing::Ref: return ir::Passing::Reference;
  case Passing::InOut: break;
  }
  // A `ref` accessor may return an address inside `this`, so a copy will not do.
  const DeclId decl = callee ? program[callee].decl : DeclId();
  const bool givesAddress = decl && isRefAccessor(program[decl]);
  return givesAddress ? ir::Passing::Reference : ir::Passing::InOut;
}

ir::Function declare(sema::Program& program, TermId callee, const Signature& signature,
                     llvm::function_ref<ir::TypeId(TermId)> typeOf) {
  const DeclId id = program[callee].decl;
  const Decl& decl = program[id];
  const auto has = [&](Attr attribute) { return static_cast<bool>(program.attributeOf(id, attribute)); };
  ir::Function function{.name = program.print(callee),
                        .place = decl.place,
                        .result = typeOf(signature.result),
                        .resultDifferentiable = signature.resultDifferentiable,
                        .forwardDifferentiable = signature.differentiability != Differentiability::None,
                        .backwardDifferentiable = signature.differentiability == Differentiability::Backward,
                        .derivativeIsZero = has(Attr::TreatAsDifferentiable) || has(Attr::HasTrivialForwardDerivative),
                        .forceInline = has(Attr::ForceInline),
                        .noInline = has(Attr::NoInline),
                        .isPrecise = has(Attr::Precise),
                        .fromLibrary = decl.place && program.isInLibrary(decl.place)};
  if (has(Attr::PreferRecompute))
    function.preference = ir::CheckpointPreference::Recompute;
  else if (has(Attr::PreferCheckpoint))
    function.preference = ir::CheckpointPreference::Checkpoint;
  for (const auto [index, parameter] : llvm::enumerate(signature.parameters))
    function.parameters.push_back({.type = typeOf(parameter.type),
                                   .passing = passingOf(program, callee, signature, index),
                                   .differentiable = parameter.differentiable,
                                   .place = parameter.decl ? program[parameter.decl].place : decl.place});
  for (const DeclId parameter : decl.parameters)
    function.isPrecise |= static_cast<bool>(program.attributeOf(parameter, Attr::Precise));
  if (signature.error)
    for (const TermId type : {program.scalarType(Scalar::Bool), signature.error})
      function.parameters.push_back({.type = typeOf(type), .passing = ir::Passing::Out, .place = decl.place});
  return function;
}

ir::Function Lowerer::run() {
  const Decl& decl = program[body.decl];
  const TermId self = program.selfTerm(body.decl);
  const Signature signature = program.signatureOf(self);
  function = declare(program, self, signature, [&](TermId term) { return typeOf(term); });
  if (isRefAccessor(decl))
    function.result = types.pointer(function.result);
  out.block = function.body = out.newBlock();
  out.place = decl.place;
  findVariables();

  for (const auto [index, parameter] : llvm::enumerate(function.parameters)) {
    const bool isValue = parameter.passing == ir::Passing::In;
    const ValueId value = out.addParameter(function.body, isValue ? parameter.type : types.pointer(parameter.type));
    if (index >= signature.parameters.size()) {
      (threw ? thrown : threw) = value;
      continue;
    }
    const SignatureParameter& declared = signature.parameters[index];
    function.values[value].name = declared.decl ? program[declared.decl].name : Name("this");
    visible.push_back(declared.decl);
    if (parameter.passing == ir::Passing::Out) {
      const llvm::SaveAndRestore atParameter(out.place, parameter.place);
      store(value, unsetValue(declared.type));
    }
    if (!isValue) {
      locals[declared.decl] = accesses.add({.kind = Access::Pointer, .type = declared.type, .values = {value}});
    } else if (variables.contains(declared.decl) || isSettable(declared.decl, declared.type)) {
      const ValueId copy = variable(declared.type, function.values[value].name);
      store(copy, value);
      locals[declared.decl] = accesses.add({.kind = Access::Pointer, .type = declared.type, .values = {copy}});
    } else {
      locals[declared.decl] = accesses.add({.kind = Access::Value, .type = declared.type, .values = {value}});
    }
  }
  if (decl.kind == DeclKind::Constructor) {
    visible.emplace_back();
    locals[{}] = accesses.add(
        {.kind = Access::Pointer, .type = signature.result, .values = {variable(signature.result, Name("this"))}});
  }
  if (threw) {
    store(threw, constant(boolType(), 0));
    store(thrown, out.zero(typeOf(signature.error)));
  }

  mark(ir::Mark::Entry);
  statement(body.root);
  out.place = decl.place;
  const bool hasImplicitResult =
      decl.kind == DeclKind::Constructor || locals.contains(body.decl) || isRefAccessor(decl);
  if (!out.isTerminated())
    returnValue(hasImplicitResult ? ValueId() : unsetValue(signature.result));
  return std::move(function);
}

void Lowerer::findVariables() {
  for (uint32_t i = 0; i < body.exprs.size(); ++i) {
    const Expr& expr = body[ExprId(i)];
    if (expr.kind == ExprKind::Unsupported && expr.name == returnValueName && !locals.contains(body.decl))
      locals[body.decl] =
          accesses.add({.kind = Access::Pointer, .type = expr.type, .values = {variable(expr.type, expr.name)}});
    if (expr.operands.empty())
      continue;
    if (expr.kind == ExprKind::Assign || expr.kind == ExprKind::Modify || expr.kind == ExprKind::AddressOf ||
        (expr.kind == ExprKind::Accessor && body[expr.operands[0]].isMutable)) {
      markVariable(expr.operands[0]);
    } else if (expr.kind == ExprKind::Element) {
      // An array that is indexed at run time stays in memory.
      const TermId whole = body[expr.operands[0]].type;
      if (program.builtinOf(whole) == Builtin::Array && body[expr.operands[1]].kind != ExprKind::Integer &&
          program[program[whole].args[1]].value != unsizedLength)
        markVariable(expr.operands[0]);
    } else if (expr.kind == ExprKind::SpirvAsm && expr.name.text().contains('&')) {
      llvm::for_each(expr.operands, [&](ExprId operand) { markVariable(operand); });
    } else if (expr.kind == ExprKind::IndirectCall) {
      llvm::for_each(llvm::drop_begin(expr.operands), [&](ExprId operand) { markVariable(operand); });
    } else if (expr.kind == ExprKind::Call && !program[expr.term].hasError) {
      const Signature signature = program.signatureOf(expr.term);
      for (const auto [parameter, operand] : llvm::zip(signature.parameters, expr.operands))
        if (parameter.passing != Passing::In && parameter.passing != Passing::ConstRef)
          markVariable(operand);
    }
  }
  for (uint32_t i = 0; i < body.stmts.size(); ++i) {
    const Stmt& stmt = body[StmtId(i)];
    if (stmt.kind == sema::StmtKind::Break)
      broken.insert(stmt.target);
    else if (stmt.kind == sema::StmtKind::Continue)
      continued.insert(stmt.target);
    else if (stmt.kind == sema::StmtKind::Return && stmt.value && types[function.result].kind == ir::TypeKind::Pointer)
      markVariable(stmt.value);
  }
}

void Lowerer::markVariable(ExprId storage) {
  const Expr& expr = body[storage];
  switch (expr.kind) {
  case ExprKind::Local: variables.insert(expr.decl); break;
  case ExprKind::This: variables.insert({}); break;
  case ExprKind::Pack: llvm::for_each(expr.operands, [&](ExprId operand) { markVariable(operand); }); break;
  case ExprKind::Let:
  case ExprKind::Sequence:
    if (!expr.operands.empty())
      markVariable(expr.operands.back());
    break;
  case ExprKind::Field:
  case ExprKind::Element:
  case ExprKind::Swizzle:
  case ExprKind::Convert:
  case ExprKind::Open:
  case ExprKind::NoDiff:
  case ExprKind::Expand:
  case ExprKind::Each:
  case ExprKind::PackQuery: markVariable(expr.operands[0]); break;
  default: break;
  }
}

/// A local without a value yet is given none.
void Lowerer::bind(DeclId local, ValueId value) {
  const Decl& decl = program[local];
  Access storage{.kind = Access::Value, .type = program.typeOf(local), .values = {value}};
  const bool isPrecise = static_cast<bool>(program.attributeOf(local, Attr::Precise));
  if (!value || isPrecise || variables.contains(local) || (decl.name && isSettable(local, storage.type))) {
    storage.kind = Access::Pointer;
    storage.values = {variable(storage.type, decl.name)};
    if (isPrecise && storage.values[0])
      function.insts[function.values[storage.values[0]].definition].flags |= ir::Precise;
    store(storage.values[0], value ? value : unsetValue(storage.type));
  } else if (!function.values[value].name) {
    function.values[value].name = decl.name;
  }
  AccessId id = accesses.add(storage);
  if (decl.has(Trait::NoDiff))
    id = accesses.add({.kind = Access::Detached, .type = storage.type, .bases = {id}});
  locals[local] = id;
}

ir::TypeId Lowerer::typeOf(TermId term) {
  return program.builtinOf(term) == Builtin::Void ? types.voidType()
                                                  : types.intern({.kind = ir::TypeKind::Term, .term = term});
}

ValueId Lowerer::generic(ir::TypeId type, ir::Intrinsic which, llvm::ArrayRef<ValueId> operands, TermId term,
                         Name text) {
  return out.emit(type, {.op = ir::Op::Intrinsic,
                         .intrinsic = which,
                         .operands = {operands.begin(), operands.end()},
                         .term = term,
                         .text = text});
}

ValueId Lowerer::drop(ValueId value, Drop reason) {
  if (!value)
    return value;
  return out.emit(function.typeOf(value), {.op = ir::Op::Intrinsic,
                                           .intrinsic = ir::Intrinsic::Detach,
                                           .operands = {value},
                                           .immediates = {static_cast<int64_t>(reason)}});
}

ValueId Lowerer::variable(TermId type, Name name) { return out.variable(typeOf(type), name); }

void Lowerer::store(ValueId pointer, ValueId value) {
  if (value)
    out.store(pointer, value);
}

/// Fills a block of a control instruction, and leaves it with the contents' value if it reaches its end.
void Lowerer::inside(ir::InstId control, size_t block, llvm::function_ref<ValueId()> contents) {
  const llvm::SaveAndRestore inBlock(out.block, function.insts[control].blocks[block]);
  const ValueId result = contents();
  if (out.isTerminated())
    return;
  exited.insert(control);
  out.exit(control, function.insts[control].results.empty() ? llvm::ArrayRef<ValueId>() : llvm::ArrayRef(result));
}

ValueId Lowerer::choose(ValueId condition, ir::TypeId type, llvm::function_ref<ValueId()> then,
                        llvm::function_ref<ValueId()> otherwise) {
  const ir::InstId choice = out.control(ir::Op::If, {condition}, 2);
  const ValueId result = types[type].kind == ir::TypeKind::Void ? ValueId() : out.addResult(choice, type);
  inside(choice, 0, then);
  inside(choice, 1, otherwise);
  close(choice);
  return result;
}

void Lowerer::close(ir::InstId control) {
  if (!exited.contains(control))
    out.append({.op = ir::Op::Unreachable});
}

} // namespace patois::lower
