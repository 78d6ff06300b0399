// Adds tasks to a graph: compiles their kernels, checks their arguments and orders them.
#include "compiler/pipeline/functions.h"
#include "compiler/transforms/passes.h"
#include "runtime/data/arrays.h"
#include "runtime/tasks/block.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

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
  const auto found = pipeline::functionsNamed(compilation, name);
  if (found.empty())
    refuse("there is no kernel '" + name + "'");
  if (found.size() != 1 || program[found[0]].hasParameters)
    refuse("'" + name + "' does not name one kernel; a generic one is named with its arguments");
  const bool isShader = state.device.runsShaders();
  specialize::Specializer& made =
      compilation.specialize({.target = state.device.target(),
                              .plan = state.plan,
                              .isShader = isShader,
                              .isLaunched = true,
                              .marks = state.device.marks()},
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
  kernel.threadAxes = threadAxesOf(made.module);
  if (!isShader)
    kernel.module = std::move(made.module);
  LanguageOptions options = program.options();
  options.target.bufferLayout = BufferLayout::C;
  kernel.code = require(state.device.load(kernel.module, options, compilation.diagnostics));
  state.requireCompiled();
  return kernel;
}

pipeline::ShaderRequest stageNamed(pipeline::Compilation& compilation, const std::string& name) {
  const auto found = pipeline::functionsNamed(compilation, name);
  sema::Program& program = compilation.program;
  if (found.size() == 1 && !program[found[0]].hasParameters)
    for (const sema::EntryPoint& entry : program.entryPointsOf(compilation.module))
      if (entry.function == program[found[0]].decl && (stages::Drawing | stages::Rays).has(entry.stage))
        return {found[0], entry.stage};
  refuse("'" + name + "' does not name one graphics or ray tracing shader with [shader(\"STAGE\")]");
}

const Kernel& pipelineOf(State& state, const std::string& name, llvm::ArrayRef<std::string> stages) {
  if (!state.device.draws())
    refuse("only the device 'vulkan' draws");
  if (stages.empty())
    refuse("'draw' needs the names of the stages");
  const auto [entry, isNew] = state.kernels.try_emplace(name);
  Kernel& kernel = entry->second;
  if (!isNew)
    return kernel;

  pipeline::Compilation& compilation = state.compilation;
  std::vector<pipeline::ShaderRequest> shaders;
  for (const std::string& stage : stages)
    shaders.push_back(stageNamed(compilation, stage));
  const ir::Module* module =
      compilation.specializeShaders(shaders, {.target = state.device.target(), .plan = state.plan, .isLaunched = true});
  state.requireCompiled();
  if (!module)
    refuse("'" + name + "' cannot be compiled");

  // Whatever it is given, it may read, and write if the type allows.
  kernel.module = *module;
  kernel.accesses.read.insert("");
  kernel.accesses.written.insert("");
  LanguageOptions options = compilation.program.options();
  options.target.bufferLayout = BufferLayout::C;
  kernel.code = require(state.device.load(kernel.module, options, compilation.diagnostics));
  state.requireCompiled();
  return kernel;
}

/// Where the data has more axes than the kernel's index, its slowest ones become one.
std::array<uint32_t, 3> threadsFor(const Item& item, size_t axes) {
  std::array<uint32_t, 3> counts{1, 1, 1};
  if (!item.values.rows.empty())
    return {static_cast<uint32_t>(item.values.rows.size() - 1), 1, 1};
  for (const auto [axis, size] : llvm::enumerate(llvm::reverse(item.values.shape)))
    counts.at(std::min(axis, axes - 1)) *= size;
  return counts;
}

/// The host moves data from one view to another, and into a uniform, so it must come between such launches.
bool takesOtherView(const Step& step, uint32_t item, uint32_t view, bool writes) {
  const auto views = step.viewsByItem.find(item);
  return views != step.viewsByItem.end() && llvm::any_of(views->second, [&](const auto& other) {
           return other.first != view && (writes || other.second);
         });
}

Step& stepFor(std::vector<Step>& steps, const Task& launch) {
  constexpr uint32_t asUniform = UINT32_MAX;
  std::vector<Access> accesses = launch.accesses;
  for (const Uniform& uniform : launch.uniforms)
    accesses.push_back({uniform.item, asUniform});
  const auto conflictsIn = [&](const Step& step) {
    return llvm::any_of(accesses,
                        [&](const Access& each) { return takesOtherView(step, each.item, each.view, each.writes); });
  };

  const bool joins = !steps.empty() && steps.back().takesMore && !conflictsIn(steps.back());
  Step& step = joins ? steps.back() : steps.emplace_back(Step{.takesMore = true});
  for (const Access& access : accesses)
    step.viewsByItem[access.item][access.view] |= access.writes;
  step.needsHostToRepeat |= conflictsIn(step);
  return step;
}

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

