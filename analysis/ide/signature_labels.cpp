#include "analysis/ide/signature_labels.h"

#include "analysis/ide/relations.h"

#include <llvm/ADT/StringExtras.h>

namespace patois::ide {
namespace {

using Text = llvm::StringRef;
using Labels = std::vector<SignatureLabel>;
using Parameters = std::vector<std::string>;

/// Every way to give the components that are left as scalars and shorter vectors.
void addVectorLabels(const std::string& type, const std::string& element, Text left, const Parameters& given,
                     Labels& labels) {
  if (left.empty())
    labels.push_back(labelOf(type, given));
  for (size_t count = 1; count <= left.size(); ++count) {
    Parameters longer = given;
    longer.push_back(element + (count > 1 ? std::to_string(count) : "") + " " + left.take_front(count).str());
    addVectorLabels(type, element, left.drop_front(count), longer, labels);
  }
}

/// The constructors that the checker has built in.
void addNumericLabels(sema::Program& program, TermId type, Labels& labels) {
  const std::string name = program.print(type);
  const llvm::ArrayRef<TermId> arguments = program[type].args;
  const std::string element = arguments.empty() ? name : program.print(arguments[0]);
  const auto sizeAt = [&](size_t index) {
    const bool isKnown = index < arguments.size() && program[arguments[index]].kind == TermKind::Integer;
    return isKnown && program[arguments[index]].value <= 4 ? program[arguments[index]].value : 0;
  };

  if (program.builtinOf(type) == Builtin::Vector && sizeAt(1) > 1)
    addVectorLabels(name, element, Text("xyzw").take_front(sizeAt(1)), {}, labels);
  if (program.builtinOf(type) == Builtin::Matrix && sizeAt(1) > 0 && sizeAt(2) > 0) {
    Parameters rows;
    Parameters scalars;
    for (int64_t row = 0; row < sizeAt(1); ++row) {
      rows.push_back(element + std::to_string(sizeAt(2)) + " row" + std::to_string(row));
      for (int64_t column = 0; column < sizeAt(2); ++column)
        scalars.push_back(element + " m" + std::to_string(row) + std::to_string(column));
    }
    labels.insert(labels.end(), {labelOf(name, rows), labelOf(name, scalars)});
  }
  labels.push_back(labelOf(name, {element + " value"}));
}

void addFields(sema::Program& program, TermId type, Parameters& parameters) {
  for (const TermId field : program.fieldsOf(type))
    if (const Decl& decl = program[program[field].decl]; decl.has(Trait::BaseField))
      addFields(program, program.typeOf(field), parameters);
    else
      parameters.push_back(program.print(program.typeOf(field)) + " " + decl.name.str());
}

/// Of the type's own members with that name. Returns whether one has parameters.
bool addMembers(sema::Program& program, TermId type, Text name, Labels& labels) {
  bool hasParameters = false;
  for (const DeclId member : llvm::to_vector(program[program[type].decl].members))
    if (program[member].isFunction() && program[member].name == name) {
      labels.push_back(labelOfFunction(program, program.substitute(program.selfTerm(member), type), member));
      hasParameters |= !program[member].parameters.empty();
    }
  return hasParameters;
}

void addConstructors(sema::Program& program, TermId type, Labels& labels) {
  const DeclId decl = program[type].decl;
  const Builtin builtin = program.builtinOf(type);
  if (builtin == Builtin::Scalar || builtin == Builtin::Vector || builtin == Builtin::Matrix)
    return addNumericLabels(program, type, labels);
  if (!decl || program[decl].kind != DeclKind::Struct)
    return labels.push_back(labelOf(program.print(type), {"value"}));
  if (addMembers(program, type, "$init", labels))
    return;

  Parameters fields;
  addFields(program, type, fields);
  labels.push_back(labelOf(program.print(type), fields));
  labels.back().documentation = documentationOf(program, decl);
}

} // namespace

SignatureLabel labelOf(const std::string& head, llvm::ArrayRef<std::string> parameters, Text brackets) {
  return {head + brackets.front() + llvm::join(parameters, ", ") + brackets.back(), parameters.vec()};
}

SignatureLabel labelOfFunction(sema::Program& program, TermId callee, DeclId decl) {
  SignatureLabel label{program.printDeclaration(callee), {}, documentationOf(program, decl)};
  const Text text = label.text;
  int depth = 0;
  for (size_t end = text.rfind(')'), at = end; end != Text::npos && depth >= 0 && at-- > 0;) {
    depth += Text(")]>").contains(text[at]) - Text("([<").contains(text[at]);
    if (depth < 0 || (depth == 0 && text[at] == ',')) {
      if (const Text parameter = text.slice(at + 1, end).trim(); !parameter.empty())
        label.parameters.insert(label.parameters.begin(), parameter.str());
      end = at;
    }
  }
  return label;
}

SignatureLabel labelOfMacro(const preprocess::Macro& macro) {
  Parameters parameters(macro.parameters.begin(), macro.parameters.end());
  if (macro.isVariadic && !parameters.empty())
    parameters.back() = parameters.back() == "__VA_ARGS__" ? "..." : parameters.back() + "...";
  SignatureLabel label = labelOf("#define " + macro.name.text().str(), parameters);
  label.documentation = documentationOf(macro.definition);
  return label;
}

void addCallLabels(sema::Program& program, TermId named, Labels& labels) {
  const DeclId decl = program[named].decl;
  if (!decl)
    return;
  const DeclKind kind = program[decl].kind;
  if (program[decl].isFunction() || kind == DeclKind::Attribute)
    return labels.push_back(labelOfFunction(program, named, decl));
  if (program[decl].isType())
    return addConstructors(program, kind == DeclKind::TypeAlias ? program.typeOf(named) : named, labels);
  if (!program[decl].isVariable())
    return;

  const TermId type = program.typeOf(named);
  if (program[type].kind == TermKind::FunctionType) {
    Parameters parameters;
    for (const TermId parameter : program[type].args.drop_front())
      parameters.push_back(program.print(parameter));
    labels.push_back(labelOf(program.print(program[type].args[0]) + " " + program[decl].name.str(), parameters));
  } else if (program[type].decl) {
    addMembers(program, type, "()", labels);
  }
}

void addGenericLabel(sema::Program& program, DeclId decl, Labels& labels) {
  Parameters parameters;
  for (const DeclId parameter : llvm::to_vector(program[decl].ownGenerics()))
    if (!program[parameter].has(Trait::This))
      parameters.push_back(program.printDeclaration(program.selfTerm(parameter)));
  if (parameters.empty())
    return;
  labels.push_back(labelOf(program[decl].name.str(), parameters, "<>"));
  labels.back().documentation = documentationOf(program, decl);
}

} // namespace patois::ide
