// Text of the target's own language: `__intrinsic_asm`, `__target_intrinsic` and `[vk::spirv_instruction]`.
#include "compiler/specialize/attributes.h"
#include "compiler/specialize/instantiator.h"

#include <llvm/ADT/STLExtras.h>

namespace patois::specialize {

using ir::Intrinsic;

namespace {

/// The operation, when the text only applies a function of C's <math.h> to the operands in their order.
std::optional<Intrinsic> mathFunctionOf(llvm::StringRef text, size_t operandCount) {
  text.consume_front("$P_");
  const auto [name, rest] = text.split('(');
  std::string arguments = rest.str();
  llvm::erase(arguments, ' ');
  const std::array<llvm::StringRef, 4> inOrder{")", "$0)", "$0,$1)", "$0,$1,$2)"};
  if (operandCount >= inOrder.size() || (!arguments.empty() && arguments != inOrder[operandCount]))
    return std::nullopt;
  for (const ir::IntrinsicInfo& info : ir::allIntrinsics()) {
    const bool isMath = info.effect == ir::Effect::Elementwise && !info.cuda.empty();
    if (isMath && size_t(info.operands) == operandCount && (name == info.cuda || name == info.cuda.str() + "f"))
      return info.intrinsic;
  }
  return std::nullopt;
}

} // namespace

Name Instantiator::targetIntrinsicOf(DeclId function) {
  const Place first = program.attributeOf(function, Attr::TargetIntrinsic);
  if (!first || program.bodyOf(function))
    return {};
  const syntax::Tree& tree = program.unit(first.unit).tree(first.tree);
  for (const NodeId modifier : tree.list(program[function].place.node, syntax::Modifiers)) {
    const auto arguments = tree.children(modifier);
    if (tree[modifier].attribute() == Attr::TargetIntrinsic && !arguments.empty() && arguments.size() <= 2 &&
        parent.hasCapability(tree[arguments[0]].name.text()))
      return arguments.size() == 2 ? tree[arguments[1]].name : program[function].name;
  }
  return {};
}

ValueId Instantiator::assembly(Name text, const Values& operands, ir::TypeId result) {
  const bool isMath = types[result].kind == ir::TypeKind::Scalar && isReal(types[result].scalar) &&
                      llvm::all_of(operands, [&](ValueId operand) { return typeOf(operand) == result; });
  if (const auto which = isMath ? mathFunctionOf(text.text(), operands.size()) : std::nullopt)
    return out.intrinsic(result, *which, operands);
  return out.emit(result, {.op = ir::Op::Intrinsic,
                           .intrinsic = Intrinsic::Assembly,
                           .operands = {operands.begin(), operands.end()},
                           .text = text});
}

/// `[vk::spirv_instruction(opcode, set)]` as a block of assembly.
Name Instantiator::spirvInstructionOf(DeclId function, size_t operands) {
  if (parent.options.target != Target::Spirv || !program.attributeOf(function, Attr::SpirvInstruction))
    return {};
  const ir::Attributes attributes = attributesOf(program, function);
  const std::string number = std::to_string(attributes.number(Attr::SpirvInstruction).value_or(0));
  const llvm::StringRef set = attributes.word(Attr::SpirvInstruction);
  std::string text = set.empty()
                         ? "__instruction " + number
                         : "% set = OpExtInstImport \"" + set.str() + "\" ; __instruction OpExtInst % set " + number;
  for (size_t i = 0; i < operands; ++i)
    text += " $";
  return Name(text);
}

} // namespace patois::specialize
