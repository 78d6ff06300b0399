#include "analysis/ir/intrinsics.h"

namespace patois::ir {
namespace {

constexpr IntrinsicInfo table[] = {
#define INTRINSIC(own, group, count, does, slope, last, ...)                                                           \
  {.intrinsic = Intrinsic::own,                                                                                        \
   .name = #own,                                                                                                       \
   .family = Family::group,                                                                                            \
   .operands = count,                                                                                                  \
   .effect = Effect::does,                                                                                             \
   .derivative = Derivative::slope,                                                                                    \
   .form = Form::last,                                                                                                 \
   __VA_ARGS__},
#include "analysis/ir/intrinsics.def"
#undef INTRINSIC
};

} // namespace

llvm::ArrayRef<IntrinsicInfo> allIntrinsics() { return table; }

const IntrinsicInfo& infoOf(Intrinsic intrinsic) { return table[static_cast<size_t>(intrinsic)]; }

std::optional<Intrinsic> findIntrinsic(llvm::StringRef name) {
  for (const IntrinsicInfo& row : table)
    if (row.name == name)
      return row.intrinsic;
  return std::nullopt;
}

} // namespace patois::ir
