// Functions and control flow. Lanes that part ways are masked off and wait where their paths meet again. A kernel
// with barriers is a coroutine, which LLVM splits at each of them.
#include "compiler/targets/cpu/compile.h"
#include "compiler/targets/cpu/emitter.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVectorExtras.h>

#include <cstddef>

namespace patois::cpu {

using namespace flat;

namespace {

/// Cheaper to run with no lane active than to jump over.
bool isCheap(const Function& function, BlockId block) {
  constexpr size_t fewInstructions = 12;
  const std::vector<InstId>& insts = function.blocks[block].insts;
  return insts.size() <= fewInstructions && llvm::all_of(insts, [&](InstId id) {
           const Inst& inst = function.insts[id];
           const ir::IntrinsicInfo& info = ir::infoOf(inst.intrinsic);
           const bool isSimple = (info.effect == ir::Effect::Elementwise && info.family != ir::Family::Transcendental &&
                                  info.family != ir::Family::Bits) ||
                                 inst.intrinsic == ir::Intrinsic::BitCast;
           return inst.op == Op::Exit || inst.op == Op::Next || (inst.op == Op::Intrinsic && isSimple);
         });
}

} // namespace

Ref ModuleEmitter::declare(const std::string& name, LLVMTypeRef result, llvm::ArrayRef<LLVMTypeRef> parameters,
                           bool isExported) {
  llvm::SmallVector<LLVMTypeRef, 8> types(parameters);
  Ref function = LLVMAddFunction(module, name.c_str(), LLVMFunctionType(result, types.data(), types.size(), 0));
  if (!isExported)
    LLVMSetLinkage(function, LLVMInternalLinkage);
  Code::addAttribute(function, "nounwind");
  return function;
}

void ModuleEmitter::run() {
  for (const std::string& bytes : kernel.tables) {
    Ref contents = LLVMConstStringInContext2(LLVMGetModuleContext(module), bytes.data(), bytes.size(), true);
    Ref table = tables.emplace_back(LLVMAddGlobal(module, LLVMTypeOf(contents), "table"));
    LLVMSetInitializer(table, contents);
    LLVMSetGlobalConstant(table, true);
    LLVMSetLinkage(table, LLVMPrivateLinkage);
    LLVMSetAlignment(table, 16);
  }
  LLVMContextRef context = LLVMGetModuleContext(module);
  Ref width = LLVMAddGlobal(module, LLVMInt32TypeInContext(context), lanesSymbol);
  LLVMSetInitializer(width, LLVMConstInt(LLVMInt32TypeInContext(context), lanes, 0));
  LLVMSetGlobalConstant(width, true);

  LLVMTypeRef pointer = Code::typeOf(context, Type::Address, 1);
  FunctionEmitter(*this, divergence.variantOf(kernel.entry, {}), declare(startSymbol, pointer, {pointer}, true))
      .emitEntry();
  if (!kernel.hasBarriers)
    return;
  Code code(module, declare(resumeSymbol, LLVMInt32TypeInContext(context), {pointer}, true), 1);
  Ref frame = LLVMGetParam(code.function, 0);
  Ref isDone = code.intrinsic("llvm.coro.done", {}, {frame});
  code.choose(isDone, [] {}, [&] { code.intrinsic("llvm.coro.resume", {}, {frame}); });
  LLVMBuildRet(code.builder, code.select(isDone, code.constant(Type::UInt32, 0), code.constant(Type::UInt32, 1)));
}

Ref ModuleEmitter::functionFor(const Variant& variant) {
  if (Ref known = functions.lookup(&variant))
    return known;
  const Function& function = kernel.functions[variant.function];
  LLVMContextRef context = LLVMGetModuleContext(module);
  llvm::SmallVector<LLVMTypeRef, 8> parameters = {Code::typeOf(context, Type::Address, 1)};
  if (lanes > 1)
    parameters.push_back(Code::typeOf(context, Type::Bool, lanes));
  for (const ValueId id : function.blocks[function.body].parameters)
    parameters.push_back(Code::typeOf(context, function.values[id].type, variant.varies[id.index] ? lanes : 1));
  llvm::SmallVector<LLVMTypeRef, 8> results;
  for (const auto [type, merge] : llvm::zip(function.results, variant.constructs.at({}).exits))
    results.push_back(Code::typeOf(context, type, merge.varies ? lanes : 1));

  // The prefix keeps a user's `sinf` apart from the C library's.
  Ref declared = declare("slang." + function.name, LLVMStructTypeInContext(context, results.data(), results.size(), 0),
                         parameters);
  if (function.isCold)
    Code::addAttribute(declared, "cold");
  if (function.isCold || function.isLarge())
    Code::addAttribute(declared, "noinline");
  functions[&variant] = declared;
  FunctionEmitter(*this, variant, declared).emitFunction();
  return declared;
}

Ref FunctionEmitter::gangField(Type type, size_t offset) {
  Ref address = code.offset(LLVMGetParam(code.function, 0), code.constant(Type::UInt64, static_cast<int64_t>(offset)));
  return code.load(code.typeOf(type), address, bytesOf(type), offset != offsetof(Gang, hasStopped));
}

void FunctionEmitter::emitEntry() {
  const uint32_t threads = parent.kernel.threadsInGroup();
  if (code.lanes > 1 && threads % code.lanes == 0) {
    mask = LLVMConstAllOnes(code.typeOf(Type::Bool, true));
  } else if (code.lanes > 1) {
    Ref index = code.binary(LLVMAdd, gangField(Type::UInt32, offsetof(Gang, firstThread)), code.ramp(Type::UInt32, 1));
    mask = code.compare(LLVMIntULT, index, code.constant(Type::UInt32, threads));
  }
  Ref null = LLVMConstNull(code.typeOf(Type::Address));
  if (!parent.kernel.hasBarriers) {
    body();
    LLVMBuildRet(code.builder, null);
    return;
  }

  Code::addAttribute(code.function, "presplitcoroutine");
  Ref id = code.intrinsic("llvm.coro.id", {}, {code.constant(Type::UInt32, frameAlignment), null, null, null});
  std::array arguments{LLVMGetParam(code.function, 0),
                       code.intrinsic("llvm.coro.size", {code.typeOf(Type::UInt64)}, {})};
  std::array types{LLVMTypeOf(arguments[0]), LLVMTypeOf(arguments[1])};
  Ref memory =
      LLVMBuildCall2(code.builder, LLVMFunctionType(types[0], types.data(), types.size(), 0),
                     gangField(Type::Address, offsetof(Gang, allocate)), arguments.data(), arguments.size(), "");
  Ref frame = code.intrinsic("llvm.coro.begin", {}, {id, memory});
  yield = code.newBlock();
  // Otherwise both the start and the resumption hold all that a thread can reach without a barrier.
  suspend(false);
  body();
  suspend(true);
  LLVMBuildUnreachable(code.builder);
  code.moveTo(yield);
  code.intrinsic("llvm.coro.end", {}, {frame, code.constant(Type::Bool, 0), LLVMConstNull(LLVMTypeOf(id))});
  LLVMBuildRet(code.builder, frame);
}

void FunctionEmitter::suspend(bool isFinal) {
  Ref none = LLVMConstNull(LLVMTokenTypeInContext(code.context));
  Ref state = code.intrinsic("llvm.coro.suspend", {}, {none, code.constant(Type::Bool, isFinal ? 1 : 0)});
  LLVMBasicBlockRef resumed = code.newBlock();
  LLVMAddCase(LLVMBuildSwitch(code.builder, state, yield, 1), code.constant(Type::UInt8, 0), resumed);
  code.moveTo(resumed);
}

void FunctionEmitter::emitFunction() {
  unsigned next = 1;
  if (code.lanes > 1)
    mask = LLVMGetParam(code.function, next++);
  for (const ValueId parameter : function.blocks[function.body].parameters)
    values[parameter.index] = LLVMGetParam(code.function, next++);
  Ref result = LLVMGetPoison(LLVMGetReturnType(LLVMGlobalGetValueType(code.function)));
  for (const auto [index, slot] : llvm::enumerate(body()))
    result = LLVMBuildInsertValue(code.builder, result, code.get(slot), index, "");
  LLVMBuildRet(code.builder, result);
}

llvm::SmallVector<Ref, 4> FunctionEmitter::body() {
  enter({}, function.results);
  stop = open.back().end;
  block(function.body);
  code.moveTo(stop);
  return open.back().results;
}

Ref FunctionEmitter::valueOf(ValueId id) {
  const Value& value = function.values[id];
  if (!values[id.index])
    values[id.index] = value.kind == Value::Variable ? variable(value.bits) : code.constant(value.type, value.bits);
  return values[id.index];
}

void FunctionEmitter::block(BlockId id) {
  for (const InstId inst : function.blocks[id].insts)
    instruction(inst);
}

void FunctionEmitter::instruction(InstId id) {
  const Inst& inst = function.insts[id];
  // A fence for this thread alone is no instruction. It only keeps LLVM from moving or merging the accesses.
  if (parent.kernel.isCoherent && (inst.op == Op::Load || inst.op == Op::Store || inst.op == Op::Copy) &&
      llvm::any_of(inst.operands, [&](ValueId operand) { return typeOf(operand) == Type::Address; }))
    LLVMBuildFence(code.builder, LLVMAtomicOrderingSequentiallyConsistent, 1, "");

  if (parent.keepsSums && privateAddresses.mayObserveSums(inst))
    settleSums(valueOf(inst.operands[0]));
  if (parent.keepsSums && privateAddresses.maySynchronize(inst))
    settleSums(nullptr);
  if (isSum(inst))
    return sum(inst);

  Ref result = nullptr;
  switch (inst.op) {
  case Op::Intrinsic: result = intrinsic(inst); break;
  case Op::Launch: result = gangField(Type::Address, offsetof(Gang, launch)); break;
  case Op::Shared: result = gangField(Type::Address, offsetof(Gang, shared)); break;
  case Op::Table: result = parent.tables[inst.immediates[0]]; break;
  case Op::GroupId: result = gangField(Type::UInt32, offsetof(Gang, group) + 4 * inst.immediates[0]); break;
  case Op::LocalIndex:
    result = code.binary(LLVMAdd, gangField(Type::UInt32, offsetof(Gang, firstThread)), code.ramp(Type::UInt32, 1));
    break;
  case Op::Load: result = load(typeOf(inst.results[0]), addressOf(inst.operands[0]), inst.immediates[0] != 0); break;
  case Op::Store: store(typeOf(inst.operands[1]), addressOf(inst.operands[0]), valueOf(inst.operands[1])); break;
  case Op::Offset: offset(inst); break;
  case Op::Copy:
  case Op::Clear: fill(inst); break;
  case Op::Call: call(id); break;
  case Op::Assembly: llvm_unreachable("this target takes no assembly");
  case Op::If:
  case Op::Loop:
  case Op::Switch:
  case Op::Region: control(id); break;
  case Op::Exit:
  case Op::Next:
  case Op::Return: leave(inst); break;
  case Op::Unreachable: LLVMBuildUnreachable(code.builder); break;
  case Op::Stop:
    code.store(code.offset(LLVMGetParam(code.function, 0), code.constant(Type::UInt64, offsetof(Gang, hasStopped))),
               code.constant(Type::UInt32, 1), 4);
    code.jump(stop);
    break;
  }
  if (result)
    values[inst.results[0].index] = code.spreadIf(variant.varies[inst.results[0].index], result);
}

void FunctionEmitter::call(InstId id) {
  const Inst& inst = function.insts[id];
  llvm::SmallVector<Ref, 8> arguments = {LLVMGetParam(code.function, 0)};
  if (mask)
    arguments.push_back(mask);
  for (const ValueId operand : inst.operands)
    arguments.push_back(valueOf(operand));
  Ref results = code.call(parent.functionFor(*variant.callees.lookup(id)), arguments);
  if (parent.kernel.functions[inst.callee].mayStop)
    code.continueIf(
        code.compare(LLVMIntEQ, gangField(Type::UInt32, offsetof(Gang, hasStopped)), code.constant(Type::UInt32, 0)),
        stop);
  for (const auto [index, result] : llvm::enumerate(inst.results))
    values[result.index] =
        code.spreadIf(variant.varies[result.index], LLVMBuildExtractValue(code.builder, results, index, ""));
}

void FunctionEmitter::enter(InstId id, llvm::ArrayRef<Type> results) {
  Open& entered = open.emplace_back(Open{.inst = id, .construct = &variant.constructs.at(id), .end = code.newBlock()});
  for (const auto [type, merge] : llvm::zip(results, entered.construct->exits)) {
    entered.results.push_back(code.slot(code.typeOf(type, merge.varies)));
    // Otherwise the last iteration of an enclosing loop would seem to be live here.
    if (merge.blends)
      code.set(entered.results.back(), LLVMGetUndef(code.typeOf(type, true)));
  }
  entered.resume = entered.end;
  if (entered.construct->gathers || entered.construct->leaks) {
    entered.exited = code.slot(LLVMTypeOf(mask));
    code.set(entered.exited, LLVMConstNull(LLVMTypeOf(mask)));
  }
}

void FunctionEmitter::control(InstId id) {
  const Inst& inst = function.insts[id];
  Ref before = mask;
  enter(id, llvm::map_to_vector(inst.results, [&](ValueId result) { return typeOf(result); }));
  if (inst.op == Op::Loop)
    loop(inst);
  else if (inst.op == Op::Region)
    block(inst.blocks[0]);
  else if (variant.varies[inst.operands[0].index])
    split(inst);
  else
    branch(inst);

  const Open closed = std::move(open.back());
  open.pop_back();
  code.moveTo(closed.end);
  mask = before;
  if (closed.construct->leaks)
    mask = code.get(closed.exited);
  if (closed.construct->leaks && closed.construct->gathers)
    code.continueIf(code.any(mask), nearestResume(0));
  for (const auto [result, slot] : llvm::zip(inst.results, closed.results))
    values[result.index] = code.get(slot);
}

void FunctionEmitter::branch(const Inst& inst) {
  const auto arms = llvm::map_to_vector(inst.blocks, [&](BlockId) { return code.newBlock(); });
  if (inst.op == Op::If) {
    LLVMBuildCondBr(code.builder, valueOf(inst.operands[0]), arms[0], arms[1]);
  } else {
    Ref table = LLVMBuildSwitch(code.builder, valueOf(inst.operands[0]), arms.back(), inst.immediates.size());
    for (const auto [label, arm] : llvm::zip(inst.immediates, arms))
      LLVMAddCase(table, code.constant(typeOf(inst.operands[0]), label), arm);
  }
  Ref before = mask;
  for (const auto [inner, arm] : llvm::zip(inst.blocks, arms)) {
    code.moveTo(arm);
    mask = before;
    block(inner);
  }
}

void FunctionEmitter::split(const Inst& inst) {
  Ref selector = valueOf(inst.operands[0]);
  Ref rest = mask;
  llvm::SmallVector<Ref, 2> masks;
  for (size_t i = 0; i + 1 < inst.blocks.size(); ++i) {
    Ref chosen = inst.op == Op::If
                     ? selector
                     : code.compare(LLVMIntEQ, selector, code.constant(typeOf(inst.operands[0]), inst.immediates[i]));
    masks.push_back(code.binary(LLVMAnd, rest, chosen));
    rest = code.binary(LLVMXor, rest, masks.back());
  }
  masks.push_back(rest);
  for (const auto [inner, active] : llvm::zip(inst.blocks, masks)) {
    LLVMBasicBlockRef after = open.back().resume = code.newBlock();
    if (!isCheap(function, inner))
      code.continueIf(code.any(active), after);
    mask = active;
    block(inner);
    code.moveTo(after);
  }
  code.jump(open.back().end);
}

void FunctionEmitter::loop(const Inst& inst) {
  const Values& parameters = function.blocks[inst.blocks[0]].parameters;
  Open& entered = open.back();
  for (const auto [parameter, initial] : llvm::zip(parameters, inst.operands)) {
    entered.carried.push_back(code.slot(code.typeOf(typeOf(parameter), variant.varies[parameter.index])));
    code.set(entered.carried.back(), valueOf(initial));
  }
  entered.top = code.newBlock();
  if (entered.exited) {
    entered.continued = code.slot(LLVMTypeOf(mask));
    code.set(entered.continued, mask);
  }
  code.jump(entered.top);
  if (entered.construct->gathers) {
    code.moveTo(entered.resume = code.newBlock());
    LLVMBuildCondBr(code.builder, code.any(code.get(entered.continued)), entered.top, entered.end);
  }
  code.moveTo(entered.top);
  if (entered.continued) {
    mask = code.get(entered.continued);
    code.set(entered.continued, LLVMConstNull(LLVMTypeOf(mask)));
  }
  for (const auto [parameter, slot] : llvm::zip(parameters, entered.carried))
    values[parameter.index] = code.get(slot);
  block(inst.blocks[0]);
}

LLVMBasicBlockRef FunctionEmitter::nearestResume(size_t outermost) {
  for (const Open& candidate : llvm::reverse(llvm::drop_begin(open, outermost)))
    if (candidate.construct->gathers)
      return candidate.resume;
  return nullptr;
}

void FunctionEmitter::leave(const Inst& inst) {
  const auto target = llvm::find_if(open, [&](const Open& candidate) { return candidate.inst == inst.target; });
  const bool isNext = inst.op == Op::Next;
  const auto& merges = isNext ? target->construct->nexts : target->construct->exits;
  for (const auto [slot, merge, value] : llvm::zip(isNext ? target->carried : target->results, merges, inst.operands))
    code.set(slot, merge.blends ? code.select(mask, valueOf(value), code.get(slot)) : valueOf(value));
  if (Ref waiting = isNext ? target->continued : target->exited)
    code.set(waiting, code.binary(LLVMOr, code.get(waiting), mask));
  if (target->construct->gathers)
    code.jump(nearestResume(target - open.begin()));
  else
    code.jump(isNext ? target->top : target->end);
}

} // namespace patois::cpu
