#include "analysis/ir/print.h"

#include "analysis/ir/walk.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/bit.h>
#include <llvm/Support/Format.h>
#include <llvm/Support/raw_ostream.h>

namespace patois::ir {
namespace {

class Printer {
public:
  Printer(const Module& module, const Function& function, llvm::raw_ostream& out)
      : module(module), function(function), out(out) {}

  void printFunction() {
    out << "function " << function.name << " -> " << typeName(module.types, function.result);
    if (function.body)
      printBlock(function.body, 0);
    out << '\n';
  }

private:
  void printDefinitions(llvm::ArrayRef<ValueId> values) {
    llvm::interleaveComma(values, out, [&](ValueId value) {
      out << '%' << value.index;
      if (const Name name = function.values[value].name)
        out << '.' << name.text();
      out << ": " << typeName(module.types, function.typeOf(value));
    });
  }

  void printBlock(BlockId id, unsigned indent) {
    const Block& block = function.blocks[id];
    if (!block.parameters.empty()) {
      out << " (";
      printDefinitions(block.parameters);
      out << ')';
    }
    out << " {\n";
    for (const InstId inst : block.insts)
      printInst(inst, indent + 2);
    out.indent(indent) << '}';
  }

  void printImmediates(const Inst& inst) {
    if (inst.immediates.empty())
      return;
    if (inst.op == Op::Constant && isReal(module.types[function.typeOf(inst.results[0])].scalar)) {
      out << llvm::format(" %.9g", llvm::bit_cast<double>(inst.immediates[0]));
      return;
    }
    out << " [";
    llvm::interleaveComma(inst.immediates, out);
    out << ']';
  }

  void printInst(InstId id, unsigned indent) {
    const Inst& inst = function.insts[id];
    out.indent(indent);
    printDefinitions(inst.results);
    out << (inst.results.empty() ? "" : " = ");
    out << nameOf(inst);
    if (isControl(inst.op) || inst.target)
      out << " ^" << (inst.target ? inst.target : id).index;
    if (inst.callee)
      out << " @" << inst.callee.index << '.' << module.functions[inst.callee].name;
    if (inst.term)
      out << " term" << inst.term.index;
    for (const ValueId operand : inst.operands)
      out << " %" << operand.index;
    printImmediates(inst);
    if (inst.text)
      out << " \"" << inst.text.text() << '"';
    if (inst.flags)
      out << " flags=" << unsigned{inst.flags};
    for (const BlockId block : inst.blocks)
      printBlock(block, indent);
    out << '\n';
  }

  const Module& module;
  const Function& function;
  llvm::raw_ostream& out;
};

} // namespace

std::string typeName(const TypeTable& types, TypeId type) {
  if (!type)
    return "<none>";
  const Type& t = types[type];
  switch (t.kind) {
  case TypeKind::Void: return "void";
  case TypeKind::Scalar: return scalarName(t.scalar);
  case TypeKind::Vector: return scalarName(t.scalar) + std::to_string(t.count);
  case TypeKind::Matrix:
    return scalarName(t.scalar) + std::to_string(t.count) + "x" + std::to_string(types[t.element].count);
  case TypeKind::Array: return typeName(types, t.element) + "[" + (t.count ? std::to_string(t.count) : "") + "]";
  case TypeKind::Pointer: return typeName(types, t.element) + "*";
  case TypeKind::String: return "string";
  case TypeKind::Term: return t.name.empty() ? "term" + std::to_string(t.term.index) : t.name;
  default: return t.name;
  }
}

llvm::StringRef nameOf(const Inst& inst) {
  return inst.op == Op::Intrinsic ? infoOf(inst.intrinsic).name : infoOf(inst.op).name;
}

std::string print(const Module& module, const Function& function) {
  std::string text;
  llvm::raw_string_ostream out(text);
  Printer(module, function, out).printFunction();
  return text;
}

std::string print(const Module& module) {
  std::string text;
  for (uint32_t i = 0; i < module.globals.size(); ++i) {
    const Global& global = module.globals[GlobalId(i)];
    text += "global [" + std::to_string(i) + "] " + global.name + ": " + typeName(module.types, global.type) + "\n";
  }
  for (uint32_t i = 0; i < module.functions.size(); ++i)
    if (const Function& function = module.functions[FunctionId(i)]; function.body)
      text += "@" + std::to_string(i) + " " + print(module, function);
  return text;
}

} // namespace patois::ir
