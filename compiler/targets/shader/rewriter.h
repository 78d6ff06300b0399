// Writes the legal form of one function's body. Shared by the files that do it.
#pragma once

#include "compiler/targets/shader/legalizer.h"

namespace patois::shader {

using Values = llvm::SmallVector<ValueId, 4>;

class Rewriter {
public:
  Rewriter(Legalizer& parent, const ir::Function& source, ir::Builder& out)
      : parent(parent), types(parent.types), legal(parent.legal), source(source), out(out),
        items(source.values.size()) {}

  // rewrite.cpp
  /// With `returnTarget`, the body's returns leave that region.
  void body(llvm::ArrayRef<Item> arguments, ir::InstId returnTarget = {});
  /// The item as one value of its type's legal form.
  ValueId valueOf(const Item& item, TypeId type);

  // addresses.cpp
  Address fieldOf(Address address, size_t index);
  Address elementOf(Address address, ValueId index);
  Address partOf(const Address& address, size_t index);

  // memory.cpp
  Item load(const Address& address);
  ValueId read(const Address& address);
  void write(const Address& address, ValueId value);
  ValueId globalAddress(ir::GlobalId global);

  // values.cpp
  ValueId word(int64_t number) { return out.integer(Scalar::UInt32, number); }
  ValueId compute(ir::Intrinsic which, ValueId a, ValueId b);
  /// Of legal types. With one operand for each part that the source's type has, of which the empty ones are none.
  ValueId construct(TypeId type, llvm::ArrayRef<ValueId> parts);

private:
  using Use = llvm::function_ref<ValueId(const layout::Parameter&, ValueId index)>;

  // rewrite.cpp
  void block(ir::BlockId id);
  void instruction(const ir::Inst& inst, ir::InstId id);
  void control(const ir::Inst& inst, ir::InstId id);
  Item operation(const ir::Inst& inst);
  Item call(const ir::Inst& inst);
  Item part(const Item& whole, TypeId type, size_t index);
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
  ValueId inputBehind(ValueId value, bool isPerVertex);

  // values.cpp
  TypeId typeOf(ValueId value) const { return out.function.typeOf(value); }
  const ir::Type& shapeOf(ValueId value) const { return types[typeOf(value)]; }
  TypeId withScalar(TypeId shape, Scalar scalar);
  ValueId extract(ValueId value, TypeId type, size_t index);
  ValueId constantLike(TypeId type, double number);
  ValueId with(ValueId value, ir::Intrinsic which, int64_t number) {
    return compute(which, value, constantLike(typeOf(value), static_cast<double>(number)));
  }
  ValueId convert(ValueId value, Scalar to);
  ValueId reinterpret(ValueId value, TypeId to);
  void appendScalars(ValueId value, Values& scalars);
  /// Converts the scalars, drops those left over and makes up for those missing with zeros.
  ValueId assemble(TypeId type, llvm::ArrayRef<ValueId> scalars);
  ValueId assembleFrom(TypeId type, llvm::ArrayRef<ValueId>& scalars);
  ValueId reshape(ValueId value, TypeId type);
  ValueId select(ValueId condition, ValueId then, ValueId otherwise);
  ValueId elementwise(ir::Intrinsic which, Values operands, TypeId result);
  ValueId onShapes(ir::Intrinsic which, Values operands, TypeId result);
  ValueId onBits(ir::Intrinsic which, ValueId value);
  ValueId any(ValueId value);
  /// Applies `each` to every scalar or vector within the value.
  ValueId mapShapes(ValueId value, llvm::function_ref<ValueId(ValueId)> each);

  // intrinsics.cpp
  Item intrinsic(const ir::Inst& inst);
  ValueId constantOperand(const ir::Inst& inst, size_t index);
  ValueId bufferCount(const ir::Inst& inst);
  ValueId atomic(ir::Intrinsic which, const Address& address, const Values& operands);
  ValueId wave(const ir::Inst& inst);
  void barrier(uint32_t options);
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

  Legalizer& parent;
  ir::TypeTable& types;
  LegalTypes& legal;
  const ir::Function& source;
  ir::Builder& out;
  std::vector<Item> items;
  llvm::DenseMap<ir::InstId, ir::InstId> targets;
  ir::InstId returnTarget;
};

} // namespace patois::shader
