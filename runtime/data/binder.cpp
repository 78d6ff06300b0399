#include "runtime/data/binder.h"

#include "analysis/ir/resources.h"
#include "analysis/ir/walk.h"
#include "runtime/data/arrays.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <cstddef>

namespace patois::data {

using ir::AddressSpace;
using ir::TypeKind;
using llvm::createStringError;
using llvm::Error;

Binder::Binder(const Kernel& kernel)
    : types(kernel.module->types), layout(*kernel.layout), layouts(kernel.layouts.get()),
      descriptors(kernel.descriptors.get()) {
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
  layout::Layout& rules = layouts ? layouts->ofUniforms() : layout;
  for (uint32_t i = 0; i < module.globals.size(); ++i) {
    const ir::Global& global = module.globals[ir::GlobalId(i)];
    if (global.kind == ir::GlobalKind::Parameter)
      prepare(parameters.emplace_back(Cursor{.type = global.type,
                                             .offset = kernel.parameterOffsets[i],
                                             .path = global.name,
                                             .rules = &rules,
                                             .attributes = &global.attributes}));
  }
}

void Binder::addShaderParameters(const Kernel& kernel) {
  std::vector<Cursor> scopes;
  for (const layout::Parameter& scope : descriptors->parameters.scopes)
    prepare(scopes.emplace_back(enter({.rules = &layout}, scope)));
  for (const auto& [global, position] : descriptors->parameters.positions) {
    Cursor& cursor = parameters.emplace_back(*partOf(contentsOf(scopes[position.scope]), position.field));
    cursor.path = kernel.module->globals[global].name;
    cursor.attributes = &kernel.module->globals[global].attributes;
    if (cursor.path != faultsName && cursor.path != logName)
      continue;
    const bool isLog = cursor.path == logName;
    link(cursor.offset, isLog ? image.log : image.faults);
    image.write<uint64_t>(cursor.offset + layout::addressBytes,
                          isLog ? flat::logWords * sizeof(uint64_t) : kernel.sites.size() * sizeof(flat::Fault));
  }

  for (const Port& port : descriptors->ports) {
    const Cursor& cursor =
        ports.emplace_back(enter({.path = port.parameter.name.str(), .rules = &layout}, port.parameter));
    if (!port.defaults.empty())
      llvm::cantFail(assignArray(cursor, inputOf({{port.defaults.size()}, port.defaults})));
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
    return layouts ? layouts->within(types[cursor.type]) : layout;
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
              whole.descriptor,
              whole.attributes};
  if (type.kind == TypeKind::Struct) {
    part.offset += rules.offsetOf(whole.type, index, AddressSpace::Device);
    part.path = whole.path + "." + type.fields[index].name.str();
    part.attributes = &type.fields[index].attributes;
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

llvm::Expected<std::vector<Binder::Cursor>> Binder::resolve(llvm::StringRef path) {
  llvm::Expected<Cursor> last = follow(std::nullopt, path);
  const llvm::StringRef root = path.take_until([](char c) { return c == '.' || c == '['; });
  std::vector<Cursor> found;
  for (const Cursor& parameter : parameters)
    if (const auto part = parameter.path == root
                              ? llvm::expectedToOptional(follow(parameter, path.drop_front(root.size())))
                              : std::nullopt)
      found.push_back(*part);
  if (last && found.empty())
    found.push_back(*last);

  path.consume_front("$");
  for (const bool isWhole : {true, false})
    for (const Cursor& port : found.empty() ? llvm::ArrayRef(ports) : llvm::ArrayRef<Cursor>())
      if (isWhole ? port.path == path : llvm::StringRef(port.path).rsplit('.').second == path)
        found.push_back(port);

  const std::string problem = llvm::toString(last.takeError());
  if (!found.empty())
    return found;
  const auto names = llvm::to_vector(llvm::map_range(ports, [](const Cursor& port) { return port.path; }));
  return createStringError(problem + (names.empty() ? "" : "; the draw also takes " + llvm::join(names, ", ")));
}

void Binder::walk(const Cursor& outer, llvm::function_ref<bool(const Cursor&)> visit) {
  const Cursor cursor = contentsOf(outer);
  const TypeKind kind = types[cursor.type].kind;
  if (cursor.path.starts_with('$') || !visit(cursor) || (kind != TypeKind::Struct && kind != TypeKind::Array))
    return;
  for (size_t i = 0; i < ir::elementCount(types[cursor.type]); ++i)
    if (const std::optional<Cursor> part = partOf(cursor, i))
      walk(*part, visit);
}

std::vector<std::string> Binder::pictures() {
  std::vector<std::string> paths;
  for (const Cursor& parameter : parameters)
    walk(parameter, [&](const Cursor& part) {
      const ir::ResourceTraits traits = ir::traitsOf(types[part.type]);
      if (isTexture(types[part.type]) && traits.isWritable && traits.shape == ir::TextureShape::Plane &&
          !traits.isArray && !traits.isMultisampled)
        paths.push_back(part.path);
      return types[part.type].kind == TypeKind::Struct;
    });
  return paths;
}

void Binder::forEachUniform(llvm::function_ref<void(const std::string&, ir::TypeId, uint64_t)> visit) {
  for (const Cursor& parameter : parameters)
    walk(parameter, [&](const Cursor& part) {
      const ir::Type& type = types[part.type];
      if (part.parameter && part.parameter->placement >= layout::Placement::SpecializationConstant)
        return false;
      if (type.kind == TypeKind::Scalar || type.kind == TypeKind::Vector)
        visit(part.path, part.type, part.offset);
      const bool isHandle = type.kind == TypeKind::Struct && type.element;
      return !isHandle;
    });
}

Error Binder::bind(const Input& input, size_t index, bool shows) {
  showsWritable = shows;
  if (input.name.empty() && index >= parameters.size())
    return createStringError("this input has no name, and the kernel has no parameter number " +
                             llvm::Twine(index + 1));

  llvm::Expected<std::vector<Cursor>> cursors =
      input.name.empty() ? std::vector{parameters[index]} : resolve(input.name);
  if (!cursors)
    return cursors.takeError();
  for (const Cursor& cursor : *cursors) {
    if (cursor.parameter && cursor.parameter->placement == layout::Placement::SpecializationConstant)
      image.write<uint64_t>(cursor.offset + offsetof(DescriptorSlot, second), 1);
    const bool isPort = llvm::any_of(ports, [&](const Cursor& port) { return port.parameter == cursor.parameter; });
    if (Error error = isPort ? assignToPort(cursor, input) : assign(cursor, input))
      return error;
  }
  return Error::success();
}

llvm::Expected<std::pair<ir::TypeId, uint64_t>> Binder::locate(llvm::StringRef path) {
  llvm::Expected<std::vector<Cursor>> cursors = resolve(path.empty() ? "." : path);
  if (!cursors)
    return cursors.takeError();
  if (cursors->size() > 1)
    return createStringError("'" + path + "' names parameters of several entry points, which take only values");
  return std::pair(cursors->front().type, cursors->front().offset);
}

layout::Layout& Binder::rulesAt(llvm::StringRef path) { return rulesWithin(llvm::cantFail(resolve(path)).front()); }

llvm::Expected<TexelFormat> Binder::formatAt(llvm::StringRef path) {
  return formatOf(llvm::cantFail(resolve(path)).front(), {});
}

} // namespace patois::data
