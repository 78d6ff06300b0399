// The standard library is parsed and checked lazily, so this is the one place where all of it is.
#include "analysis/base/disk_files.h"
#include "analysis/sema/program.h"
#include "analysis/syntax/unit_cache.h"

#include <gtest/gtest.h>

namespace patois::sema {
namespace {

TEST(Library, ChecksWithoutDiagnostics) {
  DiskFiles files;
  syntax::UnitCache units(files);
  Program program(units, {});
  std::string report;
  for (const Diagnostic& diagnostic : program.finish(program.checkLibrary())) {
    const FileRange& range = diagnostic.range;
    report += range.file->path() + ":" + std::to_string(range.file->lineColumn(range.begin).line) + ": " +
              diagnostic.message + "\n";
  }
  EXPECT_TRUE(report.empty()) << report;
  EXPECT_TRUE(program.libraryTerm("DifferentialPair"));
}

} // namespace
} // namespace patois::sema
