// Adds tasks to a graph: compiles their kernels, checks their arguments and orders them.
#include "analysis/ir/print.h"
#include "analysis/ir/resources.h"
#include "compiler/transforms/passes.h"
#include "runtime/data/arrays.h"
#include "runtime/data/binder.h"
#include "runtime/data/scalars.h"
#include "runtime/tasks/state.h"

#include <llvm/ADT/STLExtras.h>

namespace patois::tasks {
namespace {

void requireRecording(const State& state, bool isLaunch) {
  if (state.hasRun)
    refuse("a graph that has run takes no more tasks");
  if (state.usedInSet && !isLaunch)
    refuse("a set holds only launches");
}

const Kernel& kernelNamed(State& state, const std::string& name) {
  if (const auto known = state.kernels.find(name); known != state.kernels.end())
    return known->second;
  pipeline::Compilation& compilation = state.compilation;
  sema::Program& program = compilation.program;
  const auto found = program.resolveName(compilation.module, name);
  if (found.empty())
    refuse("there is no kernel '" + name + "'");
  if (found.size() != 1 || !program[found[0]].decl || !program[program[found[0]].decl].isFunction() ||
      program[found[0]].hasParameters)
    refuse("'" + name + "' does not name one kernel; a generic one is named with its arguments");
  const bool isShader = state.device.runsShaders();
  specialize::Specializer& made =
      compilation.specialize({.target = state.device.target(), .plan = state.plan, .isShader = isShader},
                             [&](specialize::Specializer& attempt) {
                               isShader ? attempt.addShader(found[0], Stage::Compute) : attempt.addEntryPoint(found[0]);
                             });
  state.requireCompiled();
  if (made.module.entryPoints.empty())
    refuse("'" + name + "' is not a compute kernel");
  addThreadLimit(made.module);
  Kernel& kernel = state.kernels[name];
  // A shader is loaded before it is optimised.
  if (isShader)
    kernel.module = made.module;
  transforms::optimize(made.module);
  kernel.accesses = findAccesses(made.module);
  if (!isShader)
    kernel.module = std::move(made.module);
  LanguageOptions options = program.options();
  options.target.bufferLayout = BufferLayout::C;
  kernel.code = require(state.device.load(kernel.module, options, compilation.diagnostics));
  state.requireCompiled();
  return kernel;
}

/// Gives the data the layout in which a kernel takes it: WebGPU pads what the other devices do not.
void layOut(Item& item, layout::Layout& rules, ir::TypeId element) {
  data::Output& values = item.values;
  const uint64_t stride = rules.strideOf(element, ir::AddressSpace::Device);
  const uint64_t oldStride = values.rules->strideOf(values.element, ir::AddressSpace::Device);
  const std::vector<data::PlacedScalar> scalars = data::scalarsOf(rules, element);
  const std::vector<data::PlacedScalar> oldScalars = data::scalarsOf(*values.rules, values.element);
  if (stride == oldStride && scalars == oldScalars)
    return;
  if (item.isLaunchedOn)
    refuse("this launch lays '" + values.name + "' out in memory otherwise than an earlier one");
  std::vector<uint8_t> moved(item.contents.empty() ? 0 : item.count * stride);
  for (uint64_t i = 0; i < item.count && !moved.empty(); ++i)
    for (const auto [from, to] : llvm::zip(oldScalars, scalars))
      std::copy_n(&item.contents[i * oldStride + from.offset], data::bytesOf(from.scalar),
                  &moved[i * stride + to.offset]);
  item.contents = std::move(moved);
  values.rules = &rules;
  values.element = element;
  values.bytes = item.count * stride;
}

/// A shader device keeps each texture apart from the buffers, so nothing else can see what is written to one.
void noteView(const State& state, Item& item, const std::string& view, bool isTexture, bool writes) {
  item.isTexture |= isTexture;
  item.isWritten |= writes;
  item.hasSeveralViews |= !item.view.empty() && item.view != view;
  item.view = view;
  if (state.device.runsShaders() && item.isTexture && item.isWritten && item.hasSeveralViews)
    refuse("on this device '" + item.values.name + "' cannot be written, and be both a texture and something else");
}

/// One launch's block while its arguments are bound.
class Block {
public:
  Block(State& state, const Kernel& kernel)
      : start(llvm::alignTo(state.image.bytes.size(), data::Image::alignment)), state(state), kernel(kernel),
        binder(*kernel.code) {}

