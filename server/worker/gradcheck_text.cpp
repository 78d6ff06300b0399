#include "runtime/data/json_numbers.h"
#include "runtime/data/outputs.h"
#include "server/worker/gradcheck.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Format.h>
#include <llvm/Support/FormatVariadic.h>
#include <nlohmann/json.hpp>

namespace patois::worker {

namespace {

using Json = nlohmann::ordered_json;

constexpr size_t mostRows = 12;
constexpr size_t mostNumbers = 24;
constexpr size_t mostNumbersInNote = 6;

std::string textOf(const Json& number) {
  const std::optional<double> value = data::numberIn(number);
  if (!value)
    return "-";
  return std::isfinite(*value) ? llvm::formatv("{0}", llvm::format("%.8g", *value)).str()
                               : data::numberText(Scalar::Double, *value);
}

std::string placeOf(const Json& function) {
  return llvm::formatv("{0} ({1}:{2})", function.value("function", ""), function.value("file", ""),
                       function.value("line", 0));
}

void printTable(const Json& mismatches, llvm::raw_ostream& out) {
  constexpr const char* ours = "  {0,-32} {1,16} {2,16} {3,16}";
  constexpr const char* theirs = " {0,16} {1,16}";
  const bool hasSlangc = mismatches[0].contains("slangc");
  out << llvm::formatv(ours, "derivative", "differences", "forward", "backward");
  if (hasSlangc)
    out << llvm::formatv(theirs, "slangc forward", "slangc backward");
  out << '\n';
  for (size_t i = 0; i < std::min(mismatches.size(), mostRows); ++i) {
    const Json& row = mismatches[i];
    out << llvm::formatv(ours, "d " + row.value("output", "") + " / d " + row.value("input", ""),
                         textOf(row["differences"]), textOf(row["forward"]), textOf(row["backward"]));
    if (hasSlangc)
      out << llvm::formatv(theirs, textOf(row["slangc"]["forward"]), textOf(row["slangc"]["backward"]));
    out << '\n';
  }
  if (mismatches.size() > mostRows)
    out << "  and " << mismatches.size() - mostRows << " more\n";
}

void printPoint(const Json& point, size_t most, llvm::raw_ostream& out) {
  size_t shown = 0;
  for (const auto& item : point.items())
    if (shown++ < most)
      out << ' ' << item.key() << '=' << textOf(item.value());
  out << (shown > most ? " ...\n" : "\n");
}

std::string lineOf(const Json& item) {
  return item.contains("line") ? llvm::formatv("{0}:{1}: ", item.value("file", ""), item.value("line", 0)).str() : "";
}

/// The points that were not compared, and the code that none reached.
void printGaps(const Json& entry, llvm::raw_ostream& out) {
  for (const Json& finding : entry.value("findings", Json::array())) {
    if (finding.value("fails", false))
      continue;
    const int points = finding.value("points", 1);
    out << "  " << lineOf(finding) << finding.value("message", "") << "; at "
        << (points == 1 ? "1 point:" : std::to_string(points) + " points, such as");
    printPoint(finding["point"], mostNumbersInNote, out);
  }

  const Json unreached = entry.value("unreached", Json::array());
  for (size_t i = 0; i < std::min(unreached.size(), mostRows); ++i)
    out << "  " << lineOf(unreached[i]) << unreached[i].value("message", "") << '\n';
  if (unreached.size() > mostRows)
    out << "  and " << unreached.size() - mostRows << " more places are not reached\n";
}

bool isNotFinite(const Json& mismatch) { return mismatch.value("backward", Json()).is_string(); }

void printFailure(const Json& entry, llvm::raw_ostream& out) {
  out << "FAILS\n  at";
  printPoint(entry["point"], mostNumbers, out);
  for (const Json& finding : entry["findings"])
    if (finding.value("fails", false))
      out << "  " << lineOf(finding) << finding.value("message", "") << '\n';
  if (entry["mismatches"].empty())
    return;

  printTable(entry["mismatches"], out);
  if (llvm::any_of(entry["mismatches"], [](const Json& row) { return row.contains("dependsOnSeed"); }))
    out << "  the derivative is not in proportion to its seed; the table has it divided by the seed\n";
  if (entry["mismatches"][0].contains("slangc"))
    out << (entry["wrong"].size() > 1 ? "  both compilers differ from the finite differences, so look at the source\n"
            : entry["wrong"][0] == "slangc" ? "  slangc is wrong: patois agrees with the finite differences\n"
                                            : "  patois is wrong: slangc agrees with the finite differences\n");
  if (entry.value("onlyWithDebugInformation", false))
    out << "  slangc's numbers are those of its build with -g; without -g it agrees\n";
  if (const auto fault = entry.find("fault"); fault != entry.end())
    out << "  the custom derivative at fault is " << placeOf(*fault) << '\n';
  for (const Json& suspect : entry.value("suspects", Json::array()))
    out << "  the custom derivative " << placeOf(suspect)
        << " may be at fault: it cannot be checked alone without inputs\n";
  if (entry["wrong"][0] == "patois" && !entry.contains("fault") && !entry.contains("suspects"))
    out << "  no custom derivative is at fault; "
        << (llvm::any_of(entry["mismatches"], isNotFinite)
                ? "use 'select' to leave out a value whose slope is not finite\n"
                : "'patois check' says where a derivative is dropped\n");
}

} // namespace

std::string gradcheckText(const Json& report) {
  std::string text;
  llvm::raw_string_ostream out(text);
  for (const Json& entry : report["functions"]) {
    out << entry.value("file", "") << ':' << entry.value("line", 0) << ": " << entry.value("function", "") << ' ';
    if (entry["status"] == "failed") {
      printFailure(entry, out);
    } else if (entry["status"] == "skipped") {
      out << "is skipped: " << entry.value("reason", "") << '\n';
    } else {
      out << "passes" << (report["compiler"] == "slangc" ? " with patois and slangc (" : " (")
          << entry.value("compared", 0) << " derivatives";
      if (entry["kinks"] != 0)
        out << ", and " << entry.value("kinks", 0) << " left out at kinks";
      out << (entry.value("double", true) ? ")\n"
                                          : "; in its own precision, because it depends on the size of a real)\n");
    }
    printGaps(entry, out);
  }
  return text;
}

} // namespace patois::worker
