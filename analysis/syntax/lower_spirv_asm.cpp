// Lowers a `spirv_asm` block to its Slang operands, and checks what can be checked without a table of opcodes.
#include "analysis/syntax/lowering.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringSet.h>

namespace patois::syntax {
namespace {

using Text = llvm::StringRef;
constexpr Message<> missingSemicolon{20003, "this starts another instruction; is a ';' missing before it?"};
constexpr Message<Text> unknownOpcode{29100, "'{0}' is not a SPIR-V opcode; those start with 'Op'"};
constexpr Message<Text> noResultType{29105, "'{0}' has no result type; remove the one before '='"};
constexpr Message<Text> noOperands{29118, "'{0}' takes no operands"};
constexpr Message<Text> undefinedId{29114, "no instruction of this block defines '%{0}'"};

/// `%name` is one operand, which its name stands for.
struct Operand {
  Concrete node;
  bool isId = false;

  bool is(Text punctuation) const { return node.is(Rule::token) && node.text() == punctuation; }
};

using Instruction = llvm::SmallVector<Operand, 8>;

bool hasUntypedResult(Text opcode) {
  return opcode.starts_with("OpType") ||
         llvm::is_contained({"OpLabel", "OpString", "OpExtInstImport", "OpDecorationGroup"}, opcode);
}

bool takesNoOperands(Text opcode) {
  return llvm::is_contained({"OpNop", "OpNoLine", "OpReturn", "OpKill", "OpUnreachable", "OpFunctionEnd",
                             "OpEmitVertex", "OpEndPrimitive", "OpTerminateInvocation", "OpDemoteToHelperInvocation",
                             "OpIgnoreIntersectionKHR", "OpTerminateRayKHR", "OpBeginInvocationInterlockEXT",
                             "OpEndInvocationInterlockEXT"},
                            opcode);
}

std::vector<Instruction> instructionsOf(Concrete block) {
  std::vector<Instruction> instructions(1);
  bool afterPercent = false;
  for (const Concrete child : block) {
    const Operand operand{child, afterPercent};
    afterPercent = operand.is("%");
    if (operand.is(";"))
      instructions.emplace_back();
    else if (!afterPercent && !operand.is("spirv_asm") && !operand.is("{") && !operand.is("}"))
      instructions.back().push_back(operand);
  }
  return instructions;
}

} // namespace

void Lowering::checkSpirvAsm(Concrete block) {
  const std::vector<Instruction> instructions = instructionsOf(block);
  llvm::StringSet<> defined;
  for (const llvm::ArrayRef<Operand> operands : instructions) {
    const auto* equals = llvm::find_if(operands, [](const Operand& operand) { return operand.is("="); });
    const bool assigns = equals != operands.end();
    // Without `=`, the result is the first operand, or the second after a type.
    for (const Operand& result : operands.take_front(assigns ? 1 : 3))
      if (result.isId)
        defined.insert(result.node.text());
    const auto* opcode = assigns ? equals + 1 : operands.begin();
    const Text name =
        opcode != operands.end() && opcode->node.is(Rule::identifier) && !opcode->isId ? opcode->node.text() : "";
    if (!name.empty() && !name.starts_with("Op") && !name.starts_with("__"))
      report(opcode->node, unknownOpcode, name);
    else if (assigns && operands[1].is(":") && hasUntypedResult(name))
      report(operands[2].node, noResultType, name);
    else if (takesNoOperands(name) && opcode + 1 != operands.end())
      report(opcode[1].node, noOperands, name);
    const bool followsOpcode = assigns && operands.front().node.text().starts_with("Op") && !operands.front().isId;
    const auto* extra =
        followsOpcode ? equals
                      : std::find_if(opcode, operands.end(), [](const Operand& operand) { return operand.is("="); });
    if (extra != operands.end())
      report(extra->node, missingSemicolon);
  }
  for (const Instruction& operands : instructions)
    for (const Operand& operand : operands)
      if (operand.isId && !defined.contains(operand.node.text()))
        report(operand.node, undefinedId, operand.node.text());
}

NodeId Lowering::spirvAsm(Concrete node) {
  checkSpirvAsm(node);
  Nodes items;
  std::string text;
  for (const Concrete child : node) {
    if (&child.first() < &node.first() + 2 || &child.first() == &node.last())
      continue;
    text.append(text.empty() ? "" : " ");
    if (!child.is(Rule::asm_operand)) {
      for (const char letter : child.text())
        text.append(letter == ' ' ? "\\s" : std::string(1, letter));
      continue;
    }
    items.push_back(expression(child[Field::operand]));
    text.append(child.first().token->text());
    if (child.first().token->text() == "$" && (&child.first() + 1)->token->text() == "$")
      text.append("$");
  }
  const NodeId id = add(Kind::SpirvAsm, node, {}, items);
  at(id).name = Name(text);
  return id;
}

} // namespace patois::syntax
