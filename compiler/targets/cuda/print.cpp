#include "compiler/targets/cuda/print.h"

#include "compiler/targets/cuda/schedule.h"
#include "compiler/targets/cuda/sums.h"
#include "compiler/targets/flat/sums.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/bit.h>
#include <llvm/Support/Format.h>
#include <llvm/Support/FormatVariadic.h>

#include <cmath>
#include <set>

namespace patois::cuda {

using namespace flat;
using ir::Intrinsic;

namespace {

// Memory is accessed as unsigned integers, since one place may be read as several types.
constexpr llvm::StringLiteral prelude = R"(typedef signed char i8;
typedef unsigned char u8;
typedef short i16;
typedef unsigned short u16;
typedef int i32;
typedef unsigned u32;
typedef long long i64;
typedef unsigned long long u64;
struct f16 { u16 bits; };
#define INLINE static __device__ __forceinline__
extern __shared__ __align__(16) char shared[];
template <class To, class From> INLINE To bitCast(From from) { To to; memcpy(&to, &from, sizeof to); return to; }
template <int Size> struct Bits;
template <> struct Bits<1> { typedef u8 Type; };
template <> struct Bits<2> { typedef u16 Type; };
template <> struct Bits<4> { typedef u32 Type; };
template <> struct Bits<8> { typedef u64 Type; };
template <class T> INLINE T load(char* at) { return bitCast<T>(*(MEMORY typename Bits<sizeof(T)>::Type*)at); }
template <class T> INLINE T loadConstant(char* at) { return bitCast<T>(__ldg((const typename Bits<sizeof(T)>::Type*)at)); }
template <class T> INLINE void store(char* at, T value) {
  *(MEMORY typename Bits<sizeof(T)>::Type*)at = bitCast<typename Bits<sizeof(T)>::Type>(value);
}
INLINE float fromHalf(f16 h) { float f; asm("cvt.f32.f16 %0, %1;" : "=f"(f) : "h"(h.bits)); return f; }
INLINE f16 toHalf(float f) { f16 h; asm("cvt.rn.f16.f32 %0, %1;" : "=h"(h.bits) : "f"(f)); return h; }
INLINE i32 commonBound(i32 own, i32 most) {
#if __CUDA_ARCH__ >= 800
  return __reduce_max_sync(__activemask(), own);
#else
  return most;
#endif
}
template <class T> INLINE T atomicExtreme(char* at, T value, bool greatest) {
  typedef typename Bits<sizeof(T)>::Type Word;
  for (Word seen = *(Word*)at, expected;;) {
    const T before = bitCast<T>(expected = seen);
    seen = atomicCAS((Word*)at, expected, bitCast<Word>(greatest ? fmax(before, value) : fmin(before, value)));
    if (seen == expected) return before;
  }
}
)";

const char* nameOf(Type type) {
  constexpr std::array names{"bool", "i8",  "u8",  "i16",   "u16",    "i32",   "u32",
                             "i64",  "u64", "f16", "float", "double", "char*", "char*"};
  return names[static_cast<int>(type)];
}

const char* operatorOf(Intrinsic which) {
  switch (which) {
  case Intrinsic::Add: return "+";
  case Intrinsic::Subtract: return "-";
  case Intrinsic::Multiply: return "*";
  case Intrinsic::Divide: return "/";
  case Intrinsic::Remainder: return "%";
  case Intrinsic::ShiftLeft: return "<<";
  case Intrinsic::ShiftRight: return ">>";
  case Intrinsic::BitAnd: return "&";
  case Intrinsic::BitOr: return "|";
  case Intrinsic::BitXor: return "^";
  case Intrinsic::Less: return "<";
  case Intrinsic::Greater: return ">";
  case Intrinsic::LessEqual: return "<=";
  case Intrinsic::GreaterEqual: return ">=";
  case Intrinsic::Equal: return "==";
  case Intrinsic::NotEqual: return "!=";
  default: return nullptr;
  }
}

std::string literal(Type type, int64_t bits) {
  if (!isReal(type))
    return llvm::formatv("({0}){1:x}ULL", nameOf(type), static_cast<uint64_t>(bits));
  const auto value = llvm::bit_cast<double>(bits);
  std::string text = llvm::formatv("bitCast<double>({0:x}ULL)", static_cast<uint64_t>(bits));
  if (std::isfinite(value)) {
    text.clear();
    llvm::raw_string_ostream(text) << llvm::format("(%.17e)", value);
  }
  return type == Type::Double ? text : type == Type::Float ? "(float)" + text : "toHalf((float)" + text + ")";
}

std::string functionName(const Kernel& kernel, FunctionId id) {
  std::string name = llvm::formatv("f{0}_", id.index);
  for (const char c : llvm::StringRef(kernel.functions[id].name).take_front(40))
    name += llvm::isAlnum(c) ? c : '_';
  return name;
}

/// A bare name is a function of all the operands.
std::string assembly(llvm::StringRef text, llvm::ArrayRef<std::string> operands) {
  if (llvm::all_of(text, [](char c) { return llvm::isAlnum(c) || c == '_' || c == ':'; }))
    return llvm::formatv("{0}({1})", text, llvm::join(operands, ", "));
  std::string filled = text.split('$').first.str();
  for (const llvm::StringRef rest : llvm::drop_begin(llvm::split(text, '$')))
    filled += "(" + operands[rest[0] - '0'] + ")" + rest.drop_front().str();
  return filled;
}

bool isLongFunction(Intrinsic which) {
  return ir::familyOf(which) == ir::Family::Transcendental && which != Intrinsic::Exp && which != Intrinsic::Exp2;
}

/// Each call of `tan` and its like is some hundred instructions, and the time to compile grows faster than the code.
/// So a kernel with many of them has one copy of each.
std::string sharedMathOf(const Kernel& kernel) {
  constexpr size_t mostInlined = 96;
  size_t count = 0;
  std::set<Intrinsic> used;
  for (uint32_t i = 0; i < kernel.functions.size(); ++i) {
    const Function& function = kernel.functions[FunctionId(i)];
    const Floats floats(kernel, function);
    for (uint32_t j = 0; j < function.insts.size(); ++j)
      if (const Inst& inst = function.insts[InstId(j)];
          inst.op == Op::Intrinsic && isLongFunction(inst.intrinsic) && !floats.hasShortcut(inst)) {
        used.insert(inst.intrinsic);
        ++count;
      }
  }
  std::string text;
  for (const Intrinsic which : count > mostInlined ? used : std::set<Intrinsic>())
    text += llvm::formatv("template <class T, class... U> static __device__ __noinline__ T {0}Once(T x, U... y) {{ "
                          "return {0}(x, y...); }\n#define {0} {0}Once\n",
                          ir::infoOf(which).cuda);
  return text;
}

/// In instructions. NVRTC would unroll far larger ones, until the code misses its cache and takes twice the time.
constexpr size_t largestUnrolledBody = 150;

size_t sizeOf(const Function& function, const Floats& floats, BlockId block) {
  constexpr size_t ofShortcut = 12;
  size_t size = 0;
  for (const InstId id : function.blocks[block].insts) {
    size += floats.hasShortcut(function.insts[id]) ? ofShortcut : 1;
    for (const BlockId inner : function.insts[id].blocks)
      size += sizeOf(function, floats, inner);
  }
  return size;
}

bool usesWaves(const Kernel& kernel) {
  return anyInst(kernel, [](const Inst& inst) {
    return inst.op == Op::Intrinsic && ir::familyOf(inst.intrinsic) == ir::Family::Wave;
  });
}

/// Every value is declared at the top, so that an exit can be a `goto`.
///
/// A GPU does not promise that a wave's threads meet again after a branch. So in a kernel with wave operations `mask`
/// holds the active lanes, and a thread that leaves several constructs stops at the end of each, with its destination
/// in `leaving`, for a ballot on who goes on.
class FunctionPrinter {
public:
  FunctionPrinter(const Kernel& kernel, FunctionId id, bool tracksLanes, const SumPlan& sums, llvm::raw_ostream& out)
      : kernel(kernel), id(id), function(kernel.functions[id]), tracksLanes(tracksLanes), keepsSums(sums.slots != 0),
        floats(kernel, function), privateAddresses(function), out(out) {}

