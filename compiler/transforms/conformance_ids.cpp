#include "compiler/transforms/conformance_ids.h"

#include "analysis/ir/builder.h"
#include "analysis/ir/walk.h"
#include "compiler/transforms/passes.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <utility>

namespace patois::transforms {
using namespace ir;
namespace {

/// The one after it is that of a value which holds nothing.
constexpr uint32_t greatestId = UINT32_MAX - 1;

void addWithParts(const TypeTable& types, TypeId id, llvm::DenseSet<TypeId>& found) {
  if (!id || !found.insert(id).second)
    return;
  addWithParts(types, types[id].element, found);
  for (const Field& field : types[id].fields)
    addWithParts(types, field.type, found);
}

/// The types whose values may be made of bits that the code did not write.
llvm::DenseSet<TypeId> typesFromOutside(const Module& module, llvm::ArrayRef<FunctionId> functions) {
  llvm::DenseSet<TypeId> found;
  for (uint32_t i = 0; i < module.globals.size(); ++i)
    if (const Global& global = module.globals[GlobalId(i)]; global.kind == GlobalKind::Parameter)
      addWithParts(module.types, global.type, found);

  for (const FunctionId id : functions) {
    const Function& function = module.functions[id];
    forEachInst(function, function.body, [&](InstId each) {
      const Inst& inst = function.insts[each];
      if (inst.op == Op::Intrinsic &&
          llvm::is_contained({Intrinsic::BitCast, Intrinsic::Convert, Intrinsic::BufferElement}, inst.intrinsic))
        addWithParts(module.types, function.typeOf(inst.results[0]), found);
    });
  }
  return found;
}

Name causeFor(const Type& type) {
  constexpr size_t mostListed = 8;
  const llvm::ArrayRef<Field> cases = llvm::ArrayRef(type.fields).drop_back();
  std::vector<std::string> known;
  for (const Field& field : cases.take_front(mostListed))
    known.push_back(field.name.str() + " is " + std::to_string(field.id));
  if (cases.size() > mostListed)
    known.emplace_back("...");
  return Name("this '" + type.name + "' has an id that no conformance has" +
              (known.empty() ? "" : " (" + llvm::join(known, ", ") + ")"));
}

void addUnknownCase(TypeTable& types, TypeId id) {
  auto cases = types[id].fields;
  cases.push_back({Name("unknown id"), types.declare(TypeKind::Struct, "unknown id"), greatestId});
  types.setFields(id, std::move(cases));
}

void trapIfUnknown(Builder& out, ValueId tag, const Type& type) {
  const BlockId outer = out.block;
  const ValueId unknown = out.integer(Scalar::UInt32, unknownTagOf(type));
  const InstId check =
      out.control(Op::If, {out.intrinsic(out.types.scalar(Scalar::Bool), Intrinsic::Equal, {tag, unknown})}, 2);
  out.block = out.function.insts[check].blocks[0];
  out.append({.op = Op::Trap, .text = causeFor(type)});
  out.block = out.function.insts[check].blocks[1];
  out.exit(check);
  out.block = outer;
}

} // namespace

int64_t unknownTagOf(const Type& unionType) {
  const auto* greatest =
      llvm::max_element(unionType.fields, [](const Field& a, const Field& b) { return a.id < b.id; });
  return unionType.fields.empty() ? 0 : greatest - unionType.fields.begin() + 1;
}

void trapUnknownIds(Module& module) {
  std::vector<FunctionId> functions = reachableFunctions(module);
  llvm::erase_if(functions, [&](FunctionId id) { return !module.functions[id].body; });
  const llvm::DenseSet<TypeId> exposed = typesFromOutside(module, functions);
  for (uint32_t i = 0, count = module.types.size(); i < count; ++i)
    if (module.types[TypeId(i)].kind == TypeKind::Union && exposed.contains(TypeId(i)))
      addUnknownCase(module.types, TypeId(i));

  for (const FunctionId id : functions) {
    Function& function = module.functions[id];
    std::vector<BlockId> blocks;
    forEachBlock(function, function.body, [&](BlockId block) { blocks.push_back(block); });
    for (const BlockId block : blocks) {
      Builder out(module.types, function, block);
      for (const InstId each : std::exchange(function.blocks[block].insts, {})) {
        const Inst& inst = function.insts[function.blocks[block].insts.emplace_back(each)];
        out.place = inst.place;
        if (inst.op == Op::Tag && exposed.contains(function.typeOf(inst.operands[0])))
          trapIfUnknown(out, inst.results[0], module.types[function.typeOf(inst.operands[0])]);
      }
    }
  }
}

} // namespace patois::transforms
