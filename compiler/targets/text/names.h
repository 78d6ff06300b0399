// Identifiers for a text target: the user's own wherever the target allows them.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringSet.h>

namespace patois::text {

class Names {
public:
  /// `reserved`: words between spaces.
  explicit Names(llvm::StringRef reserved);

  /// One that no function has had for a variable.
  std::string global(llvm::StringRef wish);
  std::string local(llvm::StringRef wish);
  /// Later locals may have the names of earlier ones.
  void startFunction();
  /// For a struct's field, which needs only to differ from `siblings`.
  std::string field(llvm::StringRef wish, llvm::ArrayRef<std::string> siblings) const;

private:
  llvm::StringSet<> reserved;
  llvm::StringSet<> globals;
  llvm::StringSet<> locals;
  llvm::StringSet<> everLocal;
  /// The last number that each wish has been given in this function.
  llvm::StringMap<unsigned> numbers;
};

} // namespace patois::text
