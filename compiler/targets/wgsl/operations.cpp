// WGSL's values, memory, arithmetic, atomics and waves.
#include "analysis/ir/walk.h"
#include "compiler/targets/wgsl/printer.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/bit.h>
#include <llvm/Support/FormatVariadic.h>

#include <cmath>

namespace patois::wgsl {

using ir::Intrinsic;
using ir::TypeKind;
using llvm::formatv;

namespace {

std::string functionFor(Intrinsic which) {
  constexpr std::pair<Intrinsic, const char*> renamed[] = {{Intrinsic::CountBits, "countOneBits"},
                                                           {Intrinsic::Ddx, "dpdx"},
                                                           {Intrinsic::Ddy, "dpdy"},
                                                           {Intrinsic::DdxCoarse, "dpdxCoarse"},
                                                           {Intrinsic::DdyCoarse, "dpdyCoarse"},
                                                           {Intrinsic::DdxFine, "dpdxFine"},
                                                           {Intrinsic::DdyFine, "dpdyFine"}};
  for (const auto& [each, name] : renamed)
    if (each == which)
      return name;
  const llvm::StringRef name = ir::infoOf(which).name;
  return llvm::toLower(name.front()) + name.drop_front().str();
}

} // namespace

Expr Printer::constant(Scalar scalar, int64_t bits) {
  const std::string type = scalarName(scalar);
  if (scalar == Scalar::Bool)
    return {bits != 0 ? "true" : "false", true, true};
  if (scalar == Scalar::Int32 && static_cast<int32_t>(bits) == INT32_MIN)
    return {"i32(-2147483648)", true, true};
  if (scalar == Scalar::Int32)
    return {std::to_string(static_cast<int32_t>(bits)) + "i", static_cast<int32_t>(bits) >= 0, true};
  if (!isReal(scalar))
    return {std::to_string(static_cast<uint32_t>(bits)) + "u", true, true};
  const auto value = llvm::bit_cast<double>(bits);
  if (std::isfinite(static_cast<float>(value)))
    return {digitsOf(value, Scalar::Float) + (scalar == Scalar::Half ? "h" : "f"), !std::signbit(value), true};
  // No constant expression may be infinite, or not a number.
  const std::string name = names.local("bits");
  line(formatv("var {0} = {1:x}u;", name, llvm::bit_cast<uint32_t>(static_cast<float>(value))));
  return {formatv("{0}(bitcast<f32>({1}))", type, name)};
}

Expr Printer::construct(TypeId type, llvm::ArrayRef<ValueId> parts) {
  const bool isSplat = types[type].kind == TypeKind::Vector && llvm::all_equal(parts);
  Expr whole = call(typeName(type), isSplat ? parts.take_front() : parts);
  whole.isConstant = llvm::all_of(parts, [&](ValueId part) { return expr(part).isConstant; });
  return whole;
}

Expr Printer::partOf(const Expr& place, TypeId type, uint32_t index) {
  Expr part = place;
  part.text += types[type].kind == TypeKind::Vector ? "[" + std::to_string(index) + "]" : step(type, index);
  part.path.push_back(types[type].kind == TypeKind::Struct ? index : 0);
  return part;
}

Expr Printer::load(const Expr& place, TypeId type) {
  const bool holdsBools = holdsSharedBools(place.global, type);
  if (holdsBools && types[type].kind <= TypeKind::Vector)
    return {typeName(type) + "(" + place.text + ")"};
  if (!holdsBools && !holdsAtomics(place.global, place.path))
    return {place.text};
  if (types[type].kind == TypeKind::Scalar)
    return {formatv(isReal(types[type].scalar) ? "bitcast<f32>(atomicLoad(&{0}))" : "atomicLoad(&{0})", place.text)};
  std::vector<std::string> parts;
  for (uint32_t i = 0; i < ir::elementCount(types[type]); ++i)
    parts.push_back(load(partOf(place, type, i), ir::elementType(types[type], i)).text);
  return {typeName(type) + "(" + llvm::join(parts, ", ") + ")"};
}

void Printer::store(const Expr& place, TypeId type, const Expr& value) {
  const bool holdsBools = holdsSharedBools(place.global, type);
  if (holdsBools && types[type].kind <= TypeKind::Vector)
    return line(formatv("{0} = {1}({2});", place.text, shapeName(Scalar::UInt32, types[type]), value.text));
  if (!holdsBools && !holdsAtomics(place.global, place.path))
    return line(place.text + " = " + value.text + ";");
  if (types[type].kind == TypeKind::Scalar)
    return line(
        formatv(isReal(types[type].scalar) ? "atomicStore(&{0}, bitcast<u32>({1}));" : "atomicStore(&{0}, {1});",
                place.text, value.text));
  const std::string whole = variable("stored", type, value.text);
  for (uint32_t i = 0; i < ir::elementCount(types[type]); ++i)
    store(partOf(place, type, i), ir::elementType(types[type], i), {whole + step(type, i)});
}

bool Printer::needsNames(const ir::Inst& inst) const {
  return inst.op == ir::Op::Intrinsic &&
         (inst.intrinsic == Intrinsic::Remainder || ir::infoOf(inst.intrinsic).effect >= ir::Effect::Reads);
}

Expr Printer::bufferCount(const ir::Inst& inst) {
  return {"arrayLength(&" + expr(inst.operands[0]).text + step(shapeOf(inst.operands[0]).element, 0) + ")"};
}

Expr Printer::arithmetic(const ir::Inst& inst) {
  const TypeId type = function->typeOf(inst.results[0]);
  const ir::Type& shape = types[type];
  const Intrinsic which = inst.intrinsic;
  // WGSL refuses a constant expression that overflows or divides by zero, where it would run the same quietly.
  const ValueId last = inst.operands.back();
  const bool shifts = which == Intrinsic::ShiftLeft || which == Intrinsic::ShiftRight;
  const std::optional<int64_t> known = ir::constantOf(*function, last);
  const bool isSafe = known && (shifts ? *known >= 0 && *known < 32 : *known != 0);
  const bool restricts =
      shifts || ((which == Intrinsic::Divide || which == Intrinsic::Remainder) && !isReal(shape.scalar));
  const bool isConstant = llvm::all_of(inst.operands, [&](ValueId operand) { return expr(operand).isConstant; });
  const Expr kept = expr(last);
  const auto restore = llvm::make_scope_exit([&] { exprs[last] = kept; });
  if (isConstant || (restricts && kept.isConstant && !isSafe))
    exprs[last] = {variable("", function->typeOf(last), kept.text)};
  if (shifts && shapeOf(last).scalar != Scalar::UInt32)
    return {formatv("({0} {1} {2}({3}))", expr(inst.operands[0]).operand(), which == Intrinsic::ShiftLeft ? "<<" : ">>",
                    shapeName(Scalar::UInt32, shape), expr(last).text)};

  switch (which) {
  case Intrinsic::Convert:
    // wgpu cannot convert between `bool` and `f16` in one step.
    if (const Scalar from = shapeOf(last).scalar;
        std::min(from, shape.scalar) == Scalar::Bool && std::max(from, shape.scalar) == Scalar::Half)
      return {typeName(type) + "(" + call(shapeName(Scalar::Float, shape), last).text + ")"};
    return call(typeName(type), last);
  case Intrinsic::BitCast:
    // wgpu cannot cast between a word and a pair of halves.
    if (shape.scalar == Scalar::Half && shape.count == 2 && shapeOf(last).kind == TypeKind::Scalar)
      return {"vec2<f16>(unpack2x16float(" + call("bitcast<u32>", last).text + "))"};
    if (shapeOf(last).scalar == Scalar::Half && shapeOf(last).count == 2 && shape.kind == TypeKind::Scalar)
      return {"bitcast<" + typeName(type) + ">(pack2x16float(" + call("vec2<f32>", last).text + "))"};
    return call("bitcast<" + typeName(type) + ">", last);
  case Intrinsic::Select: return call("select", {inst.operands[2], inst.operands[1], inst.operands[0]});
  case Intrinsic::And:
  case Intrinsic::Or:
    return {expr(inst.operands[0]).operand() + (which == Intrinsic::And ? " & " : " | ") + expr(last).operand(), false};
  case Intrinsic::Remainder:
    // wgpu hands `%` to Vulkan, which leaves the remainder of negative integers undefined.
    if (shape.scalar == Scalar::Int32)
      return {formatv("{0} - ({0} / {1}) * {1}", expr(inst.operands[0]).operand(), expr(last).operand()), false};
    break;
  case Intrinsic::Negate:
    if (shape.scalar == Scalar::UInt32)
      return {zero(type).text + " - " + expr(last).operand(), false};
    break;
  default: break;
  }
  return operatorOf(inst).value_or(call(functionFor(which), inst.operands));
}

Expr Printer::atomic(const ir::Inst& inst) {
  const Expr& cell = expr(inst.operands[0]);
  const TypeId type = function->typeOf(inst.results[0]);
  const Intrinsic which = inst.intrinsic;
  if (!cell.global)
    unsupported("an atomic operation on a texture");
  if (which == Intrinsic::AtomicLoad)
    return load(cell, type);
  const std::string& value = expr(inst.operands.back()).text;
  const bool compares = which == Intrinsic::AtomicCompareExchange;
  if (!compares && !isReal(types[type].scalar))
    return {functionFor(which) + "(&" + cell.text + ", " + value + ")"};
  if (which == Intrinsic::AtomicExchange)
    return {formatv("bitcast<f32>(atomicExchange(&{0}, bitcast<u32>({1})))", cell.text, value)};

  // Its one exchange may fail for no reason, and is all that reals have.
  const std::string before = variable("before", type, compares ? expr(inst.operands[1]).text : load(cell, type).text);
  const std::string attempt = names.local("attempt");
  open("loop");
  if (compares) {
    line(formatv("let {0} = atomicCompareExchangeWeak(&{1}, {2}, {3});", attempt, cell.text, before, value));
    open(formatv("if ({0}.exchanged || {0}.old_value != {1})", attempt, before));
    line(formatv("{0} = {1}.old_value;", before, attempt));
  } else {
    const char* combined = which == Intrinsic::AtomicAdd   ? "{0} + {1}"
                           : which == Intrinsic::AtomicMin ? "min({0}, {1})"
                                                           : "max({0}, {1})";
    line(formatv("let {0} = atomicCompareExchangeWeak(&{1}, bitcast<u32>({2}), bitcast<u32>({3}));", attempt, cell.text,
                 before, formatv(combined, before, expr(inst.operands[1]).operand())));
    line(formatv("{0} = bitcast<f32>({1}.old_value);", before, attempt));
    open("if (" + attempt + ".exchanged)");
  }
  line("break;");
  close();
  close();
  return {before};
}

/// Each of WGSL's barriers waits for the group, so one that only orders memory can be had only where all threads come.
void Printer::barrier(int64_t given) {
  if ((given & ir::WaitsForGroup) == 0 && !isUniformHere())
    return (given & ir::WaitsForWave) != 0 ? void() : unsupported("a memory barrier that not all threads may reach");
  if ((given & ir::OrdersDevice) != 0)
    line("storageBarrier();");
  line("workgroupBarrier();");
}

Expr Printer::wave(const ir::Inst& inst) {
  if (options.enablesSubgroups)
    directives.insert("enable subgroups;");
  if (inst.intrinsic == Intrinsic::WaveBallotWide)
    return call("subgroupBallot", inst.operands);
  if (inst.intrinsic == Intrinsic::WaveAny)
    return call("subgroupAny", inst.operands);
  const bool folds = inst.intrinsic == Intrinsic::WaveFold;
  const ValueId value = inst.operands[folds ? 2 : 0];
  std::string name = inst.intrinsic == Intrinsic::WaveReadFirst ? "subgroupBroadcastFirst" : "subgroupShuffle";
  constexpr const char* swaps[] = {"quadSwapX", "quadSwapY", "quadSwapDiagonal"};
  if (folds) {
    constexpr const char* folded[] = {"Add", "Mul", "Min", "Max", "And", "Or", "Xor"};
    const int64_t fold = constantOf(inst.operands[0]);
    const bool isPrefix = constantOf(inst.operands[1]) != 0;
    if (isPrefix && fold > static_cast<int>(ir::Fold::Product))
      unsupported("a prefix of a wave that is no sum or product");
    name = std::string(isPrefix ? "subgroupExclusive" : "subgroup") + folded[fold];
  } else if (inst.intrinsic == Intrinsic::QuadSwap) {
    name = swaps[constantOf(inst.operands[1])];
  } else if (inst.intrinsic == Intrinsic::QuadReadLane) {
    if (!expr(inst.operands[1]).isConstant)
      unsupported("a lane of a quad that is not constant");
    name = "quadBroadcast";
  }
  const ir::Type& shape = shapeOf(value);
  const std::string lane = inst.intrinsic == Intrinsic::WaveReadLane || inst.intrinsic == Intrinsic::QuadReadLane
                               ? ", " + expr(inst.operands[1]).text
                               : "";
  if (shape.scalar != Scalar::Bool)
    return {formatv("{0}({1}{2})", name, expr(value).text, lane)};
  return {formatv("{0}({1}({2}({3}){4}))", shapeName(Scalar::Bool, shape), name, shapeName(Scalar::UInt32, shape),
                  expr(value).text, lane)};
}

} // namespace patois::wgsl
