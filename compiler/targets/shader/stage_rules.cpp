// What depends on the stage that code runs in: barriers, `discard`, and all that needs the threads around this one.
#include "analysis/ir/walk.h"
#include "compiler/targets/shader/emitter.h"

namespace patois::shader {

using ir::Intrinsic;

namespace {

class StageRules {
public:
  StageRules(Job& job, const ir::EntryPoint& entry) : job(job), entry(entry) {}

  Expansion apply(Emitter& emitter, ir::Inst& inst) const {
    if (inst.intrinsic == Intrinsic::MemoryBarrier)
      return fitBarrier(emitter, inst);
    if (inst.intrinsic == Intrinsic::TextureSample && !hasQuads())
      makeLevelExplicit(emitter, inst);

    const bool readsSubpass = inst.intrinsic == Intrinsic::TextureLoad &&
                              ir::traitsOf(emitter.shapeOf(inst.operands[0])).role == ir::ResourceRole::Subpass;
    if (inst.intrinsic == Intrinsic::Discard && entry.stage != Stage::Fragment)
      job.unsupported(inst.place, "'discard' outside a fragment shader");
    else if (readsSubpass && entry.stage != Stage::Fragment)
      job.unsupported(inst.place, "a subpass input outside a fragment shader");
    else if (inst.intrinsic == Intrinsic::TextureDetail && !hasQuads())
      job.unsupported(inst.place, "a level of detail where threads do not form quads");
    else if (ir::familyOf(inst.intrinsic) == ir::Family::Quad && !hasQuads())
      job.unsupported(inst.place, "a screen-space derivative where threads do not form quads");
    return std::nullopt;
  }

private:
  /// Whether neighbouring lanes form the quads that derivatives need.
  bool hasQuads() const {
    const auto [x, y, z] = entry.groupSize;
    return entry.stage == Stage::Fragment ||
           (entry.stage == Stage::Compute && job.target() != Target::Wgsl && x * y * z % 4 == 0);
  }

  Expansion fitBarrier(Emitter& emitter, ir::Inst& inst) const {
    if ((stages::Grouped | Stage::Hull).has(entry.stage))
      return std::nullopt;

    const int64_t options = ir::constantOf(emitter.out.function, inst.operands[0]).value_or(0) & ~ir::OrdersGroupShared;
    if ((options & ir::WaitsForGroup) != 0)
      job.unsupported(inst.place, "waiting for the group in a " + nameOf(entry.stage) + " shader");
    if (options == 0)
      return ValueId();
    inst.operands[0] = emitter.word(options);
    return std::nullopt;
  }

  /// Without neighbours, the level is 0 and what was added to it.
  static void makeLevelExplicit(Emitter& emitter, ir::Inst& inst) {
    using namespace ir::sampling;
    const int64_t options = ir::constantOf(emitter.out.function, inst.operands[Options]).value_or(0);
    if ((options & (ir::HasLevel | ir::HasGradients)) != 0)
      return;

    if ((options & ir::HasLeastLevel) != 0)
      inst.operands[Level] = emitter.compute(Intrinsic::Max, inst.operands[Level], inst.operands[LeastLevel]);
    inst.operands[Options] = emitter.word((options & (ir::HasReference | ir::HasOffset)) | ir::HasLevel);
  }

  Job& job;
  const ir::EntryPoint& entry;
};

} // namespace

void fitToStage(Job& job) {
  job.forEachFunction([&](ir::Function& function, const ir::EntryPoint& entry) {
    const StageRules rules(job, entry);
    expandIntrinsics(job.shader.module.types, function,
                     [&](Emitter& emitter, ir::Inst& inst) { return rules.apply(emitter, inst); });
  });
}

} // namespace patois::shader
