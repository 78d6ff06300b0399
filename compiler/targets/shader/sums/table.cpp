#include "compiler/targets/shader/sums/table.h"

namespace patois::shader::sums {

using ir::AddressSpace;
using ir::Intrinsic;

Table::Table(ir::Module& module, Buffer given, uint32_t slots)
    : buffer(std::move(given)), slots(slots),
      indexStep(module.types[buffer.steps.back().second].resource == ir::ResourceKind::ByteAddressBuffer ? 4 : 1),
      arrayType(module.types.array(module.types.scalar(Scalar::UInt32), slots)),
      owners(module.globals.add({.name = "sumOwners", .kind = ir::GlobalKind::GroupShared, .type = arrayType})),
      sums(module.globals.add({.name = "waitingSums", .kind = ir::GlobalKind::GroupShared, .type = arrayType})) {}

ValueId Table::keyOf(Writer& code, ValueId index) const {
  return code.with(code.convert(index, Scalar::UInt32), Intrinsic::Divide, indexStep);
}

ValueId Table::addressIn(Writer& code, ir::GlobalId array, ValueId slot) const {
  const TypeId type = code.types.pointer(arrayType, AddressSpace::GroupShared);
  return code.out.elementAddress(code.out.emit(type, ir::Op::GlobalAddress, {}, {array.index}), slot);
}

void Table::forEachSlot(Writer& code, ValueId first, ValueId step, llvm::function_ref<void(ValueId)> body) const {
  code.when(code.with(first, Intrinsic::Less, slots), [&] {
    code.repeat(first, [&](ValueId slot) {
      body(slot);
      const ValueId next = code.compute(Intrinsic::Add, slot, step);
      return std::pair(next, code.with(next, Intrinsic::Less, slots));
    });
  });
}

void Table::clear(Writer& code, ValueId first, ValueId step) const {
  forEachSlot(code, first, step, [&](ValueId slot) {
    for (const ir::GlobalId array : {owners, sums})
      code.out.store(addressIn(code, array, slot), code.word(0));
  });
}

void Table::addToMemory(Writer& code, ValueId first, ValueId step) const {
  const TypeId real = code.types.scalar(Scalar::Float);
  forEachSlot(code, first, step, [&](ValueId slot) {
    const ValueId key = code.with(code.out.load(addressIn(code, owners, slot)), Intrinsic::Subtract, 1);
    const ValueId index = code.with(key, Intrinsic::Multiply, indexStep);
    const ValueId pointer = code.out.intrinsic(code.types.pointer(real, AddressSpace::Device), Intrinsic::BufferElement,
                                               {buffer.load(code.out), index});
    code.addAtomically(pointer, code.reinterpret(code.out.load(addressIn(code, sums, slot)), real));
  });
}

void Table::add(Writer& code, ValueId index, ValueId pointer, ValueId sum) const {
  const TypeId word = code.types.scalar(Scalar::UInt32);
  const ValueId key = keyOf(code, index);
  const ValueId slot = code.with(key, Intrinsic::BitAnd, slots - 1);
  const ValueId name = code.with(key, Intrinsic::Add, 1);
  const ValueId owner =
      code.out.intrinsic(word, Intrinsic::AtomicCompareExchange, {addressIn(code, owners, slot), code.word(0), name});
  const ValueId isOwn =
      code.compute(Intrinsic::Or, code.with(owner, Intrinsic::Equal, 0), code.compute(Intrinsic::Equal, owner, name));

  // Not every device that adds reals to buffers does so in the group's memory. There is one attempt: a driver lets the
  // other lanes run ahead of one that may be spinning, and they then no longer add together.
  const ValueId rest = code.out.variable(code.typeOf(sum));
  code.out.store(rest, sum);
  code.when(isOwn, [&] {
    const ValueId bits = addressIn(code, sums, slot);
    const ValueId expected = code.out.intrinsic(word, Intrinsic::AtomicLoad, {bits});
    const ValueId total = code.compute(Intrinsic::Add, code.reinterpret(expected, code.typeOf(sum)), sum);
    const ValueId seen =
        code.out.intrinsic(word, Intrinsic::AtomicCompareExchange, {bits, expected, code.reinterpret(total, word)});
    code.when(code.compute(Intrinsic::Equal, seen, expected),
              [&] { code.out.store(rest, code.out.zero(code.typeOf(sum))); });
  });
  code.addAtomically(pointer, code.out.load(rest));
}

void Table::forget(Writer& code, ValueId index) const {
  const TypeId word = code.types.scalar(Scalar::UInt32);
  const ValueId key = keyOf(code, index);
  const ValueId slot = code.with(key, Intrinsic::BitAnd, slots - 1);
  const ValueId owner = code.out.intrinsic(word, Intrinsic::AtomicLoad, {addressIn(code, owners, slot)});
  code.when(code.compute(Intrinsic::Equal, owner, code.with(key, Intrinsic::Add, 1)),
            [&] { code.out.intrinsic(word, Intrinsic::AtomicExchange, {addressIn(code, sums, slot), code.word(0)}); });
}

} // namespace patois::shader::sums