  void bind(const Argument& argument) {
    const std::string& path = argument.parameter;
    if (const auto* text = std::get_if<std::string>(&argument.value))
      return require(binder.bind(require(data::parseBinding(path, *text), "'" + path + "': "), SIZE_MAX, false));
    if (const auto* number = std::get_if<double>(&argument.value))
      return require(binder.bind({.kind = data::Input::Number, .name = path, .real = *number}, SIZE_MAX, false));
    const Data data = std::get<Data>(argument.value);
    if (state.itemOf(data).values.rows.empty() || !llvm::expectedToOptional(binder.locate(path + ".offsets")))
      return attach(path, data.index, Link::Values);
    attach(path + ".offsets", data.index, Link::Rows);
    attach(path + ".values", data.index, Link::Values);
  }

  void limitTo(std::array<uint32_t, 3> threads) {
    const uint64_t offset = require(binder.locate(threadLimitName)).second;
    binder.image.write(offset, threads);
  }

  /// Moves it to the graph's image.
  Task finish(const std::string& name) {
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
    return {name,
            std::move(uses),
            {},
            &kernel,
            start + binder.image.faults,
            start + binder.image.log,
            std::move(binder.image.unbound)};
  }

  const uint64_t start;

private:
  bool isUnbound(const std::string& path) {
    return !binder.image.addresses.contains(require(binder.locate(path)).second);
  }

  void attach(const std::string& path, uint32_t index, Link::Part part) {
    Item& item = state.items[index];
    const ir::TypeTable& types = kernel.module.types;
    const auto [slotType, slot] = require(binder.locate(path));
    const ir::Type& type = types[slotType];
    const std::string element = part == Link::Rows ? "uint" : ir::typeName(item.type->module.types, item.type->id);
    const bool isTexture = type.kind == ir::TypeKind::Resource && type.resource == ir::ResourceKind::Texture;
    const bool isBuffer = type.kind == ir::TypeKind::Resource && type.resource <= ir::ResourceKind::TexelBuffer;
    if ((!isBuffer && !isTexture) ||
        (type.resource != ir::ResourceKind::ByteAddressBuffer && ir::typeName(types, type.element) != element))
      refuse("'" + path + "' is of type '" + ir::typeName(types, slotType) + "', and '" + item.values.name +
             "' gives it a buffer of '" + element + "'");
    if (isTexture)
      require(data::extentFor(type, item.values.shape).takeError(),
              "'" + item.values.name + "' cannot be the texture '" + path + "': ");
    if (const data::TexelFormat format = require(binder.formatAt(path)))
      item.values.format = format;
    state.links.push_back({start + slot, index, isTexture ? Link::Texture : part});
    bound.insert(path);
    const bool isWritable = ir::traitsOf(type).isWritable;
    if (part != Link::Rows && isWritableByItem.try_emplace(index, isWritable).first->second != isWritable &&
        state.device.target() == Target::Wgsl)
      refuse("WebGPU cannot give '" + item.values.name + "' to a read-only and a writable parameter of one launch");
    if (part != Link::Rows && type.resource != ir::ResourceKind::ByteAddressBuffer)
      layOut(item, binder.rulesAt(path), type.element);
    if (part != Link::Rows && !std::exchange(item.isLaunchedOn, true))
      state.dataBytes += item.values.bytes;

    // A shader's code does not say what it does with a texture, so the type must.
    const bool writes = isWritable && (isTexture || kernel.accesses.writes(path));
    const bool reads = isTexture || kernel.accesses.reads(path);
    if (part == Link::Rows && writes)
      refuse("the kernel may write '" + path + "', and rows cannot change their lengths");
    if (part == Link::Rows)
      return;
    noteView(state, item, isTexture ? ir::typeName(types, slotType) : "buffer", isTexture, writes);
    if (writes ? !isTexture && kernel.accesses.readFirst.contains(path) : reads)
      state.requireContents(index);
    if (writes)
      uses.writes.push_back(index);
    else if (reads)
      uses.reads.push_back(index);
  }

