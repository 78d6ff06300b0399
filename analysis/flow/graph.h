// How data moves through one body of generic IR, with each state of a variable as a node of its own.
#pragma once

#include "analysis/ir/ir.h"
#include "analysis/sema/program.h"

#include <llvm/ADT/BitVector.h>
#include <llvm/ADT/DenseMap.h>

#include <vector>

namespace patois::flow {

/// A value has the node of its own index.
using Node = uint32_t;

enum class Link : uint8_t {
  /// From one state of a variable to a later one that keeps some of it. It also carries derivatives.
  Memory,
  Derivative,
  Data,
};

/// What the checks know about the body.
struct Subject {
  sema::Program& program;
  const sema::Body& body;
  const ir::TypeTable& types;
  const ir::Function& function;
};

struct CallSite {
  const ir::Inst* inst = nullptr;
  Signature signature;
  /// Its differentiable inputs lead to `inputs`, and `outputs` leads to its differentiable outputs. No link joins the
  /// two unless the callee is differentiable enough.
  Node inputs = 0;
  Node outputs = 0;
  bool propagates = false;
};

class Graph {
public:
  /// `level`: what a callee must be for derivatives to pass through it.
  Graph(const Subject& subject, Differentiability level);

  /// What the nodes lead to, or come from, over links of that kind and of the kinds before it.
  llvm::BitVector after(llvm::ArrayRef<Node> nodes, Link weakest) const { return reach(successors, nodes, weakest); }
  llvm::BitVector before(llvm::ArrayRef<Node> nodes, Link weakest) const { return reach(predecessors, nodes, weakest); }

  bool isDifferentiable(ir::ValueId value) const;
  /// Whether the pointer leads into a variable or parameter, along parts that all have derivatives.
  bool holdsDerivative(ir::ValueId pointer) const;
  ir::ValueId baseOf(ir::ValueId pointer) const;

  std::vector<CallSite> calls;
  /// What is known only when the program runs.
  std::vector<Node> unknown;
  /// Where derivatives enter the function, and leave it.
  std::vector<Node> derivativeInputs;
  std::vector<Node> derivativeOutputs;

private:
  using Edges = std::vector<llvm::SmallVector<std::pair<Node, Link>, 2>>;
  /// By variable or pointer parameter.
  using State = llvm::SmallDenseMap<ir::ValueId, Node, 8>;

  static llvm::BitVector reach(const Edges& edges, llvm::ArrayRef<Node> nodes, Link weakest);
  Node addNode();
  void link(Node from, Node to, Link kind);
  void linkValues(ir::ValueId from, ir::ValueId to, bool passesDerivative);
  bool fieldHoldsDerivative(const ir::Inst& access, ir::ValueId whole) const;
  void enter();
  void walk(ir::BlockId block, State current);
  void walkControl(ir::InstId id, State& current);
  void jump(const ir::Inst& inst, const State& current);
  void leave(const ir::Inst& inst, const State& current);
  void load(const ir::Inst& inst, const State& current);
  /// The state after a write through the pointer; none when that leads to no variable.
  std::optional<Node> write(ir::ValueId pointer, State& current);
  void call(const ir::Inst& inst, State& current);
  void compute(const ir::Inst& inst, State& current);

  Subject subject;
  Differentiability level;
  Edges successors;
  Edges predecessors;
  /// The states in which each control instruction is left, and in which each loop starts an iteration.
  llvm::DenseMap<ir::InstId, State> exits;
  llvm::DenseMap<ir::InstId, State> entries;
  mutable llvm::DenseMap<ir::TypeId, bool> differentiableTypes;
};

} // namespace patois::flow
