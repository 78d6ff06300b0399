// Scalar replacement: a struct in a variable, or carried by a control instruction, becomes its fields.
#include "analysis/ir/builder.h"
#include "compiler/transforms/function_passes.h"
#include "compiler/transforms/replacements.h"
#include "compiler/transforms/variables.h"

#include <llvm/ADT/STLExtras.h>

#include <utility>

namespace patois::transforms {
using namespace ir;
namespace {

using Values = llvm::SmallVector<ValueId, 4>;

bool isSplittable(const Context& context, TypeId type) {
  return context.module.types[type].kind == TypeKind::Struct && !context.isOpaque(type);
}

Value fieldOf(const Value& whole, const Field& field) {
  return {.type = field.type,
          .name = whole.name ? Name(whole.name.str() + "." + field.name.str()) : Name(),
          .declaration = whole.declaration};
}

class VariableSplitter {
public:
  VariableSplitter(const Context& context, Function& function)
      : context(context), types(context.module.types), function(function), builder(types, function),
        escaping(escapingVariables(types, function)) {}

  void run() {
    if (!context.guards)
      findIndexedArrays();
    forEachBlock(function, function.body, [&](BlockId block) { splitDeclarations(block); });
    if (parts.empty())
      return;
    rewrite(function.body);
  }

private:
  /// Once no report can ask about them, the elements of a short array at constant indices are variables too.
  void findIndexedArrays() {
    forEachInst(function, function.body, [&](InstId id) {
      const Inst& inst = function.insts[id];
      if (inst.op != Op::ElementAddress || !definedBy(function, inst.operands[0], Op::Variable))
        return;
      const Type& type = types[types[function.typeOf(inst.operands[0])].element];
      const auto index = constantOf(function, inst.operands[1]);
      hasConstantIndices.try_emplace(inst.operands[0], true).first->second &=
          type.kind == TypeKind::Array && type.count <= longestPromotedArray && index && *index >= 0 &&
          *index < type.count;
    });
  }

  void splitDeclarations(BlockId block) {
    builder.block = block;
    for (const InstId id : std::exchange(function.blocks[block].insts, {})) {
      const Inst& inst = function.insts[id];
      builder.place = inst.place;
      if (inst.op != Op::Variable || (inst.flags & isTape) || escaping.contains(inst.results[0]) ||
          !split(inst.results[0]))
        function.blocks[block].insts.push_back(id);
    }
  }

  bool split(ValueId variable) {
    const TypeId type = types[function.typeOf(variable)].element;
    Values fields;
    if (hasConstantIndices.lookup(variable)) {
      for (uint32_t i = 0; i < types[type].count; ++i)
        fields.push_back(builder.variable(types[type].element));
      parts[variable] = fields;
      return true;
    }
    if (!holdsArray(types, type) || !isSplittable(context, type))
      return false;
    for (const Field& field : types[type].fields) {
      fields.push_back(builder.variable(field.type, fieldOf(function.values[variable], field).name));
      split(fields.back());
    }
    parts[variable] = fields;
    return true;
  }

  ValueId load(ValueId pointer) {
    if (!parts.contains(pointer))
      return builder.load(pointer);
    Values fields;
    for (const ValueId part : parts.lookup(pointer))
      fields.push_back(load(part));
    return builder.emit(types[function.typeOf(pointer)].element, Op::Construct, fields);
  }

  void store(ValueId pointer, ValueId value) {
    if (!parts.contains(pointer)) {
      builder.store(pointer, value);
      return;
    }
    int64_t index = 0;
    for (const ValueId part : parts.lookup(pointer))
      store(part, builder.extract(value, index++));
  }

  void rewrite(BlockId block) {
    for (const InstId id : std::exchange(function.blocks[block].insts, {})) {
      Inst& inst = function.insts[id];
      replacements.apply(inst);
      builder.block = block;
      builder.place = inst.place;
      if (inst.operands.empty() || !parts.contains(inst.operands[0]))
        function.blocks[block].insts.push_back(id);
      else if (inst.op == Op::FieldAddress)
        replacements.set(inst.results[0], parts[inst.operands[0]][inst.immediates[0]]);
      else if (inst.op == Op::ElementAddress)
        replacements.set(inst.results[0], parts[inst.operands[0]][constantOf(function, inst.operands[1]).value_or(0)]);
      else if (inst.op == Op::Load)
        replacements.set(inst.results[0], load(inst.operands[0]));
      else
        store(inst.operands[0], inst.operands[1]);
      for (const BlockId nested : inst.blocks)
        rewrite(nested);
    }
  }

  const Context& context;
  TypeTable& types;
  Function& function;
  Builder builder;
  llvm::DenseSet<ValueId> escaping;
  llvm::DenseMap<ValueId, bool> hasConstantIndices;
  llvm::DenseMap<ValueId, Values> parts;
  Replacements replacements;
};

/// Both ends of a jump are split by their types alone, so neither needs to know the other.
class CarriedSplitter {
public:
  CarriedSplitter(const Context& context, Function& function)
      : context(context), function(function), builder(context.module.types, function) {}

  void rewrite(BlockId block, bool isLoopBody) {
    const std::vector<InstId> insts = std::exchange(function.blocks[block].insts, {});
    builder.block = block;
    if (isLoopBody)
      splitReceivers(function.blocks[block].parameters, {});
    for (const InstId id : insts) {
      Inst& inst = function.insts[id];
      builder.place = inst.place;
      if (inst.target || inst.op == Op::Loop)
        for (const ValueId value : std::exchange(inst.operands, {}))
          give(value, inst.operands);
      function.blocks[block].insts.push_back(id);
      for (const BlockId nested : inst.blocks)
        rewrite(nested, inst.op == Op::Loop);
      builder.block = block;
      if (isControl(inst.op))
        splitReceivers(inst.results, id);
    }
  }

private:
  void give(ValueId value, llvm::SmallVectorImpl<ValueId>& into) {
    const TypeId type = function.typeOf(value);
    if (!isSplittable(context, type)) {
      into.push_back(value);
      return;
    }
    for (uint32_t i = 0; i < elementCount(builder.types[type]); ++i)
      give(builder.extract(value, i), into);
  }

  void splitReceivers(llvm::SmallVectorImpl<ValueId>& values, InstId definition) {
    const Values wholes(values.begin(), values.end());
    values.clear();
    for (const ValueId value : wholes)
      receive(value, definition, values);
  }

  void receive(ValueId value, InstId definition, llvm::SmallVectorImpl<ValueId>& into) {
    const TypeId type = function.typeOf(value);
    if (!isSplittable(context, type)) {
      function.values[value].definition = definition;
      into.push_back(value);
      return;
    }
    Inst construct{.op = Op::Construct, .results = {value}};
    for (const Field& field : builder.types[type].fields) {
      construct.operands.push_back(function.values.add(fieldOf(function.values[value], field)));
      receive(construct.operands.back(), definition, into);
    }
    function.values[value].definition = builder.append(std::move(construct));
  }

  const Context& context;
  Function& function;
  Builder builder;
};

} // namespace

void splitVariables(const Context& context, Function& function) { VariableSplitter(context, function).run(); }

void splitCarriedStructs(const Context& context, Function& function) {
  CarriedSplitter(context, function).rewrite(function.body, false);
}

} // namespace patois::transforms
