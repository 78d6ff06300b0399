// Which part of a backward derivative an instruction does the work of. Only a profile asks for these.
#pragma once

#include "analysis/ir/ir.h"

namespace patois::transforms {

enum class Phase : uint8_t {
  /// That of whatever calls its function.
  Inherited,
  Forward,
  /// It computes again what the way forwards did not keep.
  Replayed,
  Backward,
};

/// The two highest of an instruction's flags hold its phase.
constexpr unsigned phaseShift = 14;
constexpr ir::InstFlags phaseFlags = 3 << phaseShift;

inline Phase phaseOf(const ir::Inst& inst) { return static_cast<Phase>(inst.flags >> phaseShift); }

/// Of an instruction in a function that is called in the phase `outer`.
constexpr Phase within(Phase outer, Phase own) {
  if (own == Phase::Inherited || outer == Phase::Replayed)
    return outer;
  return outer == Phase::Backward && own == Phase::Forward ? Phase::Replayed : own;
}

inline void setPhase(ir::Inst& inst, Phase phase) {
  inst.flags = (inst.flags & ~phaseFlags) | static_cast<unsigned>(phase) << phaseShift;
}

} // namespace patois::transforms
