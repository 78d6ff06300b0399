#include "compiler/targets/shader/sums/survey.h"

#include "analysis/base/stable_sort.h"
#include "analysis/ir/resources.h"
#include "analysis/ir/walk.h"
#include "compiler/transforms/passes.h"

#include <llvm/ADT/STLExtras.h>

namespace patois::shader::sums {

using namespace ir;

namespace {

constexpr uint64_t unknownIterations = 64;
constexpr uint64_t mostAdditions = 1 << 20;

bool is(const Inst& inst, Intrinsic which) { return inst.op == Op::Intrinsic && inst.intrinsic == which; }

std::optional<Buffer> bufferOf(const Module& module, const Function& function, ValueId value) {
  const Inst* inst = definitionOf(function, value);
  if (!inst)
    return std::nullopt;
  std::optional<Buffer> buffer;
  if (inst->op == Op::GlobalAddress && module.globals[GlobalId(inst->immediates[0])].kind == GlobalKind::Parameter)
    buffer.emplace();
  else if (llvm::is_contained({Op::Load, Op::FieldAddress, Op::Extract}, inst->op) ||
           is(*inst, Intrinsic::BlockContents))
    buffer = bufferOf(module, function, inst->operands[0]);
  if (buffer)
    buffer->steps.emplace_back(*inst, function.typeOf(value));
  return buffer;
}

class Survey {
public:
  explicit Survey(const Module& module) : module(module), types(module.types) {}

  std::vector<Candidate> run() {
    std::vector<FunctionId> order = transforms::reachableFunctions(module);
    calls[order.back()] = 1;
    for (const FunctionId id : llvm::reverse(order)) {
      const Function& function = module.functions[id];
      if (function.body)
        block(function, sumsIn(types, function), function.body, calls.lookup(id));
    }

    llvm::erase_if(candidates,
                   [&](const Candidate& each) { return observesAll || llvm::is_contained(observed, each.buffer); });
    stableSort(candidates, std::greater(), &Candidate::additions);
    return std::move(candidates);
  }

private:
  void block(const Function& function, const llvm::DenseSet<InstId>& sums, BlockId id, uint64_t runs) {
    for (const InstId each : function.blocks[id].insts) {
      const Inst& inst = function.insts[each];
      const uint64_t bound = inst.op == Op::Loop ? inst.immediates[0] : 1;
      for (const BlockId inner : inst.blocks)
        block(function, sums, inner, std::min(runs * (bound == 0 ? unknownIterations : bound), mostAdditions));

      if (inst.op == Op::Call)
        calls[inst.callee] = std::min(calls[inst.callee] + runs, mostAdditions);
      if (sums.contains(each))
        add(function, inst.operands[0], runs);
      else
        access(function, inst);
    }
  }

  void add(const Function& function, ValueId pointer, uint64_t runs) {
    const std::optional<Cell> cell = cellOf(module, function, pointer);
    if (!cell)
      return observe(function, pointer);
    const auto known = llvm::find_if(candidates, [&](const Candidate& each) { return each.buffer == cell->buffer; });
    (known == candidates.end() ? candidates.emplace_back(Candidate{cell->buffer}) : *known).additions += runs;
  }

  void access(const Function& function, const Inst& inst) {
    if (inst.op == Op::Intrinsic)
      observesAll |= mayPublish(function, inst);
    if (inst.op == Op::Store && cellOf(module, function, inst.operands[0]))
      return;
    if (inst.op == Op::Load || inst.op == Op::Store)
      observe(function, inst.operands[0]);
    if (inst.op == Op::Call)
      for (const ValueId argument : inst.operands)
        if (types[function.typeOf(argument)].kind == TypeKind::Pointer)
          observe(function, argument);
  }

  bool mayPublish(const Function& function, const Inst& inst) const {
    if (inst.intrinsic == Intrinsic::MemoryBarrier)
      return (constantOf(function, inst.operands[0]).value_or(OrdersDevice) & OrdersDevice) != 0;
    if (familyOf(inst.intrinsic) == Family::Atomic)
      return !definedBy(function, rootOf(function, inst.operands[0]), Op::GlobalAddress);
    return llvm::is_contained({Intrinsic::Fence, Intrinsic::Assembly, Intrinsic::SpirvAsm}, inst.intrinsic);
  }

