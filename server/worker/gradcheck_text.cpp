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

std::string textOf(const Json& number) {
  return number.is_null() ? "-" : llvm::formatv("{0}", llvm::format("%.8g", number.get<double>())).str();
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

void printFailure(const Json& entry, llvm::raw_ostream& out) {
  out << "FAILS\n  at";
  size_t shown = 0;
  for (const auto& item : entry["point"].items())
    if (shown++ < mostNumbers)
      out << ' ' << item.key() << '=' << textOf(item.value());
  out << (shown > mostNumbers ? " ...\n" : "\n");
  printTable(entry["mismatches"], out);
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
      out << (entry.value("double", true) ? ")\n" : "; in single precision, because it reads the bits of a float)\n");
    }
  }
  return text;
}

} // namespace patois::worker
