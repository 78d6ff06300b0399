// The IR's types. Generic IR wraps terms of the type model; specialisation leaves only the concrete kinds.
#pragma once

#include "analysis/base/id.h"
#include "analysis/base/name.h"
#include "analysis/base/scalar.h"
#include "analysis/ir/attributes.h"

#include <llvm/ADT/SmallVector.h>

#include <map>
#include <string>
#include <tuple>

namespace patois {
using TermId = Id<struct TermTag>;
} // namespace patois

namespace patois::ir {

using TypeId = Id<struct TypeTag>;

enum class TypeKind : uint8_t {
  Void,
  Scalar,   // scalar
  Vector,   // scalar, element, count
  Matrix,   // scalar, element: the row's vector type, count: rows. In values a matrix is always its rows.
  Array,    // element, count (0: unsized)
  Struct,   // fields. Also tuples, `Optional`, `DifferentialPair`, lambdas, tapes. A `DescriptorHandle` has an
            // element, its resource.
  Union,    // fields: the cases. Interface values and their associated types. Tag 0 is "zero"; case i has tag i + 1.
  Pointer,  // element, space
  Resource, // resource, element
  String,   // only as a constant operand
  Term,     // term: generic IR only
};

enum class AddressSpace : uint8_t {
  /// Locals, `static` globals and what `inout` parameters point to: the target chooses the layout.
  Thread,
  GroupShared,
  /// Buffers, uniforms and users' pointers: the layout engine decides.
  Device,
};

enum class ResourceKind : uint8_t {
  StructuredBuffer,
  ByteAddressBuffer,
  TexelBuffer,
  ConstantBuffer,
  ParameterBlock,
  Texture,
  Sampler,
  Other
};

struct Field {
  Name name;
  TypeId type;
  /// Of a union's case: the number by which buffers and hosts know its conformance.
  uint32_t id = 0;
  /// Only when specialising for shaders.
  Attributes attributes;
  /// Of a first field: in a shader's buffers it lies behind the others, as an `Optional`'s flag does.
  bool comesLast = false;
};

/// What a struct's declaration says beyond its fields. Only when specialising for shaders.
struct StructFacts {
  std::vector<UserAttribute> attributes;
  /// It is the library's wrapper of one value, and a host sees only that: `Atomic<T>`, `DescriptorHandle<T>`.
  bool isTransparent = false;
};

/// A matrix type's `flavor`.
enum MatrixLayout : uint8_t { DefaultMatrixLayout, RowMajor, ColumnMajor };

struct Type {
  TypeKind kind = TypeKind::Void;
  Scalar scalar = Scalar::Bool;
  AddressSpace space = AddressSpace::Thread;
  ResourceKind resource = ResourceKind::Other;
  /// What tells types of one kind apart besides: a resource's `ResourceTraits`, a matrix's layout in memory.
  uint32_t flavor = 0;
  TypeId element;
  uint32_t count = 0;
  TermId term;
  /// Of a struct, union or resource, as a user writes it.
  std::string name;
  llvm::SmallVector<Field, 0> fields;
};

/// Structs and unions are distinct by identity; all other types are interned, so equal types have equal ids.
class TypeTable {
public:
  const Type& operator[](TypeId id) const { return types[id]; }
  uint32_t size() const { return types.size(); }

  TypeId intern(const Type& type) {
    const auto key = std::tuple(type.kind, type.scalar, type.space, type.resource, type.flavor, type.element.index,
                                type.count, type.term.index, type.name);
    auto [entry, isNew] = interned.try_emplace(key);
    if (isNew)
      entry->second = types.add(type);
    return entry->second;
  }
  /// A new struct or union. Its fields may be set later, so that it can point to itself.
  TypeId declare(TypeKind kind, std::string name) { return types.add({.kind = kind, .name = std::move(name)}); }
  /// The least room for a union's payload in buffers, from `[anyValueSize]`.
  void setPayloadBytes(TypeId id, uint32_t bytes) { types[id].count = bytes; }
  void setElement(TypeId id, TypeId element) { types[id].element = element; }
  void setFields(TypeId id, llvm::SmallVector<Field, 0> fields) { types[id].fields = std::move(fields); }

  void setFacts(TypeId id, StructFacts known) { facts[id] = std::move(known); }
  /// Null for a type without any.
  const StructFacts* factsOf(TypeId id) const { return facts.contains(id) ? &facts.at(id) : nullptr; }
  bool isTransparent(TypeId id) const { return factsOf(id) && factsOf(id)->isTransparent; }

  TypeId voidType() { return intern({}); }
  TypeId scalar(Scalar s) { return intern({.kind = TypeKind::Scalar, .scalar = s}); }
  TypeId vector(Scalar s, uint32_t count) {
    return intern({.kind = TypeKind::Vector, .scalar = s, .element = scalar(s), .count = count});
  }
  TypeId matrix(Scalar s, uint32_t rows, uint32_t columns) {
    return intern({.kind = TypeKind::Matrix, .scalar = s, .element = vector(s, columns), .count = rows});
  }
  TypeId array(TypeId element, uint32_t count) {
    return intern({.kind = TypeKind::Array, .element = element, .count = count});
  }
  TypeId pointer(TypeId element, AddressSpace space = AddressSpace::Thread) {
    return intern({.kind = TypeKind::Pointer, .space = space, .element = element});
  }

private:
  using Key =
      std::tuple<TypeKind, Scalar, AddressSpace, ResourceKind, uint32_t, uint32_t, uint32_t, uint32_t, std::string>;
  Store<TypeId, Type> types;
  std::map<Key, TypeId> interned;
  std::map<TypeId, StructFacts> facts;
};

} // namespace patois::ir