  void signature() {
    if (id == kernel.entry) {
      out << "extern \"C\" __global__ void LAUNCH_BOUNDS " << entrySymbol;
    } else {
      out << "static __device__ " << (function.isCold || function.isLarge() ? "__noinline__ " : "") << "void "
          << functionName(kernel, id);
    }
    out << "(char* launch" << (tracksLanes && id != kernel.entry ? ", u32 mask" : "");
    for (const ValueId parameter : function.blocks[function.body].parameters)
      out << ", " << nameOf(typeOf(parameter)) << " " << text(parameter);
    for (const auto [index, type] : llvm::enumerate(function.results))
      out << ", " << nameOf(type) << "& r" << index;
    out << ")";
  }

  void definition() {
    signature();
    out << " {\n";
    const size_t parameters = function.blocks[function.body].parameters.size();
    const auto isParameter = [&](ValueId value) {
      return parameters != 0 && llvm::is_contained(function.blocks[function.body].parameters, value);
    };
    for (uint32_t i = 0; i < function.values.size(); ++i) {
      const Value& value = function.values[ValueId(i)];
      if (value.kind == Value::Variable)
        line("__align__(16) char v{0}[{1}];", i, value.bits);
      else if (value.kind == Value::Computed && !isParameter(ValueId(i)))
        line("{0} v{1};", nameOf(value.type), i);
    }
    if (tracksLanes)
      declareMasks();

    const bool ownsSums = keepsSums && id == kernel.entry;
    if (ownsSums)
      line("beginSums();");
    statements(function.body);
    line(ownsSums ? "done: endSums();" : "done:;");
    out << "}\n\n";
  }

private:
  template <typename... Arguments>
  void line(const char* format, Arguments&&... arguments) {
    out.indent(2 * depth) << llvm::formatv(format, std::forward<Arguments>(arguments)...) << "\n";
  }
  Type typeOf(ValueId value) const { return function.values[value].type; }
  std::string text(ValueId value) const {
    const Value& known = function.values[value];
    if (known.kind == Value::Constant)
      return literal(known.type, known.bits);
    return (known.kind == Value::Variable ? "(char*)v" : "v") + std::to_string(value.index);
  }
  llvm::SmallVector<std::string> texts(llvm::ArrayRef<ValueId> values) const {
    return llvm::map_to_vector(values, [&](ValueId value) { return text(value); });
  }

