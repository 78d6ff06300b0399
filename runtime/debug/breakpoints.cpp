#include "runtime/debug/breakpoints.h"

namespace patois::debug {

std::optional<HitCondition> HitCondition::parse(llvm::StringRef text) {
  text = text.trim();
  if (text.empty())
    return HitCondition();

  const llvm::StringRef sign = text.take_while([](char c) { return llvm::StringRef("<>=%").contains(c); });
  uint64_t count = 0;
  if (text.drop_front(sign.size()).trim().getAsInteger(10, count) || count == UINT64_MAX)
    return std::nullopt;

  if (sign.empty() || sign == "=" || sign == "==")
    return HitCondition{.least = count, .most = count};
  if (sign == ">" || sign == ">=")
    return HitCondition{.least = sign == ">" ? count + 1 : count};
  if (sign == "<=" || (sign == "<" && count > 0))
    return HitCondition{.most = sign == "<" ? count - 1 : count};
  return sign == "%" && count > 0 ? std::optional(HitCondition{.every = count}) : std::nullopt;
}

bool BreakpointTester::isAt(const Breakpoint& breakpoint, const interpreter::Thread& thread) const {
  const interpreter::Scope& scope = thread.scopes.back();
  if (!breakpoint.position || thread.hasJustReturned || scope.mark->kind == ir::Mark::Entry)
    return false;
  if (!breakpoint.function.empty())
    return !scope.previous && Lines::isNamed(scope.mark->function, breakpoint.function);
  return breakpoint.position->isOnLineOf(lines.of(*scope.mark)) && lines.entersLine(thread);
}

std::string BreakpointTester::fill(llvm::StringRef message, Inspector& inspector) {
  std::string text;
  while (message.contains('{') && message.split('{').second.contains('}')) {
    const auto [plain, rest] = message.split('{');
    const auto [expression, after] = rest.split('}');
    auto value = expressions.evaluate(inspector, inspector.thread.scopes.back(), expression);
    text += plain.str() + (value ? inspector.textOf(value->datum) : "(" + llvm::toString(value.takeError()) + ")");
    message = after;
  }
  return text + message.str();
}

std::vector<int64_t> BreakpointTester::test(interpreter::Machine& machine, const interpreter::Thread& thread,
                                            const Print& print, bool onlyConditional) {
  std::vector<int64_t> stopping;
  for (const Breakpoint& breakpoint : all) {
    if ((onlyConditional && breakpoint.condition.empty()) || !isAt(breakpoint, thread))
      continue;

    Inspector inspector(machine, thread, kernel);
    if (!breakpoint.condition.empty()) {
      auto value = expressions.evaluate(inspector, thread.scopes.back(), breakpoint.condition, "bool");
      if (!value) {
        print("the condition '" + breakpoint.condition + "' has no value: " + llvm::toString(value.takeError()));
        stopping.push_back(breakpoint.id);
        continue;
      }
      if (inspector.textOf(value->datum) == "false")
        continue;
    }

    if (!breakpoint.hitCondition.holds(++hits[breakpoint.id]))
      continue;
    if (breakpoint.logMessage)
      print(fill(*breakpoint.logMessage, inspector));
    else
      stopping.push_back(breakpoint.id);
  }
  return stopping;
}

} // namespace patois::debug
