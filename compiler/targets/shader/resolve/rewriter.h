// Writes the legal form of one function's body. Shared by the files that do it.
#pragma once

#include "compiler/targets/shader/resolve/resolver.h"

namespace patois::shader {

class Rewriter : public Emitter {
public:
  Rewriter(Resolver& parent, const ir::Function& source, ir::Builder& out)
      : Emitter(out), parent(parent), legal(parent.legal), source(source), items(source.values.size()) {}

  // rewrite.cpp
  /// With `returnTarget`, the body's returns leave that region.
  void body(llvm::ArrayRef<Item> arguments, ir::InstId returnTarget = {});
  /// The item as one value of its type's legal form.
  ValueId valueOf(const Item& item, TypeId type);
  /// Of legal values. With one operand for each part that the source's type has, of which the empty ones are none.
  ValueId construct(TypeId type, llvm::ArrayRef<ValueId> parts);

  // addresses.cpp
  Address fieldOf(Address address, size_t index);
  Address elementOf(Address address, ValueId index);
  Address partOf(const Address& address, size_t index);

  // memory.cpp
  Item load(const Address& address);
  ValueId read(const Address& address);
  void write(const Address& address, ValueId value);
  ValueId globalAddress(ir::GlobalId global);

private:
  using Use = llvm::function_ref<ValueId(const layout::Parameter&, ValueId index)>;

  // rewrite.cpp
  void block(ir::BlockId id);
  void instruction(const ir::Inst& inst, ir::InstId id);
  void control(const ir::Inst& inst, ir::InstId id);
  Item operation(const ir::Inst& inst);
  Item call(const ir::Inst& inst);
  Item part(const Item& whole, TypeId type, size_t index);
  ValueId extract(ValueId value, TypeId type, size_t index);
  Item aggregate(TypeId type, std::vector<Item> parts);
  Item insert(const ir::Inst& inst);
  Item extractAt(const ir::Inst& inst);
  Values valuesOf(llvm::ArrayRef<ValueId> operands);
  ValueId operand(const ir::Inst& inst, size_t index) { return valueOf(itemOf(inst, index), operandType(inst, index)); }
  const Item& itemOf(const ir::Inst& inst, size_t index) const { return items[inst.operands[index].index]; }
  TypeId operandType(const ir::Inst& inst, size_t index) const { return source.typeOf(inst.operands[index]); }
  TypeId resultType(const ir::Inst& inst) {
    return inst.results.empty() ? types.voidType() : source.typeOf(inst.results[0]);
  }
  /// Gives a zero of the source's type.
  ValueId refuse(const llvm::Twine& what, TypeId type);
  ValueId zeroOf(TypeId type, ir::Op op = ir::Op::Zero);

  // addresses.cpp
  Address addressOf(const ir::Inst& inst, size_t index);
  Address sourceGlobal(ir::GlobalId global);
  Address contentsOf(const Descriptor& block);
  Address bufferElement(const ir::Inst& inst);
  Address offsetBy(Address address, ValueId count);
  Address retarget(Address address, TypeId pointer);
  Address advanced(Address address, ValueId index, uint64_t stride);
  layout::Layout& layoutOf(const Address& address);
  Descriptor descriptorOf(const Item& item, TypeId type);
  Item resourceOf(const layout::Parameter& parameter, ValueId index);
  /// Calls `use` for each resource that the descriptor may be. The result is of a legal type, or none.
  ValueId withResource(const Descriptor& descriptor, TypeId result, Use use);
  ValueId resourceValue(const layout::Parameter& parameter, ValueId index, bool isSecond = false);
  ValueId resourceAddress(const layout::Parameter& parameter, ValueId index, bool isSecond = false, TypeId view = {});

  // pointers.cpp
  ValueId movedAddress(ValueId address, ValueId count, uint64_t stride);
  ValueId narrowed(ValueId count);
  /// For a conversion or a comparison that involves a pointer; none for any other instruction.
  ValueId onAddresses(const ir::Inst& inst);

  // memory.cpp
  /// Calls `use` with the address, once for each resource that it may lie in.
  ValueId resolved(const Address& address, TypeId result, llvm::function_ref<ValueId(const Address&)> use);
  /// To a scalar or a vector, or to anything of a thread's or a group's own.
  ValueId pointerTo(const Address& address);
  bool isWhole(const Address& address) const;
  ValueId readParts(const Address& address);
  void writeParts(const Address& address, ValueId value);
  ValueId readLeaf(const Address& address);
  void writeLeaf(const Address& address, ValueId value);
  void repeat(uint32_t count, llvm::function_ref<void(ValueId)> each);

  // bits.cpp
  ValueId readBits(const Address& address);
  void writeBits(const Address& address, ValueId value);
  ValueId wordPointer(const Address& address, uint32_t next = 0);
  Address wordAt(Address whole, uint32_t index);
  std::vector<ValueId> toWords(TypeId type, ValueId value, size_t count);
  ValueId fromWords(TypeId type, std::vector<ValueId> words);
  ValueId wrap(TypeId type, uint32_t index, ValueId value);
  ValueId unwrap(TypeId type, uint32_t index, ValueId value);
  ValueId readUnion(const Address& address);
  void writeUnion(const Address& address, ValueId value);
  Item bitCast(const ir::Inst& inst);

  // varying_access.cpp
  Address enterLeaf(Address address);
  ValueId leafPointer(const Address& address);
  ValueId readVarying(const Address& address);
  void writeVarying(const Address& address, ValueId value);
  ValueId builtin(llvm::StringRef name, TypeId type) { return out.load(builtinAddress(name, type)); }
  ValueId builtinAddress(llvm::StringRef name, TypeId type);
  /// The value, with what is the `y` of the position that it is read from or written to negated.
  ValueId flipped(const Address& address, ValueId value);
  ValueId inputBehind(ValueId value, bool isPerVertex);

  // intrinsics.cpp
  Item intrinsic(const ir::Inst& inst);
  ValueId constantOperand(const ir::Inst& inst, size_t index);
  ValueId bufferCount(const ir::Inst& inst);
  ValueId atomic(ir::Intrinsic which, const Address& address, const Values& operands);
  /// For a later pass to expand: the same operation, on legal values.
  ValueId unchanged(const ir::Inst& inst);
  void appendPrinted(const Item& item, TypeId type, llvm::SmallVectorImpl<ValueId>& operands);
  Values printedOperands(const ir::Inst& inst);

  // assembly.cpp
  ValueId assembly(const ir::Inst& inst);
  ValueId assemblyFrom(const ir::Inst& inst, ir::Inst made, llvm::ArrayRef<llvm::StringRef> words, size_t next,
                       std::string text);

  // textures.cpp
  ValueId texture(const ir::Inst& inst);
  ValueId sample(const ir::Inst& inst);
  TypeId texelType(TypeId texture);
  ValueId readTexel(const Address& address);
  void writeTexel(const Address& address, ValueId value);

  Resolver& parent;
  LegalTypes& legal;
  const ir::Function& source;
  std::vector<Item> items;
  llvm::DenseMap<ir::InstId, ir::InstId> targets;
  ir::InstId returnTarget;
};

} // namespace patois::shader