  void declareMasks() {
    line("u32 leaving = 0;");
    if (id == kernel.entry)
      line("u32 mask = threadIdx.x / 32 == {0} ? {1}u : ~0u;", kernel.threadsInGroup() / 32,
           (1U << kernel.threadsInGroup() % 32) - 1);
    for (uint32_t i = 0; i < function.insts.size(); ++i)
      if (!function.insts[InstId(i)].blocks.empty())
        line("u32 entered{0}, iterating{0};", i);
  }
  static uint64_t destination(InstId target, bool isNext) {
    return 2 * (uint64_t{target.index} + 1) + (isNext ? 1 : 0);
  }
  /// To the end of the innermost construct, or of its iteration.
  std::string jumpOut() const {
    if (enclosing.empty())
      return "goto done;";
    return llvm::formatv("goto {0}{1};", function.insts[enclosing.back()].op == Op::Loop ? "next" : "end",
                         enclosing.back().index);
  }
  void leave(const Inst& inst) {
    if (tracksLanes)
      line("leaving = {0}; {1}", inst.target ? destination(inst.target, inst.op == Op::Next) : 1, jumpOut());
    else if (inst.target)
      line("goto {0}{1};", inst.op == Op::Next ? "next" : "end", inst.target.index);
    else
      line("goto done;");
  }
  void splitLanes(InstId self, const Inst& inst) {
    line("entered{0} = mask;", self.index);
    if (inst.op == Op::If)
      line("mask = __ballot_sync(mask, {0}); if (!{0}) mask ^= entered{1};", text(inst.operands[0]), self.index);
    if (inst.op != Op::Switch)
      return;
    std::string arm;
    for (const auto [index, label] : llvm::enumerate(inst.immediates))
      arm += llvm::formatv("{0} == {1} ? {2} : ", text(inst.operands[0]), literal(typeOf(inst.operands[0]), label),
                           index + 1);
    line("mask = __match_any_sync(mask, {0}0);", arm);
  }

