// Follows values from a differentiable function's parameters to its outputs: along paths that keep the derivative,
// and along paths that drop it without `detach` or `no_diff`. The order of statements is ignored.
#pragma once

#include "analysis/lint/subject.h"

namespace patois::lint {

struct Loss {
  enum class Kind : uint8_t { InStruct, InParameter, InInteger };
  Kind kind = Kind::InStruct;
  /// The value whose derivative is dropped, and the type or the callee that drops it.
  ExprId value;
  TermId culprit;
  DeclId parameter;
  /// The variable that the derivative came through last; none for `this`.
  DeclId through;
};

/// What a value depends on.
struct Dependence {
  /// One bit for each parameter whose derivative it has. The last bit stands for all from there on.
  uint64_t parameters = 0;
  DeclId through;
  /// Indices into `GradientPaths::losses`.
  llvm::SmallVector<uint32_t, 2> losses;

  /// A read of one of SlangPy's tensors that carry no gradient.
  ExprId plainTensor;
  /// It comes from something that may keep its derivative in memory.
  bool mayBeKept = false;

  /// True when that adds something.
  bool merge(const Dependence& other);
};

class GradientPaths {
public:
  /// It looks into callees that many deep.
  GradientPaths(sema::Program& program, const Body& body, unsigned depth = 2);

  /// False for a function whose derivative is not made from its body; the rest is then empty.
  bool applies = false;
  Signature signature;
  /// Of the differentiable result and `out` parameters together.
  Dependence outputs;
  /// Of a result that is not differentiable, and of what is stored in tensors that carry a gradient.
  Dependence plainResult;
  Dependence stored;
  /// The parameters whose derivative reaches a differentiable call, which may keep it in a buffer.
  uint64_t passedOn = 0;
  std::vector<Loss> losses;
  /// By variable; none is `this`.
  llvm::DenseMap<DeclId, Dependence> variables;

  static uint64_t bitOf(size_t parameter) { return uint64_t{1} << std::min<size_t>(parameter, 63); }

private:
  Dependence visit(ExprId id);
  Dependence visitCall(ExprId id);
  Dependence visitTensor(ExprId id, Dependence value);
  bool dropsIntoResult(const Expr& call);
  Dependence visitAggregate(const Expr& aggregate);
  Dependence lose(Dependence value, Loss loss);
  void store(ExprId target, const Dependence& value);
  bool isDifferentiable(TermId type) { return static_cast<bool>(program.differentialOf(type, body.decl)); }

  sema::Program& program;
  const Body& body;
  unsigned depth;
  bool changed = false;
};

} // namespace patois::lint
