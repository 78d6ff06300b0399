// The checkpoint report as a table for each function.
#include "compiler/report/checkpoints.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Format.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Path.h>

namespace patois::report {
namespace {

/// Within a function's table, its own file goes without saying.
std::string where(const Line& place, const Line& function) {
  return (place.file == function.file ? "line " : llvm::sys::path::filename(place.file).str() + ":") +
         std::to_string(place.line);
}

void printItems(const Context& context, llvm::raw_ostream& out) {
  std::vector<std::array<std::string, 3>> rows;
  std::array<size_t, 3> widths{};
  for (const Item& item : context.items) {
    const std::string size = item.count == 1 ? llvm::formatv("{0} B", item.bytes).str()
                                             : llvm::formatv("{0} x {1} B", item.count, item.bytes).str();
    rows.push_back({where(item.place, context.place), item.type + " " + item.name, size});
    for (size_t i = 0; i < widths.size(); ++i)
      widths[i] = std::max(widths[i], rows.back()[i].size());
  }
  for (size_t i = 0; i < rows.size(); ++i)
    out << "  " << llvm::left_justify(rows[i][0], widths[0]) << "  " << llvm::left_justify(rows[i][1], widths[1])
        << "  " << llvm::right_justify(rows[i][2], widths[2]) << "  " << context.items[i].reason << '\n';
}

void printContext(const Context& context, llvm::raw_ostream& out) {
  out << context.place.file << ':' << context.place.line << ": " << context.function;
  if (context.hasCustomDerivative)
    out << " has a custom backward derivative";
  else if (context.bytes == 0)
    out << " stores nothing";
  else
    out << " stores " << context.bytes << " bytes for each thread";
  if (context.peakBytes != context.bytes)
    out << " (" << context.peakBytes << " bytes at the peak, while a callee is recomputed)";
  out << '\n';
  if (!context.callPath.empty())
    out << "  reached through " << llvm::join(context.callPath, " > ") << '\n';
  printItems(context, out);
  for (const LoopShare& loop : context.loops)
    out << "  the loop at " << where(loop.place, context.place) << " accounts for " << loop.bytes << " bytes ("
        << loop.bytes * 100 / std::max<uint64_t>(context.bytes, 1) << "%)\n";
  for (const Advice& advice : context.advice)
    out << "  [PreferRecompute] on " << advice.function << " (" << where(advice.place, context.place) << ") would save "
        << advice.savedBytes << " bytes at the peak\n";
}

} // namespace

std::string toText(const CheckpointReport& report) {
  std::string text;
  llvm::raw_string_ostream out(text);
  for (const Context& context : report.contexts)
    printContext(context, out);
  for (const Skipped& skipped : report.skipped)
    out << skipped.place.file << ':' << skipped.place.line << ": " << skipped.function
        << " is skipped: " << skipped.reason << '\n';
  return text.empty() ? "No backward-differentiable functions.\n" : text;
}

} // namespace patois::report
