// Fuzzes the reader of `//TEST_INPUT` lines.
#include "runtime/data/input.h"
#include "tests/fuzz/one_file.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t size) {
  patois::Diagnostics diagnostics;
  patois::data::parseTestInputs(*patois::OneFile(bytes, size).file, diagnostics);
  return 0;
}
