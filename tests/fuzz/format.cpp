// Fuzzes the formatter, which may change nothing but white space.
#include "analysis/format/format.h"

#include "analysis/sema/program.h"
#include "analysis/syntax/unit_cache.h"
#include "tests/fuzz/one_file.h"

#include <llvm/ADT/StringExtras.h>

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t size) {
  using namespace patois;
  OneFile file(bytes, size);
  syntax::UnitCache units(file);
  sema::Program program(units, {});
  const auto module = program.open(OneFile::path);
  if (!module)
    return 0;
  std::string before = file.file->text().str();
  std::string after =
      format::applyEdits(before, format::formatEdits(program.unit(program.module(*module).units[0]), {}));
  std::erase_if(before, llvm::isSpace);
  std::erase_if(after, llvm::isSpace);
  if (before != after)
    std::abort();
  return 0;
}
