#include "runtime/interpreter/code.h"

#include "runtime/interpreter/scalars.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

namespace patois::interpreter {
namespace {

using flat::Op;
using flat::Type;
using flat::ValueId;
using ir::Intrinsic;

constexpr uint64_t storageAlignment = 8;

Action shortcutFor(Intrinsic which, Type from, Type to) {
  if (which == Intrinsic::Select)
    return Action::Select;

  if (from == Type::Float) {
    switch (which) {
    case Intrinsic::Add: return Action::AddFloat;
    case Intrinsic::Subtract: return Action::SubtractFloat;
    case Intrinsic::Multiply: return Action::MultiplyFloat;
    case Intrinsic::Divide: return Action::DivideFloat;
    case Intrinsic::Less: return Action::LessFloat;
    case Intrinsic::Greater: return Action::GreaterFloat;
    default: return Action::Compute;
    }
  }
  if (isReal(from) || isReal(to))
    return Action::Compute;

  switch (which) {
  case Intrinsic::Add: return Action::AddWhole;
  case Intrinsic::Subtract: return Action::SubtractWhole;
  case Intrinsic::Multiply: return Action::MultiplyWhole;
  case Intrinsic::Convert: return Action::ConvertWhole;
  case Intrinsic::BitAnd: return Action::And;
  case Intrinsic::BitXor: return Action::Xor;
  case Intrinsic::Less: return isSigned(from) ? Action::LessSigned : Action::LessUnsigned;
  case Intrinsic::Equal: return Action::EqualWhole;
  default: return Action::Compute;
  }
}

Action actionFor(Intrinsic which, Type from, Type to) {
  switch (which) {
  case Intrinsic::Barrier: return Action::Barrier;
  case Intrinsic::Fence: return Action::Fence;
  case Intrinsic::WaveLaneIndex: return Action::LaneIndex;
  case Intrinsic::WaveLaneCount: return Action::LaneCount;
  case Intrinsic::WaveBallot: return Action::Ballot;
  case Intrinsic::WaveReadLane: return Action::ReadLane;
  default: return ir::familyOf(which) == ir::Family::Atomic ? Action::Atomic : shortcutFor(which, from, to);
  }
}

bool usesWaves(const flat::Kernel& kernel) {
  for (uint32_t i = 0; i < kernel.functions.size(); ++i) {
    const flat::Function& function = kernel.functions[flat::FunctionId(i)];
    for (uint32_t k = 0; k < function.insts.size(); ++k)
      if (const flat::Inst& inst = function.insts[flat::InstId(k)];
          inst.op == Op::Intrinsic && ir::familyOf(inst.intrinsic) == ir::Family::Wave)
        return true;
  }
  return false;
}

class RoutineWriter {
public:
  RoutineWriter(Code& code, flat::FunctionId id)
      : code(code), steps(code.steps), function(code.kernel.functions[id]), routine(code.routines[id.index]),
        countsIterations(code.hasWaves || !code.kernel.marks.empty()) {}

  void run() {
    numberRegisters();
    routine.firstStep = here();
    block(function.body);
  }

private:
  static constexpr uint32_t unnumbered = UINT32_MAX;

  void numberRegisters() {
    routine.registers.assign(function.values.size(), unnumbered);
    uint32_t next = function.results.size();
    for (const ValueId parameter : function.blocks[function.body].parameters)
      routine.registers[parameter.index] = next++;

    routine.firstConstant = next;
    for (const flat::Value::Kind kind : {flat::Value::Constant, flat::Value::Variable, flat::Value::Computed})
      for (auto [index, number] : llvm::enumerate(routine.registers))
        if (const flat::Value& value = function.values[ValueId(index)]; value.kind == kind && number == unnumbered) {
          number = next++;
          addInitial(value);
        }

    size_t mostCarried = 0;
    for (uint32_t i = 0; i < function.insts.size(); ++i)
      if (const flat::Inst& inst = function.insts[flat::InstId(i)]; inst.op == Op::Loop) {
        mostCarried = std::max(mostCarried, inst.operands.size());
        counters[flat::InstId(i)] = next++;
      }
    firstSpare = next;
    routine.registerCount = next + mostCarried;
    code.mostRegisters = std::max(code.mostRegisters, routine.registerCount);
  }

