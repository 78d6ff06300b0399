// Inline assembly: its operands become legal values, and its built-in variables globals.
#include "compiler/targets/shader/resolve/rewriter.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace patois::shader {

using ir::Intrinsic;
using ir::Op;
using ir::TypeKind;
using layout::Parameter;

namespace {

bool standsForOperand(llvm::StringRef word) { return llvm::is_contained({"$", "$$", "&", "!"}, word); }

/// The checker has resolved the type of the variable's load, but not the one in `builtin(Name : type)`.
std::optional<size_t> operandThatTypes(llvm::StringRef block, llvm::StringRef builtin) {
  const size_t load = block.find(("builtin ( " + builtin + " ").str(), block.find("OpLoad"));
  if (load == llvm::StringRef::npos)
    return std::nullopt;
  const auto before = static_cast<size_t>(llvm::count_if(llvm::split(block.take_front(load), ' '), standsForOperand));
  return before == 0 ? std::nullopt : std::optional(before - 1);
}

} // namespace

ValueId Rewriter::assembly(const ir::Inst& inst) {
  ir::Inst made{.op = Op::Intrinsic, .intrinsic = inst.intrinsic};
  if (inst.text.text().starts_with("__abort")) {
    made.operands = printedOperands(inst);
    made.text = Name("__abort " + llvm::join(std::vector<llvm::StringRef>(made.operands.size(), "$"), " "));
    return out.emit(types.voidType(), std::move(made));
  }
  if (inst.intrinsic == Intrinsic::SpirvAsm) {
    llvm::SmallVector<llvm::StringRef, 32> words;
    inst.text.text().split(words, ' ', -1, false);
    return assemblyFrom(inst, made, words, 0, "");
  }
  if (parent.parameters.target == Target::Spirv)
    return refuse("'__intrinsic_asm'", resultType(inst));
  // The text stays as it is, so each operand is taken as if a `$` stood for it.
  made.text = inst.text;
  return assemblyFrom(inst, made, llvm::SmallVector<llvm::StringRef>(inst.operands.size(), "$"), 0, "");
}

/// Goes on from the word and the operand that are next. A resource that is chosen at run time forks the rest.
ValueId Rewriter::assemblyFrom(const ir::Inst& inst, ir::Inst made, llvm::ArrayRef<llvm::StringRef> words, size_t next,
                               std::string text) {
  const TypeId result = legal.value(resultType(inst)).type;
  for (; !words.empty(); words = words.drop_front()) {
    llvm::StringRef word = words[0];
    if (word == "builtin" && words.size() > 5) {
      const std::optional<size_t> typed = operandThatTypes(inst.text.text(), words[2]);
      if (!typed || *typed >= inst.operands.size() || !legal.value(operandType(inst, *typed)).type)
        return refuse("a built-in variable that its block does not load", resultType(inst));
      made.operands.push_back(builtinAddress(Name(words[2]).text(), legal.value(operandType(inst, *typed)).type));
      word = "&";
      words = words.drop_front(5);
    } else if (word == "__sampledType" && words.size() > 3 && words[2] != "$$") {
      const auto scalars = {Scalar::Float, Scalar::Half, Scalar::Int32, Scalar::UInt32};
      const auto* named = llvm::find_if(scalars, [&](Scalar scalar) { return words[2] == scalarName(scalar); });
      if (named == scalars.end())
        return refuse("'__sampledType' of anything but a named scalar or a '$$' type", resultType(inst));
      made.operands.push_back(out.zero(types.vector(sampledScalar(*named), 4)));
      word = "$$";
      words = words.drop_front(3);
    } else if (word == "__sampledType" && words.size() > 3 && next < inst.operands.size()) {
      made.operands.push_back(out.zero(types.vector(sampledScalar(types[operandType(inst, next++)].scalar), 4)));
      word = "$$";
      words = words.drop_front(3);
    } else if ((word == "__input" || word == "__vertices") && next < inst.operands.size()) {
      made.operands.push_back(inputBehind(operand(inst, next++), word == "__vertices"));
      word = "&";
      words = words.drop_front();
    } else if (standsForOperand(word) && next < inst.operands.size()) {
      const TypeId type = operandType(inst, next);
      Item item = itemOf(inst, next++);
      const bool pointsToResource =
          word == "&" && item.kind == Item::Pointer && types[item.address->type].kind == TypeKind::Resource;
      const TypeId held = pointsToResource ? item.address->type : type;
      if (pointsToResource)
        item = load(*item.address);
      if (types[held].kind == TypeKind::Resource && word != "$$")
        return withResource(descriptorOf(item, held), result, [&](const Parameter& resource, ValueId index) {
          ir::Inst longer = made;
          const bool isLoaded = word == "$" && resource.placement == layout::Placement::Descriptor &&
                                types[held].resource > ir::ResourceKind::ByteAddressBuffer;
          longer.operands.push_back(isLoaded ? resourceValue(resource, index) : resourceAddress(resource, index));
          return assemblyFrom(inst, longer, words.drop_front(), next, text + "$ ");
        });
      const Root root = item.kind == Item::Pointer ? item.address->root : Root::Nothing;
      const bool isAddressable = root == Root::Local || root == Root::Global || root == Root::Physical ||
                                 (root == Root::Block && item.address->descriptor.parameter && isWhole(*item.address));
      if (types[type].kind == TypeKind::Resource)
        made.operands.push_back(out.emit(parent.handleType({.type = type}, false), Op::Undefined));
      else if (item.kind == Item::Text)
        made.operands.push_back(out.emit(type, {.op = Op::Constant, .text = item.text}));
      else if (isAddressable)
        made.operands.push_back(pointerTo(*item.address));
      else if (types[type].kind == TypeKind::Pointer && item.kind == Item::Value && word == "$")
        made.operands.push_back(pointerTo(addressOf(inst, next - 1)));
      else if (const ValueId value = valueOf(item, type))
        made.operands.push_back(value);
      else
        return refuse("an operand that holds nothing in inline assembly", resultType(inst));
    }
    text.append(word).push_back(' ');
  }
  made.text = made.text ? made.text : Name(text);
  return out.emit(result ? result : types.voidType(), std::move(made));
}

} // namespace patois::shader
