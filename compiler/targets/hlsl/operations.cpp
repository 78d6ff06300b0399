// HLSL's values, memory, arithmetic, atomics and waves.
#include "analysis/ir/walk.h"
#include "compiler/targets/hlsl/printer.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/bit.h>
#include <llvm/Support/FormatVariadic.h>

#include <cmath>

namespace patois::hlsl {

using ir::Intrinsic;
using ir::Op;
using ir::TypeKind;
using llvm::formatv;
using shader::Storage;

namespace {

Scalar unsignedOf(unsigned width) {
  return width == 8 ? Scalar::UInt8 : width == 16 ? Scalar::UInt16 : width == 32 ? Scalar::UInt32 : Scalar::UInt64;
}

/// Those that HLSL names otherwise, or lacks; `{0}` is the operand.
const char* formulaFor(Intrinsic which) {
  switch (which) {
  case Intrinsic::Asinh: return "(sign({0}) * log(abs({0}) + sqrt({0} * {0} + 1)))";
  case Intrinsic::Acosh: return "log({0} + sqrt({0} * {0} - 1))";
  case Intrinsic::Atanh: return "(0.5 * log((1 + {0}) / (1 - {0})))";
  case Intrinsic::CountBits: return "countbits(asuint({0}))";
  case Intrinsic::CountLeadingZeros: return "(31 - firstbithigh(asuint({0})))";
  case Intrinsic::ReverseBits: return "reversebits(asuint({0}))";
  case Intrinsic::DdxCoarse: return "ddx_coarse({0})";
  case Intrinsic::DdyCoarse: return "ddy_coarse({0})";
  case Intrinsic::DdxFine: return "ddx_fine({0})";
  case Intrinsic::DdyFine: return "ddy_fine({0})";
  default: return nullptr;
  }
}

} // namespace

Expr Printer::constant(Scalar scalar, int64_t bits) {
  const std::string type = scalarName(scalar);
  const unsigned width = bitWidth(scalar);
  if (scalar == Scalar::Bool)
    return {bits != 0 ? "true" : "false", true, true};
  if (!isReal(scalar)) {
    const int64_t value = llvm::SignExtend64(bits, width);
    if (isSigned(scalar) && width == 32 && value != INT32_MIN)
      return {std::to_string(value), value >= 0, true};
    const std::string digits =
        std::to_string(bits & llvm::maskTrailingOnes<uint64_t>(width)) + (width == 64 ? "ull" : "u");
    return {isSigned(scalar) || width == 16 ? type + "(" + digits + ")" : digits, true, true};
  }
  const auto value = llvm::bit_cast<double>(bits);
  if (!std::isfinite(value))
    return {formatv("{0}(asfloat({1:x}u))", type, llvm::bit_cast<uint32_t>(static_cast<float>(value))), true, true};
  const std::string digits = digitsOf(value, scalar);
  return {scalar == Scalar::Half ? type + "(" + digits + ")" : digits + (scalar == Scalar::Double ? "L" : "f"),
          !std::signbit(value), true};
}

Expr Printer::zero(TypeId type) {
  if (types[type].kind != TypeKind::Matrix)
    return {"(" + typeName(type) + ")0", false, true};
  // Row by row, because glslang fills a matrix that is cast from 0 with garbage.
  const std::vector<std::string> rows(types[type].count, zero(types[type].element).text);
  return {typeName(type) + "(" + llvm::join(rows, ", ") + ")", true, true};
}

Expr Printer::construct(TypeId type, llvm::ArrayRef<ValueId> parts) {
  if (types[type].kind <= TypeKind::Matrix) {
    Expr whole = call(typeName(type), parts);
    whole.isConstant = llvm::all_of(parts, [&](ValueId part) { return expr(part).isConstant; });
    return whole;
  }
  const std::string name = variable("", type);
  for (const auto [index, part] : llvm::enumerate(parts))
    line(name + step(type, static_cast<int64_t>(index)) + " = " + expr(part).text + ";");
  return {name};
}

/// A word of a byte address buffer is written `buffer.@(offset`, for whatever uses it to finish.
Expr Printer::address(const ir::Inst& inst) {
  if (inst.op == Op::GlobalAddress) {
    Expr own = text::Printer::address(inst);
    own.text = !callFor(own.global).empty() ? callFor(own.global) : own.text + (isBoxed(own.global) ? ".value" : "");
    return own;
  }

  Expr whole = expr(inst.operands[0]);
  if (const auto field = meshFields.find(whole.global); field != meshFields.end() && whole.path.empty())
    return {.text = formatv("{0}[{1}]{2}", field->second.first, expr(inst.operands[1]).text, field->second.second),
            .global = whole.global,
            .path = {0}};
  if (!whole.global || shader[whole.global].storage < Storage::Handle)
    return text::Printer::address(inst);
  const shader::Variable& variable = shader[whole.global];
  const TypeId type = shapeOf(inst.operands[0]).element;
  const size_t steps = whole.path.size() - (variable.descriptorCount && !whole.path.empty() ? 1 : 0);
  whole.path.push_back(0);
  if (variable.descriptorCount && whole.path.size() == 1) {
    const Expr& index = expr(inst.operands[1]);
    const std::string element = formatv(
        shader.hasNonUniformIndices && !index.isConstant ? "[NonUniformResourceIndex({0})]" : "[{0}]", index.text);
    if (variable.parameter) {
      whole.text += element;
      return whole;
    }

    // A descriptor of a heap gets its type from the variable that takes it.
    const bool isSampler = variable.resource && types[variable.resource].resource == ir::ResourceKind::Sampler;
    whole.text = names.local("descriptor");
    line(formatv("{0} {1} = {2}DescriptorHeap{3};", resourceType(whole.global), whole.text,
                 isSampler ? "Sampler" : "Resource", element));
  } else if (variable.storage == Storage::Uniform && !variable.descriptorCount && steps == 0) {
    whole.text = memberName(whole.global, inst.immediates[0]);
  } else if (variable.storage != Storage::Buffer || steps > 2) {
    return text::Printer::address(inst);
  } else if (isBytes(whole.global) && steps == 1) {
    whole.text += ".@(4 * " + expr(inst.operands[1]).operand();
  } else if (steps == 2 && types[type].kind == TypeKind::Array) {
    // An array that is a buffer's element has a struct around it.
    whole.text += ".at[" + expr(inst.operands[1]).text + "]";
  } else if (steps != 0) {
    return text::Printer::address(inst);
  }
  return whole;
}

Expr Printer::load(const Expr& place, TypeId) {
  const auto [buffer, offset] = llvm::StringRef(place.text).split('@');
  return {offset.empty() ? place.text : formatv("{0}Load{1})", buffer, offset).str()};
}

void Printer::store(const Expr& place, TypeId, const Expr& value) {
  if (place.global && shader[place.global].storage == Storage::HitAttribute)
    reported = place.global;
  const auto [buffer, offset] = llvm::StringRef(place.text).split('@');
  line(offset.empty() ? place.text + " = " + value.text + ";"
                      : formatv("{0}Store{1}, {2});", buffer, offset, value.text).str());
}

bool Printer::needsNames(const ir::Inst& inst) const {
  if (inst.op != Op::Intrinsic)
    return false;
  const bool isLogical =
      inst.intrinsic == Intrinsic::Select || inst.intrinsic == Intrinsic::And || inst.intrinsic == Intrinsic::Or;
  return inst.intrinsic == Intrinsic::Remainder || (isLogical && shapeOf(inst.results[0]).kind == TypeKind::Vector) ||
         llvm::is_contained({Intrinsic::Asinh, Intrinsic::Acosh, Intrinsic::Atanh}, inst.intrinsic) ||
         (inst.intrinsic == Intrinsic::BitCast &&
          (bitWidth(shapeOf(inst.results[0]).scalar) == 64 ||
           shapeOf(inst.results[0]).count != shapeOf(inst.operands[0]).count)) ||
         ir::infoOf(inst.intrinsic).effect >= ir::Effect::Reads;
}

Expr Printer::bufferCount(const ir::Inst& inst) {
  const Expr& buffer = expr(inst.operands[0]);
  const TypeId word = function->typeOf(inst.results[0]);
  const std::string count = variable("count", word);
  line(formatv("{0}.GetDimensions({1}{2});", buffer.text, count,
               isBytes(buffer.global) ? "" : ", " + variable("stride", word)));
  return isBytes(buffer.global) ? Expr{count + " / 4", false} : Expr{count};
}

void Printer::barrier(int64_t options) {
  const char* scope = (options & ir::OrdersDevice) == 0        ? "Group"
                      : (options & ir::OrdersGroupShared) != 0 ? "All"
                                                               : "Device";
  line(formatv("{0}MemoryBarrier{1}();", scope, (options & ir::WaitsForGroup) != 0 ? "WithGroupSync" : ""));
}

/// The two languages differ on `?:`, `&&` and `||` for vectors.
Expr Printer::byComponent(const ir::Inst& inst, const char* format) {
  const TypeId type = function->typeOf(inst.results[0]);
  std::vector<std::string> parts;
  for (uint32_t i = 0; i < std::max(types[type].count, 1U); ++i) {
    const auto part = [&](size_t index) {
      return expr(inst.operands[std::min(index, inst.operands.size() - 1)]).operand() +
             (types[type].kind == TypeKind::Vector ? step(type, i) : "");
    };
    parts.push_back(formatv(format, part(0), part(1), part(2)));
  }
  return parts.size() == 1 ? Expr{parts[0], false} : Expr{typeName(type) + "(" + llvm::join(parts, ", ") + ")"};
}

Expr Printer::arithmetic(const ir::Inst& inst) {
  const TypeId type = function->typeOf(inst.results[0]);
  const Scalar scalar = types[type].scalar;
  const Expr& first = expr(inst.operands[0]);
  if (const char* formula = formulaFor(inst.intrinsic))
    return {formatv(isSigned(scalar) ? "asint({0})" : "{0}", formatv(formula, first.operand()))};
  switch (inst.intrinsic) {
  case Intrinsic::Select: return byComponent(inst, "{0} ? {1} : {2}");
  case Intrinsic::And: return byComponent(inst, "{0} && {1}");
  case Intrinsic::Or: return byComponent(inst, "{0} || {1}");
  case Intrinsic::Convert:
    return scalar == Scalar::Bool ? Expr{first.operand() + " != 0", false} : call(typeName(type), inst.operands);
  case Intrinsic::BitCast: return bitCast(inst);
  case Intrinsic::Fma: return call(scalar == Scalar::Double ? "fma" : "mad", inst.operands);
  case Intrinsic::Remainder:
    // Its own `%` is undefined when the signs differ.
    if (isReal(scalar))
      return call("fmod", inst.operands);
    if (isSigned(scalar))
      return {formatv("{0} - {0} / {1} * {1}", first.operand(), expr(inst.operands[1]).operand()), false};
    break;
  default: break;
  }
  return operatorOf(inst).value_or(call(ir::infoOf(inst.intrinsic).name.lower(), inst.operands));
}

/// As unsigned integers of the same shape.
std::string Printer::bitsOf(const std::string& value, const ir::Type& type) {
  const std::string bits = shapeName(unsignedOf(bitWidth(type.scalar)), type.count);
  if (type.scalar != Scalar::Double)
    return formatv("{0}({1})",
                   type.scalar == Scalar::Float  ? "asuint"
                   : type.scalar == Scalar::Half ? "asuint16"
                                                 : bits.c_str(),
                   value);

  const std::string low = names.local("low");
  const std::string high = names.local("high");
  line(formatv("{0} {1}, {2};", shapeName(Scalar::UInt32, type.count), low, high));
  line(formatv("asuint({0}, {1}, {2});", value, low, high));
  return formatv("(({0}({1}) << 32) | {0}({2}))", bits, high, low);
}

/// The first of several narrow numbers is the low part of a wide one.
Expr Printer::bitCast(const ir::Inst& inst) {
  const ir::Type& from = shapeOf(inst.operands[0]);
  const ir::Type& to = shapeOf(inst.results[0]);
  const unsigned given = bitWidth(from.scalar);
  const unsigned wanted = bitWidth(to.scalar);
  const Expr& value = expr(inst.operands[0]);
  const bool isPlain = given == wanted && !isReal(from.scalar);
  std::string bits = isPlain ? value.operand() : bitsOf(value.text, from);

  if (given != wanted) {
    const std::string source = names.local("bits");
    line(formatv("{0} {1} = {2};", shapeName(unsignedOf(given), from.count), source, bits));
    const auto lane = [&](unsigned index) { return from.count > 1 ? source + "." + "xyzw"[index] : source; };
    const std::string narrow = scalarName(unsignedOf(wanted));
    std::vector<std::string> parts;
    for (unsigned start = 0; start < wanted * std::max(to.count, 1U); start += wanted) {
      std::string& part = parts.emplace_back(formatv("{0}({1} >> {2})", narrow, lane(start / given), start % given));
      for (unsigned shift = given; shift < wanted; shift += given)
        part += formatv(" | ({0}({1}) << {2})", narrow, lane((start + shift) / given), shift);
    }
    bits = formatv("{0}({1})", shapeName(unsignedOf(wanted), to.count), llvm::join(parts, ", "));
  }

  if (to.scalar == Scalar::Double)
    return {formatv("asdouble({0}({1}), {0}({1} >> 32))", shapeName(Scalar::UInt32, to.count), bits)};
  if (isReal(to.scalar))
    return {formatv("asfloat{0}({1})", wanted == 16 ? "16" : "", bits)};
  return {isSigned(to.scalar) || isPlain ? formatv("{0}({1})", shapeName(to.scalar, to.count), bits).str() : bits};
}

Expr Printer::atomic(const ir::Inst& inst) {
  const Expr& cell = expr(inst.operands[0]);
  const TypeId type = function->typeOf(inst.results[0]);
  const Intrinsic which = inst.intrinsic;
  if (cell.global && shader[cell.global].storage == Storage::Buffer && !shader[cell.global].resource) {
    const auto owner = llvm::find_if(globals, [&](const auto& entry) {
      return entry.first != cell.global && shader[entry.first].parameter == shader[cell.global].parameter;
    });
    const auto change = static_cast<int32_t>(which == Intrinsic::AtomicAdd ? constantOf(inst.operands[1]) : 0);
    if (owner != globals.end() && std::abs(change) == 1 && !shader[cell.global].descriptorCount)
      return {owner->second + (change == 1 ? ".IncrementCounter()" : ".DecrementCounter() + 1"), change == 1};
    unsupported("this use of a buffer's counter");
  }
  if (isReal(types[type].scalar) || bitWidth(types[type].scalar) < 32)
    unsupported("an atomic operation on a '" + typeName(type) + "'");
  const std::string name =
      "Interlocked" +
      (which == Intrinsic::AtomicLoad ? "Or" : ir::infoOf(which).name.drop_front(std::strlen("Atomic")).str());
  const std::string before = variable("before", type);
  const std::string rest =
      (which == Intrinsic::AtomicLoad ? "0" : list(llvm::ArrayRef(inst.operands).drop_front())) + ", " + before;
  const auto [buffer, offset] = llvm::StringRef(cell.text).split('@');
  line(offset.empty() ? formatv("{0}({1}, {2});", name, cell.text, rest).str()
                      : formatv("{0}{1}{2}, {3});", buffer, name, offset, rest).str());
  return {before};
}

Expr Printer::wave(const ir::Inst& inst) {
  constexpr const char* swaps[] = {"QuadReadAcrossX", "QuadReadAcrossY", "QuadReadAcrossDiagonal"};
  switch (inst.intrinsic) {
  case Intrinsic::QuadSwap: return call(swaps[constantOf(inst.operands[1])], inst.operands[0]);
  case Intrinsic::QuadReadLane: return call("QuadReadLaneAt", inst.operands);
  case Intrinsic::WaveElect: return call("WaveIsFirstLane", {});
  case Intrinsic::WaveAny: return call("WaveActiveAnyTrue", inst.operands);
  case Intrinsic::WaveBallotWide: return call("WaveActiveBallot", inst.operands);
  case Intrinsic::WaveReadFirst: return call("WaveReadLaneFirst", inst.operands);
  case Intrinsic::WaveReadLane: return call("WaveReadLaneAt", inst.operands);
  default: break;
  }

  constexpr const char* folded[] = {"Sum", "Product", "Min", "Max", "BitAnd", "BitOr", "BitXor"};
  const int64_t fold = constantOf(inst.operands[0]);
  const bool isPrefix = constantOf(inst.operands[1]) != 0;
  if (isPrefix && fold > static_cast<int>(ir::Fold::Product))
    unsupported("a prefix of a wave that is no sum or product");
  return call(llvm::Twine(isPrefix ? "WavePrefix" : "WaveActive") + folded[fold], inst.operands[2]);
}

} // namespace patois::hlsl