  void statements(BlockId block) {
    for (const Step& step : schedule(function, block, floats))
      step.inst ? statement(step.inst) : check(step.checked);
  }
  Shortcut shortcutOf(const Inst& inst) const {
    return floats.shortcutOf(inst, [&](ValueId value) { return text(value); });
  }
  void check(llvm::ArrayRef<InstId> insts) {
    const auto conditions =
        llvm::map_to_vector(insts, [&](InstId each) { return shortcutOf(function.insts[each]).holds; });
    line("if (__builtin_expect(!({0}), 0)) {{", llvm::join(conditions, " & "));
    for (const InstId each : insts)
      line("  {0} = {1};", text(function.insts[each].results[0]), shortcutOf(function.insts[each]).otherwise);
    line("}");
  }
  void settleBefore(const Inst& access) {
    const ValueId moved = access.op == Op::Store ? access.operands[1] : access.results[0];
    line("settle({0}, {1});", text(access.operands[0]), bytesOf(typeOf(moved)));
  }
  void nested(const llvm::Twine& head, BlockId block) {
    line("{0}{{", head.str());
    ++depth;
    statements(block);
    --depth;
    line("}");
  }
  void assign(llvm::ArrayRef<ValueId> to, llvm::ArrayRef<ValueId> from) {
    for (const auto [target, source] : llvm::zip(to, from))
      line("{0} = {1};", text(target), text(source));
  }

  void statement(InstId self) {
    const Inst& inst = function.insts[self];
    const llvm::SmallVector<std::string> operands = texts(inst.operands);
    if (!inst.blocks.empty())
      enclosing.push_back(self);
    if (!inst.blocks.empty() && tracksLanes)
      splitLanes(self, inst);

    if (keepsSums && privateAddresses.mayObserveSums(inst))
      settleBefore(inst);
    switch (inst.op) {
    case Op::If:
      nested("if (" + operands[0] + ") ", inst.blocks[0]);
      nested("else ", inst.blocks[1]);
      break;
    case Op::Switch:
      line("switch ({0}) {{", operands[0]);
      for (const auto [label, block] : llvm::zip(inst.immediates, inst.blocks))
        nested("case " + literal(typeOf(inst.operands[0]), label) + ": ", block);
      nested("default: ", inst.blocks.back());
      line("}");
      break;
    case Op::Region: nested("", inst.blocks[0]); break;
    case Op::Loop:
      assign(function.blocks[inst.blocks[0]].parameters, inst.operands);
      if (inst.immediates[0] != 0)
        line("#pragma unroll");
      else if (sizeOf(function, floats, inst.blocks[0]) > largestUnrolledBody)
        line("#pragma unroll 1");
      line("for (;;) {{");
      if (tracksLanes)
        line("iterating{0} = mask;", self.index);
      nested("", inst.blocks[0]);
      line("next{0}:;", self.index);
      if (tracksLanes)
        line("mask = __ballot_sync(iterating{0}, leaving == {1}); if (leaving != {1}) break;", self.index,
             destination(self, true));
      line("}");
      break;
    case Op::Exit:
      assign(function.insts[inst.target].results, inst.operands);
      leave(inst);
      break;
    case Op::Next: next(inst); break;
    case Op::Return:
      for (const auto [index, operand] : llvm::enumerate(operands))
        line("r{0} = {1};", index, operand);
      leave(inst);
      break;
    case Op::Unreachable: line("__builtin_unreachable();"); break;
    case Op::Stop: line("{0}asm volatile(\"exit;\"); __builtin_unreachable();", keepsSums ? "endSums(); " : ""); break;
    case Op::Call: {
      llvm::SmallVector<std::string> arguments = {tracksLanes ? "launch, mask" : "launch"};
      arguments.append(operands);
      arguments.append(texts(inst.results));
      line("{0}({1});", functionName(kernel, inst.callee), llvm::join(arguments, ", "));
      break;
    }
    case Op::Store: line("store({0}, {1});", operands[0], operands[1]); break;
    case Op::Copy:
    case Op::Clear: {
      const char* word = nameOf(unsignedType(inst.immediates[1]));
      line("for (u32 i = 0; i < {0}; ++i) ((MEMORY {1}*){2})[i] = {3};", inst.immediates[0] / inst.immediates[1], word,
           operands[0], inst.op == Op::Copy ? llvm::formatv("((MEMORY {0}*){1})[i]", word, operands[1]).str() : "0");
      break;
    }
    default: line("{0}{1};", inst.results.empty() ? "" : text(inst.results[0]) + " = ", expression(inst, operands));
    }
    if (inst.blocks.empty())
      return;
    enclosing.pop_back();
    line("end{0}:;", self.index);

    if (tracksLanes)
      line("mask = __ballot_sync(entered{0}, leaving == {1}); if (leaving != {1}) {2}", self.index,
           destination(self, false), jumpOut());
  }

