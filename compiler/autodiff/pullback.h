// The reverse sweep: each active instruction, last first, passes its results' adjoints on to its operands.
#pragma once

#include "compiler/autodiff/adjoints.h"
#include "compiler/autodiff/sweeps.h"
#include "compiler/autodiff/unchosen.h"

namespace patois::autodiff {

class Pullback {
public:
  Pullback(Session& session, const ir::Function& source, const Activity& activity, const Nest& nest, Sweeps& sweeps,
           Adjoints& adjoints, ir::Builder& builder)
      : session(session), tangents(session.tangents), source(source), activity(activity), nest(nest), sweeps(sweeps),
        adjoints(adjoints), builder(builder), unchosen(session, source) {}

  void reverse(llvm::ArrayRef<ir::InstId> insts);
  /// The backward derivatives that it has called.
  llvm::ArrayRef<ir::FunctionId> callees() const { return called.getArrayRef(); }

private:
  void reverseBranch(const ir::Inst& inst);
  void reverseLoop(ir::InstId id);
  /// `adjoint`: those of the carried values of these indices, after that many steps and then before them.
  void reverseSteps(ir::InstId id, llvm::ArrayRef<size_t> carried, llvm::MutableArrayRef<ir::ValueId> adjoint,
                    ir::ValueId count, ir::ValueId lap);
  /// `state`: the step, then the same adjoints, after it and then before it.
  void reverseIteration(ir::InstId id, llvm::ArrayRef<size_t> carried, llvm::MutableArrayRef<ir::ValueId> state,
                        ir::ValueId lap);
  void reverseCall(const ir::Inst& call);
  void reversePlace(const ir::Inst& mark);
  void reverseStore(const ir::Inst& store);
  void reverseValue(const ir::Inst& inst, ir::ValueId adjoint);
  void reverseInsert(const ir::Inst& inst, ir::ValueId adjoint);
  void reverseIntrinsic(const ir::Inst& inst, ir::ValueId adjoint);
  ir::ValueId applyPartial(const ir::Inst& inst, size_t operand, ir::ValueId adjoint);
  ir::ValueId sumOfElements(ir::ValueId value);
  ir::ValueId shadowAddress(ir::ValueId pointer);

  // pullback_laps.cpp
  void reverseLaps(ir::InstId id, llvm::ArrayRef<size_t> carried, llvm::MutableArrayRef<ir::ValueId> adjoint,
                   ir::ValueId count);
  void reverseFirstLapApart(ir::InstId id, llvm::ArrayRef<size_t> carried, llvm::MutableArrayRef<ir::ValueId> adjoint,
                            ir::ValueId count);
  /// Where `lost` holds, makes NaN of every adjoint that the loop adds to.
  void spoil(ir::InstId id, llvm::ArrayRef<size_t> carried, llvm::MutableArrayRef<ir::ValueId> adjoint);
  /// The adjoint of a call's result; NaN where `lost` holds, if the callee passes it to memory.
  ir::ValueId seedFor(const ir::Inst& call, ir::ValueId result);

  Session& session;
  Tangents& tangents;
  const ir::Function& source;
  const Activity& activity;
  const Nest& nest;
  Sweeps& sweeps;
  Adjoints& adjoints;
  ir::Builder& builder;
  Unchosen unchosen;
  /// For a value that may be unchosen: the adjoint of a later one, which is zero if it is. They share one test.
  llvm::DenseMap<ir::ValueId, ir::ValueId> deciders;
  llvm::SetVector<ir::FunctionId> called;
  /// Within a loop that cannot be refilled: whether it, or one around it, has outrun its bound; and a NaN.
  ir::ValueId lost;
  ir::ValueId nan;
};

} // namespace patois::autodiff
