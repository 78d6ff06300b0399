// Writes one instance's body from its generic IR. Shared by the files that do it.
#pragma once

#include "compiler/specialize/specializer.h"

namespace patois::specialize {

using ir::ValueId;
/// What one generic value becomes: nothing for `void`, and one value for each element of a pack.
using Values = llvm::SmallVector<ValueId, 2>;

inline Values listOf(ValueId value) { return value ? Values{value} : Values(); }
inline bool isNumeric(const ir::Type& type) {
  return type.kind >= ir::TypeKind::Scalar && type.kind <= ir::TypeKind::Matrix;
}

class Instantiator {
public:
  Instantiator(Specializer& parent, ir::Builder& out)
      : parent(parent), program(parent.program), map(parent.types), types(parent.module.types), out(out) {}

  /// Fills the builder's function, which has its parameters already.
  void define(TermId callee, TermId forwardsTo);

private:
  /// A generic function being read: the outermost one, or a `ref` accessor that is inlined.
  struct Frame {
    Frame(const ir::Function& source, TermId instance)
        : source(source), instance(instance), values(source.values.size()) {}
    const ir::Function& source;
    TermId instance;
    std::vector<Values> values;
    llvm::DenseMap<ir::InstId, ir::InstId> targets;
    llvm::DenseMap<TermId, TermId> terms;
    /// Which element the innermost `expand` is at.
    std::optional<size_t> element;
    bool isInlined = false;
    /// What an inlined function or an `expand`'s pattern gave.
    Values result;
  };
  /// One case of the interface that is being dispatched on.
  struct Case {
    TermId root;
    size_t index = 0;
    TermId type;
  };

  // instantiator.cpp
  void body(Frame& entered, llvm::ArrayRef<ValueId> arguments);
  void block(ir::BlockId id);
  void instruction(ir::InstId id);
  void control(ir::InstId id);
  TermId concrete(TermId term);
  void findEach(TermId term, llvm::SmallVectorImpl<TermId>& found) const;
  /// Of a generic value, or of what it points to; none for `void`.
  TermId termOf(ValueId generic);
  /// The types of the values that stand for one of this type.
  llvm::SmallVector<ir::TypeId, 2> typesOf(TermId term);
  Values gather(llvm::ArrayRef<ValueId> generic) const;
  bool isPack(TermId term) const { return term && program[term].kind == TermKind::Pack; }
  ir::TypeId typeOf(ValueId value) const { return out.function.typeOf(value); }
  const ir::Type& shapeOf(ValueId value) const { return types[typeOf(value)]; }
  ValueId refuse(const std::string& what, ir::TypeId result);

  // values.cpp
  Values value(const ir::Inst& inst);
  Values constant(TermId term, TermId type);
  Values global(TermId term, TermId type);
  Values genericIntrinsic(const ir::Inst& inst, const Values& operands);
  ValueId isTarget(llvm::StringRef name);
  Values packQuery(const ir::Inst& inst, const Values& operands);
  bool givesAddress(const ir::Inst& inst) const;
  /// A new variable that holds the value.
  ValueId temporary(ir::TypeId type, ValueId value);

  // calls.cpp
  ValueId call(TermId callee, Values arguments, ir::TypeId result, ir::InstFlags flags);
  ValueId callInstance(TermId callee, Values arguments, ir::TypeId result, ir::InstFlags flags);
  ValueId inlineAccessor(TermId accessor, const Values& arguments, ir::TypeId result);
  std::optional<ir::Intrinsic> intrinsicOf(TermId callee);

  // dispatch.cpp
  ValueId dispatch(TermId callee, TermId subject, const Values& arguments, ir::TypeId result, ir::InstFlags flags);
  /// The Opened type or the interface on which the meaning of a reference depends, or none.
  TermId subjectOf(TermId reference);
  ValueId tagOf(TermId subject) const;
  ValueId findTag(ValueId value, TermId root);
  ValueId split(TermId subject, ValueId tag, ir::TypeId result, llvm::function_ref<ValueId(const Case&)> each);
  /// Applies `use` to the value as its own type, which for an interface value differs from case to case.
  ValueId withActualType(ValueId value, TermId type, ir::TypeId result,
                         llvm::function_ref<ValueId(ValueId, TermId)> use);
  ValueId toInterface(ValueId value, TermId from, TermId to);
  ValueId testType(const ir::Inst& inst, ValueId value);

  // refusals.cpp
  /// The code is for a host of the user's, so it has no traps, and the language's rules for targets hold in full.
  bool isStrict() const;
  void refuseIfReached(uint32_t code, const std::string& message);
  void checkMissingReturn();
  void checkExtract(const ir::Inst& inst, ValueId whole);
  void checkIndex(ir::TypeId whole, ValueId index);
  void checkDispatch(TermId interface, ValueId tag);
  void checkCall(TermId callee, const Values& arguments);
  void checkOutputs(TermId callee);

  // assembly.cpp
  /// The text of the function's `__target_intrinsic` for this target, if it has one and no body.
  Name targetIntrinsicOf(DeclId function);
  Name spirvInstructionOf(DeclId function, size_t operands);
  ValueId assembly(Name text, const Values& operands, ir::TypeId result);

  // intrinsics.cpp
  ValueId intrinsic(ir::Intrinsic which, Values operands, ir::TypeId result);
  void staticAssert(ValueId condition, ValueId message);
  ValueId fold(ir::Intrinsic which, const Values& operands, ir::TypeId result);

  // marks.cpp
  void mark(const ir::Inst& inst);

  // conversions.cpp
  ValueId convert(ValueId value, ir::TypeId to);
  ValueId convertOddVector(ValueId value, ir::TypeId to);
  ValueId convertScalar(ValueId value, Scalar to);
  /// Between types of one structure, where either may have a union in the place of the other's case.
  ValueId coerce(ValueId value, ir::TypeId to, const Case* within = nullptr);

  // aggregates.cpp
  ValueId construct(const Values& operands, ir::TypeId type);
  ValueId readBits(ValueId structure, const sema::BitField& field, ir::TypeId type);
  /// Gives the shared integer with the field changed.
  ValueId writeBits(ValueId shared, const sema::BitField& field, ValueId value);
  ValueId insert(ValueId aggregate, size_t index, ValueId element);
  void appendScalars(ValueId value, Values& scalars);
  ValueId part(ValueId aggregate, size_t index);

  Specializer& parent;
  sema::Program& program;
  TypeMap& map;
  ir::TypeTable& types;
  ir::Builder& out;
  Frame* frame = nullptr;
  unsigned inlinedDepth = 0;
  /// The tag of each Opened type whose opening is in scope.
  llvm::SmallVector<std::pair<TermId, ValueId>, 4> tags;
};

} // namespace patois::specialize
