#include "runtime/functions/call.h"

#include "runtime/functions/block.h"

#include <llvm/ADT/STLExtras.h>

namespace patois::functions {

using autodiff::Mode;
using mapping::Access;

namespace {

constexpr int64_t mostThreads = int64_t{1} << 31;
constexpr uint64_t mostThreadsInGroup = 1024;

bool isMapped(const Leaf& leaf) { return leaf.kind == Leaf::Numbers && leaf.path.empty(); }

const Array* given(const Arrays& arrays, size_t index) {
  return index < arrays.size() && arrays[index] ? &*arrays[index] : nullptr;
}

devices::Groups usualGroupSize(devices::Groups threads) {
  return threads[2] > 1   ? devices::Groups{8, 8, 4}
         : threads[1] > 1 ? devices::Groups{16, 16, 1}
                          : devices::Groups{256, 1, 1};
}

} // namespace

Call::Call(Model& model, Function& function, const Request& request)
    : model(model), function(function), signature(function.signature), request(request), mapping{request.mode} {
  const auto least = request.mode == Mode::Backward ? Differentiability::Backward : Differentiability::Forward;
  if (request.mode && function.differentiability < least)
    throw Failure(Failure::Type, "'" + function.name + "' has no " +
                                     (request.mode == Mode::Backward ? "backward" : "forward") +
                                     " derivative: mark it [Differentiable]");
  if (request.mode && !signature.withoutDerivatives.empty())
    throw Failure(Failure::Type,
                  "'" + function.name + "' cannot be differentiated from here: " + signature.withoutDerivatives);

  findDefaults();
  if (function.isKernel) {
    planGrid();
    return;
  }

  for (const auto [index, leaf] : llvm::enumerate(signature.inputs))
    if (const Array* array = isMapped(leaf) ? given(request.inputs, index) : nullptr)
      admit(*array, leaf, "");
  if (broadcast.count() > mostThreads)
    throw Failure(Failure::Value, "a call has at most 2^31 threads, not " + shapeText(broadcast.shape()));
  threads[0] = broadcast.count();

  const Shape shape = broadcast.shape();
  const llvm::StringRef role = request.mode == Mode::Backward ? "the gradient of " : "the tangent of ";
  for (const auto [index, leaf] : llvm::enumerate(seededLeaves()))
    if (const Array* seed = isMapped(leaf) ? given(seeds(), index) : nullptr) {
      if (leaf.derivative != Leaf::Carried)
        refuse(Failure::Type, leaf, "has no derivative");
      admit(*seed, leaf, role);
      if (broadcast.shape() != shape)
        refuse(Failure::Value, leaf,
               "has the shape " + shapeText(seed->shape) + ", which is more than the call's " + shapeText(shape), role);
    }
  planAnswers();
  planStreams();
}

const Arrays& Call::seeds() const { return request.mode == Mode::Backward ? request.seeds : request.derivatives; }

const std::vector<Leaf>& Call::seededLeaves() const {
  static const std::vector<Leaf> none;
  return !request.mode ? none : request.mode == Mode::Backward ? signature.outputs : signature.inputs;
}

const std::vector<Leaf>& Call::answeredLeaves() const {
  return request.mode == Mode::Backward ? signature.inputs : signature.outputs;
}

void Call::findDefaults() {
  for (const mapping::Parameter& parameter : signature.parameters)
    mapping.takesDefault.push_back(static_cast<bool>(parameter.defaulted));
  for (const auto [index, leaf] : llvm::enumerate(signature.inputs))
    if (given(request.inputs, index))
      mapping.takesDefault[leaf.parameter] = false;

  for (const auto [index, leaf] : llvm::enumerate(signature.inputs))
    if (!given(request.inputs, index) && !mapping.takesDefault[leaf.parameter] &&
        !signature.parameters[leaf.parameter].isGlobal)
      refuse(Failure::Type, leaf,
             leaf.kind == Leaf::Unusable ? "is of a type that no array can stand for" : "is missing");
}

/// One value may come from the host to any device.
void Call::admit(const Array& array, const Leaf& leaf, llvm::StringRef role) {
  requireScalar(array, leaf.scalar, leaf, role);
  broadcast.include(array, leaf, role);
  if (array.device != onHost || array.shape.size() != leaf.shape.size())
    requireDevice(array, model.settings.device, leaf, role);
}

void Call::planAnswers() {
  for (const auto [index, leaf] : llvm::enumerate(answeredLeaves())) {
    std::optional<Answer>& answer = answers.emplace_back();
    if (request.mode && (leaf.derivative != Leaf::Carried || !isMapped(leaf)))
      continue;

    if (request.mode != Mode::Backward) {
      Shape shape = broadcast.shape();
      llvm::append_range(shape, leaf.shape);
      answer = {denseArray(leaf.scalar, std::move(shape))};
    } else if (const Array* input = given(request.inputs, index); input && request.wanted[index]) {
      answer = {denseArray(leaf.scalar, input->shape)};
      answer->isSum = broadcast.accessOf(answer->array, leaf) != Access::Dense;
      answer->array.scalar = answer->isSum ? Scalar::Double : leaf.scalar;
    }
    if (answer)
      answer->array.device = model.settings.device;
  }
}

/// What has no leading axes is shared however many threads there are, so that their number makes no new variant.
Access Call::accessOf(const Array& array, const Leaf& leaf) const {
  const bool isOneValue = array.shape.size() == leaf.shape.size();
  if (isOneValue && (array.device != model.settings.device || array.isDenseFrom(0)))
    return Access::Shared;
  return broadcast.accessOf(array, leaf);
}

void Call::planStreams() {
  llvm::SmallVector<std::pair<const Array*, const Leaf*>, 8> arrays;
  const auto gather = [&](const Arrays& all, const std::vector<Leaf>& leaves) {
    for (const auto [index, leaf] : llvm::enumerate(leaves))
      arrays.emplace_back(isMapped(leaf) ? given(all, index) : nullptr, &leaf);
  };
  gather(request.inputs, signature.inputs);
  gather(seeds(), seededLeaves());
  for (const auto [answer, leaf] : llvm::zip(answers, answeredLeaves()))
    arrays.emplace_back(answer ? &answer->array : nullptr, &leaf);
  broadcast.simplify(llvm::to_vector<8>(llvm::make_filter_range(arrays, [](const auto& each) { return each.first; })));

  mapping.inputs.resize(signature.inputs.size());
  mapping.seeds.resize(seededLeaves().size());
  mapping.answers.resize(answers.size());
  const auto* next = arrays.begin();
  for (auto* streams : {&mapping.inputs, &mapping.seeds, &mapping.answers})
    for (mapping::Stream& stream : *streams) {
      if (const auto [array, leaf] = *next++; array)
        stream.access = streams == &mapping.answers ? broadcast.accessOf(*array, *leaf) : accessOf(*array, *leaf);
      if (stream.access == Access::Strided)
        mapping.rank = broadcast.sizes().size();
    }
}

void Call::planGrid() {
  if (request.threads.has_value() == request.groups.has_value())
    throw Failure(Failure::Type, "'" + function.name + "' is a kernel: give it either threads= or groups=");
  if (function.groupSize && request.groupSize && function.groupSize != request.groupSize)
    throw Failure(Failure::Value, "'" + function.name + "' has its own group size, from [numthreads]");
  if (request.groups && !function.groupSize && !request.groupSize)
    throw Failure(Failure::Type, "'" + function.name + "' has no [numthreads], so groups= needs group_size=");

  groupSize = function.groupSize  ? *function.groupSize
              : request.groupSize ? *request.groupSize
                                  : usualGroupSize(*request.threads);
  const auto isTooLong = [](uint32_t size) { return size == 0 || size > mostThreadsInGroup; };
  if (llvm::any_of(groupSize, isTooLong) || isTooLong(groupSize[0] * groupSize[1] * groupSize[2]))
    throw Failure(Failure::Value, "a group has from 1 to 1024 threads");

  for (size_t axis = 0; axis < threads.size(); ++axis) {
    const int64_t count =
        request.threads ? request.threads->at(axis) : int64_t{request.groups->at(axis)} * groupSize.at(axis);
    if (count > mostThreads)
      throw Failure(Failure::Value, "a launch has at most 2^31 threads along an axis");
    threads.at(axis) = count;
  }
}

std::string Call::run() {
  const Variant& variant = model.variantOf(function, mapping, groupSize);
  Block block(variant, model.settings);
  for (const auto [index, leaf] : llvm::enumerate(signature.inputs)) {
    if (!variant.isNeeded[leaf.parameter])
      continue;
    const Array* array = given(request.inputs, index);
    if (!array)
      refuse(Failure::Type, leaf, "is missing: it is a global that '" + function.name + "' uses");
    if (isMapped(leaf))
      block.setStream(variant.mapping.inputs[index], *array, broadcast.stridesOf(*array, leaf));
    else
      block.setUniform(index, *array, given(request.derivatives, index));
  }

  for (const auto [index, stream] : llvm::enumerate(variant.mapping.seeds))
    if (stream.access != Access::Absent)
      block.setStream(stream, *seeds()[index], broadcast.stridesOf(*seeds()[index], seededLeaves()[index]));
  for (const auto [answer, stream, leaf] : llvm::zip(answers, variant.mapping.answers, answeredLeaves()))
    if (answer)
      block.setStream(stream, answer->array, broadcast.stridesOf(answer->array, leaf));
  for (const auto [axis, parameter] : llvm::enumerate(variant.mapping.sizes))
    block.set(parameter, static_cast<uint32_t>(broadcast.sizes()[axis + 1]));

  devices::Groups groups{};
  for (const auto [count, total, size] : llvm::zip(groups, threads, groupSize))
    count = llvm::divideCeil(total, size);
  if (llvm::is_contained(groups, 0U))
    return "";

  const bool runsWholeGroups = variant.kernel->hasBarriers || variant.kernel->sharedBytes != 0;
  block.image.write(variant.threadLimit,
                    runsWholeGroups ? devices::Groups{UINT32_MAX, UINT32_MAX, UINT32_MAX} : threads);
  return model.launch(variant, block.image, groups, request.stream, request.waits);
}

} // namespace patois::functions
