#include "analysis/ide/stubs.h"

#include "analysis/ide/relations.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace patois::ide {
namespace {

using Text = llvm::StringRef;

std::string stubOf(sema::Program& program, DeclId requirement, const std::string& indent) {
  const Decl& decl = program[requirement];
  if (decl.kind == DeclKind::AssociatedType)
    return "typealias " + decl.name.str() + " = float;";
  const FileRange extent = extentOf(program, decl.place);
  std::vector<Text> lines;
  for (const Text line : llvm::split(textOf(extent).rtrim("; "), '\n'))
    lines.push_back(line.trim());
  std::string head = llvm::join(lines, "\n" + indent);
  if (decl.isFunction()) {
    const bool returns = decl.kind == DeclKind::Function &&
                         program.builtinOf(program.signatureOf(program.selfTerm(requirement)).result) != Builtin::Void;
    return head + "\n" + indent + "{\n" + (returns ? indent + "    return {};\n" : "") + indent + "}";
  }
  if (decl.isVariable())
    return head + " = {};";
  const bool canSet = static_cast<bool>(program.accessorOf(program.selfTerm(requirement), "set"));
  return Text(head).split('{').first.rtrim().str() + " { get { return {}; }" + (canSet ? " set { } }" : " }");
}

bool hasDefault(sema::Program& program, DeclId requirement) {
  const bool hasAccessors =
      program[requirement].kind == DeclKind::Property || program[requirement].kind == DeclKind::Subscript;
  const TermId getter = hasAccessors ? program.accessorOf(program.selfTerm(requirement), "get") : TermId();
  return program[getter ? program[getter].decl : requirement].has(Trait::Defined);
}

} // namespace

std::string missingRequirements(sema::Program& program, DeclId type, const std::string& indent) {
  std::vector<DeclId> present = llvm::ArrayRef(program[type].members).vec();
  if (const DeclId extended = program[subjectOf(program, type)].decl; extended && program[extended].isAggregate())
    llvm::append_range(present, program[extended].members);
  std::string stubs;
  for (const DeclId base : supertypesOf(program, type)) {
    if (program[base].kind != DeclKind::Interface || program[base].name == "IDifferentiable")
      continue;
    for (const DeclId required : llvm::ArrayRef(program[base].members).vec()) {
      const auto satisfies = [&](DeclId member) {
        return program[member].name == program[required].name &&
               program[member].parameters.size() == program[required].parameters.size();
      };
      if (!hasDefault(program, required) && llvm::none_of(present, satisfies))
        stubs += "\n" + indent + stubOf(program, required, indent) + "\n";
    }
  }
  return stubs;
}

std::string derivativeSkeleton(sema::Program& program, TermId function, TermKind mode, const std::string& indent) {
  const Signature signature = program.signatureOf(program.terms().compound(mode, function));
  std::vector<std::string> parameters;
  for (const SignatureParameter& parameter : signature.parameters)
    parameters.push_back((parameter.passing == Passing::InOut ? "inout "
                          : parameter.passing == Passing::Out ? "out "
                                                              : "") +
                         program.print(parameter.type) + " " +
                         (parameter.name ? parameter.name.str() : "resultGradient"));
  const std::string name = program[program[function].decl].name.str();
  const std::string direction = mode == TermKind::Forward ? "Forward" : "Backward";
  const std::string line = "\n" + indent;
  const bool returns = program.builtinOf(signature.result) != Builtin::Void;
  return line + "[" + direction + "DerivativeOf(" + name + ")]" + line + program.print(signature.result) + " " + name +
         direction + "(" + llvm::join(parameters, ", ") + ")" + line + "{" + (returns ? line + "    return {};" : "") +
         line + "}";
}

} // namespace patois::ide
