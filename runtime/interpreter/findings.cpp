// What the sanitizer says.
#include "runtime/interpreter/sanitizer.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include <utility>

namespace patois::interpreter {
namespace {

using Text = std::string;

constexpr Message<Text, Text, Text> indexOutside{92021, "index {0} is outside the {1} that exist, in thread {2}"};
constexpr Message<Text, Text, Text> texelOutside{92021, "{0} is outside the texture's {1}, in thread {2}"};
constexpr Message<Text, Text, Text, Text, Text> raced{
    92024, "thread {0} {1} {2} here, and thread {3} {4} it too, with no barrier or atomic operation to order them"};
constexpr Message<Text, Text> usedUngiven{92026, "a value that was never given {0} here, in thread {1}"};
constexpr Message<Text, Text, Text> barrierMissed{92027, "thread {0} waits at this barrier, and thread {1} {2}"};

template <typename... Arguments>
Diagnostic diagnosticAt(const Step& step, const Message<Arguments...>& message,
                        const std::type_identity_t<Arguments>&... arguments) {
  return {.code = message.code, .place = step.inst->place, .message = fillMessage(message.format, {arguments...})};
}

const char* verbOf(Access::Kind kind) {
  return kind == Access::Read ? "reads" : kind == Access::Write ? "writes" : "atomically changes";
}

llvm::SmallVector<int64_t> operandsOf(Thread& thread, const Step& step) {
  llvm::SmallVector<int64_t> operands;
  for (const flat::ValueId operand : step.inst->operands)
    operands.push_back(static_cast<int64_t>(thread.frame()[thread.calls.back().routine->registers[operand.index]]));
  return operands;
}

bool isHidden(const data::Output& output) { return output.name.starts_with("__"); }

} // namespace

void Sanitizer::reportPostponed() {
  if (const std::optional<Finding> finding = std::exchange(postponed, std::nullopt))
    found(*finding);
}

void Sanitizer::report(const Thread& thread, Diagnostic diagnostic, bool mayBeRace) {
  if (llvm::is_contained(reported, std::pair(diagnostic.code, diagnostic.place)))
    return;
  reported.emplace_back(diagnostic.code, diagnostic.place);

  llvm::append_range(diagnostic.notes, origins.callsOf(thread));
  const Scope* scope = thread.innermostScope();
  const Finding finding{std::move(diagnostic), thread.id, scope ? scope->time : 0};
  if (mayBeRace) {
    postponed = postponed.value_or(finding);
    return;
  }

  if (finding.diagnostic.code == raced.code)
    postponed.reset();
  reportPostponed();
  found(finding);
}

void Sanitizer::use(const Thread& thread, const Step& step, OriginId origin, const char* how) {
  if (!origins.isNeverGiven(origin))
    return;
  Diagnostic diagnostic = diagnosticAt(step, usedUngiven, how, textOf(thread.id));
  diagnostic.notes = {origins.noteOfDeclaration(origin)};
  report(thread, std::move(diagnostic), llvm::is_contained(sharedOrigins, origin));
}

std::string Sanitizer::nameAt(Word address) const {
  const uint64_t offset = offsetOf(address);
  if (segmentOf(address) == Segment::Image) {
    for (const data::Output& output : image.outputs)
      if (offset >= output.offset && offset < output.offset + output.bytes && !isHidden(output))
        return "'" + output.name + "'";
    return "a buffer";
  }

  for (const auto [global, origin] : llvm::reverse(llvm::zip(machine.code.kernel.globals, sharedOrigins)))
    if (origin != 0 && global.offset <= offset)
      return "'" + module.globals[global.id].name + "'";
  return "memory";
}

void Sanitizer::access(Thread& thread, const Step& step, Access::Kind kind, bool changes) {
  const Word address = thread.frame()[step.a];
  const bool isCommon = segmentOf(address) == Segment::Image || segmentOf(address) == Segment::Shared;
  // What the host sets up before a call is none of the user's code.
  if (!isCommon || thread.time == 0)
    return;
  const std::optional<Access> earlier = races.add(thread, step, kind, address, changes);
  if (!earlier)
    return;

  Triple other = unflattened(earlier->threadIndex, machine.code.kernel.groupSize);
  for (const auto [coordinate, first] : llvm::zip(other, groups[earlier->group - 1]))
    coordinate += first;
  Diagnostic diagnostic = diagnosticAt(step, raced, textOf(thread.id), verbOf(kind), "part of " + nameAt(address),
                                       textOf(other), verbOf(earlier->kind));
  diagnostic.notes = {{.place = machine.code.steps[earlier->step].inst->place,
                       .message = "thread " + textOf(other) + " " + verbOf(earlier->kind) + " it here"}};
  report(thread, std::move(diagnostic));
}

/// Traps and resources that nothing binds are reported as on every device.
void Sanitizer::checkIndex(Thread& thread, const Step& step) {
  enum : uint8_t { SiteNumber, Index, Count, Address };
  const auto operands = operandsOf(thread, step);
  const flat::Site::Kind kind = machine.code.kernel.sites[operands[SiteNumber]].kind;
  if (kind == flat::Site::Index || (kind == flat::Site::Buffer && segmentOf(operands[Address]) != Segment::Null))
    report(thread, diagnosticAt(step, indexOutside, std::to_string(operands[Index]), std::to_string(operands[Count]),
                                textOf(thread.id)));
}

void Sanitizer::missTexel(Thread& thread, const Step& step) {
  enum : uint8_t { X, Y, Z, Layer, Width, Height, Depth, Layers, Level, Levels };
  const auto at = operandsOf(thread, step);
  Text part = llvm::formatv("texel ({0}, {1}, {2})", at[X], at[Y], at[Z]);
  Text whole = llvm::formatv("{0} x {1} x {2}", at[Width], at[Height], at[Depth]);
  if (at[Level] >= at[Levels]) {
    part = "level " + std::to_string(at[Level]);
    whole = std::to_string(at[Levels]);
  } else if (at[Layer] < 0 || at[Layer] >= at[Layers]) {
    part = "layer " + std::to_string(at[Layer]);
    whole = std::to_string(at[Layers]);
  }

  // One that nothing binds has no levels.
  if (at[Levels] != 0)
    report(thread, diagnosticAt(step, texelOutside, part, whole, textOf(thread.id)));
}

void Sanitizer::synchronize(llvm::ArrayRef<Thread> group) {
  reportPostponed();
  races.barrier();

  const Thread& waiting = *llvm::find_if(group, [](const Thread& each) { return each.state == Thread::AtBarrier; });
  const auto position = Machine::positionOf(waiting);
  const Thread* absent = llvm::find_if(
      group, [&](const Thread& each) { return each.state == Thread::Done || Machine::positionOf(each) != position; });
  if (absent == group.end())
    return;

  const Step& step = machine.stepOf(waiting);
  const bool hasEnded = absent->state == Thread::Done;
  const bool isElsewhere = !hasEnded && machine.stepOf(*absent).inst->place != step.inst->place;
  Diagnostic diagnostic = diagnosticAt(step, barrierMissed, textOf(waiting.id), textOf(absent->id),
                                       hasEnded      ? "has ended without it"
                                       : isElsewhere ? "waits at another"
                                                     : "waits at it in another iteration or call");
  if (isElsewhere)
    diagnostic.notes = {{.place = machine.stepOf(*absent).inst->place, .message = "the other barrier"}};
  report(waiting, std::move(diagnostic));
}

void Sanitizer::checkOutputs(layout::Layout& usual) {
  reportPostponed();

  OriginId earliest = 0;
  const auto search = [&](uint64_t offset, uint64_t bytes) {
    std::optional<uint64_t> position;
    const Word first = addressOf(Segment::Image, offset);
    common.forEach(first, first + bytes, [&](uint64_t address, OriginId& origin) {
      if (origin == 0 || origins.isNeverGiven(origin) || (earliest != 0 && earliest <= origin))
        return;
      earliest = origin;
      position = address - first;
    });
    return position;
  };

  // All that a launch of a job writes is an output of that launch.
  std::string destination = "a buffer";
  if (image.outputs.empty())
    search(0, image.bytes.size());

  for (const data::Output& output : image.outputs) {
    const std::optional<uint64_t> position = search(output.offset, output.bytes);
    if (position && isHidden(output)) {
      destination = origins.isOnWayBack(earliest) ? "a gradient" : "the result";
    } else if (position) {
      layout::Layout& rules = output.rules ? *output.rules : usual;
      const uint64_t stride = std::max<uint64_t>(rules.strideOf(output.element, ir::AddressSpace::Device), 1);
      destination = output.name + "[" + std::to_string(*position / stride) + "]";
    }
  }
  if (earliest != 0)
    found(origins.explainNotFinite(earliest, destination));
}

} // namespace patois::interpreter
