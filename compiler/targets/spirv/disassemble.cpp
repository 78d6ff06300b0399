// A module as text that `spirv-as` reads back, with the names that the module gives its ids.
#include "analysis/language/spirv_grammar.h"
#include "compiler/targets/spirv/print.h"
#include "compiler/targets/spirv/writer.h"

#include <llvm/ADT/APFloat.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/Format.h>
#include <llvm/Support/raw_ostream.h>

namespace patois::spirv {

namespace {

std::string stringOf(llvm::ArrayRef<Word> words) {
  std::string text;
  for (size_t i = 0; i < 4 * words.size() && static_cast<char>(words[i / 4] >> 8 * (i % 4)) != 0; ++i)
    text.push_back(static_cast<char>(words[i / 4] >> 8 * (i % 4)));
  return text;
}

class Disassembler {
public:
  std::string run(llvm::ArrayRef<Word> module) {
    constexpr size_t headerWords = 5;
    out << "; SPIR-V\n; Version: 1." << (module[1] >> 8 & 0xFF) << "\n; Bound: " << module[3] << "\n";
    for (const bool prints : {false, true})
      for (size_t at = headerWords; at < module.size(); at += module[at] >> spv::WordCountShift) {
        const Entry& opcode = *findKind("Op")->find(module[at] & spv::OpCodeMask);
        const llvm::ArrayRef<Word> words = module.slice(at + 1, (module[at] >> spv::WordCountShift) - 1);
        prints ? print(opcode, words) : survey(opcode.value, words);
      }
    return text;
  }

private:
  void give(Word id, std::string name) {
    for (char& letter : name)
      letter = llvm::isAlnum(letter) ? letter : '_';
    if (!names.contains(id))
      names[id] = taken.insert(name).second && !llvm::isDigit(name[0]) ? name : name + "_" + std::to_string(id);
  }

  std::string nameOf(Word id) const { return names.contains(id) ? names.at(id) : std::to_string(id); }

  void survey(Word opcode, llvm::ArrayRef<Word> words) {
    if (opcode == spv::OpName)
      give(words[0], stringOf(words.drop_front()));
    else if (opcode == spv::OpTypeVoid || opcode == spv::OpTypeBool)
      give(words[0], opcode == spv::OpTypeVoid ? "void" : "bool");
    else if (opcode == spv::OpTypeInt || opcode == spv::OpTypeFloat)
      give(words[0], (opcode == spv::OpTypeFloat ? "float"
                      : words[2] != 0            ? "int"
                                                 : "uint") +
                         (words[1] == 32 ? "" : std::to_string(words[1])));
    else if (opcode == spv::OpTypeVector)
      give(words[0], "v" + std::to_string(words[2]) + nameOf(words[1]));
    else if (opcode == spv::OpExtInstImport && stringOf(words.drop_front()) == "GLSL.std.450")
      glsl = words[0];
    if (opcode == spv::OpTypeInt || opcode == spv::OpTypeFloat)
      scalars[words[0]] = {words[1], opcode == spv::OpTypeFloat, opcode == spv::OpTypeInt && words[2] != 0};
    if (opcode == spv::OpConstant && !scalars[words[0]].isReal)
      give(words[1], nameOf(words[0]) + "_" + number(words[0], words.drop_front(2)));
  }

  std::string number(Word type, llvm::ArrayRef<Word> words) {
    const Number& scalar = scalars[type];
    const llvm::APInt bits(64, words[0] | (words.size() > 1 ? uint64_t(words[1]) << 32 : 0));
    if (!scalar.isReal)
      return llvm::toString(bits.trunc(scalar.width), 10, scalar.isSigned);
    const llvm::APFloat value(scalar.width == 16   ? llvm::APFloat::IEEEhalf()
                              : scalar.width == 32 ? llvm::APFloat::IEEEsingle()
                                                   : llvm::APFloat::IEEEdouble(),
                              bits.trunc(scalar.width));
    if (!value.isFinite())
      return std::string(value.isNegative() ? "-" : "") + (value.isNaN() ? "0x1.8p+" : "0x1p+") +
             (scalar.width == 16   ? "16"
              : scalar.width == 32 ? "128"
                                   : "1024");
    std::string digits;
    llvm::raw_string_ostream(digits) << llvm::format("%.*g", scalar.width == 64 ? 17 : 9, value.convertToDouble());
    return digits;
  }

  void print(const Entry& opcode, llvm::ArrayRef<Word> words) {
    std::string result;
    std::string operands;
    forEachOperand(opcode, words, [&](llvm::StringRef kindName, llvm::ArrayRef<Word> operand) {
      if (kindName == "IdResult") {
        result = "%" + nameOf(operand[0]) + " = ";
        return;
      }
      std::string each;
      const Kind* kind = findKind(kindName == "LiteralExtInstInteger" && words[2] == glsl ? "Glsl"
                                  : kindName == "LiteralSpecConstantOpInteger"            ? "Op"
                                                                                          : kindName);
      if (kindName.starts_with("Id")) {
        each = "%" + nameOf(operand[0]);
      } else if (kindName == "LiteralString") {
        for (const char letter : stringOf(operand))
          each.append(letter == '"' || letter == '\\' ? "\\" : "").push_back(letter);
        each = "\"" + each + "\"";
      } else if (kindName == "LiteralContextDependentNumber") {
        each = number(words[0], operand);
      } else if (kind) {
        forEachEnumerant(*kind, operand[0], [&](const Entry& entry) {
          each.append(each.empty() ? "" : "|").append(entry.name.drop_front(kind->name == "Op" ? 2 : 0));
        });
      }
      operands += " " + (each.empty() ? std::to_string(operand[0]) : each);
    });
    constexpr unsigned margin = 15;
    out << llvm::right_justify(result, margin) << opcode.name << operands << "\n";
  }

  struct Number {
    unsigned width = 32;
    bool isReal = false;
    bool isSigned = false;
  };
  std::string text;
  llvm::raw_string_ostream out{text};
  std::map<Word, std::string> names;
  llvm::StringSet<> taken;
  std::map<Word, Number> scalars;
  Word glsl = 0;
};

} // namespace

std::string disassemble(llvm::ArrayRef<uint32_t> words) { return Disassembler().run(words); }

} // namespace patois::spirv
