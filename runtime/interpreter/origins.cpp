#include "runtime/interpreter/origins.h"

#include "runtime/interpreter/scalars.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace patois::interpreter {
namespace {

using ir::Intrinsic;

constexpr Message<std::string, std::string, std::string, std::string> notFiniteMade{
    92025, "{0}{1}, in thread {2}, and from there it reaches {3}"};

constexpr size_t mostOrigins = 1 << 20;
constexpr size_t mostCallsShown = 32;

const char* symbolOf(Intrinsic which) {
  switch (which) {
  case Intrinsic::Add:
  case Intrinsic::AtomicAdd: return " + ";
  case Intrinsic::Subtract: return " - ";
  case Intrinsic::Multiply: return " * ";
  case Intrinsic::Divide: return " / ";
  case Intrinsic::Remainder: return " % ";
  default: return nullptr;
  }
}

/// Such as `-1 / 0 gives -inf`.
std::string eventOf(const Step& step, const std::array<Word, 3>& operands, Word value) {
  const std::string result = textOf(step.type, value);
  if (step.action == Action::Load)
    return result + " is read from memory here";
  if (step.action == Action::Store || step.action == Action::Select)
    return "the constant " + result + " is used here";

  const bool isAtomic = step.action == Action::Atomic;
  std::vector<std::string> texts;
  for (const Word operand : llvm::ArrayRef(operands).take_front(step.operandCount))
    texts.push_back(textOf(isAtomic ? step.type : step.from, operand));
  if (const char* symbol = symbolOf(step.intrinsic))
    return llvm::join(texts, symbol) + " gives " + result;

  const std::string name =
      step.intrinsic == Intrinsic::Convert ? scalarName(scalarOf(step.type)) : ir::infoOf(step.intrinsic).name.lower();
  return name + "(" + llvm::join(texts, ", ") + ") gives " + result;
}

bool isReversed(const flat::Mark* mark) { return mark && mark->sweep == ir::Mark::Reverse; }

} // namespace

Origins::Origins(const Code& code)
    : hasReverseSweep(llvm::any_of(code.kernel.marks, [](const flat::Mark& mark) { return isReversed(&mark); })) {}

OriginId Origins::neverGiven(Place declaration, const std::string& name) {
  const std::string message = name.empty() ? "what is declared here starts without a value"
                                           : "'" + name + "' is 'groupshared', and so starts without a value";
  declarations.push_back({.place = declaration, .message = message});
  all.push_back({.detail = static_cast<uint32_t>(declarations.size() - 1)});
  return all.size() - 1;
}

OriginId Origins::notFinite(const Thread& thread, const Step& step, llvm::ArrayRef<Word> operands, Word value) {
  OriginId& last = lastOfStep[&step];
  if (last != 0 && all.size() > mostOrigins)
    return last;

  const Scope* scope = thread.innermostScope();
  Origin origin{.step = &step, .value = value, .time = scope ? scope->time : 0, .thread = thread.id};
  llvm::copy(operands, origin.operands.begin());
  origin.detail = stackOf(thread);
  origin.isOnWayBack =
      llvm::any_of(thread.scopes, [](const Scope& each) { return isReversed(each.mark) || isReversed(each.call); });
  all.push_back(origin);
  return last = all.size() - 1;
}

uint32_t Origins::stackOf(const Thread& thread) {
  uint32_t stack = 0;
  for (const Scope& scope : llvm::ArrayRef(thread.scopes).take_back(mostCallsShown)) {
    if (!scope.call || !scope.mark)
      continue;
    const auto [entry, isNew] = callNumbers.try_emplace({stack, scope.call, &scope.mark->function}, calls.size());
    if (isNew)
      calls.push_back({stack, scope.call, &scope.mark->function});
    stack = entry->second;
  }
  return stack;
}

std::vector<Note> Origins::notesOf(uint32_t stack) const {
  std::vector<Note> notes;
  for (; stack != 0; stack = calls[stack].outer) {
    const Call& call = calls[stack];
    notes.push_back({.place = call.site->place,
                     .message = "in '" + *call.callee + "', which '" + call.site->function + "' calls here"});
  }
  return notes;
}

Note Origins::noteOfDeclaration(OriginId id) const { return declarations[all[id].detail]; }

Finding Origins::explainNotFinite(OriginId id, const std::string& destination) const {
  const Origin& origin = all[id];
  const char* direction = origin.isOnWayBack ? " in the derivative of this, on the way backwards"
                          : hasReverseSweep  ? " on the way forwards"
                                             : "";
  const std::string event = eventOf(*origin.step, origin.operands, origin.value);
  return {{.code = notFiniteMade.code,
           .place = origin.step->inst->place,
           .message = fillMessage(notFiniteMade.format, {event, direction, textOf(origin.thread), destination}),
           .notes = notesOf(origin.detail)},
          origin.thread,
          origin.time};
}

} // namespace patois::interpreter
