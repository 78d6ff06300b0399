#include "analysis/language/semantics.h"

namespace patois {
namespace {

using namespace stages;

constexpr SystemValueInfo systemValues[] = {
#define SYSTEM_VALUE(name, scalar, form, reading, writing, ...)                                                        \
  {.value = SystemValue::name,                                                                                         \
   .semantic = "SV_" #name,                                                                                            \
   .element = Scalar::scalar,                                                                                          \
   .shape = ValueShape::form,                                                                                          \
   .readers = reading,                                                                                                 \
   .writers = writing,                                                                                                 \
   __VA_ARGS__},
#include "analysis/language/semantics.def"
#undef SYSTEM_VALUE
};

} // namespace

llvm::ArrayRef<SystemValueInfo> allSystemValues() { return systemValues; }

std::optional<SystemValue> findSystemValue(llvm::StringRef semantic) {
  semantic = semantic.rtrim("0123456789");
  for (const SystemValueInfo& row : systemValues)
    if (row.semantic.equals_insensitive(semantic))
      return row.value;
  return std::nullopt;
}

} // namespace patois
