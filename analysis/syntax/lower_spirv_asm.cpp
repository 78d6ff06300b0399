// Lowers a `spirv_asm` block to its Slang operands, and checks its instructions against the grammar of SPIR-V.
#include "analysis/language/spirv_grammar.h"
#include "analysis/syntax/lowering.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>

namespace patois::syntax {
namespace {

using Text = llvm::StringRef;
constexpr Message<> missingSemicolon{20003, "this starts another instruction; is a ';' missing before it?"};
constexpr Message<Text> unknownOpcode{29100, "'{0}' is not a SPIR-V opcode"};
constexpr Message<> earlyResult{29101, "only the last instruction can name 'result'; end with an 'OpCopyObject'"};
constexpr Message<Text> noResultType{29105, "'{0}' has no result type; remove the one before '='"};
constexpr Message<Text, Text> tooManyOperands{29106, "'{0}' takes at most {1} operands; is a ';' missing?",
                                              Severity::Warning};
constexpr Message<Text> unknownName{29107, "SPIR-V has no enumerant or opcode '{0}'"};
constexpr Message<> variableMask{29108, "only numbers and enumerants can be joined by '|'"};
constexpr Message<> wideLiteral{29109, "a number here must fit in 32 bits"};
constexpr Message<Text> missingResult{29112, "'{0}' needs an operand for its result"};
constexpr Message<Text> redefinedId{29113, "this block defines '%{0}' already"};
constexpr Message<Text> undefinedId{29114, "no instruction of this block defines '%{0}'"};
constexpr Message<Text> typeWithoutLayout{29116, "a type made by '{0}' has none of Slang's layout; use '$$T'",
                                          Severity::Warning};
constexpr Message<Text> noResult{29117, "'{0}' has no result; remove what is before it"};
constexpr Message<Text> noOperands{29118, "'{0}' takes no operands"};

/// `%name` is one operand, which its name stands for.
struct Operand {
  Concrete node;
  bool isId = false;

  bool is(Text punctuation) const { return node.is(Rule::token) && node.text() == punctuation; }
  bool isWord() const { return !isId && node.is(Rule::identifier); }
  bool isResult() const { return isWord() && node.text() == "result"; }
  bool isConstant() const { return isWord() || node.is(Rule::number_literal); }
};

using Operands = llvm::ArrayRef<Operand>;
using Instruction = llvm::SmallVector<Operand, 8>;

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

  llvm::erase_if(instructions, [](const Instruction& each) { return each.empty(); });
  return instructions;
}

/// An extension may be newer than the grammar that patois was built with.
bool mayBeNewer(Text name) { return name.size() > 2 && llvm::all_of(name.take_back(2), llvm::isUpper); }

/// Also with its kind before it, as in `ScopeDevice`.
bool isEnumerant(Text name) {
  return llvm::any_of(spirv::allKinds(), [&](const spirv::Kind& kind) {
    Text bare = name;
    return kind.find(name) ||
           (bare.consume_front(kind.name) && (kind.find(bare) || kind.find(bare.rsplit("Mask").first)));
  });
}

/// The operands as SPIR-V counts them: `a | b` and `builtin(...)` are one each, and are represented by their first
/// part.
Instruction wholeOperands(Operands parts) {
  Instruction whole;
  int depth = 0;
  for (const auto [index, part] : llvm::enumerate(parts)) {
    const bool continues = depth > 0 || part.is("(") || part.is("|") || (index > 0 && parts[index - 1].is("|"));
    depth += part.is("(") - part.is(")");
    if (!continues && !part.is("-"))
      whole.push_back(part);
  }
  return whole;
}

class BlockChecker {
public:
  explicit BlockChecker(Problems& problems) : problems(problems) {}

  void run(llvm::ArrayRef<Instruction> instructions) {
    for (const Instruction& instruction : instructions) {
      checkShape(instruction);
      checkOperands(instruction, &instruction == &instructions.back());
    }

    for (const Instruction& instruction : instructions)
      for (const Operand& operand : instruction)
        if (operand.isId && !defined.contains(operand.node.text()))
          report(operand, undefinedId, operand.node.text());
  }

private:
  template <typename MessageT, typename... Arguments>
  void report(const Operand& place, const MessageT& message, const Arguments&... arguments) {
    problems.push_back(problem({place.node.first().index, place.node.last().index + 1}, message, arguments...));
  }

  void define(const Operand& result, const Operand& opcode) {
    if (result.isId && !defined.insert(result.node.text()).second)
      report(opcode, redefinedId, result.node.text());
  }

