// The legal form's type for each of the source's: as a value, and in memory that the host sees.
#pragma once

#include "compiler/targets/shader/emitter.h"

namespace patois::shader {

/// What a texture of that scalar is read and written as.
constexpr Scalar sampledScalar(Scalar scalar) {
  if (isReal(scalar))
    return Scalar::Float;
  return bitWidth(scalar) == 64 ? scalar : isSigned(scalar) ? Scalar::Int32 : Scalar::UInt32;
}

class LegalTypes {
public:
  /// Fields that the target cannot have where the source puts them are errors.
  LegalTypes(ir::TypeTable& types, const layout::ProgramLayout& parameters, Diagnostics& diagnostics)
      : types(types), parameters(parameters), diagnostics(diagnostics) {}

  struct Mapped {
    /// None for a type that holds nothing.
    ir::TypeId type;
    /// For each field of a struct: its index in `type`, or -1.
    std::vector<int> fields;
  };
  /// A resource is its number among the candidates and its index, a pointer its address, a string its hash, and a union
  /// its tag and its payload's words.
  const Mapped& value(ir::TypeId source);
  /// A union is a field for each word.
  const Mapped& host(ir::TypeId source, layout::Rules rules);
  ir::TypeId hostArray(ir::TypeId element, uint32_t count, uint64_t stride, TermId length = {});
  /// A struct of the host's with one field.
  ir::TypeId hostBlock(const std::string& name, llvm::StringRef field, ir::TypeId contents, uint64_t size);

  /// Of blocks and buffers; `packed()` of any is that of bit casts.
  layout::Layout& layout(layout::Rules rules);

private:
  Mapped computeValue(ir::TypeId source);
  Mapped computeHost(ir::TypeId source, layout::Rules rules);
  Mapped hostStruct(ir::TypeId source, layout::Rules rules);
  /// `end` is that of the field before it.
  void checkOffset(const ir::Field& field, uint64_t offset, uint64_t end, layout::Rules rules);

  ir::TypeTable& types;
  const layout::ProgramLayout& parameters;
  Diagnostics& diagnostics;
  std::map<ir::TypeId, Mapped> values;
  std::map<std::pair<ir::TypeId, layout::Rules>, Mapped> hosts;
  std::map<layout::Rules, layout::Layout> layouts;
};

} // namespace patois::shader
