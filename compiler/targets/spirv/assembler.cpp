// Assembles a `spirv_asm` block in place. Each instruction goes to the section of the module where it belongs.
#include "analysis/ir/walk.h"
#include "analysis/language/spirv_grammar.h"
#include "compiler/targets/spirv/printer.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>

namespace patois::spirv {

class Assembler {
public:
  Assembler(FunctionPrinter& printer, const ir::Inst& inst)
      : printer(printer), parent(printer.parent), writer(printer.writer), inst(inst) {}

  Word run() {
    std::vector<Token> tokens;
    const ValueId* operand = inst.operands.begin();
    bool isId = false;
    for (const llvm::StringRef text : llvm::split(inst.text.text(), ' ')) {
      if (text == ";") {
        instruction(std::exchange(tokens, {}));
      } else if (!text.empty() && text != "%") {
        const bool takesOperand = llvm::is_contained({"$", "$$", "&", "!"}, text) && operand != inst.operands.end();
        tokens.push_back({text, takesOperand ? *operand++ : ValueId(), isId || text == "result"});
      }
      isId = text == "%";
    }
    instruction(tokens);
    if (inst.results.empty())
      return 0;
    if (!names.contains("result"))
      return writer.constant(spv::OpUndef, printer.resultType(inst));
    return names["result"];
  }

private:
  struct Token {
    llvm::StringRef text;
    ValueId value;
    bool isId = false;
  };

  void fail(const llvm::Twine& what) { parent.unsupported(printer.place, what + " in 'spirv_asm'"); }

  Word named(llvm::StringRef name) {
    Word& id = names[name];
    return id != 0 ? id : id = writer.newId();
  }

  void instruction(llvm::ArrayRef<Token> tokens) {
    if (tokens.empty())
      return;
    // `result : type = Op ...` is `Op type result ...`.
    std::vector<Token> ordered = tokens;
    if (const auto* equals = llvm::find_if(tokens, [](const Token& token) { return token.text == "="; });
        equals + 1 < tokens.end()) {
      ordered = {equals[1]};
      const Entry* assigning = findKind("Op")->find(equals[1].text);
      const Token* operands = equals + 2;
      if (equals > tokens.begin() + 2)
        ordered.insert(ordered.end(), tokens.begin() + 2, equals);
      else if (assigning && assigning->operands.starts_with("IdResultType") && operands != tokens.end())
        ordered.push_back(*operands++);
      ordered.push_back(tokens[0]);
      ordered.insert(ordered.end(), operands, tokens.end());
    }
    if (ordered[0].text == "__abort" && ordered.size() > 1)
      return abort(llvm::ArrayRef(ordered).drop_front());
    if (ordered[0].text == "__sampledImage" && ordered.size() == 4) {
      names[ordered[1].text] = printer.sampledImageOf({.operands = {ordered[2].value, ordered[3].value}});
      return;
    }
    if (ordered[0].text == "__truncate" && ordered.size() == 5 && ordered[1].value)
      return truncate(ordered[1].value, ordered[2].text, ordered[3], ordered[4]);
    // `__instruction OPCODE operand...` gives the block's result, if it has any.
    const bool isBare = ordered[0].text == "__instruction" && ordered.size() > 1;
    if (isBare)
      ordered.erase(ordered.begin());
    Word number = 0;
    const Entry* opcode =
        ordered[0].text.getAsInteger(10, number) ? findKind("Op")->find(ordered[0].text) : findKind("Op")->find(number);
    if (opcode && isBare && opcode->operands.starts_with("IdResultType"))
      ordered.insert(ordered.begin() + 1, {{"__resultType"}, {"result", {}, true}});
    if (!opcode)
      return fail("the instruction '" + ordered[0].text + "'");
    rest = llvm::ArrayRef(ordered).drop_front();
    words.clear();
    result = {};
    text.clear();
    constantType = {};
    operandsOf(opcode->operands);
    operandsOf("LiteralInteger*");
    if (!hasFailed)
      place(*opcode);
  }

  /// The first components of a vector, as a scalar or a shorter vector.
  void truncate(ValueId like, llvm::StringRef name, const Token& fromType, const Token& from) {
    const Word value = from.value ? printer.id(from.value) : named(from.text);
    const uint32_t count = printer.shapeOf(like).count;
    Words operands = {printer.typeOf(like), named(name), value};
    if (fromType.value && fromType.text == "$$" && printer.shapeOf(fromType.value).count == count)
      return printer.add(spv::OpCopyObject, operands);
    operands.push_back(count == 0 ? 0 : value);
    for (Word i = 0; i < count; ++i)
      operands.push_back(i);
    printer.add(count == 0 ? spv::OpCompositeExtract : spv::OpVectorShuffle, operands);
  }