  void addInitial(const flat::Value& value) {
    if (value.kind == flat::Value::Constant) {
      routine.constants.push_back(isReal(value.type) ? realWord(value.type, llvm::bit_cast<double>(value.bits))
                                                     : static_cast<Word>(value.bits));
    } else if (value.kind == flat::Value::Variable) {
      routine.variableOffsets.push_back(routine.storageBytes);
      routine.storageBytes += llvm::alignTo(value.bits, storageAlignment);
    }
  }

  uint32_t here() const { return steps.size(); }
  uint32_t registerOf(ValueId value) const { return routine.registers[value.index]; }
  Type typeOf(ValueId value) const { return function.values[value].type; }

  uint32_t add(Step step) {
    step.inst = current;
    steps.push_back(step);
    return here() - 1;
  }

  void move(uint32_t to, uint32_t from) {
    if (to != from)
      add({.action = Action::Move, .to = to, .a = from});
  }

  void set(uint32_t to, Word value) {
    add({.action = Action::Set, .to = to, .a = llvm::Lo_32(value), .b = llvm::Hi_32(value)});
  }

  /// With the instruction's own result and operands.
  Step& addPlain(Action action) {
    Step step{.action = action,
              .operandCount = static_cast<uint8_t>(current->operands.size()),
              .intrinsic = current->intrinsic};
    for (const auto [field, operand] : llvm::zip(std::array{&step.a, &step.b, &step.c}, current->operands))
      *field = registerOf(operand);
    if (!current->operands.empty())
      step.from = typeOf(current->operands[0]);
    if (!current->results.empty()) {
      step.type = typeOf(current->results[0]);
      step.to = registerOf(current->results[0]);
    }
    return steps[add(step)];
  }

  void block(flat::BlockId id) {
    for (const flat::InstId inst : function.blocks[id].insts)
      instruction(inst);
  }

  void instruction(flat::InstId id) {
    const flat::Inst& inst = *(current = &function.insts[id]);
    switch (inst.op) {
    case Op::Intrinsic: intrinsic(inst); break;
    case Op::Call: call(inst); break;
    case Op::Launch: addPlain(Action::Launch); break;
    case Op::Shared: set(registerOf(inst.results[0]), addressOf(Segment::Shared)); break;
    case Op::Table:
      set(registerOf(inst.results[0]), addressOf(Segment::Tables, code.tableOffsets[inst.immediates[0]]));
      break;
    case Op::GroupId: addPlain(Action::GroupId).a = inst.immediates[0]; break;
    case Op::LocalIndex: addPlain(Action::LocalIndex); break;
    case Op::Offset: addPlain(Action::Offset).c = inst.immediates[0]; break;
    case Op::Load: addPlain(Action::Load); break;
    case Op::Store: addPlain(Action::Store).type = typeOf(inst.operands[1]); break;
    case Op::Copy: addPlain(Action::Copy).c = inst.immediates[0]; break;
    case Op::Clear: addPlain(Action::Clear).c = inst.immediates[0]; break;
    case Op::If:
    case Op::Loop:
    case Op::Switch:
    case Op::Region: control(id); break;
    case Op::Exit:
      for (const auto [result, value] : llvm::zip(function.insts[inst.target].results, inst.operands))
        move(registerOf(result), registerOf(value));
      exits[inst.target].push_back(add({.action = Action::Jump}));
      break;
    case Op::Next: repeat(inst); break;
    case Op::Return:
      for (const auto [index, value] : llvm::enumerate(inst.operands))
        move(index, registerOf(value));
      add({.action = Action::Return});
      break;
    case Op::Assembly:
    case Op::Unreachable:
    case Op::Stop: add({.action = Action::Stop}); break;
    }
  }

  void intrinsic(const flat::Inst& inst) {
    if (inst.intrinsic != Intrinsic::Watch) {
      Step& step = addPlain(Action::Compute);
      step.action = actionFor(inst.intrinsic, step.from, step.type);
    } else if (inst.results.empty()) {
      add({.action = Action::Mark, .a = static_cast<uint32_t>(inst.immediates[0])});
    } else {
      addPlain(Action::Unset);
    }
  }

