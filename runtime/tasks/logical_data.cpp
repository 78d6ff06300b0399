// Declares logical data, and gives the host its contents.
#include "analysis/ir/print.h"
#include "analysis/ir/resources.h"
#include "runtime/data/arrays.h"
#include "runtime/data/binder.h"
#include "runtime/tasks/state.h"

#include <llvm/ADT/STLExtras.h>

namespace patois::tasks {
namespace {

bool isPlain(const ir::TypeTable& types, ir::TypeId id) {
  const ir::Type& type = types[id];
  if (type.kind == ir::TypeKind::Struct)
    return llvm::all_of(type.fields, [&](const ir::Field& field) { return isPlain(types, field.type); });
  return type.kind == ir::TypeKind::Array ? isPlain(types, type.element)
                                          : type.kind >= ir::TypeKind::Scalar && type.kind <= ir::TypeKind::Matrix;
}

const ElementType& typeNamed(State& state, const std::string& name, const std::string& spelling) {
  if (const auto known = state.types.find(spelling); known != state.types.end())
    return known->second;
  sema::Program& program = state.compilation.program;
  const auto found = program.resolveName(state.compilation.module, spelling);
  if (found.size() != 1 || !program[found[0]].decl || program[found[0]].hasParameters ||
      !program[program[found[0]].decl].isType())
    refuse("'" + name + "' has the unknown type '" + spelling + "'");
  ElementType& type = state.types[spelling];
  specialize::Specializer& made = state.compilation.specialize({}, [&](specialize::Specializer& attempt) {
    type.id = attempt.types.of(found[0]);
    attempt.module.globals.add(
        {.name = "element",
         .type = attempt.module.types.intern({.kind = ir::TypeKind::Resource,
                                              .resource = ir::ResourceKind::StructuredBuffer,
                                              .flavor = ir::ResourceTraits{.isWritable = true}.flavor(),
                                              .element = type.id,
                                              .name = spelling + "[]"})});
  });
  state.requireCompiled();
  type.spelling = spelling;
  type.module = std::move(made.module);
  if (!isPlain(type.module.types, type.id))
    refuse("'" + name + "' has the type '" + spelling + "', which is not plain data");
  type.slots.module = &type.module;
  type.slots.layout = std::make_unique<layout::Layout>(type.module.types, program.options().rowMajorMatrices);
  type.slots.parameterOffsets = {type.slots.launchBytes};
  type.slots.launchBytes += 2 * uint64_t{layout::addressBytes};
  type.stride = std::max<uint64_t>(type.slots.layout->strideOf(type.id, ir::AddressSpace::Device), 1);
  return type;
}

Item itemWith(const std::string& name, const ElementType& type, const Contents& contents) {
  const std::string context = "the contents of '" + name + "': ";
  const auto* numbers = std::get_if<std::vector<double>>(&contents);
  data::Input input = numbers ? data::inputOf({.shape = {numbers->size()}, .numbers = *numbers})
                              : require(data::parseBinding("", std::get<std::string>(contents)), context);
  // A number or an object is one element.
  if (input.kind == data::Input::Number || (!input.items.empty() && !input.items.front().name.empty()))
    input = {.kind = data::Input::List, .items = {input}};
  data::Binder binder(type.slots);
  require(binder.bind(input, 0, true), context);
  Item item{.type = &type, .values = binder.image.outputs.back(), .hasContents = true};
  item.contents = llvm::ArrayRef(binder.image.bytes).slice(item.values.offset, item.values.bytes);
  item.count = item.values.bytes / type.stride;
  if (item.values.shape.empty())
    item.values.shape = {item.count};
  return item;
}

Item itemShaped(const std::string& name, const ElementType& type, const Shape& shape,
                const std::optional<Contents>& fill) {
  Item item{.type = &type, .values = {.element = type.id, .shape = shape}, .count = data::productOf(shape)};
  item.values.bytes = llvm::SaturatingMultiply(item.count, type.stride);
  if (item.values.bytes > data::Image::mostBytes)
    refuse("'" + name + "' takes more than " + llvm::Twine(data::Image::mostBytes >> 30) + " GiB");
  item.hasContents = fill || item.count == 0;
  if (!fill)
    return item;
  const Item one = itemWith(name, type, *fill);
  if (one.count != 1)
    refuse("'" + name + "' must be filled with one element, not " + llvm::Twine(one.count));
  if (llvm::any_of(one.contents, [](uint8_t byte) { return byte != 0; }))
    for (uint64_t i = 0; i < item.count; ++i)
      llvm::append_range(item.contents, one.contents);
  return item;
}

Data add(State& state, const std::string& name, Item item) {
  if (item.values.shape.size() > 3)
    refuse("'" + name + "' has more than three dimensions");
  item.values.name = name;
  item.values.rules = item.type->slots.layout.get();
  state.items.push_back(std::move(item));
  return {static_cast<uint32_t>(state.items.size() - 1)};
}

Item& accessed(State& state, Data data, bool writes) {
  Item& item = state.itemOf(data);
  const Task* task = state.hostTask;
  if (task && !llvm::is_contained(task->uses.writes, data.index) &&
      (writes || !llvm::is_contained(task->uses.reads, data.index)))
    refuse("the host task '" + task->name + "' " + (writes ? "writes '" : "reads '") + item.values.name +
           "', and does not say so");
  if (!task && !state.hasRun)
    refuse("'" + item.values.name + "' is used before the graph has run; use a host task");
  if (!writes)
    state.requireContents(data.index);
  return item;
}

} // namespace

Item& State::itemOf(Data data) {
  if (data.index >= items.size())
    refuse("the data is of another graph");
  return items[data.index];
}

void State::requireContents(uint32_t index) const {
  if (!items[index].hasContents)
    refuse("'" + items[index].values.name + "' is read before any task writes it");
}

Data Graph::data(const std::string& name, const std::string& type, const Contents& contents, const Shape& shape) {
  Item item = itemWith(name, typeNamed(*state, name, type), contents);
  const bool isOtherwiseShaped = item.values.shape.size() > 1 && shape.size() > 1 && shape != item.values.shape;
  if (!shape.empty() && (data::productOf(shape) != item.count || isOtherwiseShaped))
    refuse("'" + name + "' has the shape " + data::shapeText(shape) + ", and its contents " +
           data::shapeText(item.values.shape));
  if (!shape.empty())
    item.values.shape = shape;
  return add(*state, name, std::move(item));
}

Data Graph::rows(const std::string& name, const std::string& type, const Contents& contents,
                 std::vector<uint64_t> offsets) {
  Item item = itemWith(name, typeNamed(*state, name, type), contents);
  if (offsets.empty() || offsets.front() != 0 || offsets.back() != item.count || !llvm::is_sorted(offsets))
    refuse("'" + name + "' has " + llvm::Twine(item.count) + " elements, which its rows do not fit");
  item.values.rows = std::move(offsets);
  return add(*state, name, std::move(item));
}

Data Graph::shaped(const std::string& name, const std::string& type, const Shape& shape,
                   const std::optional<Contents>& fill) {
  return add(*state, name, itemShaped(name, typeNamed(*state, name, type), shape, fill));
}

Data Graph::like(const std::string& name, Data model, const std::optional<Contents>& fill) {
  return like(name, state->itemOf(model).type->spelling, model, fill);
}

Data Graph::like(const std::string& name, const std::string& type, Data model, const std::optional<Contents>& fill) {
  const Item& other = state->itemOf(model);
  Item item = itemShaped(name, typeNamed(*state, name, type), other.values.shape, fill);
  item.values.rows = other.values.rows;
  return add(*state, name, std::move(item));
}

Data Graph::index(const std::string& name) {
  if (!state->loop)
    refuse("the index '" + name + "' is outside any loop");
  const Data counter = shaped(name, "uint", {}, "0");
  state->itemOf(counter).isIndex = true;
  state->loop->indices.push_back(counter.index);
  return counter;
}

void Graph::clear(Data data, const std::optional<Contents>& value) {
  Item& item = state->itemOf(data);
  const Item one = itemShaped(item.values.name, *item.type, {}, value);
  data::Output layout = one.values;
  layout.rules = item.type->slots.layout.get();

  host("clear " + item.values.name, {}, {data}, [this, &item, layout, element = one.contents] {
    const llvm::MutableArrayRef<uint8_t> bytes = state->bytesToReplace(item);
    if (element.empty())
      std::ranges::fill(bytes, 0);
    else
      copyElements(layout, element, item.values, bytes);
  });
}

void Graph::copy(Data from, Data to) {
  Item& source = state->itemOf(from);
  Item& destination = state->itemOf(to);
  const auto described = [](const Item& item) {
    return ir::typeName(item.type->module.types, item.type->id) + "[" + std::to_string(item.count) + "]";
  };
  if (described(source) != described(destination))
    refuse("'" + source.values.name + "', a " + described(source) + ", cannot be copied to '" +
           destination.values.name + "', a " + described(destination));

  host("copy " + source.values.name, {from}, {to}, [this, &source, &destination] {
    const llvm::ArrayRef<uint8_t> bytes = state->hostBytes(source);
    if (&source != &destination)
      copyElements(source.values, bytes, destination.values, state->bytesToReplace(destination));
  });
}

const Shape& Graph::shapeOf(Data data) const { return state->itemOf(data).values.shape; }

std::span<const std::byte> Graph::bytesOf(Data data) {
  const llvm::ArrayRef<uint8_t> bytes = state->hostBytes(accessed(*state, data, false));
  return std::as_bytes(std::span(bytes.data(), bytes.size()));
}

std::vector<double> Graph::read(Data data) {
  Item& item = accessed(*state, data, false);
  return data::loadElements(*item.values.rules, item.values.element, state->hostBytes(item));
}

void Graph::write(Data data, std::span<const double> scalars) {
  Item& item = accessed(*state, data, true);
  require(data::storeElements(*item.values.rules, item.values.element, {scalars.data(), scalars.size()},
                              state->bytesToReplace(item)),
          "writing '" + item.values.name + "': ");
}

void Graph::save(Data data, const std::string& path) {
  Item& item = accessed(*state, data, false);
  require(data::saveArray(path, item.values, *item.values.rules, state->hostBytes(item)));
}

} // namespace patois::tasks
