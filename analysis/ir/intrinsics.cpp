#include "analysis/ir/intrinsics.h"

namespace patois::ir {

static constexpr IntrinsicInfo table[] = {
#define INTRINSIC(name, effect, derivative, cuda, llvm) {#name, Effect::effect, Derivative::derivative, cuda, llvm},
#include "analysis/ir/intrinsics.def"
#undef INTRINSIC
};

const IntrinsicInfo& infoOf(Intrinsic intrinsic) { return table[static_cast<size_t>(intrinsic)]; }

std::optional<Intrinsic> findIntrinsic(llvm::StringRef name) {
  for (const IntrinsicInfo& info : table)
    if (info.name == name)
      return static_cast<Intrinsic>(&info - table);
  return std::nullopt;
}

} // namespace patois::ir