  /// All the carried values change at once.
  void next(const Inst& inst) {
    line("{{");
    for (const auto [index, value] : llvm::enumerate(inst.operands))
      line("  {0} t{1} = {2};", nameOf(typeOf(value)), index, text(value));
    for (const auto [index, value] : llvm::enumerate(function.blocks[function.insts[inst.target].blocks[0]].parameters))
      line("  {0} = t{1};", text(value), index);
    line("}");
    leave(inst);
  }

  std::string expression(const Inst& inst, llvm::ArrayRef<std::string> operands) const {
    switch (inst.op) {
    case Op::Launch: return "launch";
    case Op::Shared: return "shared";
    case Op::Table: return "(char*)table" + std::to_string(inst.immediates[0]);
    case Op::Assembly: return assembly(kernel.strings[inst.immediates[0]], operands);
    case Op::GroupId: return std::string("blockIdx.") + "xyz"[inst.immediates[0]];
    case Op::LocalIndex: return "threadIdx.x";
    case Op::Offset: return llvm::formatv("{0} + {1} * {2}", operands[0], operands[1], inst.immediates[0]);
    case Op::Load:
      return llvm::formatv("load{0}<{1}>({2})", inst.immediates[0] != 0 ? "Constant" : "",
                           nameOf(typeOf(inst.results[0])), operands[0]);
    default: return intrinsic(inst, operands);
    }
  }

  std::string intrinsic(const Inst& inst, llvm::ArrayRef<std::string> operands) const {
    if (isSum(inst))
      return sum(typeOf(inst.operands[1]), operands);
    if (floats.hasShortcut(inst))
      return shortcutOf(inst).value;
    if (const auto own = floats.expressionOf(inst, [&](ValueId value) { return text(value); }))
      return *own;

    const Type result = inst.results.empty() ? Type::Bool : typeOf(inst.results[0]);
    const Type type = inst.operands.empty() ? result : typeOf(inst.operands[0]);
    const char* whole = nameOf(unsignedType(bytesOf(type)));
    const unsigned spare = 64 - 8 * bytesOf(type);
    // NVRTC never fuses these with a sum.
    if (kernel.isPrecise && isReal(type) && inst.intrinsic == Intrinsic::Multiply)
      return llvm::formatv("__{0}mul_rn({1}, {2})", type == Type::Double ? 'd' : 'f', operands[0], operands[1]);

    switch (inst.intrinsic) {
    case Intrinsic::Add:
    case Intrinsic::Subtract:
    case Intrinsic::Multiply:
    case Intrinsic::ShiftLeft:
      // Signed overflow wraps in Slang.
      if (!isReal(type))
        return llvm::formatv("({0})(({1}){2} {3} ({1}){4})", nameOf(type), bytesOf(type) == 8 ? "u64" : "u32",
                             operands[0], operatorOf(inst.intrinsic), operands[1]);
      break;
    case Intrinsic::Remainder:
      if (isReal(type))
        return llvm::formatv("fmod({0}, {1})", operands[0], operands[1]);
      break;
    case Intrinsic::Negate: return "-" + operands[0];
    case Intrinsic::Select: return llvm::formatv("{0} ? {1} : {2}", operands[0], operands[1], operands[2]);
    case Intrinsic::BitCast: return llvm::formatv("bitCast<{0}>({1})", nameOf(result), operands[0]);
    case Intrinsic::Convert: return conversion(result, type, operands[0]);
    case Intrinsic::CountBits: return llvm::formatv("__popcll(({0}){1})", whole, operands[0]);
    case Intrinsic::CountLeadingZeros: return llvm::formatv("__clzll(({0}){1}) - {2}", whole, operands[0], spare);
    case Intrinsic::ReverseBits: return llvm::formatv("__brevll(({0}){1}) >> {2}", whole, operands[0], spare);
    case Intrinsic::WaveLaneIndex: return "threadIdx.x % 32";
    case Intrinsic::WaveLaneCount: return "32";
    case Intrinsic::Max:
      if (!isReal(type))
        return llvm::formatv("commonBound({0}, {1})", operands[0], operands[1]);
      break;
    case Intrinsic::WaveBallot: return "__ballot_sync(mask, " + operands[0] + ")";
    case Intrinsic::WaveReadLane: return llvm::formatv("__shfl_sync(mask, {0}, {1})", operands[0], operands[1]);
    default: break;
    }
    if (const char* symbol = operatorOf(inst.intrinsic))
      return llvm::formatv("{0} {1} {2}", operands[0], symbol, operands[1]);
    if (ir::familyOf(inst.intrinsic) == ir::Family::Atomic && inst.intrinsic != Intrinsic::AtomicLoad)
      return atomic(inst.intrinsic, result, operands);
    return llvm::formatv("{0}({1})", ir::infoOf(inst.intrinsic).cuda, llvm::join(operands, ", "));
  }

