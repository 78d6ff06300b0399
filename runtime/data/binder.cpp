#include "runtime/data/binder.h"

#include "analysis/ir/print.h"
#include "analysis/ir/walk.h"

#include <llvm/ADT/APFloat.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <cmath>
#include <cstddef>

namespace patois::data {

using ir::AddressSpace;
using ir::TypeKind;
using llvm::createStringError;
using llvm::Error;

namespace {

bool isBuffer(const ir::Type& type) {
  return type.kind == TypeKind::Pointer ||
         (type.kind == TypeKind::Resource && type.resource <= ir::ResourceKind::TexelBuffer);
}

bool areNumbers(llvm::ArrayRef<Input> items) {
  return llvm::all_of(items, [](const Input& item) { return item.name.empty() && (item.real || item.integer); });
}

std::string withoutSpaces(llvm::StringRef text) {
  std::string result = text.str();
  llvm::erase(result, ' ');
  return result;
}

} // namespace

Binder::Binder(const Kernel& kernel)
    : types(kernel.module->types), layout(*kernel.layout), descriptors(kernel.descriptors.get()) {
  const ir::Module& module = *kernel.module;
  const bool prints = llvm::any_of(kernel.sites, [](const flat::Site& site) { return site.kind == flat::Site::Print; });
  image.bytes.resize(kernel.launchBytes);
  link(offsetof(flat::LaunchHeader, faults),
       image.faults = llvm::cantFail(allocate(kernel.sites.size() * sizeof(flat::Fault))));
  link(offsetof(flat::LaunchHeader, log),
       image.log = llvm::cantFail(allocate(sizeof(uint64_t) * (prints ? flat::logWords : 1))));
  if (descriptors) {
    addShaderParameters(kernel);
    return;
  }
  for (uint32_t i = 0; i < module.globals.size(); ++i) {
    const ir::Global& global = module.globals[ir::GlobalId(i)];
    if (global.kind == ir::GlobalKind::Parameter)
      prepare(parameters.emplace_back(Cursor{global.type, kernel.parameterOffsets[i], global.name, 0, &layout}));
  }
}

void Binder::addShaderParameters(const Kernel& kernel) {
  std::vector<Cursor> scopes;
  for (const layout::Parameter& scope : descriptors->parameters.scopes)
    prepare(scopes.emplace_back(enter({.rules = &layout}, scope)));
  for (const auto& [global, position] : descriptors->parameters.positions) {
    Cursor& cursor = parameters.emplace_back(*partOf(contentsOf(scopes[position.scope]), position.field));
    cursor.path = kernel.module->globals[global].name;
    if (cursor.path != faultsName && cursor.path != logName)
      continue;
    const bool isLog = cursor.path == logName;
    link(cursor.offset, isLog ? image.log : image.faults);
    image.write<uint64_t>(cursor.offset + layout::addressBytes,
                          isLog ? flat::logWords * sizeof(uint64_t) : kernel.sites.size() * sizeof(flat::Fault));
  }
}

/// A descriptor takes no room where it is declared, so the cursor moves to its slot.
Binder::Cursor Binder::enter(Cursor cursor, const layout::Parameter& parameter) const {
  cursor.type = parameter.type;
  cursor.parameter = &parameter;
  if (const auto slots = descriptors->offsets.find(&parameter); slots != descriptors->offsets.end())
    cursor.offset = slots->second + cursor.descriptor * sizeof(DescriptorSlot);
  return cursor;
}

layout::Layout& Binder::rulesWithin(const Cursor& cursor) const {
  if (!descriptors)
    return layout;
  // Texels lie end to end until the device takes them.
  if (types[cursor.type].kind == TypeKind::Resource && types[cursor.type].resource == ir::ResourceKind::Texture)
    return descriptors->layoutFor(types, layout::Rules::C);
  const bool isResource = cursor.parameter && types[cursor.type].kind == TypeKind::Resource;
  return descriptors->layoutFor(types, isResource ? cursor.parameter->rules
                                                  : descriptors->parameters.rulesFor(types[cursor.type]));
}

llvm::Expected<uint64_t> Binder::allocate(uint64_t bytes) {
  const uint64_t start = llvm::alignTo(image.bytes.size() + flat::counterOffset, Image::alignment);
  if (bytes > Image::mostBytes || start + bytes > Image::mostBytes)
    return createStringError("the inputs take more than " + llvm::Twine(Image::mostBytes >> 30) + " GiB");
  image.bytes.resize(start + llvm::alignTo(bytes + 1, 8));
  return start;
}

void Binder::link(uint64_t at, uint64_t target) {
  image.write(at, target);
  image.addresses.insert(at);
}

bool Binder::hasResources(ir::TypeId id) const {
  const ir::Type& type = types[id];
  return type.kind == TypeKind::Resource || (type.kind == TypeKind::Array && hasResources(type.element)) ||
         (type.kind == TypeKind::Struct &&
          llvm::any_of(type.fields, [&](const ir::Field& field) { return hasResources(field.type); }));
}

void Binder::prepare(const Cursor& cursor) {
  const ir::Type& type = types[cursor.type];
  if (descriptors && !cursor.parameter)
    return;
  if (layout::isBlock(type)) {
    const uint64_t bytes = llvm::alignTo(rulesWithin(cursor).sizeOf(type.element, AddressSpace::Device), 16);
    // One that is too large to exist stays unbound.
    if (const auto contents = llvm::expectedToOptional(allocate(bytes))) {
      link(cursor.offset, *contents);
      if (descriptors)
        image.write(cursor.offset + layout::addressBytes, bytes);
      prepare(contentsOf(cursor, 1));
    }
  } else if (type.kind == TypeKind::Resource && !descriptors) {
    image.unbound.push_back(cursor.path);
    image.write<uint64_t>(cursor.offset, image.unbound.size());
  } else if (type.kind != TypeKind::Resource && hasResources(cursor.type)) {
    for (size_t i = 0; i < ir::elementCount(type); ++i)
      prepare(*partOf(cursor, i));
  }
}

Binder::Cursor Binder::contentsOf(Cursor cursor, unsigned depth) const {
  for (; depth > 0 && layout::isBlock(types[cursor.type]) && image.addresses.contains(cursor.offset); --depth) {
    const Cursor contents{
        types[cursor.type].element, image.read<uint64_t>(cursor.offset), cursor.path, 0, &rulesWithin(cursor), nullptr,
        cursor.descriptor};
    cursor = cursor.parameter ? enter(contents, cursor.parameter->parts[0]) : contents;
  }
  return cursor;
}

std::optional<Binder::Cursor> Binder::partOf(const Cursor& whole, size_t index) {
  const ir::Type& type = types[whole.type];
  const bool hasDescriptors = whole.parameter && !whole.parameter->parts.empty();
  const bool isUnsized = hasDescriptors && type.kind == TypeKind::Array && type.count == 0;
  if (type.kind < TypeKind::Vector || type.kind > TypeKind::Struct ||
      index >= (isUnsized ? Descriptors::unsizedCount : ir::elementCount(type)))
    return std::nullopt;
  layout::Layout& rules = *whole.rules;
  Cursor part{ir::elementType(type, static_cast<int64_t>(index)),
              whole.offset,
              whole.path + "[" + std::to_string(index) + "]",
              0,
              &rules,
              nullptr,
              whole.descriptor};
  if (type.kind == TypeKind::Struct) {
    part.offset += rules.offsetOf(whole.type, index, AddressSpace::Device);
    part.path = whole.path + "." + type.fields[index].name.str();
  } else if (type.kind == TypeKind::Matrix) {
    const layout::MatrixStrides strides = rules.stridesOf(whole.type, AddressSpace::Device);
    part.offset += index * strides.row;
    part.stride = strides.column;
  } else if (type.kind == TypeKind::Array) {
    part.offset += index * rules.strideOf(type.element, AddressSpace::Device);
    part.descriptor = whole.descriptor * type.count + index;
  } else {
    part.offset += index * (whole.stride != 0 ? whole.stride : sizeOf(part));
  }
  return hasDescriptors ? enter(part, whole.parameter->parts[type.kind == TypeKind::Struct ? index : 0]) : part;
}

std::optional<Binder::Cursor> Binder::fieldOf(const Cursor& whole, llvm::StringRef name) {
  const Cursor contents = contentsOf(whole);
  for (const auto [index, field] : llvm::enumerate(types[contents.type].fields))
    if (field.name == name)
      return partOf(contents, index);
  return std::nullopt;
}

/// Without a start, the path begins with a parameter, or with a member of a `cbuffer`.
llvm::Expected<Binder::Cursor> Binder::follow(std::optional<Cursor> start, llvm::StringRef path) {
  for (llvm::StringRef rest = path; !rest.empty();) {
    const std::string reached = start ? start->path : "";
    size_t index = 0;
    if (start && rest.consume_front("[")) {
      const bool isMalformed = rest.consumeInteger(10, index) || !rest.consume_front("]");
      start = isMalformed ? std::nullopt : partOf(contentsOf(*start), index);
      if (!start)
        return createStringError("'" + reached + "' has no element " + llvm::Twine(index));
      continue;
    }
    rest.consume_front(".");
    const llvm::StringRef name = rest.take_until([](char c) { return c == '.' || c == '['; });
    rest = rest.drop_front(name.size());
    if (start) {
      if (!(start = fieldOf(*start, name)))
        return createStringError("'" + reached + "' has no field '" + name + "'");
      continue;
    }
    std::vector<std::string> names;
    for (const Cursor& parameter : parameters) {
      if (!parameter.path.starts_with('$'))
        names.push_back(parameter.path);
      if (parameter.path == name)
        start = parameter;
      else if (!start && layout::isBlock(types[parameter.type]))
        start = fieldOf(parameter, name);
    }
    if (!start)
      return createStringError("the kernel has no parameter '" + name + "'" +
                               (names.empty() ? "" : "; it has " + llvm::join(names, ", ")));
  }
  return *start;
}

Error Binder::bind(const Input& input, size_t index, bool shows) {
  showsWritable = shows;
  if (input.name.empty() && index >= parameters.size())
    return createStringError("this input has no name, and the kernel has no parameter number " +
                             llvm::Twine(index + 1));
  llvm::Expected<Cursor> cursor = input.name.empty() ? parameters[index] : follow(std::nullopt, input.name);
  if (cursor && cursor->parameter && cursor->parameter->placement == layout::Placement::SpecializationConstant)
    image.write<uint64_t>(cursor->offset + offsetof(DescriptorSlot, second), 1);
  return cursor ? assign(*cursor, input) : cursor.takeError();
}

llvm::Expected<std::pair<ir::TypeId, uint64_t>> Binder::locate(llvm::StringRef path) {
  llvm::Expected<Cursor> cursor = follow(std::nullopt, path.empty() ? "." : path);
  if (!cursor)
    return cursor.takeError();
  return std::pair(cursor->type, cursor->offset);
}

layout::Layout& Binder::rulesAt(llvm::StringRef path) {
  return rulesWithin(llvm::cantFail(follow(std::nullopt, path)));
}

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
  switch (input.kind) {
  case Input::Words: return assignWords(cursor, input);
  case Input::Number: return assignNumber(cursor, input);
  case Input::List: return isBuffer(type) ? assignBuffer(cursor, input) : assignItems(cursor, input.items);
  case Input::Object: return assignObject(cursor, input);
  case Input::Buffer:
    if (isBuffer(type) || (type.kind == TypeKind::Scalar && type.scalar == Scalar::UInt64))
      return assignBuffer(cursor, input);
    return layout::isBlock(types[outer.type]) ? assignWords(cursor, input) : mismatch(cursor, "a buffer");
  case Input::Numbers: return assignNumbers(cursor, input);
  case Input::Texture:
  case Input::Sampler: break;
  }
  return assignTexture(cursor, input);
}