  void checkShape(Operands parts) {
    const auto isEquals = [](const Operand& operand) { return operand.is("="); };
    const bool startsWithOpcode = parts[0].isWord() && parts[0].node.text().starts_with("Op");
    const Operand* equals = startsWithOpcode ? parts.end() : llvm::find_if(parts, isEquals);
    const bool assigns = equals != parts.end();
    const Operand* opcode = assigns ? equals + 1 : parts.begin();
    if (opcode == parts.end())
      return;

    const Operands rest(opcode + 1, parts.end());
    const Text name = opcode->isWord() ? opcode->node.text() : "";
    const spirv::Entry* entry = spirv::findKind("Op")->find(name);
    if (entry)
      checkKnown(*entry, *opcode, assigns ? Operands(parts.begin(), equals) : Operands(), wholeOperands(rest));
    else if (!name.empty() && !name.starts_with("__") && !(name.starts_with("Op") && mayBeNewer(name)))
      report(*opcode, unknownOpcode, name);

    // Without the grammar, any of the first operands may be the result.
    for (const Operand& result : entry ? Operands() : assigns ? parts.take_front() : rest)
      if (result.isId)
        defined.insert(result.node.text());

    if (const Operand* extra = llvm::find_if(rest, isEquals); extra != rest.end()) {
      report(*extra, missingSemicolon);
      for (const Operand& result : rest)
        if (result.isId)
          defined.insert(result.node.text());
    }
  }

  /// `before`: what stands before the `=`, if there is one.
  void checkKnown(const spirv::Entry& entry, const Operand& opcode, Operands before, Operands operands) {
    const Text name = entry.name;
    const bool hasType = entry.operands.starts_with("IdResultType");
    const bool hasResult = hasType || entry.operands.starts_with("IdResult");
    const bool namesType = before.size() > 2 && before[1].is(":");

    if (!before.empty())
      define(before[0], opcode);
    else if (const size_t position = hasType ? 1 : 0; hasResult && position < operands.size())
      define(operands[position], opcode);
    else if (hasResult)
      report(opcode, missingResult, name);

    if (!before.empty() && !hasResult)
      report(before[0], noResult, name);
    else if (namesType && !hasType)
      report(before[2], noResultType, name);
    else if (entry.operands.empty() && !operands.empty())
      report(operands[0], noOperands, name);

    const bool isInput = llvm::any_of(operands, [](const Operand& each) { return each.node.text() == "Input"; });
    if (name == "OpTypeArray" || name == "OpTypeRuntimeArray" || (name == "OpTypePointer" && !isInput))
      report(opcode, typeWithoutLayout, name);

    // Enumerants may bring operands of their own.
    const auto kinds = llvm::to_vector(llvm::split(entry.operands, ' '));
    const bool isFixed = llvm::all_of(kinds, [](Text kind) { return kind.starts_with("Id") && !kind.ends_with("*"); });
    const size_t written = kinds.size() - (before.empty() ? 0 : 1) - (namesType ? 1 : 0);
    if (isFixed && written < operands.size() &&
        (operands[written].isId || operands[written].node.text().starts_with("Op")))
      report(operands[written], tooManyOperands, name, std::to_string(kinds.size()));
  }

  void checkOperands(Operands parts, bool isLast) {
    int depth = 0;
    for (const auto [index, part] : llvm::enumerate(parts)) {
      const Text text = part.node.text();
      const bool opens = index + 1 < parts.size() && parts[index + 1].is("(");
      depth += part.is("(") - part.is(")");
      uint64_t number = 0;

      if (part.isResult()) {
        if (!isLast)
          report(part, earlyResult);
      } else if (part.is("|")) {
        if (index == 0 || index + 1 == parts.size() || !parts[index - 1].isConstant() || !parts[index + 1].isConstant())
          report(part, variableMask);
      } else if (part.node.is(Rule::number_literal)) {
        if (!text.rtrim("uUlL").getAsInteger(0, number) && number > UINT32_MAX)
          report(part, wideLiteral);
      } else if (part.isWord() && index > 0 && depth == 0 && !opens && !parts[index - 1].is("=")) {
        if (llvm::isUpper(text[0]) && !mayBeNewer(text) && !isEnumerant(text))
          report(part, unknownName, text);
      }
    }
  }

  Problems& problems;
  llvm::StringSet<> defined;
};

} // namespace

void Lowering::checkSpirvAsm(Concrete block) { BlockChecker(problems).run(instructionsOf(block)); }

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
