// Fuzzes the reader of job files.
#include "runtime/tasks/job_file.h"
#include "tests/fuzz/one_file.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t size) {
  patois::Diagnostics diagnostics;
  const patois::OneFile input(bytes, size);
  if (patois::tasks::readJob(*input.file, diagnostics).has_value() != diagnostics.empty())
    std::abort();
  return 0;
}