/// `launch` has all but its order.
void addLaunch(State& state, Task task, devices::Launch launch) {
  if (state.usedInSet)
    joinSet(state, *state.usedInSet, task.uses);
  const uint32_t index = addTask(state, std::move(task));
  if (llvm::is_contained(launch.groups, 0U))
    return;

  Step& step = stepFor(*state.open, state.tasks[index]);
  launch.after = step.order.add(state.tasks[index].uses);
  step.launches.push_back(std::move(launch));
  step.tasks.push_back(index);
  step.end = state.image.bytes.size();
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
  const std::array<uint32_t, 3> counts =
      threads.like ? threadsFor(state->itemOf(*threads.like), kernel.threadAxes) : threads.counts;
  Block block(*state, kernel);
  const bool runsWholeGroups = kernel.code->hasBarriers || kernel.code->sharedBytes != 0;
  block.limitTo(runsWholeGroups ? std::array{UINT32_MAX, UINT32_MAX, UINT32_MAX} : counts);
  for (const Argument& argument : arguments)
    block.bind(argument);

  devices::Launch launch{.kernel = kernel.code->index, .block = block.start};
  for (const auto [groups, wanted, size] : llvm::zip(launch.groups, counts, kernel.code->groupSize))
    groups = llvm::divideCeil(wanted, size);
  addLaunch(*state, block.finish(name), std::move(launch));
}

void Graph::draw(const Draw& draw, const std::vector<Argument>& arguments) {
  requireRecording(*state, true);
  const auto isSide = [](uint64_t side) { return side != 0 && side <= devices::largestTargetSide; };
  if (draw.size.size() != 2 || !llvm::all_of(draw.size, isSide))
    refuse("the 'size' of a draw is a height and a width, from 1 to " + llvm::Twine(devices::largestTargetSide) +
           ", not " + data::shapeText(draw.size));

  const std::string name = "draw " + llvm::join(draw.stages, ", ");
  const Kernel& kernel = pipelineOf(*state, name, draw.stages);
  Block block(*state, kernel);
  for (const Argument& argument : arguments)
    block.bind(argument);

  const devices::Drawing drawing{.width = static_cast<uint32_t>(draw.size[1]),
                                 .height = static_cast<uint32_t>(draw.size[0]),
                                 .vertices = draw.vertices ? int64_t{*draw.vertices} : -1,
                                 .instances = draw.instances,
                                 .topology = draw.topology,
                                 .depthTest = draw.depthTest};
  addLaunch(*state, block.finish(name),
            {.kernel = kernel.code->index, .block = block.start, .groups = draw.groups, .drawing = drawing});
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
    uses.writes.push_back(data.index);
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
  Step* const outerLoop = std::exchange(state->loop, &loop);
  addGroup(*state, "repeat " + std::to_string(count), add);
  state->open = outer;
  state->loop = outerLoop;
  for (Item* item : blank)
    item->hasContents = false;
  // A loop of launches alone is repeated by the device, without the host.
  if (loop.steps.size() == 1 && loop.steps[0].takesMore && !loop.steps[0].needsHostToRepeat && loop.indices.empty()) {
    loop = Step(std::move(loop.steps[0]));
    loop.repeats = count;
    loop.takesMore = false;
  }
  if (count != 0 && !(loop.steps.empty() && loop.launches.empty()))
    outer->push_back(std::move(loop));
}

void Graph::every(uint32_t period, const std::function<void()>& add) {
  if (!state->loop || period == 0)
    refuse(period == 0 ? "'every' takes a number from 1 up" : "'every' is outside any loop");
  Step group{.period = period};
  std::vector<Step>* const outer = std::exchange(state->open, &group.steps);
  addGroup(*state, "every " + std::to_string(period), add);
  state->open = outer;
  outer->push_back(std::move(group));
}

void Graph::stopIf(const std::string& name, std::vector<Data> reads, std::function<bool()> test) {
  if (!state->loop)
    refuse("'stop' is outside any loop");
  host(name, std::move(reads), {}, [this, test = std::move(test)] { state->isStopping = test(); });
}

} // namespace patois::tasks
