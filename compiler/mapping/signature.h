// What a function or a kernel takes and gives, as a host with arrays sees it: trees of structs and lists, whose leaves
// are arrays. The order of the leaves is the same in every specialisation.
#pragma once

#include "compiler/specialize/specializer.h"

#include <llvm/Support/Error.h>

namespace patois::mapping {

using Shape = llvm::SmallVector<int64_t, 6>;

struct Leaf {
  enum Kind : uint8_t {
    /// A scalar, a vector, a matrix or an array of them.
    Numbers,
    /// Or a pointer.
    Buffer,
    /// A `TensorView`, or a `DiffTensorView` if it carries a derivative.
    Tensor,
    /// No array can stand for it.
    Unusable,
  };
  enum Derivative : uint8_t {
    None,
    /// The source says that it has none.
    Detached,
    Carried,
  };

  Kind kind = Numbers;
  Derivative derivative = None;
  /// As a user writes them: `light.colour`, `float3`.
  std::string name;
  std::string type;
  /// Of the value, or of an element of the memory.
  Scalar scalar = Scalar::Float;
  Shape shape;
  bool isWritable = false;
  /// Where the launch block has it, for all threads. Empty when each thread has its own.
  std::string path;
  /// Of an input: which of `Signature::parameters` it is part of.
  size_t parameter = 0;
};

/// A leaf, a struct's fields or a list's elements.
struct Part {
  std::string name;
  ir::TypeId type;
  std::optional<size_t> leaf;
  bool isList = false;
  std::vector<Part> parts;
  /// The shader parameter that holds it whole, if one does.
  ir::GlobalId global;
};

struct Parameter : Part {
  /// Among the function's own; -1 for its result, and for all that a kernel takes.
  int index = -1;
  /// The module declares it, so it is needed only if the code reaches it.
  bool isGlobal = false;
  /// Its declaration, if that has a default value.
  DeclId defaulted;
};

struct Signature {
  /// The function's own come first.
  std::vector<Parameter> parameters;
  std::vector<Parameter> results;
  std::vector<Leaf> inputs;
  std::vector<Leaf> outputs;
  /// Why arrays cannot stand for its derivatives, if they cannot.
  std::string withoutDerivatives;
};

/// Of a function that is defined, after `declareShaderParameters`. Adds a shader parameter for each part of an argument
/// that is memory.
llvm::Expected<Signature> describeFunction(specialize::Specializer& specializer, ir::FunctionId function);
/// After `addEntryPoint`.
llvm::Expected<Signature> describeKernel(specialize::Specializer& specializer, TermId kernel);

} // namespace patois::mapping
