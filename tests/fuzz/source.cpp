// Fuzzes all that `check` does: preprocessor, scanner, parser, checker, lowering, flow checks and lints.
#include "analysis/ide/diagnose.h"
#include "analysis/syntax/unit_cache.h"
#include "tests/fuzz/one_file.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t size) {
  using namespace patois;
  OneFile file(bytes, size);
  syntax::UnitCache units(file);
  sema::Program program(units, {});
  if (const auto module = program.open(OneFile::path))
    ide::diagnose(program, *module);
  return 0;
}
