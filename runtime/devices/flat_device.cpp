#include "runtime/devices/flat_device.h"

#include "runtime/devices/kernel_cache.h"

namespace patois::devices {

namespace {

/// All that machine code depends on. Places are not among it, so moving a line compiles nothing.
class Contents {
public:
  explicit Contents(const flat::Kernel& kernel) {
    addAll(kernel.groupSize);
    add(kernel.entry.index, kernel.isPrecise, kernel.isFast, kernel.isCoherent, kernel.hasBarriers,
        kernel.needsPlainThreads, kernel.threadBytes, kernel.strings.size());
    for (const std::string& each : llvm::concat<const std::string>(kernel.strings, kernel.preludes, kernel.tables))
      addAll(each);
    for (uint32_t i = 0; i < kernel.functions.size(); ++i)
      addFunction(kernel.functions[flat::FunctionId(i)]);
  }

  llvm::StringRef bytes() const {
    return {reinterpret_cast<const char*>(words.data()), sizeof(uint64_t) * words.size()};
  }

private:
  template <typename... Numbers>
  void add(Numbers... numbers) {
    (words.push_back(static_cast<uint64_t>(numbers)), ...);
  }
  void addAll(const auto& items) {
    add(items.size());
    for (const auto& item : items)
      if constexpr (requires { item.index; })
        add(item.index);
      else
        add(item);
  }

  void addFunction(const flat::Function& function) {
    add(function.body.index, function.mayStop, function.isCold, function.insts.size(), function.values.size(),
        function.blocks.size());
    addAll(function.results);
    for (uint32_t i = 0; i < function.insts.size(); ++i) {
      const flat::Inst& inst = function.insts[flat::InstId(i)];
      add(inst.op, inst.intrinsic, inst.target.index, inst.callee.index);
      addAll(inst.operands);
      addAll(inst.results);
      addAll(inst.blocks);
      addAll(inst.immediates);
    }
    for (uint32_t i = 0; i < function.values.size(); ++i) {
      const flat::Value& value = function.values[flat::ValueId(i)];
      add(value.type, value.kind, value.bits);
    }
    for (uint32_t i = 0; i < function.blocks.size(); ++i) {
      addAll(function.blocks[flat::BlockId(i)].parameters);
      addAll(function.blocks[flat::BlockId(i)].insts);
    }
  }

  std::vector<uint64_t> words;
};

void addLayouts(data::Kernel& kernel, const LanguageOptions& options) {
  kernel.layout = std::make_unique<layout::Layout>(kernel.module->types, options.rowMajorMatrices);
  kernel.layouts = std::make_unique<flat::Layouts>(kernel.module->types, options);
}

} // namespace

flat::Kernel flattenInto(data::Kernel& kernel, const ir::Module& module, const flat::Options& limits,
                         const LanguageOptions& options, Diagnostics& diagnostics) {
  addLayouts(kernel, options);
  flat::Kernel flattened = flat::flatten(module, *kernel.layouts, limits, options.target, diagnostics);
  static_cast<flat::Interface&>(kernel) = flattened;
  return flattened;
}

llvm::Error FlatDevice::compile(ir::Module& module, const LanguageOptions& options, data::Kernel& kernel,
                                Diagnostics& diagnostics) {
  flat::Options limits = flatOptions();
  limits.countsWork = countsWork;
  const flat::Kernel flattened = flattenInto(kernel, module, limits, options, diagnostics);
  if (hasErrors(diagnostics))
    return llvm::Error::success();
  kernel.codeKey = digestOf({identity(), options.optimizes ? "-O1" : "-O0", Contents(flattened).bytes()});
  if (const auto cached = findCached(kernel.codeKey))
    return loadCode(kernel, *cached);
  llvm::Expected<std::string> code = generate(flattened, options.optimizes);
  if (!code)
    return code.takeError();
  storeCached(kernel.codeKey, *code);
  return loadCode(kernel, *code);
}

const data::Kernel* FlatDevice::reload(const ir::Module& parameters, const LanguageOptions& options,
                                       const flat::Interface& interface, llvm::StringRef codeKey) {
  const auto code = findCached(codeKey);
  if (!code)
    return nullptr;
  data::Kernel& kernel = addKernel(parameters);
  static_cast<flat::Interface&>(kernel) = interface;
  addLayouts(kernel, options);
  return llvm::errorToBool(loadCode(kernel, *code)) ? nullptr : &kernel;
}

} // namespace patois::devices
