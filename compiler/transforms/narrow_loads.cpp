// Taking one element of a loaded array becomes loading that element, so that the array is not copied.
#include "analysis/ir/builder.h"
#include "analysis/ir/walk.h"
#include "compiler/transforms/function_passes.h"
#include "compiler/transforms/variables.h"

#include <llvm/ADT/STLExtras.h>

#include <utility>

namespace patois::transforms {
using namespace ir;
namespace {

class LoadNarrower {
public:
  LoadNarrower(const Context& context, Function& function)
      : context(context), types(context.module.types), function(function), builder(types, function) {}

  void run() {
    bool any = false;
    forEachInst(function, function.body, [&](InstId id) { any = any || wideLoadOf(function.insts[id]); });
    if (!any)
      return;
    escaping = escapingVariables(types, function);
    number(function.body);
    rewrite(function.body);
  }

private:
  /// Positions in program order: of an instruction, and of the last one in its blocks.
  struct Span {
    uint32_t first = 0;
    uint32_t last = 0;
  };

  InstId wideLoadOf(const Inst& inst) const {
    const bool takesPart = inst.op == Op::Extract || inst.op == Op::ExtractAt;
    if (!takesPart || !definedBy(function, inst.operands[0], Op::Load) ||
        !holdsArray(types, function.typeOf(inst.operands[0])))
      return {};
    return function.values[inst.operands[0]].definition;
  }

  void number(BlockId block) {
    for (const InstId id : function.blocks[block].insts) {
      const Inst& inst = function.insts[id];
      const uint32_t first = ++count;
      if (inst.op == Op::Store)
        stores[rootOf(function, inst.operands[0])].push_back(first);
      for (const BlockId nested : inst.blocks)
        number(nested);
      spans[id] = {first, count};
    }
  }

  bool isUnchanged(InstId load, InstId use) const {
    if (context.effects.isPure(function, function.insts[load]))
      return true;
    const ValueId root = rootOf(function, function.insts[load].operands[0]);
    if (!definedBy(function, root, Op::Variable) || escaping.contains(root))
      return false;
    // In a loop that the load precedes, a store after the use comes before its next execution.
    const uint32_t from = spans.lookup(load).first;
    const auto* loop = llvm::find_if(loops, [&](const Span& span) { return span.first > from; });
    const uint32_t to = loop == loops.end() ? spans.lookup(use).first : loop->last;
    const auto writers = stores.find(root);
    if (writers == stores.end())
      return true;
    const auto* next = llvm::upper_bound(writers->second, from);
    return next == writers->second.end() || *next > to;
  }

  void rewrite(BlockId block) {
    for (const InstId id : std::exchange(function.blocks[block].insts, {})) {
      Inst& inst = function.insts[id];
      if (const InstId load = wideLoadOf(inst); load && isUnchanged(load, id)) {
        builder.block = block;
        builder.place = inst.place;
        inst.operands = {addressOfPart(function.insts[load].operands[0], inst)};
        inst.op = Op::Load;
        inst.immediates.clear();
      }
      function.blocks[block].insts.push_back(id);
      if (inst.op == Op::Loop)
        loops.push_back(spans.lookup(id));
      for (const BlockId nested : inst.blocks)
        rewrite(nested);
      if (inst.op == Op::Loop)
        loops.pop_back();
    }
  }

  ValueId addressOfPart(ValueId whole, const Inst& extract) {
    if (types[function.typeOf(extract.operands[0])].kind == TypeKind::Struct)
      return builder.fieldAddress(whole, extract.immediates[0]);
    return builder.elementAddress(whole, extract.op == Op::ExtractAt
                                             ? extract.operands[1]
                                             : builder.integer(Scalar::Int32, extract.immediates[0]));
  }

  const Context& context;
  TypeTable& types;
  Function& function;
  Builder builder;
  llvm::DenseSet<ValueId> escaping;
  uint32_t count = 0;
  llvm::DenseMap<InstId, Span> spans;
  /// By variable, ascending.
  llvm::DenseMap<ValueId, llvm::SmallVector<uint32_t>> stores;
  /// Around the instruction being rewritten, outermost first.
  llvm::SmallVector<Span> loops;
};

} // namespace

void narrowLoads(const Context& context, Function& function) { LoadNarrower(context, function).run(); }

} // namespace patois::transforms