  static std::string conversion(Type to, Type from, const std::string& value) {
    if (from == Type::Half || to == Type::Half)
      return (from == Type::Half ? "fromHalf(" : "toHalf(") + value + ")";
    if (!isReal(from) || isReal(to))
      return llvm::formatv("({0}){1}", nameOf(to), value);
    const char* name = to == Type::Int32 ? "int" : to == Type::UInt32 ? "uint" : to == Type::Int64 ? "ll" : "ull";
    return llvm::formatv("__{0}2{1}_rz({2})", nameOf(from), name, value);
  }

  static std::string sum(Type type, llvm::ArrayRef<std::string> operands) {
    const char* name = nameOf(isReal(type) ? type : unsignedType(bytesOf(type)));
    return llvm::formatv("addTo(__activemask(), ({0}*){1}, {2}({3}))", name, operands[0],
                         type == Type::Half ? "fromHalf" : name, operands[1]);
  }

  static std::string atomic(Intrinsic which, Type type, llvm::ArrayRef<std::string> operands) {
    const bool isOrdered = which == Intrinsic::AtomicMin || which == Intrinsic::AtomicMax;
    if (isReal(type) && isOrdered)
      return llvm::formatv("atomicExtreme({0}, {1}, {2})", operands[0], operands[1], which == Intrinsic::AtomicMax);
    const char* name = nameOf(isReal(type) || isOrdered ? type : unsignedType(bytesOf(type)));
    std::string call = llvm::formatv("{0}(({1}*){2}", ir::infoOf(which).cuda, name, operands[0]);
    for (const std::string& operand : operands.drop_front())
      call += llvm::formatv(", ({0}){1}", name, operand);
    return call + ")";
  }

  const Kernel& kernel;
  FunctionId id;
  const Function& function;
  bool tracksLanes;
  bool keepsSums;

  Floats floats;
  PrivateAddresses privateAddresses;
  llvm::raw_ostream& out;
  std::vector<InstId> enclosing;
  unsigned depth = 1;
};

} // namespace

std::string print(const Kernel& kernel, unsigned residentGroups) {
  const bool tracksLanes = usesWaves(kernel);
  std::string text = (kernel.isCoherent ? "#define MEMORY volatile\n" : "#define MEMORY\n") + prelude.str();
  llvm::raw_string_ostream out(text);
  const SumPlan sums = planSums(kernel);
  out << floatsPrelude(kernel) << sumsPrelude(kernel, sums);
  for (const std::string& own : kernel.preludes)
    out << own << "\n";
  out << sharedMathOf(kernel) << "#define LAUNCH_BOUNDS __launch_bounds__(" << kernel.threadsInGroup();
  out << (residentGroups == 0 ? "" : ", " + std::to_string(residentGroups)) << ")\n";
  for (const auto [number, bytes] : llvm::enumerate(kernel.tables)) {
    out << "static __device__ __align__(16) const u8 table" << number << "[] = {";
    for (const auto [index, byte] : llvm::enumerate(bytes))
      out << (index % 32 == 0 ? "\n  " : "") << unsigned{static_cast<uint8_t>(byte)} << ",";
    out << "\n};\n";
  }
  for (uint32_t i = 0; i < kernel.functions.size(); ++i) {
    FunctionPrinter(kernel, FunctionId(i), tracksLanes, sums, out).signature();
    out << ";\n";
  }
  out << "\n";
  for (uint32_t i = 0; i < kernel.functions.size(); ++i)
    FunctionPrinter(kernel, FunctionId(i), tracksLanes, sums, out).definition();
  return text;
}

} // namespace patois::cuda
