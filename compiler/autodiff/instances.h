// What differentiation asks of specialisation. Autodiff sees only concrete IR, and gets further instances here.
#pragma once

#include "analysis/ir/ir.h"

#include <llvm/ADT/ArrayRef.h>

namespace patois::autodiff {

/// How a concrete type is differentiated.
struct Tangent {
  /// `T.Differential`; none when the type is not differentiable.
  ir::TypeId type;
  /// For a struct or union, by field or case: its index in `type`, or -1 when it carries no derivative.
  llvm::SmallVector<int, 8> fields;
  /// The user's `dzero()` and `dadd(a, b)`. None when zero is `Op::Zero` and sums go field by field.
  ir::FunctionId zero;
  ir::FunctionId add;
  /// `IDifferentiablePtrType`: the tangent is a handle that travels forwards in both modes, and is never summed.
  bool isPointer = false;
  /// `Optional`: the first field of both types says whether the second is there.
  bool isOptional = false;
};

/// Functions are returned with their signatures; `define` supplies a body.
class Instances {
public:
  virtual ~Instances() = default;

  virtual const Tangent& tangentOf(ir::TypeId type) = 0;
  /// `DifferentialPair<T>` (or `DifferentialPtrPair<T>`): a struct of the primal and the tangent.
  virtual ir::TypeId pairOf(ir::TypeId type) = 0;

  /// Each is none when the user gave none.
  virtual ir::FunctionId customForward(ir::FunctionId function) = 0;
  virtual ir::FunctionId customBackward(ir::FunctionId function) = 0;
  virtual ir::FunctionId primalSubstitute(ir::FunctionId function) = 0;

  /// A function of the standard library by its qualified name, with these generic arguments.
  virtual ir::FunctionId libraryFunction(llvm::StringRef name, llvm::ArrayRef<ir::TypeId> arguments) = 0;

  /// Gives the function its body unless it has one. Its callees may still lack theirs. False after an error.
  virtual bool define(ir::FunctionId function) = 0;
};

} // namespace patois::autodiff
