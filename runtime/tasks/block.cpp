#include "runtime/tasks/block.h"

#include "analysis/ir/print.h"
#include "analysis/ir/resources.h"
#include "analysis/ir/walk.h"
#include "runtime/data/arrays.h"

#include <llvm/ADT/STLExtras.h>

namespace patois::tasks {
namespace {

/// An `Atomic<T>` holds what a `T` does.
std::string nameOfContents(const ir::TypeTable& types, ir::TypeId id) {
  const ir::Type& type = types[id];
  const bool isAtomic =
      type.kind == ir::TypeKind::Struct && type.fields.size() == 1 && type.fields[0].name == "__value";
  return ir::typeName(types, isAtomic ? type.fields[0].type : id);
}

std::string elementNameOf(const Item& item) { return nameOfContents(item.type->module.types, item.type->id); }

/// Gives the data the layout in which a kernel takes it: WebGPU pads what the other devices do not.
void layOut(Item& item, layout::Layout& rules, ir::TypeId element) {
  data::Output& values = item.values;
  const uint64_t stride = rules.strideOf(element, ir::AddressSpace::Device);
  if (stride == values.rules->strideOf(values.element, ir::AddressSpace::Device) &&
      data::scalarsOf(rules, element) == data::scalarsOf(*values.rules, values.element))
    return;
  if (!item.views.empty())
    refuse("this launch lays '" + values.name + "' out in memory otherwise than an earlier one");

  const data::Output before = values;
  values.rules = &rules;
  values.element = element;
  values.bytes = item.count * stride;
  std::vector<uint8_t> moved(item.contents.empty() ? 0 : values.bytes);
  copyElements(before, item.contents, values, moved);
  item.contents = std::move(moved);
}

bool isSpecializationConstant(const data::Kernel& kernel, uint64_t slot) {
  return kernel.descriptors && llvm::any_of(kernel.descriptors->offsets, [&](const auto& each) {
           return each.second == slot && each.first->placement == layout::Placement::SpecializationConstant;
         });
}

} // namespace

Block::Block(State& state, const Kernel& kernel)
    : start(llvm::alignTo(state.image.bytes.size(), data::Image::alignment)), state(state), kernel(kernel),
      types(kernel.module.types), binder(*kernel.code) {}

void Block::bind(const Argument& argument) {
  const std::string& path = argument.parameter;
  if (const auto* text = std::get_if<std::string>(&argument.value))
    return require(binder.bind(require(data::parseBinding(path, *text), "'" + path + "': "), SIZE_MAX, false));
  if (const auto* number = std::get_if<double>(&argument.value))
    return require(binder.bind({.kind = data::Input::Number, .name = path, .real = *number}, SIZE_MAX, false));

  const Data data = std::get<Data>(argument.value);
  if (!state.itemOf(data).values.rows.empty() && llvm::expectedToOptional(binder.locate(path + ".offsets"))) {
    attach(path + ".offsets", data.index, Link::Rows);
    attach(path + ".values", data.index, Link::Values);
    return;
  }

  const ir::TypeId type = require(binder.locate(path)).first;
  if (layout::isBlock(types[type]) && types[types[type].element].kind != ir::TypeKind::Scalar)
    attachUniform(path, data.index, types[type].element);
  else if (types[type].kind == ir::TypeKind::Resource)
    attach(path, data.index, Link::Values);
  else
    attachUniform(path, data.index, type);
}

void Block::limitTo(std::array<uint32_t, 3> threads) {
  const uint64_t offset = require(binder.locate(threadLimitName)).second;
  binder.image.write(offset, threads);
}

Task Block::finish(const std::string& name) {
  data::Image& image = state.image;
  if (start + binder.image.bytes.size() + state.dataBytes > data::Image::mostBytes)
    refuse("the data and the launches take more than " + llvm::Twine(data::Image::mostBytes >> 30) + " GiB");
  for (const std::string& path : binder.image.unbound)
    if (!bound.contains(path) && (kernel.accesses.read.contains(path) || kernel.accesses.written.contains(path)) &&
        isUnbound(path))
      refuse("the kernel '" + name + "' uses '" + path + "', which nothing binds");

  image.bytes.resize(start);
  llvm::append_range(image.bytes, binder.image.bytes);
  for (const uint64_t offset : binder.image.addresses) {
    image.write(start + offset, binder.image.read<uint64_t>(offset) + start);
    image.addresses.insert(image.addresses.end(), start + offset);
  }

  task.name = name;
  task.kernel = &kernel;
  task.faults = start + binder.image.faults;
  task.log = start + binder.image.log;
  task.unbound = std::move(binder.image.unbound);
  return std::move(task);
}

bool Block::isUnbound(const std::string& path) {
  return !binder.image.addresses.contains(require(binder.locate(path)).second);
}

void Block::attach(const std::string& path, uint32_t index, Link::Part part) {
  Item& item = state.items[index];
  const auto [slotType, slot] = require(binder.locate(path));
  const ir::Type& type = types[slotType];
  const std::string element = part == Link::Rows ? "uint" : elementNameOf(item);
  const bool isTexture = type.kind == ir::TypeKind::Resource && type.resource == ir::ResourceKind::Texture;
  const bool isBuffer = type.kind == ir::TypeKind::Resource && type.resource <= ir::ResourceKind::TexelBuffer;
  const bool isBytes = isBuffer && type.resource == ir::ResourceKind::ByteAddressBuffer;
  if ((!isBuffer && !isTexture) || (!isBytes && nameOfContents(types, type.element) != element))
    refuse("'" + path + "' is of type '" + ir::typeName(types, slotType) + "', and '" + item.values.name +
           "' gives it a buffer of '" + element + "'");
  if (isTexture)
    require(data::extentFor(type, item.values.shape).takeError(),
            "'" + item.values.name + "' cannot be the texture '" + path + "': ");
  if (const data::TexelFormat format = require(binder.formatAt(path)))
    item.values.format = format;
  bound.insert(path);

  // A shader's code does not say what it does with a texture, so the type must.
  const bool isWritable = ir::traitsOf(type).isWritable;
  const bool writes = isWritable && (isTexture || kernel.accesses.writes(path));
  const bool reads = isTexture || kernel.accesses.reads(path);
  if (part == Link::Rows) {
    if (writes)
      refuse("the kernel may write '" + path + "', and rows cannot change their lengths");
    state.links.push_back({start + slot, index, part});
    return;
  }

  if (isWritableByItem.try_emplace(index, isWritable).first->second != isWritable &&
      state.device.target() == Target::Wgsl)
    refuse("WebGPU cannot give '" + item.values.name + "' to a read-only and a writable parameter of one launch");
  if (!isBytes)
    layOut(item, binder.rulesAt(path), type.element);
  // Zeros would hide all that is drawn.
  const bool isDepth = path == data::depthName && kernel.code->descriptors && !kernel.code->descriptors->ports.empty();
  if (isDepth || (writes ? !isTexture && kernel.accesses.readFirst.contains(path) : reads))
    state.requireContents(index);

  const bool hasTexels = isTexture || type.resource == ir::ResourceKind::TexelBuffer;
  const std::string seenAs = ir::typeName(types, slotType) + std::to_string(type.flavor);
  const uint32_t view = viewOf(item, hasTexels && state.device.runsShaders() ? seenAs : "");
  state.links.push_back({start + slot, index, isTexture ? Link::Texture : part, view});
  if (reads || writes)
    noteAccess({index, view, writes});
}

uint32_t Block::viewOf(Item& item, const std::string& type) {
  const auto known = llvm::find_if(item.views, [&](const View& view) { return view.type == type; });
  if (known != item.views.end())
    return known - item.views.begin();
  state.dataBytes += item.values.bytes;
  item.views.push_back({type});
  return item.views.size() - 1;
}

void Block::noteAccess(Access access) {
  for (const Access& other : task.accesses)
    if (other.item == access.item && other.view != access.view && (other.writes || access.writes))
      refuse("on this device one launch cannot write '" + state.items[access.item].values.name +
             "', and have it both as a texture and as something else");
  task.accesses.push_back(access);
  if (access.writes)
    task.uses.writes.push_back(access.item);
  else
    task.uses.reads.push_back(access.item);
}

void Block::attachUniform(const std::string& path, uint32_t index, ir::TypeId type) {
  const Item& item = state.items[index];
  const std::string element = elementNameOf(item);
  const ir::Type& wanted = types[type];
  const bool isOne = item.count == 1 && ir::typeName(types, type) == element;
  const bool isArray = wanted.kind == ir::TypeKind::Array && wanted.count == item.count &&
                       ir::typeName(types, wanted.element) == element;
  const bool isCount = item.isIndex && wanted.kind == ir::TypeKind::Scalar && wanted.scalar != Scalar::Bool;
  if (!isOne && !isArray && !isCount)
    refuse("'" + path + "' is of type '" + ir::typeName(types, type) + "', and '" + item.values.name + "' gives it " +
           (item.count == 1 ? "a '" : "a buffer of '") + element + "'");
  if (isSpecializationConstant(*kernel.code, require(binder.locate(path)).second))
    refuse("the specialisation constant '" + path + "' takes a value, not the data '" + item.values.name + "'");
  state.requireContents(index);

  Uniform& uniform = task.uniforms.emplace_back(Uniform{index});
  addScalars(path, type, uniform);
  task.uses.reads.push_back(index);
}

void Block::addScalars(const std::string& path, ir::TypeId id, Uniform& uniform) {
  const ir::Type& type = types[id];
  if (type.kind == ir::TypeKind::Scalar)
    return uniform.scalars.push_back({type.scalar, start + require(binder.locate(path)).second});
  for (uint32_t i = 0; i < ir::elementCount(type); ++i)
    addScalars(
        path + (type.kind == ir::TypeKind::Struct ? "." + type.fields[i].name.str() : "[" + std::to_string(i) + "]"),
        ir::elementType(type, i), uniform);
}

} // namespace patois::tasks
