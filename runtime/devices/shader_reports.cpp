#include "runtime/devices/shader_reports.h"

#include "analysis/ir/builder.h"
#include "analysis/ir/walk.h"
#include "compiler/transforms/passes.h"
#include "runtime/data/kernel.h"

#include <llvm/ADT/STLExtras.h>

#include <utility>

namespace patois::devices {

using namespace ir;

namespace {

class Reporter {
public:
  Reporter(Module& module, flat::Interface& interface)
      : module(module), types(module.types), interface(interface), word(types.scalar(Scalar::UInt32)),
        triple(types.vector(Scalar::UInt32, 3)) {}

  void run() {
    for (const FunctionId id : transforms::reachableFunctions(module)) {
      Builder out(types, module.functions[id]);
      std::vector<BlockId> blocks;
      forEachBlock(out.function, out.function.body, [&](BlockId block) { blocks.push_back(block); });
      for (const BlockId block : blocks)
        for (const InstId each : std::exchange(out.function.blocks[block].insts, {})) {
          const Inst& inst = out.function.insts[each];
          out.block = block;
          out.place = inst.place;
          if (inst.op == Op::Trap && !(inst.flags & Static))
            trap(out, inst);
          if (inst.op != Op::Intrinsic || inst.intrinsic != Intrinsic::Print || !print(out, each))
            out.function.blocks[block].insts.push_back(each);
        }
    }
    if (thread)
      rememberThread();
  }

private:
  ValueId addressOf(Builder& out, GlobalId global, AddressSpace space) const {
    return out.emit(types.pointer(module.globals[global].type, space), Op::GlobalAddress, {}, {global.index});
  }

  ValueId cell(Builder& out, GlobalId& buffer, const char* name, ValueId index) {
    if (!buffer)
      buffer = module.globals.add({.name = name,
                                   .type = types.intern({.kind = TypeKind::Resource,
                                                         .resource = ResourceKind::StructuredBuffer,
                                                         .flavor = 1,
                                                         .element = word,
                                                         .name = "RWStructuredBuffer<uint>"})});
    return out.intrinsic(types.pointer(word, AddressSpace::Device), Intrinsic::BufferElement,
                         {out.load(addressOf(out, buffer, AddressSpace::Device)), index});
  }

  static ValueId number(Builder& out, size_t value) { return out.integer(Scalar::UInt32, static_cast<int64_t>(value)); }

  void trap(Builder& out, const Inst& inst) {
    // Only a kernel's threads have ids.
    if (!thread && module.entryPoints[0].stage == Stage::Compute)
      thread = module.globals.add({.name = "faultingThread", .kind = GlobalKind::Static, .type = triple});
    const size_t first = interface.sites.size() * sizeof(flat::Fault) / sizeof(uint32_t);
    interface.sites.push_back({flat::Site::Trap, inst.place, inst.text.str()});
    out.store(cell(out, faults, data::faultsName, number(out, first)), number(out, 1));
    if (!thread)
      return;

    const ValueId id = out.load(addressOf(out, thread, AddressSpace::Thread));
    for (int64_t axis = 0; axis < 3; ++axis)
      out.store(cell(out, faults, data::faultsName, number(out, first + 1 + axis)), out.extract(id, axis));
  }

  void rememberThread() {
    Function& entry = module.functions[module.entryPoints[0].function];
    const std::vector<InstId> rest = std::exchange(entry.blocks[entry.body].insts, {});
    Builder out(types, entry, entry.body);
    out.place = entry.place;
    out.store(addressOf(out, thread, AddressSpace::Thread), data::addThreadIdParameter(out));
    llvm::append_range(entry.blocks[entry.body].insts, rest);
  }

  /// Each argument is two words, of which a narrow one needs only the first.
  bool addArgument(Builder& out, ValueId value, flat::Site& site, std::vector<ValueId>& words) {
    const Type& type = types[out.function.typeOf(value)];
    if (type.kind == TypeKind::String) {
      const Inst* text = definedBy(out.function, value, Op::Constant);
      site.arguments.emplace_back();
      words.insert(words.end(), {number(out, interface.strings.size()), number(out, 0)});
      interface.strings.push_back(text ? text->text.str() : "");
      return text != nullptr;
    }
    if (type.kind != TypeKind::Scalar) {
      for (uint32_t i = 0; i < elementCount(type); ++i)
        if (!addArgument(out, out.extract(value, i), site, words))
          return false;
      return type.kind <= TypeKind::Struct;
    }
    site.arguments.emplace_back(type.scalar);
    if (bitWidth(type.scalar) == 64) {
      const ValueId halves = out.intrinsic(types.vector(Scalar::UInt32, 2), Intrinsic::BitCast, {value});
      words.insert(words.end(), {out.extract(halves, 0), out.extract(halves, 1)});
      return true;
    }
    const Scalar wide = isReal(type.scalar) ? Scalar::Float : isSigned(type.scalar) ? Scalar::Int32 : Scalar::UInt32;
    value = out.intrinsic(types.scalar(wide), Intrinsic::Convert, {value});
    words.insert(words.end(), {out.intrinsic(word, Intrinsic::BitCast, {value}), number(out, 0)});
    return true;
  }

  /// False when a string is not known, which the target then refuses.
  bool print(Builder& out, InstId id) {
    const Inst inst = out.function.insts[id];
    const Inst* format = definedBy(out.function, inst.operands[0], Op::Constant);
    if (!format)
      return false;
    flat::Site site{flat::Site::Print, inst.place, format->text.str()};
    std::vector<ValueId> words{number(out, interface.sites.size()), number(out, 0)};
    for (const ValueId operand : llvm::drop_begin(inst.operands))
      if (!addArgument(out, operand, site, words))
        return false;
    interface.sites.push_back(std::move(site));
    const size_t count = words.size() / 2;
    const ValueId asked =
        out.intrinsic(word, Intrinsic::AtomicAdd, {cell(out, log, data::logName, number(out, 0)), number(out, count)});
    // What does not fit lands at the end, which is not read.
    const ValueId start = out.intrinsic(word, Intrinsic::Min, {asked, number(out, flat::logWords - count - 1)});
    const ValueId first = out.intrinsic(word, Intrinsic::Add, {start, start});
    for (const auto [index, value] : llvm::enumerate(words))
      out.store(cell(out, log, data::logName, out.intrinsic(word, Intrinsic::Add, {first, number(out, index + 2)})),
                value);
    for (const ValueId result : inst.results)
      out.function.values[result].definition = out.append({.op = Op::Zero, .results = {result}});
    return true;
  }

  Module& module;
  TypeTable& types;
  flat::Interface& interface;
  TypeId word;
  TypeId triple;
  GlobalId faults;
  GlobalId log;
  GlobalId thread;
};

} // namespace

void reportThroughBuffers(Module& module, flat::Interface& interface) {
  interface.logsNarrowArguments = true;
  Reporter(module, interface).run();
}

} // namespace patois::devices
