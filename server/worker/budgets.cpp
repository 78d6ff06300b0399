#include "server/worker/budgets.h"

#include "analysis/base/stable_sort.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/GlobPattern.h>

namespace patois::worker {
namespace {

constexpr Message<std::string, std::string, std::string, std::string> overBudget{
    overBudgetCode,
    "as {3} compiles it, the backward derivative of '{0}' holds {1} bytes for each thread, and its budget is {2}"};
constexpr Message<std::string, std::string> budgetUnchecked{
    budgetUncheckedCode, "the budget of '{0}' cannot be checked: {1}", Severity::Warning};
constexpr size_t largestItemsShown = 3;

/// The lowest of those that apply.
std::optional<uint64_t> budgetOf(const Request& request, llvm::StringRef function) {
  std::optional<uint64_t> lowest;
  for (const auto& [pattern, bytes] : request.budgets)
    if (const auto glob = llvm::expectedToOptional(llvm::GlobPattern::create(pattern));
        glob && (glob->match(function) || glob->match(function.split('<').first)))
      lowest = std::min(bytes, lowest.value_or(bytes));
  return lowest;
}

} // namespace

void enforceBudgets(const Request& request, const report::CheckpointReport& report, Diagnostics& diagnostics) {
  for (const report::Context& context : report.contexts) {
    const auto budget = budgetOf(request, context.function);
    if (!budget || context.peakBytes <= *budget)
      continue;
    Diagnostic diagnostic{.code = overBudget.code,
                          .place = context.declaration,
                          .message =
                              fillMessage(overBudget.format, {context.function, std::to_string(context.peakBytes),
                                                              std::to_string(*budget), request.compiler})};
    std::vector<report::Item> items = context.items;
    stableSort(items, [](const report::Item& a, const report::Item& b) {
      return std::tuple(a.bytes * a.count, b.name) > std::tuple(b.bytes * b.count, a.name);
    });
    for (const report::Item& item : llvm::ArrayRef(items).take_front(largestItemsShown))
      diagnostic.notes.push_back(
          {.place = item.declaration,
           .message = llvm::formatv("'{0}' takes {1} x {2} bytes: {3}", item.name.empty() ? item.type : item.name,
                                    item.count, item.bytes, item.reason)});
    if (context.peakBytes > context.bytes)
      diagnostic.notes.push_back(
          {.place = context.declaration,
           .message = llvm::formatv("a callee that is run again takes {0} bytes", context.peakBytes - context.bytes)});
    diagnostics.push_back(std::move(diagnostic));
  }
  for (const report::Skipped& skipped : report.skipped)
    if (skipped.declaration && budgetOf(request, skipped.function))
      diagnostics.push_back({.code = budgetUnchecked.code,
                             .severity = budgetUnchecked.severity,
                             .place = skipped.declaration,
                             .message = fillMessage(budgetUnchecked.format, {skipped.function, skipped.reason})});
}

} // namespace patois::worker