  State& state;
  const Kernel& kernel;
  data::Binder binder;
  Uses uses;
  llvm::StringSet<> bound;
  llvm::SmallDenseMap<uint32_t, bool> isWritableByItem;
};

void joinSet(State& state, llvm::DenseMap<uint32_t, bool>& used, const Uses& uses) {
  for (const uint32_t index : llvm::concat<const uint32_t>(uses.reads, uses.writes))
    if (used.lookup(index) || (used.contains(index) && llvm::is_contained(uses.writes, index)))
      refuse("launches of one set conflict over '" + state.items[index].values.name +
             "': one writes it and another uses it");
  for (const uint32_t index : llvm::concat<const uint32_t>(uses.reads, uses.writes))
    used[index] = llvm::is_contained(uses.writes, index);
}

uint32_t addTask(State& state, Task task) {
  for (const uint32_t index : task.uses.writes)
    state.items[index].hasContents = true;
  state.tasks.push_back(std::move(task));
  return static_cast<uint32_t>(state.tasks.size() - 1);
}

void addGroup(State& state, std::string label, const std::function<void()>& add) {
  requireRecording(state, false);
  const size_t own = state.groups.size();
  state.groups.push_back({std::move(label), state.tasks.size()});
  add();
  state.groups[own].end = state.tasks.size();
}

} // namespace

void Graph::launch(const std::string& name, const Threads& threads, const std::vector<Argument>& arguments) {
  requireRecording(*state, true);
  const Kernel& kernel = kernelNamed(*state, name);
  std::array<uint32_t, 3> counts = threads.counts;
  if (threads.like) {
    const Item& item = state->itemOf(*threads.like);
    counts[0] = item.values.rows.empty() ? item.count : item.values.rows.size() - 1;
  }
  Block block(*state, kernel);
  const bool runsWholeGroups = kernel.code->hasBarriers || kernel.code->sharedBytes != 0;
  block.limitTo(runsWholeGroups ? std::array{UINT32_MAX, UINT32_MAX, UINT32_MAX} : counts);
  for (const Argument& argument : arguments)
    block.bind(argument);
  Task task = block.finish(name);
  if (state->usedInSet)
    joinSet(*state, *state->usedInSet, task.uses);
  const uint32_t index = addTask(*state, std::move(task));

  devices::Launch launch{.kernel = kernel.code->index, .block = block.start};
  for (const auto [groups, wanted, size] : llvm::zip(launch.groups, counts, kernel.code->groupSize))
    groups = llvm::divideCeil(wanted, size);
  if (llvm::is_contained(launch.groups, 0U))
    return;
  std::vector<Step>& steps = *state->open;
  Step& step = !steps.empty() && steps.back().takesMore ? steps.back() : steps.emplace_back(Step{.takesMore = true});
  launch.after = step.order.add(state->tasks[index].uses);
  step.launches.push_back(std::move(launch));
  step.tasks.push_back(index);
  step.end = state->image.bytes.size();
}

void Graph::host(const std::string& name, std::vector<Data> reads, std::vector<Data> writes,
                 std::function<void()> task) {
  requireRecording(*state, false);
  Uses uses;
  for (const Data data : llvm::concat<Data>(reads, writes))
    state->itemOf(data);
  for (const Data data : reads)
    state->requireContents(uses.reads.emplace_back(data.index));
  for (const Data data : writes)
    noteView(*state, state->items[uses.writes.emplace_back(data.index)], "host", false, true);
  state->open->push_back({.tasks = {addTask(*state, {name, std::move(uses), std::move(task)})}});
}

void Graph::set(const std::function<void()>& add) {
  addGroup(*state, "set", [&] {
    state->usedInSet.emplace();
    add();
    state->usedInSet.reset();
  });
}

void Graph::repeat(uint32_t count, const std::function<void()>& add) {
  // A loop that never runs gives nothing its contents.
  std::vector<Item*> blank;
  for (size_t i = 0; count == 0 && i < state->items.size(); ++i)
    if (!state->items[i].hasContents)
      blank.push_back(&state->items[i]);
  Step loop{.repeats = count};
  std::vector<Step>* const outer = std::exchange(state->open, &loop.steps);
  addGroup(*state, "repeat " + std::to_string(count), add);
  state->open = outer;
  for (Item* item : blank)
    item->hasContents = false;
  // A loop of launches alone is repeated by the device, without the host.
  if (loop.steps.size() == 1 && loop.steps[0].takesMore) {
    loop = Step(std::move(loop.steps[0]));
    loop.repeats = count;
    loop.takesMore = false;
  }
  if (count != 0 && !(loop.steps.empty() && loop.launches.empty()))
    outer->push_back(std::move(loop));
}

} // namespace patois::tasks
