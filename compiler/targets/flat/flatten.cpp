#include "compiler/targets/flat/counters.h"
#include "compiler/targets/flat/flattener.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace patois::flat {

namespace {

constexpr Message<std::string> notSupported{92001, "{0} is not supported on this device"};
constexpr Message<std::string, std::string, std::string> tooLarge{
    92002, "this kernel needs {0} bytes of {1}, and the device allows {2}"};

bool isInBody(const ir::Function& function, ir::BlockId block, llvm::function_ref<bool(const ir::Inst&)> wanted) {
  return block && llvm::any_of(function.blocks[block].insts, [&](ir::InstId id) {
           const ir::Inst& inst = function.insts[id];
           return wanted(inst) ||
                  llvm::any_of(inst.blocks, [&](ir::BlockId inner) { return isInBody(function, inner, wanted); });
         });
}

} // namespace

Kernel flatten(const ir::Module& module, Layouts& layouts, const Options& options, const TargetOptions& target,
               Diagnostics& diagnostics) {
  const size_t earlier = diagnostics.size();
  Memories usual(layouts, false);
  KernelFlattener first(module, usual, options, target, diagnostics);
  Kernel kernel = first.run(module.entryPoints[0]);
  if (!first.exposesThreadLayout)
    return kernel;

  diagnostics.resize(earlier);
  Memories alike(layouts, true);
  return KernelFlattener(module, alike, options, target, diagnostics).run(module.entryPoints[0]);
}

Kernel KernelFlattener::run(const ir::EntryPoint& entry) {
  const ir::Function& source = module.functions[entry.function];
  kernel.groupSize = entry.groupSize;
  kernel.isPrecise = target.floatingPoint == "precise" || module.hasPrecise;
  kernel.isFast = target.floatingPoint == "fast" && !kernel.isPrecise;
  kernel.isCoherent = module.hasCoherent;
  placeGlobals();
  kernel.entry = kernel.functions.add({.name = source.name});
  FunctionFlattener(*this, kernel.functions[kernel.entry]).writeEntry(entry);
  if (options.countsWork)
    addCounters(kernel, options.takesSums);
  for (uint32_t i = 0; i < kernel.functions.size(); ++i)
    kernel.hasLargeFunction |= kernel.functions[FunctionId(i)].isLarge();

  llvm::DenseMap<FunctionId, uint64_t> known;
  kernel.threadBytes = threadBytesOf(kernel.entry, known);
  const auto limit = [&](uint64_t bytes, uint64_t most, const char* what) {
    if (bytes > most)
      diagnostics.push_back(
          {.code = tooLarge.code,
           .place = source.place,
           .message = fillMessage(tooLarge.format, {std::to_string(bytes), what, std::to_string(most)})});
  };
  limit(kernel.threadBytes, options.mostThreadBytes, "storage for each thread");
  limit(kernel.sharedBytes, options.mostSharedBytes, "'groupshared' memory");
  return std::move(kernel);
}

void KernelFlattener::placeGlobals() {
  for (uint32_t i = 0; i < module.globals.size(); ++i) {
    const ir::Global& global = module.globals[ir::GlobalId(i)];
    if (tables.of(ir::GlobalId(i))) {
      globalOffsets.push_back(0);
      continue;
    }
    const bool isParameter = global.kind == ir::GlobalKind::Parameter;
    uint64_t& end = isParameter                             ? kernel.launchBytes
                    : global.kind == ir::GlobalKind::Static ? staticBytes
                                                            : kernel.sharedBytes;
    Cells& memory = isParameter ? memories.uniforms : cells;
    const layout::Extent extent = memory.extentOf(global.type);
    globalOffsets.push_back(llvm::alignTo(end, extent.alignment));
    end = globalOffsets.back() + extent.size;
    kernel.globals.push_back({ir::GlobalId(i), {global.type, &memory.layout, memory.space}, globalOffsets.back()});
  }
  kernel.parameterOffsets = globalOffsets;
}

FunctionId KernelFlattener::functionFor(ir::FunctionId id, transforms::Phase phase) {
  if (const FunctionId known = functions.lookup({id, phase})) {
    if (llvm::is_contained(active, id)) {
      kernel.needsPlainThreads = true;
      // Its body is unfinished, so it may yet stop.
      kernel.functions[known].mayStop = true;
    }
    return known;
  }
  const FunctionId flat = functions[{id, phase}] = kernel.functions.add({.name = module.functions[id].name});
  FunctionFlattener(*this, kernel.functions[flat]).writeFunction(id, phase);
  return flat;
}

FunctionId KernelFlattener::reporter() {
  if (!reporterId) {
    reporterId = kernel.functions.add({.name = "report", .isCold = true});
    FunctionFlattener(*this, kernel.functions[reporterId]).writeReporter();
  }
  return reporterId;
}

bool KernelFlattener::isInlined(ir::FunctionId id) {
  constexpr uint32_t smallBody = 48;
  const ir::Function& function = module.functions[id];
  if (llvm::is_contained(active, id))
    return false;
  // A reference may point into any space, and only the caller knows which. A fault in the library is the caller's.
  const bool hasReferences =
      module.types[function.result].kind == ir::TypeKind::Pointer ||
      llvm::any_of(function.parameters, [](const ir::Parameter& p) { return p.passing == ir::Passing::Reference; });
  const bool isSmallLeaf = function.insts.size() <= smallBody &&
                           !isInBody(function, function.body, [](const ir::Inst& i) { return i.op == ir::Op::Call; });
  return hasReferences || function.fromLibrary || isSmallLeaf || reachesBarrier(id);
}

bool KernelFlattener::reachesBarrier(ir::FunctionId id) {
  if (const auto [entry, isNew] = barriers.try_emplace(id, false); !isNew)
    return entry->second;
  const ir::Function& function = module.functions[id];
  const bool reaches = isInBody(function, function.body, [&](const ir::Inst& inst) {
    return (inst.op == ir::Op::Intrinsic && inst.intrinsic == ir::Intrinsic::Barrier) ||
           (inst.op == ir::Op::Call && reachesBarrier(inst.callee));
  });
  return barriers[id] = reaches;
}

uint64_t KernelFlattener::threadBytesOf(FunctionId id, llvm::DenseMap<FunctionId, uint64_t>& known) {
  if (const auto [entry, isNew] = known.try_emplace(id, 0); !isNew)
    return entry->second;
  const Function& function = kernel.functions[id];
  uint64_t bytes = 0;
  for (uint32_t i = 0; i < function.insts.size(); ++i)
    if (const FunctionId callee = function.insts[InstId(i)].callee)
      bytes = std::max(bytes, threadBytesOf(callee, known));
  for (uint32_t i = 0; i < function.values.size(); ++i)
    if (const Value& value = function.values[ValueId(i)]; value.kind == Value::Variable)
      bytes += value.bits;
  return known[id] = bytes;
}

int64_t KernelFlattener::addSite(Site site) {
  kernel.sites.push_back(std::move(site));
  return static_cast<int64_t>(kernel.sites.size()) - 1;
}

void KernelFlattener::unsupported(Place place, const llvm::Twine& what) {
  const std::string message = fillMessage(notSupported.format, {what.str()});
  if (llvm::none_of(diagnostics, [&](const Diagnostic& d) { return d.place == place && d.message == message; }))
    diagnostics.push_back({.code = notSupported.code, .place = place, .message = message});
}

} // namespace patois::flat
