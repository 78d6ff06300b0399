// Division, roots and transcendental functions of `float`s.
//
// CUDA's own test their arguments and branch, one by one, so a thread waits out the latency of each. A *shortcut* is
// the usual path alone, with a condition under which its result is right. Several then share one branch, and their
// reciprocals and reduced angles. Under `-fp-mode fast` they are the hardware's approximations instead.
#pragma once

#include "compiler/targets/flat/kernel.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLFunctionalExtras.h>

namespace patois::cuda {

/// The functions that the expressions below call.
llvm::StringRef floatsPrelude(const flat::Kernel& kernel);

struct Shortcut {
  std::string value;
  /// About the instruction's result, once it has that value.
  std::string holds;
  std::string otherwise;
};

/// Of one function.
class Floats {
public:
  using Speller = llvm::function_ref<std::string(flat::ValueId)>;

  Floats(const flat::Kernel& kernel, const flat::Function& function);

  bool hasShortcut(const flat::Inst& inst) const;
  Shortcut shortcutOf(const flat::Inst& inst, Speller text) const;
  /// An expression that needs no check, if there is one other than CUDA's own.
  std::optional<std::string> expressionOf(const flat::Inst& inst, Speller text) const;
  bool isReciprocal(const flat::Inst& inst) const;

private:
  bool isOnFloats(const flat::Inst& inst) const;
  std::optional<double> constantOf(flat::ValueId value) const;
  std::optional<std::string> approximation(const flat::Inst& inst, Speller text) const;

  const flat::Function& function;
  bool isFast;
  /// What each square root is the root of.
  llvm::DenseMap<flat::ValueId, flat::ValueId> squares;
};

} // namespace patois::cuda
