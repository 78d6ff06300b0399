// Makes one function's summary. It goes over the body until no value gains a strand.
#pragma once

#include "analysis/lint/gradient_paths.h"

#include <llvm/ADT/DenseMap.h>

namespace patois::lint {

class Tracer {
public:
  Tracer(GradientPaths& paths, DeclId decl, ir::Function function)
      : paths(paths), program(paths.program), decl(decl), function(std::move(function)),
        values(this->function.values.size()) {}

  Summary run();

private:
  /// What each variable and pointer parameter holds.
  using State = llvm::DenseMap<ir::ValueId, Strands>;

  /// Where a pointer leads.
  struct Location {
    /// None for memory.
    ir::ValueId variable;
    /// The addresses of parts that lead there, innermost first.
    llvm::SmallVector<const ir::Inst*, 4> steps;
  };

  struct Call {
    const ir::Inst& inst;
    DeclId callee;
    Signature signature;
    /// Derivatives pass through it.
    bool propagates = false;
    /// One for each parameter of the callee's IR.
    llvm::ArrayRef<ir::ValueId> operands;
    llvm::SmallVector<Strands, 4> arguments;
  };

  // tracer.cpp
  void walk(ir::BlockId block, State& state);
  void walkControl(ir::InstId id, State& state);
  void jump(const ir::Inst& inst, const State& state);
  void leave(const ir::Inst& inst, const State& state);
  Strands compute(const ir::Inst& inst, State& state);
  Strands computeIntrinsic(const ir::Inst& inst, State& state);
  void define(const ir::Inst& inst, const Strands& strands);

  Location locate(ir::ValueId pointer) const;
  Strands load(ir::ValueId pointer, const State& state);
  void store(ir::ValueId pointer, Strands strands, State& state);
  /// Of the operand, or of what it points to.
  Strands contentsOf(ir::ValueId operand, const State& state);
  Strands readField(const Strands& whole, TermId type, int64_t index, TermId fieldType);
  Strands writeField(const Strands& part, TermId type, int64_t index);

  /// The strands that had a derivative lose it at the instruction that is being followed.
  Strands lose(const Strands& strands, Loss loss);
  std::vector<Note> trailTo(const ir::Inst& inst) const;
  /// What a value of the type keeps of them.
  Strands heldIn(const Strands& strands, TermId type);
  TermId typeOf(ir::ValueId value) const;
  bool isPointer(ir::ValueId value) const { return paths.types[function.typeOf(value)].kind == ir::TypeKind::Pointer; }
  bool isDifferentiable(TermId type);
  std::optional<lower::Drop> dropAtField(TermId type, int64_t index);

  // tracer_calls.cpp
  Strands call(ir::InstId id, State& state);
  const Summary& summaryFor(const Call& call, Summary& assumed);
  Summary assume(const Call& call);
  bool keepsDerivativesInMemory(const Call& call);
  /// The callee's strands in this function's terms. `isReported`: the callee's own lint tells of the losses in them.
  Strands translate(const Call& call, const Summary& callee, const Strands& strands, bool isReported);
  Strands passThrough(const Call& call, const Summary& callee, const Strand& inner, bool isReported);

  GradientPaths& paths;
  sema::Program& program;
  DeclId decl;
  ir::Function function;
  Summary summary;
  std::vector<Strands> values;
  /// The states in which each control instruction is left, and in which each loop starts an iteration.
  std::map<ir::InstId, State> exits;
  std::map<ir::InstId, State> entries;
  /// For a value or a variable that has a derivative: the one from which it first got it.
  llvm::DenseMap<ir::ValueId, ir::ValueId> donors;
  llvm::DenseMap<TermId, bool> differentiableTypes;
  std::map<std::pair<TermId, int64_t>, std::optional<lower::Drop>> fieldDrops;
  const ir::Inst* current = nullptr;
  bool loopsGrew = false;
};

/// The scalar of a scalar, vector or matrix type.
std::optional<Scalar> scalarOf(sema::Program& program, TermId type);
/// Whether a value of the type may hold a number with a slope. A generic type may.
bool mayHoldReals(sema::Program& program, TermId type);
Strands stepped(const Strands& strands);

} // namespace patois::lint
