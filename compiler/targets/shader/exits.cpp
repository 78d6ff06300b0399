// A jump past a loop, a switch or a region leaves that first, with a flag and its values as further results, and is
// made again behind it.
#include "analysis/ir/builder.h"
#include "analysis/ir/walk.h"
#include "compiler/targets/shader/passes.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SetVector.h>

namespace patois::shader {

using ir::BlockId;
using ir::InstId;
using ir::Op;
using ir::TypeId;
using ir::ValueId;

namespace {

class ExitLimiter {
public:
  ExitLimiter(ir::TypeTable& types, ir::Function& function) : types(types), function(function), out(types, function) {}

  void run() {
    encloseIfs();
    Jumps none;
    limit(function.body, none);
  }

private:
  /// A terminator, by the block that it ends.
  using Jumps = std::vector<BlockId>;

  ir::Inst& jumpOf(BlockId block) { return function.insts[ir::terminatorOf(function, block)]; }

  /// Nothing can `break` out of an `If`, so one that is left from deeper within becomes a region that holds it.
  void encloseIfs() {
    llvm::SmallSetVector<InstId, 4> left;
    ir::forEachInst(function, function.body, [&](InstId id) {
      for (const BlockId block : function.insts[id].blocks)
        if (const InstId target = jumpOf(block).target; target && target != id && function.insts[target].op == Op::If)
          left.insert(target);
    });
    for (const InstId id : left) {
      ir::Inst inner = function.insts[id];
      inner.results.clear();
      out.block = out.newBlock();
      out.append(std::move(inner));
      out.append({.op = Op::Unreachable});
      ir::Inst& outer = function.insts[id];
      outer = {.op = Op::Region, .results = outer.results, .blocks = {out.block}, .place = outer.place};
    }
  }

  /// Adds the jumps that leave the block.
  void limit(BlockId block, Jumps& leaving) {
    for (const InstId id : std::exchange(function.blocks[block].insts, {})) {
      function.blocks[block].insts.push_back(id);
      if (function.insts[id].target)
        leaving.push_back(block);
      Jumps inner;
      for (const BlockId nested : function.insts[id].blocks)
        limit(nested, inner);
      if (!inner.empty())
        relay(id, block, inner, leaving);
    }
  }

  void relay(InstId id, BlockId block, const Jumps& inner, Jumps& leaving) {
    const Op op = function.insts[id].op;
    Jumps exits;
    llvm::MapVector<std::pair<InstId, unsigned>, Jumps> relayed;
    for (const BlockId from : inner) {
      const ir::Inst& jump = jumpOf(from);
      if (jump.target == id && jump.op == Op::Exit)
        exits.push_back(from);
      else if (jump.target != id && (op == Op::If || (jump.op == Op::Next && op != Op::Loop)))
        leaving.push_back(from);
      else if (jump.target != id)
        relayed[{jump.target, static_cast<unsigned>(jump.op)}].push_back(from);
    }
    out.place = function.insts[id].place;
    const TypeId flag = types.scalar(Scalar::Bool);
    for (const auto& [key, jumps] : relayed) {
      const size_t earlier = function.insts[id].results.size();
      ir::Inst again = jumpOf(jumps[0]);
      const ValueId isTaken = out.addResult(id, flag);
      for (ValueId& value : again.operands)
        value = out.addResult(id, function.typeOf(value));
      for (const BlockId from : exits)
        extend(from, id, {}, false, 0);
      for (const BlockId from : jumps) {
        const auto given = std::exchange(jumpOf(from).operands, {});
        extend(from, id, given, true, earlier);
        exits.push_back(from);
      }

      out.block = block;
      const InstId choice = out.control(Op::If, {isTaken}, 2);
      out.block = function.insts[choice].blocks[0];
      out.append(std::move(again));
      leaving.push_back(out.block);
      out.block = function.insts[choice].blocks[1];
      out.exit(choice);
    }
  }

  /// Makes the block's jump an exit that gives all of the target's results: `skipped` zeros, the flag, the values, and
  /// zeros for the rest. Earlier flags are among the zeros.
  void extend(BlockId from, InstId target, llvm::ArrayRef<ValueId> values, bool isTaken, size_t skipped) {
    const InstId id = function.blocks[from].insts.back();
    function.blocks[from].insts.pop_back();
    out.block = from;
    ir::Inst& jump = function.insts[id];
    const auto fill = [&](size_t count) {
      while (jump.operands.size() < count)
        jump.operands.push_back(out.zero(function.typeOf(function.insts[target].results[jump.operands.size()])));
    };
    fill(skipped);
    jump.operands.push_back(out.integer(Scalar::Bool, isTaken ? 1 : 0));
    llvm::append_range(jump.operands, values);
    fill(function.insts[target].results.size());
    jump.op = Op::Exit;
    jump.target = target;
    function.blocks[from].insts.push_back(id);
  }

  ir::TypeTable& types;
  ir::Function& function;
  ir::Builder out;
};

} // namespace

void limitExits(Job& job) {
  job.forEachFunction(
      [&](ir::Function& function, const ir::EntryPoint&) { ExitLimiter(job.shader.module.types, function).run(); });
}

} // namespace patois::shader
