// What a callee takes and gives, after substitution.
#pragma once

#include "analysis/types/decl.h"

namespace patois {

enum class Differentiability : uint8_t { None, Forward, Backward };

struct SignatureParameter {
  /// None for `this` and for what a derivative adds.
  DeclId decl;
  Name name;
  /// May be a pack; the call then has one argument, of pack type.
  TermId type;
  Passing passing = Passing::In;
  /// Its type as declared, before substitution, is differentiable, and it is not `no_diff`.
  bool differentiable = false;
  bool hasDefault = false;
};

struct Signature {
  /// `this` is the first when `hasThis`. A derivative takes it as an ordinary parameter. A constructor has none.
  llvm::SmallVector<SignatureParameter, 4> parameters;
  bool hasThis = false;
  /// A `ref` accessor returns the address of a value of this type.
  TermId result;
  bool resultDifferentiable = false;
  /// What it `throws`, or none.
  TermId error;
  /// By attribute, by custom derivative, by primal substitute or by `[TreatAsDifferentiable]`.
  Differentiability differentiability = Differentiability::None;

  llvm::ArrayRef<SignatureParameter> explicitParameters() const {
    return llvm::ArrayRef(parameters).drop_front(hasThis ? 1 : 0);
  }
};

} // namespace patois
