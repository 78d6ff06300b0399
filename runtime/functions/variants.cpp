// Compiles one way of calling a function, and finds where its launch block has each input.
#include "analysis/ir/walk.h"
#include "compiler/driver/formats.h"
#include "compiler/probe/probe.h"
#include "compiler/transforms/passes.h"
#include "runtime/data/binder.h"
#include "runtime/data/scalars.h"
#include "runtime/functions/model.h"
#include "runtime/tasks/kernels.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Sequence.h>

namespace patois::functions {
namespace {

llvm::Expected<mapping::Signature> addKernel(specialize::Specializer& specializer, TermId kernel,
                                             const mapping::Mapping& mapping) {
  if (!mapping.mode)
    specializer.addEntryPoint(kernel);
  else if (llvm::Error error = mapping::addDerivativeEntry(specializer, kernel, *mapping.mode))
    return error;
  return mapping::describeKernel(specializer, kernel);
}

/// What is stored in a tensor is no output of the call, so its derivative would reach nobody.
bool differentiatesStores(const ir::Module& module) {
  return llvm::any_of(llvm::seq(module.functions.size()), [&](uint32_t index) {
    const ir::Function& function = module.functions[ir::FunctionId(index)];
    return function.body && function.fromLibrary && function.name.starts_with("AtomicAdd.store");
  });
}

llvm::Expected<mapping::Signature> addFunction(specialize::Specializer& specializer, TermId term,
                                               mapping::Mapping& mapping, bool onlyDescribes) {
  specializer.declareShaderParameters();
  const ir::FunctionId function = specializer.functionFor(term);
  if (!specializer.defineReachable(function))
    return mapping::Signature();

  const bool storedBefore = differentiatesStores(specializer.module);
  llvm::Expected<mapping::Signature> signature = mapping::describeFunction(specializer, function);
  if (!signature || onlyDescribes)
    return signature;
  mapping::addMappedEntry(specializer, function, *signature, mapping);
  if (!storedBefore && differentiatesStores(specializer.module))
    return llvm::createStringError("it stores into a DiffTensorView: return that value, or make it a kernel");
  return signature;
}

void widen(mapping::Signature& signature) {
  for (Leaf& leaf : llvm::concat<Leaf>(signature.inputs, signature.outputs))
    if (isReal(leaf.scalar))
      leaf.scalar = Scalar::Double;
}

std::vector<bool> findNeeded(const Variant& variant) {
  llvm::DenseSet<ir::GlobalId> reached;
  for (const ir::FunctionId id : transforms::reachableFunctions(variant.module)) {
    const ir::Function& function = variant.module.functions[id];
    ir::forEachInst(function, function.body, [&](ir::InstId each) {
      if (const ir::Inst& inst = function.insts[each]; inst.op == ir::Op::GlobalAddress)
        reached.insert(ir::GlobalId(inst.immediates[0]));
    });
  }

  std::vector<bool> isNeeded;
  for (const auto [index, parameter] : llvm::enumerate(variant.signature.parameters))
    isNeeded.push_back(parameter.isGlobal ? reached.contains(parameter.global) : !variant.mapping.takesDefault[index]);
  return isNeeded;
}

class SlotFinder {
public:
  explicit SlotFinder(const Variant& variant) : binder(*variant.kernel), types(variant.module.types) {}

  Variant::Slots find(const Leaf& leaf) {
    slots = {};
    if (leaf.kind == Leaf::Numbers) {
      addNumbers(leaf.path, leaf.shape);
    } else if (leaf.kind == Leaf::Buffer) {
      addBuffer(leaf.path);
    } else if (leaf.derivative == Leaf::Carried) {
      addTensor(leaf.path + ".primal");
      addTensor(leaf.path + ".diff.diff");
    } else {
      addTensor(leaf.path);
    }
    return slots;
  }

  data::Binder binder;

private:
  void addNumbers(const std::string& path, llvm::ArrayRef<int64_t> shape) {
    if (shape.empty())
      return slots.offsets.push_back(require(binder.locate(path)).second);
    for (int64_t i = 0; i < shape[0]; ++i)
      addNumbers(path + "[" + std::to_string(i) + "]", shape.drop_front());
  }

  void addTensor(const std::string& path) {
    addNumbers(path + ".__data", {});
    addNumbers(path + ".__strides", {4});
    addNumbers(path + ".__lastStride", {});
    addNumbers(path + ".__sizes", {4});
    addNumbers(path + ".__lastSize", {});
    addNumbers(path + ".__rank", {});
  }

