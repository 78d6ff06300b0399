#include "compiler/mapping/streams.h"

#include "analysis/ir/resources.h"
#include "compiler/autodiff/counting.h"
#include "compiler/probe/parameters.h"

#include <llvm/ADT/STLExtras.h>

namespace patois::mapping {

using ir::Intrinsic;
using ir::TypeId;
using ir::TypeKind;
using ir::ValueId;

namespace {

/// A longer array is copied by a loop.
constexpr uint32_t longestUnrolled = 32;

/// Whatever the options say of buffers.
const uint32_t laidOutAsC = ir::ResourceTraits{.layout = ir::DataLayout::C}.flavor();

TypeId pointerTo(ir::TypeTable& types, TypeId scalar) {
  return types.intern(
      {.kind = TypeKind::Pointer, .space = ir::AddressSpace::Device, .flavor = laidOutAsC, .element = scalar});
}

} // namespace

StreamBuilder::StreamBuilder(ir::Builder& out, ir::Module& module, ValueId index, unsigned rank)
    : out(out), module(module), wide(module.types.scalar(Scalar::Int64)),
      thread(out.intrinsic(wide, Intrinsic::Convert, {index})), coordinates(rank) {
  for (unsigned axis = 1; axis < rank; ++axis)
    sizes.push_back(addParameter(module.types.scalar(Scalar::UInt32)));

  for (unsigned axis = rank; axis-- > 0;) {
    ValueId own = index;
    if (axis > 0) {
      const ValueId size = probe::loadParameter(out, module, sizes[axis - 1]);
      index = compute(Intrinsic::Divide, own, size);
      own = compute(Intrinsic::Subtract, own, compute(Intrinsic::Multiply, index, size));
    }
    coordinates[axis] = out.intrinsic(wide, Intrinsic::Convert, {own});
  }
}

ir::GlobalId StreamBuilder::addParameter(TypeId type) {
  return module.globals.add({.name = "s" + std::to_string(module.globals.size()), .type = type});
}

ValueId StreamBuilder::compute(Intrinsic which, ValueId a, ValueId b) {
  return out.intrinsic(out.function.typeOf(a), which, {a, b});
}

ValueId StreamBuilder::advance(ValueId address, ValueId count) {
  return compute(Intrinsic::PointerOffset, address, count);
}

llvm::SmallVector<ValueId> StreamBuilder::locate(Stream& stream, const Leaf& leaf, ValueId& address) {
  llvm::SmallVector<ValueId> strides;
  if (stream.access == Access::Strided) {
    for (size_t axis = 0; axis < coordinates.size() + leaf.shape.size(); ++axis)
      strides.push_back(probe::loadParameter(out, module, stream.strides.emplace_back(addParameter(wide))));
    for (const auto [coordinate, stride] : llvm::zip(coordinates, strides))
      address = advance(address, compute(Intrinsic::Multiply, coordinate, stride));
    return llvm::to_vector(llvm::drop_begin(strides, coordinates.size()));
  }

  int64_t count = 1;
  for (const int64_t size : llvm::reverse(leaf.shape)) {
    strides.insert(strides.begin(), out.integer(Scalar::Int64, count));
    count *= size;
  }
  if (stream.access == Access::Dense)
    address =
        advance(address, count == 1 ? thread : compute(Intrinsic::Multiply, thread, out.integer(Scalar::Int64, count)));
  return strides;
}

StreamBuilder::Cursor StreamBuilder::elementOf(const Cursor& whole, ValueId index) {
  const ValueId offset =
      compute(Intrinsic::Multiply, out.intrinsic(wide, Intrinsic::Convert, {index}), whole.strides[0]);
  return {advance(whole.address, offset), whole.strides.drop_front()};
}

ValueId StreamBuilder::readAt(const Cursor& at, TypeId id) {
  const ir::Type type = module.types[id];
  if (type.kind == TypeKind::Scalar)
    return out.load(at.address);

  if (type.kind == TypeKind::Array && type.count > longestUnrolled) {
    const ValueId copy = out.variable(id);
    autodiff::forEachIndex(out, type.count, [&](ValueId index) {
      out.store(out.elementAddress(copy, index), readAt(elementOf(at, index), type.element));
    });
    return out.load(copy);
  }

  llvm::SmallVector<ValueId> elements;
  for (uint32_t i = 0; i < type.count; ++i)
    elements.push_back(readAt(elementOf(at, out.integer(Scalar::Int32, i)), type.element));
  return out.emit(id, ir::Op::Construct, elements);
}

void StreamBuilder::writeAt(const Cursor& at, ValueId value, bool adds) {
  const TypeId id = out.function.typeOf(value);
  const ir::Type type = module.types[id];
  const TypeId sum = module.types.scalar(Scalar::Double);
  if (type.kind == TypeKind::Scalar && adds) {
    out.intrinsic(sum, Intrinsic::AtomicAdd, {at.address, out.intrinsic(sum, Intrinsic::Convert, {value})});
  } else if (type.kind == TypeKind::Scalar) {
    out.store(at.address, value);
  } else if (type.kind == TypeKind::Array && type.count > longestUnrolled) {
    const ValueId copy = out.variable(id);
    out.store(copy, value);
    autodiff::forEachIndex(out, type.count, [&](ValueId index) {
      writeAt(elementOf(at, index), out.load(out.elementAddress(copy, index)), adds);
    });
  } else {
    for (uint32_t i = 0; i < type.count; ++i)
      writeAt(elementOf(at, out.integer(Scalar::Int32, i)), out.extract(value, i), adds);
  }
}

ValueId StreamBuilder::read(Stream& stream, const Leaf& leaf, TypeId type) {
  // As a block, it is known not to change during the launch.
  const TypeId scalar = module.types.scalar(leaf.scalar);
  stream.address = addParameter(module.types.intern({.kind = TypeKind::Resource,
                                                     .resource = ir::ResourceKind::ConstantBuffer,
                                                     .flavor = laidOutAsC,
                                                     .element = scalar}));
  ValueId address = out.intrinsic(pointerTo(module.types, scalar), Intrinsic::BlockContents,
                                  {probe::loadParameter(out, module, stream.address)});

  const auto strides = locate(stream, leaf, address);
  return readAt({address, strides}, type);
}

void StreamBuilder::write(Stream& stream, const Leaf& leaf, ValueId value) {
  const bool adds = stream.access != Access::Dense;
  stream.address = addParameter(pointerTo(module.types, module.types.scalar(adds ? Scalar::Double : leaf.scalar)));
  ValueId address = probe::loadParameter(out, module, stream.address);

  const auto strides = locate(stream, leaf, address);
  writeAt({address, strides}, value, adds);
}

} // namespace patois::mapping