  /// The message is a struct of the format's words and the arguments.
  void abort(llvm::ArrayRef<Token> operands) {
    Words letters;
    appendString(letters, ir::definitionOf(printer.function, operands[0].value)->text.text());
    for (Word& letter : letters)
      letter = parent.word(letter);
    Words fields = {writer.newId(), writer.newId()};
    writer.add(Globals, spv::OpTypeArray, {fields[1], parent.scalarType(Scalar::UInt32), parent.word(letters.size())});
    writer.decorate(fields[1], spv::DecorationArrayStride, 4);
    writer.add(Annotations, spv::OpMemberDecorate, {fields[0], 0, spv::DecorationOffset, 0});
    Words values = {printer.composite(fields[1], letters)};
    Word offset = 4 * letters.size();
    for (const Token& argument : operands.drop_front()) {
      const ir::Type& type = printer.shapeOf(argument.value);
      if (type.kind > ir::TypeKind::Vector || type.scalar == Scalar::Bool)
        return parent.unsupported(printer.place, "an argument of 'abort' that is not a number");
      offset = llvm::alignTo(offset, bitWidth(type.scalar) / 8);
      writer.add(Annotations, spv::OpMemberDecorate,
                 {fields[0], static_cast<Word>(values.size()), spv::DecorationOffset, offset});
      offset += std::max(type.count, 1U) * bitWidth(type.scalar) / 8;
      fields.push_back(printer.typeOf(argument.value));
      values.push_back(printer.id(argument.value));
    }
    writer.add(Globals, spv::OpTypeStruct, fields);
    printer.terminate(findKind("Op")->find("OpAbortKHR")->value, {fields[0], printer.composite(fields[0], values)});
  }

  void operandsOf(llvm::StringRef kinds) {
    while (!kinds.empty() && !rest.empty()) {
      const auto [kind, others] = kinds.split(' ');
      operand(kind.rtrim("?*"));
      if (!kind.ends_with("*"))
        kinds = others;
    }
  }

  Token take() { return std::exchange(rest, rest.drop_front()).front(); }

  void operand(llvm::StringRef kind) {
    const Token token = take();
    if (kind == "IdResult") {
      result = token.text;
      words.push_back(0);
    } else if (token.isId) {
      words.push_back(named(token.text));
    } else if (token.value) {
      slangOperand(token, kind);
    } else if (token.text.starts_with("\"")) {
      text = llvm::join(llvm::to_vector(llvm::split(token.text.drop_front().drop_back(), "\\s")), " ");
      kind == "LiteralString" ? appendString(words, text) : words.push_back(writer.string(text));
    } else if (token.text == "__resultType") {
      words.push_back(printer.resultType(inst));
    } else if (token.text == "$$void") {
      words.push_back(writer.type(spv::OpTypeVoid));
    } else if (token.text == "glsl450" || token.text == "debugPrintf") {
      words.push_back(writer.import(token.text == "glsl450" ? "GLSL.std.450" : "NonSemantic.DebugPrintf"));
    } else if (token.text == "__entryPoint") {
      words.push_back(parent.entryId);
    } else if (token.text == "-" && !rest.empty()) {
      number(take().text, kind, true);
    } else if (llvm::isDigit(token.text[0]) && !(findKind(kind) && findKind(kind)->find(token.text))) {
      number(token.text, kind, false);
    } else {
      enumerant(token.text, kind);
    }
  }

  void slangOperand(const Token& token, llvm::StringRef kind) {
    const ir::Type& type = printer.shapeOf(token.value);
    if (token.text == "$$") {
      constantType = type.scalar;
      words.push_back(printer.typeOf(token.value));
    } else if (type.kind == ir::TypeKind::String) {
      text = ir::definitionOf(printer.function, token.value)->text.str();
      kind == "LiteralString" ? appendString(words, text) : words.push_back(writer.string(text));
    } else if (token.text != "!") {
      words.push_back(printer.id(token.value));
    } else if (const auto known = ir::constantOf(printer.function, token.value)) {
      words.push_back(static_cast<Word>(*known));
    } else {
      fail("a literal operand that is not constant");
    }
  }

  /// Where an id is expected, it stands for a `uint` constant.
  void number(llvm::StringRef digits, llvm::StringRef kind, bool isNegative) {
    const Scalar scalar =
        kind == "LiteralContextDependentNumber" ? constantType.value_or(Scalar::UInt32) : Scalar::UInt32;
    int64_t bits = 0;
    double real = 0;
    if (isReal(scalar) && digits.contains('.') ? digits.rtrim("fF").getAsDouble(real)
                                               : digits.rtrim("uUlL").getAsInteger(0, bits))
      return fail("the number '" + digits + "'");
    if (isReal(scalar) && digits.contains('.'))
      words.append(parent.literal(scalar, llvm::bit_cast<int64_t>(isNegative ? -real : real)));
    else if (kind.starts_with("Id"))
      words.push_back(parent.word(isNegative ? -bits : bits));
    else
      words.append(parent.literal(bitWidth(scalar) == 64 ? Scalar::Int64 : Scalar::UInt32, isNegative ? -bits : bits));
  }

