#include "analysis/lint/gradient_paths.h"

#include "analysis/lint/tensors.h"

namespace patois::lint {
namespace {

bool isWritten(Passing passing) { return passing == Passing::Out || passing == Passing::InOut; }

std::optional<Scalar> elementOf(sema::Program& program, TermId type) {
  if (program.builtinOf(type) == Builtin::Vector || program.builtinOf(type) == Builtin::Matrix)
    type = program[type].args[0];
  return program.builtinOf(type) == Builtin::Scalar ? std::optional(program[program[type].decl].scalar) : std::nullopt;
}

} // namespace

bool Dependence::merge(const Dependence& other) {
  const auto state = [&] { return std::tuple(parameters, losses.size(), plainTensor, mayBeKept); };
  const auto before = state();
  plainTensor = plainTensor ? plainTensor : other.plainTensor;
  mayBeKept |= other.mayBeKept;
  if (parameters == 0)
    through = other.through;
  parameters |= other.parameters;
  for (const uint32_t loss : other.losses)
    if (!llvm::is_contained(losses, loss))
      losses.push_back(loss);
  return before != state();
}

GradientPaths::GradientPaths(sema::Program& program, const Body& body, unsigned depth)
    : program(program), body(body), depth(depth) {
  const TermId self = program.selfTerm(body.decl);
  signature = program.signatureOf(self);
  if (signature.differentiability == Differentiability::None ||
      program.attributeOf(body.decl, Attr::TreatAsDifferentiable))
    return;
  const sema::CustomDerivatives custom = program.customDerivativesOf(self);
  applies = !custom.forward && !custom.backward && !custom.primalSubstitute;
  if (!applies)
    return;
  for (const auto& [index, parameter] : llvm::enumerate(signature.parameters))
    if (parameter.differentiable && parameter.passing != Passing::Out)
      variables[parameter.decl].parameters = bitOf(index);
  do {
    changed = false;
    forEachStmt(body, body.root, [&](const Stmt& statement) {
      const Dependence value = visit(statement.value);
      visit(statement.step);
      if (statement.kind == StmtKind::Declare)
        changed |= variables[statement.decl].merge(value);
      else if (statement.kind == StmtKind::Return)
        (signature.resultDifferentiable ? outputs : plainResult).merge(value);
    });
  } while (changed);
  for (const SignatureParameter& parameter : signature.parameters)
    if (parameter.differentiable && isWritten(parameter.passing))
      outputs.merge(variables.lookup(parameter.decl));
  if (program[body.decl].kind == DeclKind::Constructor && signature.resultDifferentiable)
    outputs.merge(variables.lookup({}));
}

Dependence GradientPaths::lose(Dependence value, Loss loss) {
  if (value.parameters == 0)
    return value;
  loss.through = value.through;
  auto known = llvm::find_if(losses, [&](const Loss& other) { return other.value == loss.value; });
  if (known == losses.end())
    known = losses.insert(known, loss);
  value.parameters = 0;
  value.merge({.losses = {static_cast<uint32_t>(known - losses.begin())}});
  return value;
}

void GradientPaths::store(ExprId target, const Dependence& value) {
  const Expr& root = rootOf(body, target);
  if (body[target].kind == ExprKind::Accessor && tensorAccessOf(program, body, body[target]) == Tensor::WithGradient)
    stored.merge(value);
  if (root.kind == ExprKind::Local || root.kind == ExprKind::This)
    changed |= variables[root.decl].merge(value);
  else
    passedOn |= value.parameters;
}

Dependence GradientPaths::visit(ExprId id) {
  if (!id)
    return {};
  const Expr& expr = body[id];
  if (expr.kind == ExprKind::Call)
    return visitTensor(id, visitCall(id));
  if (expr.kind == ExprKind::Aggregate)
    return visitAggregate(expr);
  Dependence result;
  if (expr.kind == ExprKind::Local || expr.kind == ExprKind::This) {
    result = variables.lookup(expr.decl);
    result.through = expr.decl;
  }
  for (const auto& [index, operand] : llvm::enumerate(expr.operands)) {
    const Dependence part = visit(operand);
    // An index or a condition chooses a value, and is not part of it.
    const bool chooses = (expr.kind == ExprKind::Conditional && index == 0) ||
                         (expr.kind == ExprKind::Assign && index == 0) ||
                         ((expr.kind == ExprKind::Element || expr.kind == ExprKind::Accessor) && index > 0);
    if (!chooses)
      result.merge(part);
    if (expr.kind == ExprKind::Let && index == 0)
      changed |= variables[expr.decl].merge(part);
  }
  if (expr.kind == ExprKind::Assign || expr.kind == ExprKind::Modify)
    store(expr.operands[0], result);
  const auto element = elementOf(program, expr.type);
  const bool isExcludedField =
      expr.kind == ExprKind::Field && expr.term && program[program[expr.term].decl].has(Trait::NoDiff);
  if (expr.kind == ExprKind::NoDiff || isExcludedField || element == Scalar::Bool)
    return {};
  if (expr.kind == ExprKind::Convert && element && isInteger(*element))
    return lose(result, {Loss::Kind::InInteger, expr.operands[0], expr.type});
  if (result.parameters != 0 && !isDifferentiable(expr.type))
    result.parameters = 0;
  return expr.kind == ExprKind::Accessor ? visitTensor(id, result) : result;
}

/// Adds what a call or an accessor may bring besides its arguments.
Dependence GradientPaths::visitTensor(ExprId id, Dependence value) {
  const Expr& expr = body[id];
  const Tensor tensor = tensorAccessOf(program, body, expr);
  if (tensor == Tensor::WithGradient && program.builtinOf(expr.type) == Builtin::Void)
    stored.merge(value);
  const auto isOpaque = [&](ExprId operand) {
    return !elementOf(program, body[operand].type) && !isDifferentiable(body[operand].type);
  };
  const DeclId callee = program[expr.term].decl;
  if (!isDifferentiable(expr.type) || (tensor == Tensor::None && callee && program.isInLibrary(program[callee].place)))
    return value;
  if (tensor == Tensor::WithoutGradient)
    value.merge({.plainTensor = id});
  else
    value.mayBeKept |= llvm::any_of(expr.operands, isOpaque) || llvm::all_of(expr.operands, [&](ExprId operand) {
                         return !isDifferentiable(body[operand].type);
                       });
  return value;
}

/// Whether a differentiable callee puts a value with a derivative into a result that cannot keep it.
bool GradientPaths::dropsIntoResult(const Expr& call) {
  const DeclId callee = program[call.term].decl;
  const Body* own = depth != 0 && callee && program.builtinOf(call.type) == Builtin::None &&
                            !program.isInLibrary(program[callee].place)
                        ? program.bodyOf(callee)
                        : nullptr;
  if (!own || isDifferentiable(call.type))
    return false;
  const GradientPaths inner(program, *own, depth - 1);
  return llvm::any_of(inner.plainResult.losses,
                      [&](uint32_t loss) { return inner.losses[loss].kind == Loss::Kind::InStruct; });
}

Dependence GradientPaths::visitAggregate(const Expr& aggregate) {
  const bool isStruct = llvm::is_contained({Builtin::None, Builtin::Tuple}, program.builtinOf(aggregate.type)) &&
                        !program[program[aggregate.type].decl].has(Trait::Lambda);
  const auto fields = program.fieldsOf(aggregate.type);
  Dependence result;
  for (const auto& [index, operand] : llvm::enumerate(aggregate.operands)) {
    Dependence part = visit(operand);
    if (index < fields.size() && program[program[fields[index]].decl].has(Trait::NoDiff))
      continue;
    if (isStruct && !isDifferentiable(aggregate.type))
      part = lose(part, {Loss::Kind::InStruct, operand, aggregate.type});
    result.merge(part);
  }
  return result;
}

Dependence GradientPaths::visitCall(ExprId id) {
  const Expr& call = body[id];
  const Signature callee = program.signatureOf(call.term);
  const bool propagates = callee.differentiability != Differentiability::None;
  if (program[call.term].kind == TermKind::Backward)
    return {};
  // A requirement's `this` has a derivative only if its interface says so, whatever type stands behind it.
  const DeclId decl = program[call.term].decl;
  const bool dropsThis = propagates && decl && program[decl].parent &&
                         program[program[decl].parent].kind == DeclKind::Interface &&
                         !program.attributeOf(decl, Attr::NoDiffThis);
  Dependence result;
  for (const auto& [operand, parameter] : llvm::zip(call.operands, callee.parameters)) {
    Dependence argument = visit(operand);
    if (parameter.passing == Passing::Out ||
        (parameter.decl ? program[parameter.decl].has(Trait::NoDiff)
                        : !parameter.differentiable && argument.parameters != 0 && !dropsThis))
      continue;
    // The flow checks report a function without a derivative whose result or `out` argument could have one.
    if (!propagates && (callee.resultDifferentiable || program.builtinOf(call.type) == Builtin::Void))
      argument.parameters = 0;
    else if (!parameter.differentiable)
      argument = lose(argument, {Loss::Kind::InParameter, operand, call.term, parameter.decl});
    else if (!propagates || (argument.parameters != 0 && !callee.resultDifferentiable && dropsIntoResult(call)) ||
             (!callee.resultDifferentiable &&
              program[program[call.term].decl ? program[call.term].decl : body.decl].kind == DeclKind::Constructor))
      argument = lose(
          argument, {elementOf(program, call.type) ? Loss::Kind::InInteger : Loss::Kind::InStruct, operand, call.type});
    passedOn |= libraryCallee(program, call).empty() ? argument.parameters : 0;
    result.merge(argument);
  }
  if (llvm::is_contained({"detach", "floor", "ceil", "round", "trunc", "sign", "step"}, libraryCallee(program, call)) ||
      elementOf(program, call.type) == Scalar::Bool)
    return {};
  for (const auto& [operand, parameter] : llvm::zip(call.operands, callee.parameters))
    if (isWritten(parameter.passing) && body[operand].kind != ExprKind::Pack)
      store(operand, result);
  if (!callee.resultDifferentiable)
    result.parameters = 0;
  return result;
}

} // namespace patois::lint
