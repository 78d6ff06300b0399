// Arrays and matrices are indexed at run time only in memory.
#include "analysis/ir/builder.h"
#include "analysis/ir/walk.h"
#include "compiler/targets/shader/passes.h"
#include "compiler/transforms/function_passes.h"

namespace patois::shader {

using ir::Op;
using ir::TypeKind;
using ir::ValueId;

namespace {

/// What `spillIndexedArrays` leaves: each use gets a copy of its own.
void spillIndexing(ir::TypeTable& types, ir::Function& function) {
  ir::Builder out(types, function);
  ir::forEachBlock(function, function.body, [&](ir::BlockId block) {
    out.block = block;
    for (const ir::InstId id : std::exchange(function.blocks[block].insts, {})) {
      ir::Inst& inst = function.insts[id];
      if ((inst.op == Op::ExtractAt || inst.op == Op::InsertAt) &&
          types[function.typeOf(inst.operands[0])].kind != TypeKind::Vector) {
        out.place = inst.place;
        const ValueId whole = out.variable(function.typeOf(inst.operands[0]));
        out.store(whole, inst.operands[0]);
        const ValueId element = out.elementAddress(whole, inst.operands[1]);
        if (inst.op == Op::InsertAt)
          out.store(element, inst.operands[2]);
        inst.operands = {inst.op == Op::InsertAt ? whole : element};
        inst.op = Op::Load;
      }
      function.blocks[block].insts.push_back(id);
    }
  });
}

} // namespace

void indexInMemory(Job& job) {
  transforms::Effects effects(job.shader.module);
  const transforms::Context context{job.shader.module, effects};
  job.forEachFunction([&](ir::Function& function, const ir::EntryPoint&) {
    transforms::spillIndexedArrays(context, function);
    spillIndexing(job.shader.module.types, function);
  });
}

} // namespace patois::shader
