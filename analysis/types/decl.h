// Declarations: what names refer to. The checker fills in each one lazily; ask `sema::Program` for what is resolved.
#pragma once

#include "analysis/base/name.h"
#include "analysis/base/place.h"
#include "analysis/base/scalar.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/SmallVector.h>

namespace patois {

using DeclId = Id<struct DeclTag>;
using ModuleId = Id<struct ModuleTag>;
using TermId = Id<struct TermTag>;

enum class DeclKind : uint8_t {
  /// One for each qualified name, shared by all modules. The global scope is the namespace without a name.
  Namespace,
  Struct,
  Interface,
  Enum,
  Extension,
  TypeAlias,
  AssociatedType,
  TypeParameter,
  ValueParameter,
  EnumCase,
  /// A global, a `static` member or local, or an interface's constant requirement.
  Global,
  Field,
  Local,
  Parameter,
  Subscript,
  Property,
  Function,
  Constructor,
  Accessor,
  /// A built-in attribute, or a `using`.
  Attribute,
  Using,
};

/// The library's types that the checker or the compiler treats specially: `[__builtin(Vector)] struct vector`.
enum class Builtin : uint8_t {
  None,
  Void,
  Scalar,
  Vector,  // <T, N>
  Matrix,  // <T, Rows, Columns, Layout>; Layout: 0 the default, 1 row-major, 2 column-major
  Array,   // <T, N>; N is `unsizedLength` for `T[]`
  Pointer, // <T, Access, AddressSpace, Layout>
  Tuple,   // <each T>
  String,
  NullPointer,
  NoneLiteral,
  /// `ConstantBuffer<T>`, `ParameterBlock<T>`, `TextureBuffer<T>`: members of T are reached through it.
  Block,
  /// Any other type without fields that only a target can represent: buffers, textures, samplers, queries.
  Opaque,
  // These have ordinary fields.
  Optional, // <T>: hasValue, value
  Pair,     // `DifferentialPair<T>` and `DifferentialPtrPair<T>`: p, d
};

constexpr int64_t unsizedLength = 0x7fffffff;

enum class Passing : uint8_t { In, Out, InOut, Ref, ConstRef };
enum class Visibility : uint8_t { Private, Internal, Public };

enum class Trait : uint8_t {
  Static,
  Const,
  Uniform,
  GroupShared,
  Extern,
  Export,
  NoDiff,
  Mutating,
  Nonmutating,
  Override,
  Prefix,
  Postfix,
  Constexpr,
  /// A generic parameter declared with `each`.
  Pack,
  /// An interface's implicit last generic parameter.
  This,
  /// Made by the checker. Its place is that of what it was made for.
  Synthesized,
  /// A struct made for a lambda, whose fields are the captures.
  Lambda,
  /// The constructor that takes a struct's fields.
  Memberwise,
  /// The variable of a `cbuffer`, whose members are in the scope around it.
  Transparent,
  /// The hidden first field that holds a base struct.
  BaseField,
  Class,
  /// Has a body or an initializer, or is an intrinsic.
  Defined,
  /// The reference is `[__readonly]`: it cannot be written through.
  ReadOnly,
};

struct Decl {
  DeclKind kind = DeclKind::Namespace;
  Builtin builtin = Builtin::None;
  /// Of Builtin::Scalar.
  Scalar scalar = Scalar::Bool;
  /// Of a parameter.
  Passing passing = Passing::In;
  Visibility visibility = Visibility::Public;
  uint32_t traits = 0;
  Name name;
  DeclId parent;
  ModuleId module;
  Place place;
  /// For a declaration in a body: the one visible just before it.
  DeclId previousLocal;
  /// The generic parameters of every enclosing declaration, outermost first, then its own.
  llvm::SmallVector<DeclId, 2> generics;
  uint32_t ownGenericCount = 0;
  /// In source order.
  llvm::SmallVector<DeclId, 0> members;
  llvm::SmallVector<DeclId, 2> parameters;

  bool has(Trait trait) const { return (traits >> static_cast<int>(trait) & 1) != 0; }
  void set(Trait trait) { traits |= 1U << static_cast<int>(trait); }
  llvm::ArrayRef<DeclId> ownGenerics() const { return llvm::ArrayRef(generics).take_back(ownGenericCount); }
  bool isFunction() const { return kind >= DeclKind::Function && kind <= DeclKind::Accessor; }
  bool isVariable() const { return kind >= DeclKind::Global && kind <= DeclKind::Parameter; }
  bool isAggregate() const { return kind >= DeclKind::Struct && kind <= DeclKind::Extension; }
  bool isType() const {
    return kind >= DeclKind::Struct && kind <= DeclKind::TypeParameter && kind != DeclKind::Extension;
  }
};

} // namespace patois
