// Checks a job, compiles its kernels and lays out its memory.
#include "analysis/ir/print.h"
#include "compiler/transforms/passes.h"
#include "runtime/data/binder.h"
#include "runtime/data/scalars.h"
#include "runtime/tasks/job.h"

#include <llvm/ADT/STLExtras.h>

namespace patois::tasks {

namespace {

std::string listOf(llvm::ArrayRef<uint64_t> numbers) {
  std::string text = "[";
  for (const uint64_t number : numbers)
    text += (text.size() > 1 ? "," : "") + std::to_string(number);
  return text + "]";
}

uint64_t productOf(llvm::ArrayRef<uint64_t> sizes) {
  uint64_t product = 1;
  for (const uint64_t size : sizes)
    product = llvm::SaturatingMultiply(product, size);
  return product;
}

bool isLaidOutAlike(layout::Layout& one, ir::TypeId first, layout::Layout& other, ir::TypeId second) {
  return one.strideOf(first, ir::AddressSpace::Device) == other.strideOf(second, ir::AddressSpace::Device) &&
         data::scalarsOf(one, first) == data::scalarsOf(other, second);
}

llvm::Error bindText(data::Binder& binder, llvm::StringRef name, llvm::StringRef value, size_t index = SIZE_MAX) {
  llvm::Expected<data::Input> input = data::parseBinding(name, value);
  return input ? binder.bind(*input, index, true) : input.takeError();
}

} // namespace

bool Job::refuse(FileRange range, const llvm::Twine& problem) {
  problems.push_back({.code = badJob.code, .range = range, .message = problem.str()});
  return false;
}

bool Job::check(llvm::Error error, FileRange range) {
  return !error || refuse(range, llvm::toString(std::move(error)));
}

bool Job::prepare() {
  return prepareData() && prepareTasks(description.tasks, steps) &&
         llvm::all_of(description.outputs,
                      [&](const std::string& name) { return findData(name, description.range, true).has_value(); });
}

std::optional<uint32_t> Job::findData(const std::string& name, FileRange range, bool isRead) {
  const auto found = dataByName.find(name);
  if (found != dataByName.end() && (!isRead || items[found->second].hasContents))
    return found->second;
  refuse(range, found == dataByName.end() ? "there is no data '" + name + "'"
                                          : "'" + name + "' is read before any task writes it");
  return std::nullopt;
}

/// Each is bound as if it were a kernel's buffer, with another for its offsets.
bool Job::prepareData() {
  std::vector<const DataDescription*> models;
  std::vector<TermId> terms;
  for (const DataDescription& own : description.data) {
    const std::optional<uint32_t> like = own.like.empty() ? std::nullopt : findData(own.like, own.range, false);
    if (!own.like.empty() && !like)
      return false;
    const DataDescription* model = models.emplace_back(like ? models[*like] : &own);
    const auto found = compilation.program.resolveName(compilation.module, model->type);
    const bool isType = found.size() == 1 && compilation.program[found[0]].decl &&
                        !compilation.program[found[0]].hasParameters &&
                        compilation.program[compilation.program[found[0]].decl].isType();
    if (!isType)
      return refuse(own.range, "'" + own.name + "' has the unknown type '" + model->type + "'");
    terms.push_back(found[0]);
    dataByName[own.name] = items.size();
    items.push_back({.offsets = model->offsets, .shape = model->shape, .hasContents = own.values.has_value()});
  }

  data::Kernel slots;
  specialize::Specializer& typed = compilation.specialize({}, [&](specialize::Specializer& attempt) {
    for (const auto [own, term] : llvm::zip(description.data, terms))
      for (const bool isOffsets : {false, true})
        attempt.module.globals.add(
            {.name = isOffsets ? own.name + "\n" : own.name,
             .type = attempt.module.types.intern(
                 {.kind = ir::TypeKind::Resource,
                  .resource = ir::ResourceKind::StructuredBuffer,
                  .flavor = 1,
                  .element = isOffsets ? attempt.module.types.scalar(Scalar::UInt32) : attempt.types.of(term),
                  .name = compilation.program.print(term) + "[]"})});
  });
  if (compilation.hasErrors())
    return false;
  dataModule = std::move(typed.module);
  for (uint32_t i = 0; i < dataModule.globals.size(); ++i)
    slots.parameterOffsets.push_back(
        std::exchange(slots.launchBytes, slots.launchBytes + 2 * uint64_t{layout::addressBytes}));

  slots.module = &dataModule;
  slots.layout = std::make_unique<layout::Layout>(dataModule.types, compilation.program.options().rowMajorMatrices);
  data::Binder binder(slots);
  for (const auto [index, own, item] : llvm::enumerate(description.data, items)) {
    const uint64_t count = own.like.empty() ? productOf(own.shape) : items[dataByName[own.like]].count;
    if (!check(bindText(binder, "", own.values.value_or("zeros:" + std::to_string(count)), 2 * index), own.range))
      return false;
    item.values = binder.image.outputs.back();
    item.values.rules = &dataLayout;
    item.count =
        item.values.bytes / std::max<uint64_t>(dataLayout.sizeOf(item.values.element, ir::AddressSpace::Device), 1);
    if ((!item.shape.empty() && productOf(item.shape) != item.count) ||
        (!item.offsets.empty() && item.offsets.back() != item.count))
      return refuse(own.range, "'" + own.name + "' has " + llvm::Twine(item.count) +
                                   " elements, which its shape or rows do not fit");
    if (!check(bindText(binder, "", listOf(item.offsets), 2 * index + 1), own.range))
      return false;
    item.offsetBuffer = binder.image.outputs.back();
  }
  image = std::move(binder.image);
  launchesStart = image.bytes.size();
  return true;
}

const Job::Kernel* Job::kernelFor(const TaskDescription& task) {
  const auto [entry, isNew] = kernels.try_emplace(task.name);
  Kernel& kernel = entry->second;
  if (!isNew)
    return &kernel;
  sema::Program& program = compilation.program;
  const auto found = program.resolveName(compilation.module, task.name);
  if (found.size() != 1 || !program[found[0]].decl || !program[program[found[0]].decl].isFunction() ||
      program[found[0]].hasParameters) {
    refuse(task.range, "'" + task.name + "' does not name one kernel; a generic one is named with its arguments");
    return nullptr;
  }
  specialize::Specializer& made = compilation.specialize(
      {.targets = device.targets(), .plan = plan, .isShader = device.runsShaders()},
      [&](specialize::Specializer& attempt) {
        device.runsShaders() ? attempt.addShader(found[0], Name("compute")) : attempt.addEntryPoint(found[0]);
      });
  if (made.module.entryPoints.empty())
    return nullptr;
  addThreadLimit(made.module);
  // A shader is loaded before it is optimised.
  if (device.runsShaders())
    kernel.module = made.module;
  transforms::optimize(made.module);
  kernel.accesses = findAccesses(made.module);
  if (!device.runsShaders())
    kernel.module = std::move(made.module);
  LanguageOptions options = program.options();
  options.target.bufferLayout = BufferLayout::C;
  llvm::Error error = device.load(kernel.module, options, compilation.diagnostics).moveInto(kernel.code);
  return check(std::move(error), task.range) && !compilation.hasErrors() ? &kernel : nullptr;
}

bool Job::prepareTasks(llvm::ArrayRef<TaskDescription> tasks, std::vector<Step>& into) {
  return llvm::all_of(tasks, [&](const TaskDescription& task) {
    switch (task.kind) {
    case TaskDescription::Launch: return prepareLaunch(task, into).has_value();
    case TaskDescription::Set: return prepareSet(task, into);
    case TaskDescription::Expect:
    case TaskDescription::Save:
      into.push_back({.host = &task});
      return findData(task.name, task.range, true).has_value();
    case TaskDescription::Repeat: break;
    }
    Step loop{.repeats = task.repeats};
    const bool isValid = prepareTasks(task.tasks, loop.steps);
    // A loop of launches alone is repeated by the device, without the host.
    if (loop.steps.size() == 1 && loop.steps[0].repeats == 1 && !loop.steps[0].launches.empty())
      loop.launches = std::move(std::exchange(loop.steps, {})[0].launches);
    into.push_back(std::move(loop));
    into.emplace_back();
    return isValid;
  });
}

bool Job::prepareSet(const TaskDescription& set, std::vector<Step>& into) {
  // Whether a launch of the set writes it, for each that one uses.
  llvm::DenseMap<uint32_t, bool> used;
  for (const TaskDescription& task : set.tasks) {
    if (task.kind != TaskDescription::Launch)
      return refuse(task.range, "a set holds only launches");
    const std::optional<Uses> uses = prepareLaunch(task, into);
    if (!uses)
      return false;
    for (const uint32_t index : llvm::concat<const uint32_t>(uses->reads, uses->writes))
      if (used.lookup(index) || (used.contains(index) && llvm::is_contained(uses->writes, index)))
        return refuse(task.range, "launches of one set conflict over '" + description.data[index].name +
                                      "': one writes it and another uses it");
    for (const uint32_t index : llvm::concat<const uint32_t>(uses->reads, uses->writes))
      used[index] = llvm::is_contained(uses->writes, index);
  }
  return true;
}

std::optional<Uses> Job::prepareLaunch(const TaskDescription& task, std::vector<Step>& into) {
  const Kernel* kernel = kernelFor(task);
  if (!kernel)
    return std::nullopt;
  std::array<uint32_t, 3> threads = task.threads;
  if (!task.threadsLike.empty()) {
    const std::optional<uint32_t> index = findData(task.threadsLike, task.range, false);
    if (!index)
      return std::nullopt;
    threads[0] = items[*index].offsets.empty() ? items[*index].count : items[*index].offsets.size() - 1;
  }
  devices::Launch launch{.kernel = kernel->code->index,
                         .block = llvm::alignTo(image.bytes.size(), data::Image::alignment)};
  std::vector<uint64_t> limit;
  for (const auto [groups, wanted, size] : llvm::zip(launch.groups, threads, kernel->code->groupSize)) {
    groups = llvm::divideCeil(wanted, size);
    limit.push_back(kernel->code->hasBarriers || kernel->code->sharedBytes != 0 ? UINT32_MAX : wanted);
  }
  data::Binder binder(*kernel->code);
  llvm::cantFail(bindText(binder, threadLimitName, listOf(limit)));
  for (const auto& [parameter, value] : task.constants)
    if (!check(bindText(binder, parameter, value), task.range))
      return std::nullopt;
  image.bytes.resize(launch.block);
  llvm::append_range(image.bytes, binder.image.bytes);
  for (const uint64_t offset : binder.image.addresses) {
    image.write(launch.block + offset, binder.image.read<uint64_t>(offset) + launch.block);
    image.addresses.insert(launch.block + offset);
  }
  mailboxes.push_back(
      {kernel, launch.block + binder.image.faults, launch.block + binder.image.log, binder.image.unbound});

  Uses uses;
  const ir::TypeTable& types = kernel->module.types;
  const auto attach = [&](const std::string& path, const data::Output& buffer, uint32_t index, bool holdsValues) {
    llvm::Expected<std::pair<ir::TypeId, uint64_t>> slot = binder.locate(path);
    if (!slot)
      return check(slot.takeError(), task.range);
    const ir::Type& type = types[slot->first];
    const std::string element = ir::typeName(dataModule.types, buffer.element);
    const bool isBuffer = type.kind == ir::TypeKind::Resource && type.resource <= ir::ResourceKind::TexelBuffer;
    if (!isBuffer ||
        (type.resource != ir::ResourceKind::ByteAddressBuffer && ir::typeName(types, type.element) != element))
      return refuse(task.range, "'" + path + "' is of type '" + ir::typeName(types, slot->first) + "', and '" +
                                    description.data[index].name + "' gives it a buffer of '" + element + "'");
    if (type.resource == ir::ResourceKind::StructuredBuffer &&
        !isLaidOutAlike(*kernel->code->layout, type.element, dataLayout, buffer.element))
      return refuse(task.range, "this device pads '" + element + "' in buffers, so it cannot be given '" +
                                    description.data[index].name + "'");
    image.write(launch.block + slot->second, buffer.offset);
    image.write(launch.block + slot->second + layout::addressBytes, buffer.bytes);
    image.addresses.insert(launch.block + slot->second);
    const bool writes = (type.flavor & 1) != 0 && kernel->accesses.writes(path);
    if (!holdsValues)
      return !writes || refuse(task.range, "the kernel may write '" + path + "', and rows cannot change their lengths");
    if (writes || kernel->accesses.reads(path))
      (writes ? static_cast<llvm::SmallVectorImpl<uint32_t>&>(uses.writes) : uses.reads).push_back(index);
    return true;
  };
  for (const auto& [parameter, name] : task.data) {
    const std::optional<uint32_t> index = findData(name, task.range, false);
    if (!index)
      return std::nullopt;
    const Data& item = items[*index];
    const bool takesRows = !item.offsets.empty() && llvm::expectedToOptional(binder.locate(parameter + ".offsets"));
    if (takesRows ? !attach(parameter + ".offsets", item.offsetBuffer, *index, false) ||
                        !attach(parameter + ".values", item.values, *index, true)
                  : !attach(parameter, item.values, *index, true))
      return std::nullopt;
  }
  for (const uint32_t index : uses.reads)
    if (!findData(description.data[index].name, task.range, true))
      return std::nullopt;
  for (const uint32_t index : uses.writes)
    items[index].hasContents = true;
  if (llvm::is_contained(launch.groups, 0U))
    return uses;

  if (into.empty() || into.back().host)
    into.emplace_back();
  launch.after = into.back().order.add(uses);
  into.back().launches.push_back(std::move(launch));
  return uses;
}

} // namespace patois::tasks
