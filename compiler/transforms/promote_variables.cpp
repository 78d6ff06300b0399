// Variables to values. A control instruction carries each outer variable that is written inside it.
#include "analysis/ir/builder.h"
#include "compiler/transforms/function_passes.h"
#include "compiler/transforms/replacements.h"
#include "compiler/transforms/variables.h"

#include <llvm/ADT/STLExtras.h>

#include <utility>

namespace patois::transforms {
using namespace ir;
namespace {

class Promoter {
public:
  Promoter(const Context& context, Function& function)
      : types(context.module.types), function(function), builder(types, function), roots(function.values.size()),
        contents(function.values.size()), depths(function.values.size()) {}

  bool run() {
    if (!choose())
      return false;
    findCarried(function.body);
    rewrite(function.body);
    return true;
  }

private:
  using Variables = llvm::SmallVector<ValueId, 4>;

  bool choose() {
    llvm::DenseSet<ValueId> unfit = escapingVariables(types, function);
    llvm::SmallVector<ValueId> indexed;
    // Those that are written once, as a whole and where they are declared, are only names for a value.
    llvm::DenseMap<ValueId, BlockId> unwritten;
    llvm::DenseSet<ValueId> changing;
    llvm::DenseMap<ValueId, BlockId> tapes;
    size_t count = 0;
    forEachBlock(function, function.body, [&](BlockId block) {
      for (const InstId id : function.blocks[block].insts) {
        const Inst& inst = function.insts[id];
        if (inst.op == Op::Variable) {
          roots[inst.results[0].index] = inst.results[0];
          unwritten[inst.results[0]] = block;
          if (inst.flags & isTape)
            tapes[inst.results[0]] = block;
          ++count;
        } else if (inst.op == Op::FieldAddress || inst.op == Op::ElementAddress) {
          const ValueId root = roots[inst.results[0].index] = roots[inst.operands[0].index];
          if (root && inst.op == Op::ElementAddress && needsMemory(inst))
            indexed.push_back(root);
        } else if (const ValueId root = inst.op == Op::Store ? roots[inst.operands[0].index] : ValueId()) {
          if (root != inst.operands[0] || std::exchange(unwritten[root], {}) != block)
            changing.insert(root);
          if (const BlockId home = tapes.lookup(root); home && home != block)
            unfit.insert(root);
        }
      }
    });
    for (const ValueId root : indexed)
      if (changing.contains(root))
        unfit.insert(root);
    for (ValueId& root : roots)
      if (root && unfit.contains(root))
        root = {};
    return count > unfit.size();
  }

  bool needsMemory(const Inst& address) const {
    const Type& type = types[types[function.typeOf(address.operands[0])].element];
    return type.kind == TypeKind::Array &&
           (type.count > longestPromotedArray || !constantOf(function, address.operands[1]));
  }

  ValueId promotedRoot(ValueId pointer) const {
    return pointer.index < roots.size() ? roots[pointer.index] : ValueId();
  }

  void findCarried(BlockId block) {
    for (const InstId id : function.blocks[block].insts) {
      const Inst& inst = function.insts[id];
      if (inst.op == Op::Variable)
        depths[inst.results[0].index] = enclosing.size();
      if (const ValueId variable = inst.op == Op::Store ? promotedRoot(inst.operands[0]) : ValueId())
        for (size_t depth = enclosing.size(); depth > depths[variable.index]; --depth) {
          if (!isCarried.insert({enclosing[depth - 1], variable}).second)
            break;
          carried[enclosing[depth - 1]].push_back(variable);
        }
      enclosing.push_back(id);
      for (const BlockId nested : inst.blocks)
        findCarried(nested);
      enclosing.pop_back();
    }
  }

  void assign(ValueId variable, ValueId value) {
    contents[variable.index] = value;
    if (Value& named = function.values[value]; !named.name) {
      named.name = function.values[variable].name;
      const Place declaration = function.values[variable].declaration;
      named.declaration = declaration ? declaration : definitionOf(function, variable)->place;
    }
  }

  TypeId pointee(ValueId pointer) const { return types[function.typeOf(pointer)].element; }

  ValueId read(ValueId pointer) {
    const Inst& address = *definitionOf(function, pointer);
    if (address.op == Op::Variable)
      return contents[pointer.index];
    const ValueId whole = read(address.operands[0]);
    if (address.op == Op::FieldAddress)
      return builder.extract(whole, address.immediates[0]);
    return builder.emit(pointee(pointer), Op::ExtractAt, {whole, address.operands[1]});
  }

  void write(ValueId pointer, ValueId value) {
    const Inst& address = *definitionOf(function, pointer);
    if (address.op == Op::Variable) {
      assign(pointer, value);
      return;
    }
    const ValueId base = address.operands[0];
    const ValueId whole = read(base);
    write(base, address.op == Op::FieldAddress
                    ? builder.emit(pointee(base), Op::Insert, {whole, value}, address.immediates)
                    : builder.emit(pointee(base), Op::InsertAt, {whole, address.operands[1], value}));
  }

  void rewriteControl(InstId id) {
    Inst& inst = function.insts[id];
    const Variables variables = carried.lookup(id);
    Variables before;
    for (const ValueId variable : variables)
      before.push_back(contents[variable.index]);
    if (inst.op == Op::Loop)
      inst.operands.append(before);
    for (const BlockId block : inst.blocks) {
      for (const auto [variable, value] : llvm::zip(variables, before))
        if (inst.op == Op::Loop)
          assign(variable, builder.addParameter(block, pointee(variable)));
        else
          contents[variable.index] = value;
      rewrite(block);
    }
    for (const ValueId variable : variables)
      assign(variable, builder.addResult(id, pointee(variable)));
  }

  /// False when the instruction stays.
  bool rewriteAccess(const Inst& inst) {
    if ((inst.op != Op::Variable && !followsPointer(inst.op)) ||
        !promotedRoot(inst.op == Op::Variable ? inst.results[0] : inst.operands[0]))
      return false;
    if (inst.op == Op::Variable)
      contents[inst.results[0].index] = builder.emit(pointee(inst.results[0]), Op::Undefined);
    else if (inst.op == Op::Load)
      replacements.set(inst.results[0], read(inst.operands[0]));
    else if (inst.op == Op::Store)
      write(inst.operands[0], inst.operands[1]);
    return true;
  }

  void rewrite(BlockId block) {
    for (const InstId id : std::exchange(function.blocks[block].insts, {})) {
      Inst& inst = function.insts[id];
      // An address that was loaded from a variable leads to memory that escapes, so it is never promoted.
      replacements.apply(inst);
      builder.block = block;
      builder.place = inst.place;
      if (rewriteAccess(inst))
        continue;
      function.blocks[block].insts.push_back(id);
      if (isControl(inst.op))
        rewriteControl(id);
      else if (const auto found = carried.find(inst.target); found != carried.end())
        for (const ValueId variable : found->second)
          inst.operands.push_back(contents[variable.index]);
    }
  }

  TypeTable& types;
  Function& function;
  Builder builder;
  Replacements replacements;
  /// By pointer: the variable that it leads into, when that is promoted.
  std::vector<ValueId> roots;
  /// By variable.
  std::vector<ValueId> contents;
  std::vector<size_t> depths;
  std::vector<InstId> enclosing;
  llvm::DenseMap<InstId, Variables> carried;
  llvm::DenseSet<std::pair<InstId, ValueId>> isCarried;
};

} // namespace

bool promoteVariables(const Context& context, Function& function) { return Promoter(context, function).run(); }

} // namespace patois::transforms
