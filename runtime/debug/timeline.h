// A launch that can be run again from its start. Runs are alike, so the debugger comes to an earlier moment, or looks
// at another, by running anew. It records only the first contents of memory and what the user has set.
#pragma once

#include "runtime/devices/interpreter.h"
#include "runtime/interpreter/machine.h"

#include <map>

namespace patois::debug {

using interpreter::Triple;

/// One stop of one thread.
struct Moment {
  Triple thread{};
  uint64_t time = 0;
};

struct Edit {
  Moment moment;
  interpreter::Word address = 0;
  std::vector<uint8_t> bytes;
};

class Timeline {
public:
  using Visitor = std::function<void(interpreter::Machine&, interpreter::Thread&)>;

  explicit Timeline(const devices::InterpretedLaunch& launch) : launch(launch), initial(launch.image.bytes) {}

  /// Puts the launch's own memory back as it was, and gives a machine for it.
  std::unique_ptr<interpreter::Machine> restart();
  /// Runs every group. That of the thread comes first, unless it may read what earlier ones write.
  void run(interpreter::Machine& machine, const Triple& thread);
  /// Runs as far as the end of the thread's group, on a copy of the memory. `atStop` may halt it.
  void scout(const Triple& thread, const Visitor& atStop);
  /// Makes the edits of the moment at which the thread is, and gives them.
  std::vector<const Edit*> applyEdits(interpreter::Machine& machine, const interpreter::Thread& thread) const;

  /// The statement that last wrote those bytes of the image, in the first group that does.
  std::optional<Moment> findWriter(uint64_t offset, uint64_t bytes);

  /// The threads along each axis.
  Triple extent() const;
  uint64_t groupOf(const Triple& thread) const;

  const devices::InterpretedLaunch& launch;
  std::vector<Edit> edits;

private:
  /// The groups before this one run before it.
  bool dependsOnEarlier(uint64_t group);
  /// False if it was halted.
  bool runUpTo(interpreter::Machine& machine, uint64_t group);

  const std::vector<uint8_t> initial;
  std::map<uint64_t, bool> dependences;
};

} // namespace patois::debug
