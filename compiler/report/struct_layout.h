// Where one struct's fields lie, and where it is padded, under each set of rules that a target has.
#pragma once

#include "analysis/sema/program.h"
#include "compiler/layout/layout.h"

#include <llvm/Support/Error.h>

namespace patois::report {

struct Bytes {
  uint64_t offset = 0;
  uint64_t size = 0;
};

/// A field that is no struct. Those of inner structs are named by their paths.
struct FieldLayout {
  std::string name;
  std::string type;
  Place place;
  /// Empty for a resource that is bound apart.
  Bytes bytes;
  /// How many of those hold values, and the first runs of them: arrays and matrices have padding inside.
  uint64_t used = 0;
  std::vector<Bytes> runs;
};

struct StructLayout {
  layout::Rules rules = layout::Rules::C;
  /// Where those rules hold.
  std::string title;
  /// `scene in SPIR-V`, for each parameter of the module that holds the struct so.
  std::vector<std::string> uses;
  /// From one element of a buffer to the next.
  uint64_t size = 0;
  uint32_t alignment = 1;
  std::vector<FieldLayout> fields;
  std::string hostHeader;
};

/// Those that the module's parameters have on `target` come first, and then those that they have on another.
llvm::Expected<std::vector<StructLayout>> layOutStruct(sema::Program& program, ModuleId module, TermId type,
                                                       Target target);

/// The user's struct that a type is, or that it holds as a buffer, a block, an array or a pointer does. Else none.
TermId structWithin(sema::Program& program, TermId type);

} // namespace patois::report