  void enumerant(llvm::StringRef name, llvm::StringRef kindName) {
    const bool isId = kindName.consume_front("Id");
    const Kind* kind = findKind(kindName == "LiteralExtInstInteger" ? "Glsl" : kindName);
    Word value = 0;
    for (;; name = take().text) {
      const Entry* entry = kind ? kind->find(name) : nullptr;
      if (!entry && kind && name.starts_with(kind->name))
        entry = kind->find(name.drop_front(kind->name.size()));
      if (!entry) {
        rest = {};
        hasFailed = true;
        return fail("the operand '" + name + "'");
      }
      value |= entry->value;
      if (rest.size() < 2 || rest[0].text != "|")
        break;
      take();
    }
    words.push_back(isId ? parent.word(value) : value);
    forEachEnumerant(*kind, value, [&](const Entry& entry) { operandsOf(entry.operands); });
  }

  /// A type or constant that is declared elsewhere too keeps its one id.
  void declare(const Entry& opcode) {
    const bool isType = opcode.name.starts_with("OpType");
    const llvm::ArrayRef<Word> all = words;
    const Word id =
        isType ? writer.type(opcode.value, all.drop_front()) : writer.constant(opcode.value, all[0], all.drop_front(2));
    if (!isType)
      parent.constants.insert(id);
    if (!names.try_emplace(result, id).second)
      fail("using '%" + result + "' before it is defined");
  }

  void place(const Entry& opcode) {
    const llvm::StringRef name = opcode.name;
    const size_t resultAt = opcode.operands.starts_with("IdResultType") ? 1 : 0;
    if (words.size() < static_cast<size_t>(llvm::count_if(llvm::split(opcode.operands, ' '), [](llvm::StringRef kind) {
          return !kind.empty() && llvm::isAlnum(kind.back());
        })))
      return fail("'" + name + "' with too few operands");
    parent.requireStage(name, printer.place);
    if (name.contains("ImplicitLod") || name.starts_with("OpDPd") || name.starts_with("OpFwidth"))
      parent.useDerivatives();
    if (opcode.value == spv::OpCapability)
      return writer.require(words[0]);
    if (opcode.value == spv::OpExtension)
      return writer.requireExtension(text);
    if (opcode.value == spv::OpExtInstImport || opcode.value == spv::OpString) {
      names[result] = opcode.value == spv::OpString ? writer.string(text) : writer.import(text);
      return;
    }
    if ((name.starts_with("OpType") && opcode.value != spv::OpTypeStruct) || name.starts_with("OpConstant"))
      return declare(opcode);
    if (!result.empty())
      words[resultAt] = named(result);

    if (name.starts_with("OpType") || name.starts_with("OpSpecConstant"))
      writer.add(Globals, opcode.value, words);
    else if (name.contains("Decorat"))
      writer.addOnce(Annotations, opcode.value, words);
    else if (name.starts_with("OpExecutionMode"))
      writer.addOnce(Modes, opcode.value, words);
    else if (name.ends_with("Name"))
      writer.add(Names, opcode.value, words);
    else if (opcode.value == spv::OpVariable && words[2] == spv::StorageClassFunction)
      appendInstruction(printer.variables, opcode.value, words);
    else if (opcode.value == spv::OpVariable)
      fail("a variable that is not a function's own");
    else if (opcode.value == spv::OpLabel)
      printer.startBlock(words[0]);
    else if (llvm::is_contained({spv::OpKill, spv::OpTerminateInvocation, spv::OpIgnoreIntersectionKHR,
                                 spv::OpTerminateRayKHR, spv::OpEmitMeshTasksEXT},
                                opcode.value))
      printer.terminate(opcode.value, words);
    else
      printer.add(opcode.value, words);
  }

  FunctionPrinter& printer;
  ModulePrinter& parent;
  Writer& writer;
  const ir::Inst& inst;
  llvm::StringMap<Word> names;
  bool hasFailed = false;
  // Of the instruction being assembled.
  llvm::ArrayRef<Token> rest;
  Words words;
  llvm::StringRef result;
  std::string text;
  std::optional<Scalar> constantType;
};

Word FunctionPrinter::assemble(const ir::Inst& inst) { return Assembler(*this, inst).run(); }

} // namespace patois::spirv