Error Binder::assignWords(const Cursor& cursor, const Input& input) {
  const ir::Type& type = types[cursor.type];
  const bool isBits = input.integer && type.scalar == Scalar::Half;
  if ((input.real || input.integer) && type.kind == TypeKind::Scalar && bitWidth(type.scalar) != 32 && !isBits)
    return assignNumber(cursor, input);
  if (type.kind == TypeKind::Resource)
    return mismatch(cursor, "plain data");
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
    rest.words.erase(rest.words.begin(), rest.words.begin() + static_cast<ptrdiff_t>(std::min<uint64_t>(
                                                                  rest.words.size(), sizeOf(part.type) / 4)));
  }
  return Error::success();
}

Error Binder::assignNumber(const Cursor& cursor, const Input& input) {
  const ir::Type& type = types[cursor.type];
  if (type.kind != TypeKind::Scalar)
    return mismatch(cursor, "a single number");
  const unsigned width = bitWidth(type.scalar);
  const double real = input.real ? *input.real : static_cast<double>(*input.integer);
  uint64_t bits = 0;
  if (isReal(type.scalar)) {
    llvm::APFloat value(real);
    bool losesDigits = false;
    value.convert(width == 16   ? llvm::APFloat::IEEEhalf()
                  : width == 32 ? llvm::APFloat::IEEEsingle()
                                : llvm::APFloat::IEEEdouble(),
                  llvm::APFloat::rmNearestTiesToEven, &losesDigits);
    bits = value.bitcastToAPInt().getZExtValue();
  } else {
    constexpr double exact = 0x1p53;
    if (input.real && (real != std::trunc(real) || std::abs(real) > exact))
      return mismatch(cursor, "a number that is not whole");
    const int64_t whole = input.integer ? *input.integer : static_cast<int64_t>(real);
    const bool fits = isSigned(type.scalar) ? llvm::isIntN(width, whole)
                                            : llvm::isUIntN(type.scalar == Scalar::Bool ? 1 : width, whole);
    if (!fits && input.kind == Input::Number)
      return mismatch(cursor, llvm::Twine(whole));
    bits = whole;
  }
  std::memcpy(&image.bytes[cursor.offset], &bits, width / 8);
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
  else if (input.isOutput || (showsWritable && (type.kind == TypeKind::Pointer || (type.flavor & 1) != 0)))
    image.outputs.push_back(output);

  for (uint64_t i = 0; i < input.items.size() / perElement; ++i) {
    const Cursor item{element, *start + i * stride, cursor.path + "[" + std::to_string(i) + "]", 0, &rules};
    prepare(item);
    if (Error error = perElement > 1 ? assignItems(item, llvm::ArrayRef(input.items).slice(i * perElement, perElement))
                                     : assign(item, input.items[i]))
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
