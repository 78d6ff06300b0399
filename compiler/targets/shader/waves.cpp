// Wave operations take scalars and vectors, and there is one ballot.
#include "analysis/ir/walk.h"
#include "compiler/targets/shader/emitter.h"

namespace patois::shader {

using ir::Intrinsic;

namespace {

/// Applies `each` to every scalar or vector within the value.
ValueId mapShapes(Emitter& emitter, ValueId value, llvm::function_ref<ValueId(ValueId)> each) {
  if (isShape(emitter.shapeOf(value)))
    return each(value);
  Values parts;
  for (uint32_t i = 0; i < ir::elementCount(emitter.shapeOf(value)); ++i)
    parts.push_back(mapShapes(emitter, emitter.out.extract(value, i), each));
  return emitter.out.emit(emitter.typeOf(value), ir::Op::Construct, parts);
}

ValueId allEqual(Emitter& emitter, ValueId value) {
  if (isShape(emitter.shapeOf(value)))
    return emitter.out.intrinsic(emitter.types.scalar(Scalar::Bool), Intrinsic::WaveAllEqual, {value});
  ValueId result = allEqual(emitter, emitter.out.extract(value, 0));
  for (uint32_t i = 1; i < ir::elementCount(emitter.shapeOf(value)); ++i)
    result = emitter.compute(Intrinsic::And, result, allEqual(emitter, emitter.out.extract(value, i)));
  return result;
}

Expansion expandWave(Emitter& emitter, const ir::Inst& inst) {
  ir::Builder& out = emitter.out;
  if (ir::familyOf(inst.intrinsic) != ir::Family::Wave || inst.operands.empty() ||
      inst.intrinsic == Intrinsic::WaveBallotWide)
    return std::nullopt;
  if (inst.intrinsic == Intrinsic::WaveAllEqual)
    return allEqual(emitter, inst.operands[0]);
  if (inst.intrinsic == Intrinsic::WaveBallot)
    return out.extract(out.intrinsic(out.types.vector(Scalar::UInt32, 4), Intrinsic::WaveBallotWide, inst.operands), 0);

  const size_t subject = inst.intrinsic == Intrinsic::WaveFold ? 2 : 0;
  Values operands(inst.operands.begin(), inst.operands.end());
  if (operands.size() == 2)
    operands[1] = emitter.convert(operands[1], Scalar::UInt32);
  return mapShapes(emitter, inst.operands[subject], [&](ValueId part) {
    operands[subject] = part;
    return out.intrinsic(emitter.typeOf(part), inst.intrinsic, operands);
  });
}

} // namespace

void expandWaves(Job& job) {
  job.forEachFunction([&](ir::Function& function, const ir::EntryPoint&) {
    expandIntrinsics(job.shader.module.types, function, expandWave);
  });
}

} // namespace patois::shader
