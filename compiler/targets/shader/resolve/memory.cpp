// Reads and writes through symbolic addresses. What is not laid out as its value is goes part by part.
#include "analysis/ir/print.h"
#include "analysis/ir/walk.h"
#include "compiler/targets/shader/resolve/rewriter.h"
#include "compiler/transforms/variables.h"

#include <llvm/Support/SaveAndRestore.h>

namespace patois::shader {

using ir::Intrinsic;
using ir::Op;
using ir::TypeKind;

namespace {

/// A longer array is copied by a loop.
constexpr uint32_t longestUnrolledArray = 16;
constexpr const char* copyOfOpenArray =
    "copying, to or from a buffer, an array whose length is a specialisation constant";

bool isLooped(const Address& address, const ir::Type& type) {
  return type.kind == TypeKind::Array && type.count > longestUnrolledArray && address.root != Root::Words &&
         address.root != Root::Varying;
}

} // namespace

ValueId Rewriter::globalAddress(ir::GlobalId id) {
  const ir::Global& global = parent.shader.module.globals[id];
  const ir::AddressSpace space = global.kind == ir::GlobalKind::Static        ? ir::AddressSpace::Thread
                                 : global.kind == ir::GlobalKind::GroupShared ? ir::AddressSpace::GroupShared
                                                                              : ir::AddressSpace::Device;
  return out.emit(types.pointer(global.type, space), Op::GlobalAddress, {}, {id.index});
}

ValueId Rewriter::pointerTo(const Address& address) {
  if (address.root == Root::Physical)
    return out.intrinsic(types.pointer(legal.host(address.type, address.rules).type, ir::AddressSpace::Device),
                         Intrinsic::Convert, {address.base});
  ValueId pointer = address.root == Root::Local ? address.base
                    : address.root == Root::Global
                        ? globalAddress(address.global)
                        : resourceAddress(*address.descriptor.parameter, address.descriptor.index, address.isCounter);
  for (const Step& step : address.steps)
    pointer = step.index ? out.elementAddress(pointer, step.index) : out.fieldAddress(pointer, step.field);
  return pointer;
}

ValueId Rewriter::resolved(const Address& address, TypeId result, llvm::function_ref<ValueId(const Address&)> use) {
  if (!address.descriptor.choice)
    return use(address);
  return withResource(address.descriptor, result, [&](const layout::Parameter& parameter, ValueId index) {
    Address known = address;
    known.descriptor = {.parameter = &parameter, .index = index, .type = parameter.type};
    return use(known);
  });
}

Item Rewriter::load(const Address& address) {
  const bool isResource =
      layout::holdsResource(types, address.type) && (address.within.parameter || address.root == Root::Varying);
  if (isResource || (address.isConstant && transforms::holdsArray(types, address.type)))
    return {Item::Contents, address};
  return read(address);
}

/// Whether it is read and written in one piece.
bool Rewriter::isWhole(const Address& address) const {
  const TypeKind kind = types[address.type].kind;
  if (address.root == Root::Varying)
    return address.varying->parts.empty() && address.varying->type == address.type && !address.varying->isByColumns;
  const bool isInWords = address.root == Root::Bytes || address.root == Root::Words;
  if (kind == TypeKind::Vector)
    return types[address.type].count <= 4 && !address.matrix && !isInWords;
  return kind == TypeKind::Scalar || kind == TypeKind::String || (kind == TypeKind::Pointer && !isInWords);
}

void Rewriter::repeat(uint32_t count, llvm::function_ref<void(ValueId)> each) {
  const ir::InstId loop = out.control(Op::Loop, {word(0)}, 1);
  out.function.insts[loop].immediates = {count};
  const llvm::SaveAndRestore inside(out.block, out.function.insts[loop].blocks[0]);
  const ValueId index = out.addParameter(out.block, types.scalar(Scalar::UInt32));
  each(index);
  const ValueId next = with(index, Intrinsic::Add, 1);
  out.repeatWhile(with(next, Intrinsic::Less, count), loop, {next}, {});
}

ValueId Rewriter::read(const Address& address) {
  const TypeId type = legal.value(address.type).type;
  if (!type)
    return {};
  if (address.root == Root::Local || (address.root == Root::Global && !address.matrix))
    return flipped(address, out.load(pointerTo(address)));
  return resolved(address, type, [&](const Address& known) {
    if (known.root == Root::Texel)
      return readTexel(known);
    return isWhole(known) ? readLeaf(known) : readParts(known);
  });
}

ValueId Rewriter::readParts(const Address& address) {
  const ir::Type& type = types[address.type];
  if (type.term)
    return refuse(copyOfOpenArray, address.type);
  if (type.kind == TypeKind::Union)
    return readUnion(address);
  if (type.kind == TypeKind::Pointer || (type.kind == TypeKind::Resource && address.root == Root::Words))
    return construct(types.vector(Scalar::UInt32, 2), {read(wordAt(address, 0)), read(wordAt(address, 1))});
  if (type.kind == TypeKind::Resource) {
    const Descriptor& within = address.within;
    if (!within.parameter || within.parameter->slot.binding == addressBinding)
      return refuse("keeping '" + type.name + "' in a buffer or a variable", address.type);
    return construct(types.vector(Scalar::UInt32, 2),
                     {word(parent.numberOf(*within.parameter)), within.index ? within.index : word(0)});
  }
  if (isLooped(address, type)) {
    const ValueId copy = out.variable(legal.value(address.type).type);
    repeat(type.count,
           [&](ValueId index) { out.store(out.elementAddress(copy, index), read(elementOf(address, index))); });
    return out.load(copy);
  }
  Values parts;
  for (uint32_t i = 0; i < ir::elementCount(type); ++i)
    parts.push_back(read(partOf(address, i)));
  return construct(address.type, parts);
}

ValueId Rewriter::readLeaf(const Address& address) {
  switch (address.root) {
  case Root::Nothing: return zeroOf(address.type);
  case Root::Varying: return readVarying(address);
  case Root::Bytes:
  case Root::Words: return readBits(address);
  default: return convert(out.load(pointerTo(address)), types[legal.value(address.type).type].scalar);
  }
}

void Rewriter::write(const Address& address, ValueId value) {
  if (!value || address.root == Root::Nothing)
    return;
  if (address.isConstant || (address.root == Root::Global && parent.shader[address.global].storage == Storage::Input))
    return parent.unsupported(out.place, "writing to an input or to a read-only buffer");
  if (address.root == Root::Local || (address.root == Root::Global && !address.matrix))
    return out.store(pointerTo(address), flipped(address, value));
  resolved(address, {}, [&](const Address& known) {
    if (known.root == Root::Texel)
      writeTexel(known, value);
    else if (isWhole(known))
      writeLeaf(known, value);
    else
      writeParts(known, value);
    return ValueId();
  });
}

void Rewriter::writeParts(const Address& address, ValueId value) {
  const ir::Type& type = types[address.type];
  if (type.term)
    return parent.unsupported(out.place, copyOfOpenArray);
  if (type.kind == TypeKind::Union)
    return writeUnion(address, value);
  if (type.kind == TypeKind::Resource || type.kind == TypeKind::Pointer) {
    if (type.kind == TypeKind::Resource && address.root != Root::Words)
      return parent.unsupported(out.place, "keeping '" + type.name + "' in a buffer");
    write(wordAt(address, 0), out.extract(value, 0));
    return write(wordAt(address, 1), out.extract(value, 1));
  }
  if (isLooped(address, type))
    return repeat(type.count, [&](ValueId index) {
      write(elementOf(address, index), out.emit(shapeOf(value).element, Op::ExtractAt, {value, index}));
    });
  for (uint32_t i = 0; i < ir::elementCount(type); ++i)
    write(partOf(address, i), extract(value, address.type, i));
}

void Rewriter::writeLeaf(const Address& address, ValueId value) {
  if (address.root == Root::Varying)
    return writeVarying(address, value);
  if (address.root == Root::Bytes || address.root == Root::Words)
    return writeBits(address, value);
  const ValueId pointer = pointerTo(address);
  out.store(pointer, convert(value, types[shapeOf(pointer).element].scalar));
}

} // namespace patois::shader