  void observe(const Function& function, ValueId pointer) {
    const ValueId root = rootOf(function, pointer);
    const Inst* source = definitionOf(function, root);
    // The caller answers for what it passes by address.
    const bool isPassed = llvm::is_contained(function.blocks[function.body].parameters, root) &&
                          types[function.typeOf(root)].space == AddressSpace::Thread;
    if (isPassed || (source && (source->op == Op::Variable || source->op == Op::GlobalAddress ||
                                is(*source, Intrinsic::BlockContents))))
      return;
    if (!source || !is(*source, Intrinsic::BufferElement)) {
      observesAll = true;
      return;
    }
    if (!traitsOf(types[function.typeOf(source->operands[0])]).isWritable)
      return;
    const std::optional<Buffer> buffer = bufferOf(module, function, source->operands[0]);
    if (buffer)
      observed.push_back(*buffer);
    else
      observesAll = true;
  }

  const Module& module;
  const TypeTable& types;
  llvm::DenseMap<FunctionId, uint64_t> calls;
  std::vector<Candidate> candidates;
  std::vector<Buffer> observed;
  bool observesAll = false;
};

} // namespace

/// However each is loaded, the same fields of the same global lead to it.
bool Buffer::operator==(const Buffer& other) const {
  const auto pathOf = [](const Buffer& buffer) {
    llvm::SmallVector<int64_t> path;
    for (const Inst& step : llvm::make_first_range(buffer.steps))
      llvm::append_range(path, step.immediates);
    return path;
  };
  return pathOf(*this) == pathOf(other);
}

ValueId Buffer::load(Builder& out) const {
  ValueId value;
  for (auto [step, type] : steps) {
    step.results.clear();
    step.operands.assign(value ? 1 : 0, value);
    value = out.emit(type, std::move(step));
  }
  return value;
}

std::optional<Cell> cellOf(const Module& module, const Function& function, ValueId pointer) {
  const TypeTable& types = module.types;
  const Inst* element = definedBy(function, pointer, Intrinsic::BufferElement);
  const Type& pointee = types[types[function.typeOf(pointer)].element];
  if (!element || pointee.kind != TypeKind::Scalar || pointee.scalar != Scalar::Float ||
      bitWidth(types[function.typeOf(element->operands[1])].scalar) != 32)
    return std::nullopt;
  std::optional<Buffer> buffer = bufferOf(module, function, element->operands[0]);
  return buffer ? std::optional(Cell{std::move(*buffer), element->operands[1]}) : std::nullopt;
}

llvm::DenseSet<InstId> sumsIn(const TypeTable& types, const Function& function) {
  llvm::DenseSet<InstId> sums;
  forEachInst(function, function.body, [&](InstId id) {
    const Inst& inst = function.insts[id];
    for (const ValueId operand : inst.operands)
      if (const InstId source = function.values[operand].definition)
        sums.erase(source);
    if (!is(inst, Intrinsic::AtomicAdd))
      return;
    const Type& term = types[function.typeOf(inst.operands[1])];
    if (term.kind == TypeKind::Scalar && (term.scalar == Scalar::Float || term.scalar == Scalar::Double))
      sums.insert(id);
  });
  return sums;
}

std::optional<llvm::SmallVector<ValueId>> keysOf(const Module& module, const Function& function, ValueId pointer) {
  llvm::SmallVector<ValueId> keys;
  const Inst* step = definitionOf(function, pointer);
  for (; step && familyOf(step->op) == OpFamily::Step; step = definitionOf(function, pointer)) {
    llvm::append_range(keys, llvm::drop_begin(step->operands));
    pointer = step->operands[0];
  }
  const bool isElement = step && (is(*step, Intrinsic::BufferElement) || is(*step, Intrinsic::PointerOffset));
  if (isElement && bufferOf(module, function, step->operands[0]))
    keys.push_back(step->operands[1]);
  else if (!step || step->op != Op::GlobalAddress)
    return std::nullopt;

  llvm::erase_if(keys, [&](ValueId key) { return constantOf(function, key).has_value(); });
  const auto isWord = [&](ValueId key) { return bitWidth(module.types[function.typeOf(key)].scalar) == 32; };
  return llvm::all_of(keys, isWord) ? std::optional(keys) : std::nullopt;
}

std::vector<Candidate> findCandidates(const Module& module) { return Survey(module).run(); }

} // namespace patois::shader::sums
