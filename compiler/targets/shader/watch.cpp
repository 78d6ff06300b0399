// Optimising forgets which variable a value was in, so under `-g2` each new value is first handed to a `Watch`, which
// nothing removes or moves.
#include "analysis/ir/builder.h"
#include "analysis/ir/walk.h"
#include "compiler/targets/shader/passes.h"
#include "compiler/transforms/passes.h"

#include <llvm/ADT/STLExtras.h>

namespace patois::shader {

using ir::Op;
using ir::TypeKind;
using ir::ValueId;

namespace {

class Watcher {
public:
  Watcher(Job& job, ir::Function& function)
      : job(job), types(job.source.types), function(function), out(types, function) {}

  void run() {
    out.place = function.place;
    watchBlock(function.body);
  }

private:
  /// Plain data, and little enough of it to be loaded after each change.
  bool isShown(ir::TypeId id) const {
    constexpr uint32_t longestArray = 64;
    const ir::Type& type = types[id];
    if (type.kind == TypeKind::Array)
      return type.count != 0 && type.count <= longestArray && isShown(type.element);
    if (type.kind == TypeKind::Struct)
      return llvm::all_of(type.fields, [&](const ir::Field& field) { return isShown(field.type); });
    return type.kind == TypeKind::Scalar || type.kind == TypeKind::Vector || type.kind == TypeKind::Matrix;
  }

  bool isPointer(ValueId value) const { return types[function.typeOf(value)].kind == TypeKind::Pointer; }

  void watch(int64_t number, llvm::ArrayRef<ValueId> value) {
    out.append({.op = Op::Intrinsic,
                .intrinsic = ir::Intrinsic::Watch,
                .operands = {value.begin(), value.end()},
                .immediates = {number}});
  }

  void declare(ValueId value, uint32_t position) {
    const Name name = function.values[value].name;
    const ir::TypeId type = isPointer(value) ? types[function.typeOf(value)].element : function.typeOf(value);
    if (!name || name.text().starts_with("$") || !isShown(type))
      return;

    // A parameter that is changed is copied to a variable of its name.
    const auto parameter = isPointer(value) && position == 0 ? parameters.find(name) : parameters.end();
    if (parameter != parameters.end()) {
      numbers[value] = parameter->second;
      parameters.erase(parameter);
      return;
    }

    const int64_t number = numbers[value] = static_cast<int64_t>(job.shader.watched.size());
    job.shader.watched.push_back({name, out.place, position});
    if (position != 0 && !isPointer(value))
      parameters[name] = number;
    const bool hasValue =
        !isPointer(value) || (position != 0 && function.parameters[position - 1].passing == ir::Passing::InOut);
    hasValue ? watch(number, isPointer(value) ? out.load(value) : value) : watch(number, {});
  }

  void watchChanges(const ir::Inst& inst) {
    for (const ValueId operand : llvm::ArrayRef(inst.operands).drop_back(inst.op == Op::Store ? 1 : 0))
      if (const ValueId root = ir::rootOf(function, operand); isPointer(operand) && numbers.contains(root))
        watch(numbers[root], out.load(root));
  }

  void watchBlock(ir::BlockId block) {
    const std::vector<ir::InstId> insts = std::exchange(function.blocks[block].insts, {});
    out.block = block;
    for (const auto [index, parameter] : llvm::enumerate(function.blocks[block].parameters))
      declare(parameter, block == function.body ? index + 1 : 0);

    for (const ir::InstId id : insts) {
      const ir::Inst& inst = function.insts[id];
      function.blocks[block].insts.push_back(id);
      for (const ir::BlockId nested : inst.blocks)
        watchBlock(nested);

      out.block = block;
      out.place = inst.place;
      if (inst.op == Op::Store || inst.op == Op::Call)
        watchChanges(inst);
      for (const ValueId result : inst.results)
        if (inst.op == Op::Variable || !isPointer(result))
          declare(result, 0);
    }
  }

  Job& job;
  ir::TypeTable& types;
  ir::Function& function;
  ir::Builder out;
  /// Indices into `Shader::watched`.
  llvm::DenseMap<ValueId, int64_t> numbers;
  llvm::DenseMap<Name, int64_t> parameters;
};

} // namespace

void watchVariables(Job& job) {
  if (job.options.debugLevel != DebugLevel::Variables || job.target() != Target::Spirv)
    return;

  for (const ir::FunctionId id : transforms::reachableFunctions(job.source)) {
    const bool isWrapper =
        llvm::any_of(job.source.entryPoints, [&](const ir::EntryPoint& entry) { return entry.function == id; });
    if (ir::Function& function = job.source.functions[id]; !function.fromLibrary && !isWrapper && function.place)
      Watcher(job, function).run();
  }
}

} // namespace patois::shader
