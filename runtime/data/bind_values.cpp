// Writes an input where a cursor points: numbers, lists, buffers, interface values and handles.
#include "analysis/ir/print.h"
#include "analysis/ir/resources.h"
#include "analysis/ir/walk.h"
#include "runtime/data/arrays.h"
#include "runtime/data/binder.h"
#include "runtime/data/outputs.h"
#include "runtime/data/scalars.h"

#include <llvm/ADT/STLExtras.h>

#include <cmath>
#include <cstddef>

namespace patois::data {

using ir::AddressSpace;
using ir::TypeKind;
using llvm::createStringError;
using llvm::Error;

namespace {

constexpr const char* tooLargeForWord = "a real that is too large for its word";

bool areNumbers(llvm::ArrayRef<Input> items) {
  return llvm::all_of(items, [](const Input& item) { return item.name.empty() && (item.real || item.integer); });
}

std::string withoutSpaces(llvm::StringRef text) {
  std::string result = text.str();
  llvm::erase(result, ' ');
  return result;
}

} // namespace

Error Binder::mismatch(const Cursor& cursor, const llvm::Twine& given) const {
  return createStringError("'" + cursor.path + "' is of type '" + ir::typeName(types, cursor.type) +
                           "', and cannot take " + given);
}

Error Binder::assign(const Cursor& outer, const Input& input) {
  const Cursor cursor = contentsOf(outer);
  const ir::Type& type = types[cursor.type];
  if (descriptors && !cursor.parameter && type.kind == TypeKind::Resource)
    return createStringError("'" + cursor.path + "' is a resource inside plain data, which this device cannot bind");
  if (input.kind >= Input::Buffer && type.kind == TypeKind::Struct && type.element)
    return assignHandle(cursor, input);
  if (type.kind == TypeKind::Resource && ir::traitsOf(type).role == ir::ResourceRole::AccelerationStructure)
    return assignScene(cursor, input);
  if (!input.options.empty() && (input.kind == Input::List || input.kind == Input::Numbers) && !isTexture(type))
    return mismatch(cursor, "a texture");
  if (const auto texels = input.kind == Input::List && isTexture(type) ? stacked(input) : std::nullopt)
    return assignArray(cursor, *texels);

  switch (input.kind) {
  case Input::Words: return assignWords(cursor, input);
  case Input::Number: return assignNumber(cursor, input);
  case Input::List: return isBuffer(type) ? assignBuffer(cursor, input) : assignItems(cursor, input.items);
  case Input::Object: return assignObject(cursor, input);
  case Input::Buffer:
    if (isBuffer(type) || (type.kind == TypeKind::Scalar && type.scalar == Scalar::UInt64))
      return assignBuffer(cursor, input);
    return layout::isBlock(types[outer.type]) ? assignWords(cursor, input) : mismatch(cursor, "a buffer");
  case Input::Numbers: return assignArray(cursor, input);
  case Input::Texture:
  case Input::Sampler: break;
  }
  return assignTexture(cursor, input);
}

/// The device builds the structure from the corners of triangles.
Error Binder::assignScene(const Cursor& cursor, const Input& input) {
  constexpr size_t wordsInTriangle = 9;
  std::vector<uint32_t> words = input.kind == Input::Buffer ? input.words : std::vector<uint32_t>();
  if (const std::optional<Input> corners = stacked(input))
    for (const double number : corners->array->numbers)
      words.push_back(llvm::bit_cast<uint32_t>(static_cast<float>(number)));
  if (words.empty() || words.size() % wordsInTriangle != 0)
    return mismatch(cursor, "anything but an OBJ file, or nine numbers for each triangle");

  const uint64_t bytes = sizeof(uint32_t) * words.size();
  llvm::Expected<uint64_t> start = allocate(bytes);
  if (!start)
    return start.takeError();
  link(cursor.offset, *start);
  image.write(cursor.offset + layout::addressBytes, bytes);
  for (const auto [index, word] : llvm::enumerate(words))
    image.write(*start + sizeof(uint32_t) * index, word);
  return Error::success();
}

Error Binder::assignWords(const Cursor& cursor, const Input& input) {
  const ir::Type& type = types[cursor.type];
  const bool isBits = input.integer && type.scalar == Scalar::Half;
  if ((input.real || input.integer) && type.kind == TypeKind::Scalar && bitWidth(type.scalar) != 32 && !isBits)
    return assignNumber(cursor, input);
  if (type.kind == TypeKind::Resource)
    return mismatch(cursor, "plain data");
  if (input.hasOverflowed)
    return mismatch(cursor, tooLargeForWord);
  if (!input.addresses.empty())
    return createStringError("only a 'ubuffer' can hold the address of another");
  // What lies past the end is padding. Resources among the fields keep what they are bound to.
  if (descriptors || !hasResources(cursor.type)) {
    const auto* first = reinterpret_cast<const uint8_t*>(input.words.data());
    std::copy_n(first, std::min<uint64_t>(4 * input.words.size(), sizeOf(cursor)), &image.bytes[cursor.offset]);
    return Error::success();
  }
  Input rest = input;
  for (size_t i = 0; i < ir::elementCount(type); ++i) {
    const Cursor part = *partOf(cursor, i);
    if (types[part.type].kind == TypeKind::Resource)
      continue;
    if (Error error = assignWords(part, rest))
      return error;
    const uint64_t taken = std::min<uint64_t>(rest.words.size(), llvm::divideCeil(sizeOf(part), 4));
    rest.words.erase(rest.words.begin(), rest.words.begin() + static_cast<ptrdiff_t>(taken));
  }
  return Error::success();
}

Error Binder::assignNumber(const Cursor& cursor, const Input& input) {
  const ir::Type& type = types[cursor.type];
  if (type.kind != TypeKind::Scalar)
    return mismatch(cursor, "a single number");
  const unsigned width = bitWidth(type.scalar);
  const double real = input.real ? *input.real : static_cast<double>(*input.integer);
  if (isReal(type.scalar)) {
    if (overflows(type.scalar, real))
      return mismatch(cursor, numberText(Scalar::Double, real) + ", which is too large");
    storeScalar(type.scalar, real, &image.bytes[cursor.offset]);
    return Error::success();
  }

  constexpr double exact = 0x1p53;
  if (!input.integer && (real != std::trunc(real) || std::abs(real) > exact))
    return mismatch(cursor, "a number that is not whole");
  const int64_t whole = input.integer ? *input.integer : static_cast<int64_t>(real);
  const bool isPastSigned = whole < 0 && real > 0;
  const bool fits = isSigned(type.scalar) ? !isPastSigned && llvm::isIntN(width, whole)
                                          : real >= 0 && llvm::isUIntN(type.scalar == Scalar::Bool ? 1 : width, whole);
  if (!fits && input.kind == Input::Number)
    return mismatch(cursor, isPastSigned ? std::to_string(static_cast<uint64_t>(whole)) : std::to_string(whole));
  std::memcpy(&image.bytes[cursor.offset], &whole, bytesOf(type.scalar));
  return Error::success();
}

uint64_t Binder::scalarCount(ir::TypeId id) const {
  const ir::Type& type = types[id];
  if (type.kind >= TypeKind::Vector && type.kind <= TypeKind::Array)
    return type.count * scalarCount(type.element);
  uint64_t count = type.kind == TypeKind::Struct ? 0 : 1;
  for (const ir::Field& field : type.kind == TypeKind::Struct ? type.fields : llvm::ArrayRef<ir::Field>())
    count += scalarCount(field.type);
  return count;
}

/// Numbers may be given flat, for nested parts.
Error Binder::assignItems(const Cursor& cursor, llvm::ArrayRef<Input> items) {
  const TypeKind kind = types[cursor.type].kind;
  if (items.size() == 1 && items[0].name.empty() && (kind < TypeKind::Vector || kind > TypeKind::Struct))
    return assign(cursor, items[0]);
  const bool isFlat = areNumbers(items);
  for (size_t index = 0; !items.empty(); ++index) {
    if (!items[0].name.empty()) {
      llvm::Expected<Cursor> part = follow(cursor, items[0].name);
      if (Error error = part ? assign(*part, items[0]) : part.takeError())
        return error;
      items = items.drop_front();
      continue;
    }
    std::optional<Cursor> part = partOf(cursor, index);
    while (part && sizeOf(*part) == 0 && !hasResources(part->type) && items[0].kind >= Input::Buffer)
      part = partOf(cursor, ++index);
    if (!part)
      return mismatch(cursor, "that many values");
    const size_t taken = isFlat ? std::min<size_t>(scalarCount(part->type), items.size()) : 1;
    if (Error error = isFlat ? assignItems(contentsOf(*part), items.take_front(taken)) : assign(*part, items[0]))
      return error;
    items = items.drop_front(taken);
  }
  return Error::success();
}

Error Binder::assignBuffer(const Cursor& cursor, const Input& input) {
  const ir::Type& type = types[cursor.type];
  if (input.hasOverflowed)
    return mismatch(cursor, tooLargeForWord);
  if (Error error = formatOf(cursor, input).takeError())
    return error;
  const ir::TypeId element = type.element ? type.element : cursor.type;
  layout::Layout& rules = rulesWithin(cursor);
  const uint64_t stride = std::max<uint64_t>(rules.strideOf(element, AddressSpace::Device), 1);
  const uint64_t perElement =
      input.kind == Input::List && areNumbers(input.items) ? std::max<uint64_t>(scalarCount(element), 1) : 1;
  if (input.items.size() % perElement != 0)
    return mismatch(cursor, llvm::Twine(input.items.size()) + " numbers: each element has " + llvm::Twine(perElement));
  // With a stride of one or two bytes, each number fills that many.
  const uint64_t wordBytes = input.stride == 1U || input.stride == 2U ? *input.stride : 4;
  const uint64_t counted =
      llvm::SaturatingMultiply<uint64_t>(input.count + input.items.size() / perElement, input.stride.value_or(stride));
  uint64_t bytes = std::max(counted, input.words.size() * wordBytes);
  if (input.stride || !input.words.empty())
    bytes = llvm::alignTo(std::min(bytes, Image::mostBytes + 1), 4);
  llvm::Expected<uint64_t> start = allocate(bytes);
  if (!start)
    return start.takeError();

  link(cursor.offset, *start);
  if (type.kind == TypeKind::Resource)
    image.write(cursor.offset + layout::addressBytes, bytes);
  image.write(*start - flat::counterOffset, input.counter);
  if (cursor.parameter && cursor.parameter->secondSlot) {
    llvm::Expected<uint64_t> counter = allocate(sizeof input.counter);
    if (!counter)
      return counter.takeError();
    link(cursor.offset + offsetof(DescriptorSlot, second), *counter);
    image.write(*counter, input.counter);
  }
  for (const auto [index, word] : llvm::enumerate(input.words))
    std::memcpy(&image.bytes[*start + index * wordBytes], &word, wordBytes);
  for (const auto& [index, name] : input.addresses) {
    if (!buffers.contains(name) || wordBytes != 4)
      return createStringError("'" + name + "' is neither a number nor a buffer bound on an earlier line");
    link(*start + 4 * index, buffers[name]);
  }
  buffers[cursor.path] = *start;

  const Output output{cursor.path, element, *start, bytes, type.resource == ir::ResourceKind::ByteAddressBuffer,
                      &rules};
  const auto earlier = llvm::find_if(image.outputs, [&](const Output& other) { return other.name == cursor.path; });
  if (earlier != image.outputs.end())
    *earlier = output;
  else if (input.isOutput || (showsWritable && (type.kind == TypeKind::Pointer || ir::traitsOf(type).isWritable)))
    image.outputs.push_back(output);
  return assignElements({element, *start, cursor.path, 0, &rules}, stride, input.items, perElement);
}

Error Binder::assignElements(const Cursor& first, uint64_t stride, llvm::ArrayRef<Input> items, uint64_t perElement) {
  for (uint64_t i = 0; i < items.size() / perElement; ++i) {
    const Cursor element{first.type, first.offset + i * stride, first.path + "[" + std::to_string(i) + "]", 0,
                         first.rules};
    prepare(element);
    if (Error error =
            perElement > 1 ? assignItems(element, items.slice(i * perElement, perElement)) : assign(element, items[i]))
      return error;
  }
  return Error::success();
}

Error Binder::assignObject(const Cursor& cursor, const Input& input) {
  const ir::Type& type = types[cursor.type];
  Input contents = input.items[0];
  contents.isOutput |= input.isOutput;
  if (type.kind != TypeKind::Union)
    return assign(cursor, contents);
  for (const ir::Field& field : type.fields) {
    if (withoutSpaces(field.name.text()) != input.type)
      continue;
    const Cursor payload{field.type, cursor.offset + layout::Layout::payloadOffset(AddressSpace::Device), cursor.path,
                         0, &cursor.rules->packed()};
    image.write(cursor.offset + layout::conformanceIdOffset, field.id);
    prepare(payload);
    return assign(payload, contents);
  }
  return mismatch(cursor, "a value of type '" + input.type + "'");
}

/// A `DescriptorHandle` holds the address of its resource, or in a shader its index.
Error Binder::assignHandle(const Cursor& cursor, const Input& input) {
  const ir::TypeId resource = types[cursor.type].element;
  llvm::Expected<uint64_t> descriptor = allocate(descriptors ? sizeof(DescriptorSlot) : sizeOf(resource));
  if (!descriptor)
    return descriptor.takeError();
  Cursor held{resource, *descriptor, cursor.path, 0, &layout};
  if (!descriptors) {
    link(cursor.offset, *descriptor);
  } else if (uint32_t& count = handleCounts[resource]; count < Descriptors::unsizedCount) {
    held.descriptor = count++;
    image.write<uint64_t>(cursor.offset, held.descriptor);
    held = enter(held, descriptors->heapFor(types, resource));
  } else {
    return createStringError("a kernel can be given " + llvm::Twine(Descriptors::unsizedCount) +
                             " handles of one type");
  }
  prepare(held);
  return assign(held, input);
}

} // namespace patois::data