  void call(const flat::Inst& inst) {
    const flat::Function& callee = code.kernel.functions[inst.callee];
    if (callee.isCold)
      add({.action = Action::Report});

    const uint32_t firstResult = routine.registerCount;
    for (const auto [index, argument] : llvm::enumerate(inst.operands))
      move(firstResult + callee.results.size() + index, registerOf(argument));
    add({.action = Action::Call, .a = inst.callee.index, .c = routine.registerCount});
    for (const auto [index, result] : llvm::enumerate(inst.results))
      move(registerOf(result), firstResult + index);
  }

  /// One carried value may be the next of another, so those are set aside first.
  void repeat(const flat::Inst& next) {
    const flat::Values& carried = function.blocks[function.insts[next.target].blocks[0]].parameters;
    llvm::SmallVector<uint32_t> sources;
    for (const auto [index, value] : llvm::enumerate(next.operands)) {
      const bool isOverwritten = llvm::is_contained(llvm::ArrayRef(carried).take_front(index), value);
      sources.push_back(isOverwritten ? firstSpare + index : registerOf(value));
      move(sources.back(), registerOf(value));
    }
    for (const auto [parameter, source] : llvm::zip(carried, sources))
      move(registerOf(parameter), source);

    if (countsIterations)
      add({.action = Action::Increment, .to = counters[next.target]});
    add({.action = Action::Jump, .to = heads[next.target]});
  }

  void loop(flat::InstId id) {
    const flat::Inst& inst = function.insts[id];
    for (const auto [parameter, value] : llvm::zip(function.blocks[inst.blocks[0]].parameters, inst.operands))
      move(registerOf(parameter), registerOf(value));

    const size_t number = routine.loops.size();
    if (countsIterations) {
      routine.loops.push_back({.firstStep = here(), .counter = counters[id]});
      set(counters[id], 0);
    }
    heads[id] = here();
    block(inst.blocks[0]);
    if (countsIterations)
      routine.loops[number].endStep = here();
  }

  void branch(const flat::Inst& inst) {
    const uint32_t selector = registerOf(inst.operands[0]);
    // By block. The first block of an `If` follows its test.
    llvm::SmallVector<uint32_t> jumps;
    if (inst.op == Op::If) {
      jumps = {unnumbered, add({.action = Action::JumpUnless, .a = selector})};
    } else {
      for (const int64_t label : inst.immediates)
        jumps.push_back(
            add({.action = Action::JumpIfEqual, .a = selector, .b = llvm::Lo_32(label), .c = llvm::Hi_32(label)}));
      jumps.push_back(add({.action = Action::Jump}));
    }

    for (const auto [jump, inner] : llvm::zip(jumps, inst.blocks)) {
      if (jump != unnumbered)
        steps[jump].to = here();
      block(inner);
    }
  }

  void control(flat::InstId id) {
    const flat::Inst& inst = function.insts[id];
    if (inst.op == Op::Loop)
      loop(id);
    else if (inst.op == Op::Region)
      block(inst.blocks[0]);
    else
      branch(inst);

    // What would have jumped to a last exit now comes to the same place without it.
    llvm::SmallVector<uint32_t>& leaving = exits[id];
    const bool endsInExit = inst.op != Op::Loop && !leaving.empty() && leaving.back() == here() - 1;
    if (endsInExit) {
      leaving.pop_back();
      steps.pop_back();
    }
    for (const uint32_t jump : leaving)
      steps[jump].to = here();
  }

  Code& code;
  std::vector<Step>& steps;
  const flat::Function& function;
  Routine& routine;
  bool countsIterations;
  const flat::Inst* current = nullptr;
  uint32_t firstSpare = 0;
  llvm::DenseMap<flat::InstId, uint32_t> counters;
  llvm::DenseMap<flat::InstId, uint32_t> heads;
  llvm::DenseMap<flat::InstId, llvm::SmallVector<uint32_t>> exits;
};

} // namespace

Code::Code(flat::Kernel flattened)
    : kernel(std::move(flattened)), routines(kernel.functions.size()), hasWaves(usesWaves(kernel)) {
  for (const std::string& table : kernel.tables) {
    tables.resize(llvm::alignTo(tables.size(), storageAlignment));
    tableOffsets.push_back(tables.size());
    llvm::append_range(tables, table);
  }

  for (uint32_t i = 0; i < kernel.functions.size(); ++i)
    RoutineWriter(*this, flat::FunctionId(i)).run();
}

} // namespace patois::interpreter
