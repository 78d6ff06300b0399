#include "analysis/syntax/tree.h"

namespace patois::syntax {

llvm::StringRef spelling(Operator op) {
  // clang-format off
  static constexpr llvm::StringLiteral spellings[] = {
      "",
      "+", "-", "*", "/", "%",
      "<<", ">>", "&", "|", "^",
      "<", ">", "<=", ">=", "==", "!=",
      "&&", "||", ",",
      "+", "-", "!", "~", "*", "&",
      "++", "--", "++", "--"};
  // clang-format on
  static_assert(std::size(spellings) == static_cast<size_t>(Operator::PostDecrement) + 1);
  return spellings[static_cast<size_t>(op)];
}

} // namespace patois::syntax
