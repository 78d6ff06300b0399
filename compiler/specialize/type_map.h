// The IR's type for each concrete term. An interface, and each type associated with it, is a union with one case for
// each type that its values can hold.
#pragma once

#include "analysis/ir/types.h"
#include "analysis/sema/bit_fields.h"
#include "analysis/sema/program.h"

#include <llvm/ADT/DenseSet.h>

namespace patois::specialize {

/// What is known about the types behind each interface. It only grows, and outlives each attempt at specialising.
struct Implementations {
  /// The types that the code converts to an interface.
  llvm::DenseMap<TermId, std::vector<TermId>> converted;
  /// Interfaces whose values may come from outside the code.
  llvm::DenseSet<TermId> open;
  bool areAllOpen = false;
  /// The types that `-conformance` names. Where some conform, the host supplies no others.
  std::vector<TermId> registered;
  /// Further types that the host supplies.
  std::vector<TermId> supplied;
};

struct Union {
  /// The interface whose values have the same tags.
  TermId root;
  std::vector<TermId> cases;
};

/// What an error says, after the place that the caller knows.
using Complain = std::function<void(const std::string&)>;

class TypeMap {
public:
  TypeMap(sema::Program& program, ir::TypeTable& types, Implementations& implementations, Complain complain)
      : program(program), types(types), implementations(implementations), complain(std::move(complain)) {}

  ir::TypeId of(TermId term);
  /// None for a type that a pass made up.
  TermId termOf(ir::TypeId type);
  /// Null for any other type.
  const Union* unionOf(ir::TypeId type) const;
  ir::TypeId internUnion(Union described, const std::string& name);
  ir::TypeId pair(ir::TypeId primal, ir::TypeId tangent);
  ir::TypeId tuple(llvm::ArrayRef<ir::TypeId> elements);
  bool isPair(ir::TypeId type) const { return pairTypes.contains(type); }
  bool isTuple(ir::TypeId type) const { return tupleTypes.contains(type); }
  /// An empty struct that stands for one function, so that a function value's type says what it calls.
  ir::TypeId closure(TermId function);
  TermId functionOf(ir::TypeId closure) const { return closureFunctions.lookup(closure); }

  /// Null for any other field. In the IR the holder has the shared integer's type, and the rest are empty.
  const sema::BitField* bitFieldOf(ir::TypeId structure, size_t field) const;

  bool isInterface(TermId term) const;
  /// The interface that decides what the type is: for an interface itself, and for its associated types. Else none.
  TermId rootOf(TermId term);
  /// The first Opened type in the term, or none.
  TermId findOpened(TermId term) const;
  /// Lays out the types whose size the integer asks for. That reports a mistake that leaves one without a size.
  void layOutMeasured(TermId integer);
  /// None if the union was made without that case, which makes everything specialised so far stale.
  std::optional<size_t> caseFor(TermId interface, TermId type);
  /// Notes that a value of the type comes from outside the code.
  void expose(TermId term);
  bool isStale() const { return stale; }

  /// Called with each field that is laid out.
  std::function<void(DeclId)> checkAttributes;
  /// Called with each struct and each field, once its bases or its type are known.
  std::function<void(DeclId)> checkImported;
  /// Whether a field or parameter of the type has its attributes. A texture's may give it a format on any device.
  bool needsAttributes(ir::TypeId id) const;
  /// Whether all have theirs.
  bool keepsAttributes = false;
  /// Whether the driver can work out an array's length. The array's `term` is then that length.
  std::function<bool(TermId)> declareLength;

private:
  ir::TypeId create(TermId term);
  ir::TypeId builtin(TermId term, Builtin which);
  ir::TypeId resource(TermId term);
  ir::TypeId structure(TermId term);
  ir::TypeId refuse(TermId term);
  uint32_t countOf(TermId term);
  TermId fieldType(TermId field) { return program.substitute(program.typeOf(field), field); }
  const std::vector<sema::Implementation>& casesOf(TermId interface);
  bool holds(TermId type, TermId interface, unsigned depth = 0);
  bool contains(ir::TypeId outer, ir::TypeId inner, llvm::DenseSet<ir::TypeId>& seen) const;
  void setFields(ir::TypeId type, llvm::SmallVector<ir::Field, 0> fields);

  sema::Program& program;
  ir::TypeTable& types;
  Implementations& implementations;
  Complain complain;
  bool stale = false;

  llvm::DenseMap<TermId, ir::TypeId> known;
  llvm::DenseMap<ir::TypeId, TermId> terms;
  std::map<TermId, std::vector<sema::Implementation>> cases;
  std::map<std::pair<TermId, std::vector<TermId>>, ir::TypeId> unionTypes;
  std::map<ir::TypeId, Union> unions;
  std::map<std::pair<ir::TypeId, ir::TypeId>, ir::TypeId> pairs;
  std::map<std::vector<ir::TypeId>, ir::TypeId> tuples;
  llvm::DenseSet<ir::TypeId> pairTypes;
  llvm::DenseSet<ir::TypeId> tupleTypes;
  llvm::DenseMap<TermId, ir::TypeId> closures;
  llvm::DenseMap<ir::TypeId, TermId> closureFunctions;
  llvm::DenseSet<TermId> exposed;
  std::map<std::pair<ir::TypeId, size_t>, sema::BitField> bitFields;
};

} // namespace patois::specialize
