// The module as a whole, and the helpers that both languages use.
#include "compiler/targets/text/printer.h"

#include "analysis/ir/walk.h"
#include "compiler/transforms/passes.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/raw_ostream.h>

#include <charconv>

namespace patois::text {

using ir::Intrinsic;
using ir::TypeKind;

Printer::Printer(const shader::Shader& shader, Target target, llvm::StringRef reservedWords, Diagnostics& diagnostics)
    : shader(shader), module(shader.module), types(module.types), names(reservedWords), target(target),
      diagnostics(diagnostics) {}

std::string Printer::print() {
  for (const ir::EntryPoint& entry : module.entryPoints)
    entryNames.push_back(names.global(module.functions[entry.function].name));
  for (const std::vector<ir::GlobalId>& used : shader.used)
    for (const ir::GlobalId global : used)
      globals[global];
  for (auto& [global, name] : globals)
    name = names.global(module.globals[global].name);

  std::vector<ir::FunctionId> callees = transforms::reachableFunctions(module);
  for (const ir::EntryPoint& entry : module.entryPoints)
    llvm::erase(callees, entry.function);
  for (const ir::FunctionId id : callees) {
    const ir::Function& callee = module.functions[id];
    functionNames[id] = names.global(callee.name);
    ir::forEachInst(callee, callee.body, [&](ir::InstId each) {
      if (callee.insts[each].op == ir::Op::GlobalAddress)
        usedByCallees.insert(ir::GlobalId(callee.insts[each].immediates[0]));
    });
  }
  for (const ir::FunctionId id : callees)
    printFunction(id);
  for (const auto [index, entry] : llvm::enumerate(module.entryPoints)) {
    place = module.functions[entry.function].place;

    // Its returns must all lead to where the outputs are gathered.
    if (hasOwnBody(index)) {
      usedByCallees.insert(shader.used[index].begin(), shader.used[index].end());
      functionNames[entry.function] = names.global(entryNames[index] + "Body");
      printFunction(entry.function);
    }
    names.startFunction();
    place = module.functions[entry.function].place;
    entryPoint(index);
  }
  const std::string head = declarations();
  return llvm::StringRef(head + out).trim().str() + "\n";
}

void Printer::printFunction(ir::FunctionId id) {
  function = &module.functions[id];
  place = function->place ? function->place : place;
  names.startFunction();
  exprs.clear();
  std::vector<std::string> parameters;
  for (const ValueId value : function->blocks[function->body].parameters)
    parameters.push_back(parameter(value, names.local(function->values[value].name.text())));
  line("");
  open(signature(functionNames[id], parameters, function->result));
  body(id);
  close();
}

void Printer::line(const llvm::Twine& text) {
  const std::string written = text.str();
  if (lines && depth > 0 && written != "}")
    markLine();
  out.append(written.empty() ? 0 : 2 * depth, ' ').append(written).push_back('\n');
}

/// Without the folder, so that the text is the same wherever it is built.
void Printer::markLine() {
  if (const FileRange range = place && !lines->isInLibrary(place) ? lines->rangeOf(place) : FileRange(); range.file)
    llvm::raw_string_ostream(out) << "#line " << range.file->lineColumn(range.begin).line << " \""
                                  << llvm::sys::path::filename(range.file->path()) << "\"\n";
}

void Printer::open(const llvm::Twine& head) {
  line(head + " {");
  ++depth;
}

void Printer::close() {
  --depth;
  line("}");
}

void Printer::unsupported(const llvm::Twine& what) {
  Diagnostic diagnostic = notSupportedIn(target, place, what);
  if (llvm::none_of(diagnostics, [&](const Diagnostic& other) { return other.message == diagnostic.message; }))
    diagnostics.push_back(std::move(diagnostic));
}

std::string Printer::variable(llvm::StringRef wish, TypeId type, const std::string& value) {
  std::string name = names.local(wish);
  line(declaration(name, type, value, true));
  return name;
}

int64_t Printer::constantOf(ValueId value) const { return ir::constantOf(*function, value).value_or(0); }

std::string Printer::list(llvm::ArrayRef<ValueId> values) const {
  return llvm::join(llvm::map_range(values, [&](ValueId value) -> const std::string& { return expr(value).text; }),
                    ", ");
}

std::optional<Expr> Printer::operatorOf(const ir::Inst& inst) const {
  constexpr std::pair<Intrinsic, const char*> operators[] = {
      {Intrinsic::Add, "+"},           {Intrinsic::Subtract, "-"},    {Intrinsic::Multiply, "*"},
      {Intrinsic::Divide, "/"},        {Intrinsic::Remainder, "%"},   {Intrinsic::Negate, "-"},
      {Intrinsic::ShiftLeft, "<<"},    {Intrinsic::ShiftRight, ">>"}, {Intrinsic::BitAnd, "&"},
      {Intrinsic::BitOr, "|"},         {Intrinsic::BitXor, "^"},      {Intrinsic::BitNot, "~"},
      {Intrinsic::And, "&&"},          {Intrinsic::Or, "||"},         {Intrinsic::Not, "!"},
      {Intrinsic::Less, "<"},          {Intrinsic::Greater, ">"},     {Intrinsic::LessEqual, "<="},
      {Intrinsic::GreaterEqual, ">="}, {Intrinsic::Equal, "=="},      {Intrinsic::NotEqual, "!="}};
  for (const auto& [which, spelling] : operators) {
    if (which != inst.intrinsic)
      continue;
    const std::string last = expr(inst.operands.back()).operand();
    const std::string text = inst.operands.size() == 1
                                 ? spelling + last
                                 : llvm::join_items(' ', expr(inst.operands[0]).operand(), spelling, last);
    // In a list, `a < b, c > d` could be read as a template's arguments.
    const bool isAngle = llvm::StringRef(spelling).contains('<') || llvm::StringRef(spelling).contains('>');
    return Expr{isAngle ? "(" + text + ")" : text, isAngle};
  }
  return std::nullopt;
}

Expr Printer::intrinsic(const ir::Inst& inst) {
  switch (inst.intrinsic) {
  case Intrinsic::BufferCount: return bufferCount(inst);
  case Intrinsic::MemoryBarrier: barrier(constantOf(inst.operands[0])); return {};
  case Intrinsic::Discard: return {"discard"};
  case Intrinsic::Assembly: return assembly(inst);
  case Intrinsic::AddressOffset: unsupported("a pointer"); return {"0"};
  case Intrinsic::Print: unsupported("'printf'"); return {"0"};
  case Intrinsic::SpirvAsm: return instruction(inst);
  default: break;
  }

  switch (ir::familyOf(inst.intrinsic)) {
  case ir::Family::Sampling:
  case ir::Family::Texture: return texture(inst);
  case ir::Family::Atomic: return atomic(inst);
  case ir::Family::Wave: return wave(inst);
  default: return arithmetic(inst);
  }
}

Expr Printer::assembly(const ir::Inst& inst) {
  llvm::StringRef rest = inst.text.text();
  if (!rest.contains('$'))
    return call(rest, inst.operands);
  std::string text;
  while (!rest.empty()) {
    text += rest.take_until([](char letter) { return letter == '$'; });
    rest = rest.drop_until([](char letter) { return letter == '$'; });
    if (size_t index = 0; rest.consume_front("$")) {
      if (rest.consumeInteger(10, index) || index >= inst.operands.size())
        unsupported("a '$' in '__intrinsic_asm' that is not an argument's number");
      else
        text += expr(inst.operands[index]).operand();
    }
  }
  return {text, false};
}

const std::vector<std::string>& Printer::fieldNames(TypeId structure) {
  std::vector<std::string>& known = fields[structure];
  for (const ir::Field& field : llvm::drop_begin(types[structure].fields, known.size()))
    known.push_back(names.field(field.name.text(), known));
  return known;
}

std::string Printer::step(TypeId whole, int64_t index) {
  switch (types[whole].kind) {
  case TypeKind::Struct: return "." + fieldNames(whole)[index];
  case TypeKind::Vector: return {'.', "xyzw"[index]};
  case TypeKind::Array: return subscript(whole, std::to_string(index));
  default: return "[" + std::to_string(index) + "]";
  }
}

std::vector<Port> Printer::portsIn(ir::GlobalId global, TypeId whole) {
  std::vector<Port> ports;
  const std::function<void(TypeId, const std::string&)> add = [&](TypeId type, const std::string& suffix) {
    if (types[type].kind <= TypeKind::Vector)
      return ports.push_back({global, type, suffix, static_cast<uint32_t>(ports.size())});
    for (uint32_t i = 0; i < ir::elementCount(types[type]); ++i)
      add(ir::elementType(types[type], i), suffix + step(type, i));
  };
  add(whole, "");
  return ports;
}

std::vector<Port> Printer::portsOf(size_t entry, shader::Storage storage) {
  std::vector<Port> ports;
  for (const ir::GlobalId global : shader.used[entry])
    if (shader[global].storage == storage)
      llvm::append_range(ports, portsIn(global, module.globals[global].type));
  return ports;
}

std::string Printer::digitsOf(double value, Scalar scalar) {
  std::array<char, 32> digits{};
  char* const limit = digits.data() + digits.size();
  const std::string text(digits.data(), scalar == Scalar::Double
                                            ? std::to_chars(digits.data(), limit, value).ptr
                                            : std::to_chars(digits.data(), limit, static_cast<float>(value)).ptr);
  return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

} // namespace patois::text