  void addBuffer(const std::string& path) {
    const auto [id, offset] = require(binder.locate(path));
    const ir::Type& type = types[id];
    slots.offsets = {offset};
    if (type.kind == ir::TypeKind::Resource)
      slots.offsets.push_back(offset + layout::addressBytes);
    if (type.kind == ir::TypeKind::Resource && type.resource == ir::ResourceKind::ByteAddressBuffer)
      return;

    layout::Layout& rules = binder.rulesAt(path);
    const std::vector<data::PlacedScalar> scalars = data::scalarsOf(rules, type.element);
    slots.stride = rules.strideOf(type.element, ir::AddressSpace::Device);
    const Scalar first = scalars.empty() ? Scalar::UInt8 : scalars[0].scalar;
    const bool isPacked = llvm::all_of(llvm::enumerate(scalars), [&](const auto& each) {
      return each.value() == data::PlacedScalar{first, each.index() * data::bytesOf(first)};
    });
    if (isPacked && slots.stride == scalars.size() * data::bytesOf(first))
      slots.scalar = first;
  }

  const ir::TypeTable& types;
  Variant::Slots slots;
};

void prepareBlock(Variant& variant) {
  SlotFinder finder(variant);
  for (const Leaf& leaf : variant.signature.inputs) {
    const bool isNeeded = variant.isNeeded[leaf.parameter];
    if (isNeeded && leaf.kind == Leaf::Unusable)
      refuse(Failure::Type, leaf, "is of a type that no array can stand for");
    variant.slots.push_back(isNeeded && !leaf.path.empty() ? finder.find(leaf) : Variant::Slots());
  }

  variant.threadLimit = require(finder.binder.locate(tasks::threadLimitName)).second;
  variant.block = std::move(finder.binder.image);
  variant.block.unbound.clear();
  const mapping::Mapping& mapping = variant.mapping;
  for (const mapping::Stream& stream : llvm::concat<const mapping::Stream>(mapping.inputs, mapping.seeds))
    if (stream.address)
      variant.block.addresses.erase(variant.kernel->parameterOffsets[stream.address.index]);
}

} // namespace

void Model::specialize(const Function& function, devices::Groups groupSize, Variant& variant, bool onlyDescribes) {
  const specialize::Options options{
      .target = device->target(), .plan = driver::planFor(device->target()), .isForDevice = true, .isLaunched = true};
  specialize::Specialization specialization(compilation().program, compilation().module, options);
  const mapping::Mapping asked = variant.mapping;
  std::string problem;
  specialize::Specializer& made = specialization.run([&](specialize::Specializer& attempt) {
    variant.mapping = asked;
    auto signature = function.isKernel ? addKernel(attempt, function.term, asked)
                                       : addFunction(attempt, function.term, variant.mapping, onlyDescribes);
    problem = llvm::toString(std::move(signature).moveInto(variant.signature));
  });

  requireSound(made.diagnostics);
  if (!problem.empty())
    throw Failure(Failure::Other, "'" + function.name + "' cannot be called so: " + problem);
  variant.module = std::move(made.module);
  if (function.isKernel && !onlyDescribes)
    variant.module.entryPoints[0].groupSize = groupSize;
  if (settings.widens)
    widen(variant.signature);
}

std::unique_ptr<Variant> Model::compile(const Function& function, const mapping::Mapping& mapping,
                                        devices::Groups groupSize) {
  auto variant = std::make_unique<Variant>();
  variant->mapping = mapping;
  specialize(function, groupSize, *variant, false);

  ir::Module& module = variant->module;
  Diagnostics diagnostics;
  tasks::addThreadLimit(module);
  transforms::optimize(module);
  transforms::checkAssertions(module, transforms::Undecided::AreCheckedLater, diagnostics);
  requireSound(diagnostics);
  if (settings.widens && !probe::widenReals(module))
    throw Failure(Failure::Other, "'" + function.name + "' reads the bits of a real, so it cannot compute in double");

  variant->kernel = require(device->load(module, compilation().program.options(), diagnostics));
  requireSound(diagnostics);
  if (!function.isKernel && (variant->kernel->hasBarriers || variant->kernel->sharedBytes != 0))
    throw Failure(Failure::Other, "'" + function.name + "' needs a group of threads, so only a kernel can call it");

  variant->isNeeded = findNeeded(*variant);
  prepareBlock(*variant);
  return variant;
}

} // namespace patois::functions
