// Declarations that are allowed, but are on their way out of the language or do not do what they seem to.
#include "analysis/audit/subject.h"

#include <llvm/Support/MathExtras.h>

namespace patois::audit {
namespace {

constexpr Message<> offsetWithoutBinding{20016, "an 'offset' outside a block needs a 'binding' beside it"};
constexpr Message<Text, Text> emptyDifferential{
    30123, "no field of '{0}' has a derivative, so 'dzero' and 'dadd' for '{1}' do nothing; define them",
    Severity::Warning};
constexpr Message<Text> shadowsGeneric{30515, "'{0}' hides a generic parameter of the declaration around it",
                                       Severity::Warning};
constexpr Message<> inheritsStruct{30816, "Slang 2026 has no inheritance from structs; hold the base in a field",
                                   Severity::Warning};
constexpr Message<Text, Text> onlyInConstraint{
    30856, "'{0}' does not occur in '{1}', so only a constraint can give it a value", Severity::Warning};
constexpr Message<Text> linkTimeLength{
    31010, "the length of '{0}' is known only when linking, so slangc's reflection may get it wrong",
    Severity::Warning};
constexpr Message<Text, Text> caseWrapsAround{32006, "the value of '{0}' does not fit in '{1}', and wraps around",
                                              Severity::Warning};
constexpr Message<Text, Text> uncopyableConforms{
    38109, "'{0}' cannot be copied, but code that knows it only as '{1}' may copy it", Severity::Warning};
constexpr Message<Text, Text> layoutOfNoMatrix{39026, "'{0}' is for matrices, not for '{1}'"};
constexpr Message<Text> meshOutputNotOut{54001, "the mesh output '{0}' should be 'out'", Severity::Warning};
constexpr Message<Text> needlessMeshModifier{54004, "the type of '{0}' says already what kind of output it is",
                                             Severity::Warning};

void checkGenerics(const Subject& subject, DeclId decl) {
  sema::Program& program = subject.program;
  const Decl& own = program[decl];
  const llvm::ArrayRef<DeclId> outer = llvm::ArrayRef(own.generics).drop_back(own.ownGenericCount);

  for (const DeclId generic : own.ownGenerics()) {
    const Decl& parameter = program[generic];
    const auto isHidden = [&](DeclId other) {
      return program[other].kind == DeclKind::TypeParameter && program[other].name == parameter.name;
    };
    if (parameter.kind == DeclKind::TypeParameter && !parameter.has(Trait::This) && llvm::any_of(outer, isHidden))
      subject.report(parameter.place, shadowsGeneric, parameter.name.str());

    if (own.kind != DeclKind::Extension)
      continue;
    const TermId extended = program.typeOf(decl);
    const auto isAtParameter = [&](const Diagnostic& each) { return each.place == parameter.place; };
    if (!program[extended].hasError && !program.terms().contains(extended, program.selfTerm(generic)) &&
        llvm::none_of(subject.diagnostics, isAtParameter))
      subject.report(parameter.place, onlyInConstraint, parameter.name.str(), program.print(extended));
  }
}

/// A `Differential` of the user's, from which nothing can be added or zeroed.
void checkDifferential(const Subject& subject, DeclId decl) {
  sema::Program& program = subject.program;
  const auto declares = [&](llvm::StringRef name) {
    return llvm::any_of(program[decl].members, [&](DeclId member) {
      return program[member].name == name && !program[member].has(Trait::Synthesized);
    });
  };
  if (!declares("Differential") || (declares("dzero") && declares("dadd")))
    return;

  const TermId self = program.selfTerm(decl);
  const TermId differential = program.differentialOf(self, decl);
  if (!differential || differential == self || program[differential].hasError ||
      program.builtinOf(differential) != Builtin::None || !program[differential].decl ||
      program.isInLibrary(program[program[differential].decl].place))
    return;

  const auto hasDerivative = [&](TermId field) {
    return static_cast<bool>(program.differentialOf(program.typeOf(field), decl));
  };
  if (llvm::none_of(program.fieldsOf(differential), hasDerivative) &&
      llvm::none_of(program.fieldsOf(self), hasDerivative))
    subject.report(program[decl].place, emptyDifferential, program.print(differential), subject.nameOf(decl));
}

void checkStruct(const Subject& subject, DeclId decl) {
  sema::Program& program = subject.program;
  const Place place = program[decl].place;
  const NodeId firstBase = treeOf(program, place).child(treeOf(program, place).child(place.node, syntax::Bases), 0);
  if (!firstBase || program[decl].has(Trait::Class))
    return;

  const Place base{place.unit, place.tree, firstBase};
  const TermId self = program.selfTerm(decl);
  const auto fields = program.fieldsOf(self);
  if (!fields.empty() && program[program[fields[0]].decl].has(Trait::BaseField) &&
      subject.version() < LanguageVersion::V2026)
    subject.report(base, inheritsStruct);

  if (program.attributeOf(decl, Attr::NonCopyable)) {
    const std::vector<TermId> bases = program.basesOf(self);
    const auto interface = llvm::find_if(bases, [&](TermId each) {
      return program[each].decl && program[program[each].decl].kind == DeclKind::Interface;
    });
    if (interface != bases.end())
      subject.report(base, uncopyableConforms, subject.nameOf(decl), subject.nameOf(program[*interface].decl));
  }
  checkDifferential(subject, decl);
}

void checkEnum(const Subject& subject, DeclId decl) {
  sema::Program& program = subject.program;
  const TermId tag = program.typeOf(decl);
  if (program.builtinOf(tag) != Builtin::Scalar)
    return;

  const Scalar scalar = program[program[tag].decl].scalar;
  const unsigned width = scalar == Scalar::Bool ? 1 : bitWidth(scalar);
  const uint64_t greatest = llvm::maxUIntN(width) >> (isSigned(scalar) ? 1 : 0);
  const bool isFlags = static_cast<bool>(program.attributeOf(decl, Attr::Flags));

  bool isLastThatFits = false;
  for (const DeclId member : llvm::to_vector(program[decl].members)) {
    if (program[member].kind != DeclKind::EnumCase)
      continue;

    const Place place = program[member].place;
    if (isLastThatFits && !treeOf(program, place).child(place.node, syntax::Body))
      subject.report(place, caseWrapsAround, subject.nameOf(member), program.print(tag));

    const TermId value = program.constantOf(program.selfTerm(member));
    const bool isKnown = value && program[value].kind == TermKind::Integer;
    const uint64_t bits = isKnown ? static_cast<uint64_t>(program[value].value) & llvm::maxUIntN(width) : 0;
    isLastThatFits = isFlags ? (bits >> (width - 1)) != 0 : bits == greatest;
  }
}

bool isLinkTime(sema::Program& program, TermId length) {
  const Term& term = program[length];
  return (term.kind == TermKind::Named && program[term.decl].has(Trait::Extern)) ||
         (term.kind == TermKind::Operation &&
          llvm::any_of(term.args, [&](TermId operand) { return isLinkTime(program, operand); }));
}

void checkMeshOutput(const Subject& subject, DeclId parameter) {
  sema::Program& program = subject.program;
  const Decl& own = program[parameter];
  const syntax::Tree& tree = treeOf(program, own.place);
  const NodeId type = tree.child(own.place.node, syntax::Type);

  for (const Attr kind : {Attr::Vertices, Attr::Indices, Attr::Primitives}) {
    const Place modifier = program.attributeOf(parameter, kind);
    if (modifier && !program.attributeOf(parameter, Attr::Out) && !program.attributeOf(parameter, Attr::InOut))
      subject.report(own.place, meshOutputNotOut, own.name.str());
    if (modifier && type && tree[type].kind == syntax::Kind::Generic &&
        tree[tree.child(type, 0)].name.text().starts_with("Output"))
      subject.report(modifier, needlessMeshModifier, own.name.str());
  }
}

/// The `name = value` in one of a declaration's `layout(...)`.
Place qualifierOf(const sema::Program& program, Place declaration, llvm::StringRef name) {
  const syntax::Tree& tree = treeOf(program, declaration);
  for (const NodeId modifier : tree.list(declaration.node, syntax::Modifiers))
    for (const NodeId item :
         tree[modifier].attribute() == Attr::Layout ? tree.children(modifier) : llvm::ArrayRef<NodeId>())
      if (tree[item].kind == syntax::Kind::Assign && tree[tree.child(item, 0)].name == name)
        return {declaration.unit, declaration.tree, item};
  return {};
}

void checkVariable(const Subject& subject, DeclId decl) {
  sema::Program& program = subject.program;
  const Decl& own = program[decl];
  const TermId type = program.typeOf(decl);
  if (own.kind != DeclKind::Parameter && program.builtinOf(type) == Builtin::Array &&
      isLinkTime(program, program[type].args[1]))
    subject.report(own.place, linkTimeLength, own.name.str());

  if (own.has(Trait::Transparent) || treeOf(program, own.place).list(own.place.node, syntax::Modifiers).empty())
    return;
  if (own.kind == DeclKind::Parameter)
    checkMeshOutput(subject, decl);

  const Builtin element = program.builtinOf(subject.elementOf(type));
  for (const Attr layout : {Attr::RowMajor, Attr::ColumnMajor})
    if (const Place modifier = program.attributeOf(decl, layout);
        modifier && (element == Builtin::Scalar || element == Builtin::Vector))
      subject.report(modifier, layoutOfNoMatrix, nodeOf(program, modifier).name.str(), program.print(type));

  const Place offset = own.kind == DeclKind::Global ? qualifierOf(program, own.place, "offset") : Place();
  if (offset && !qualifierOf(program, own.place, "binding"))
    subject.report(offset, offsetWithoutBinding);
}

} // namespace

void checkDeclaration(const Subject& subject, DeclId decl) {
  const Decl& own = subject.program[decl];
  checkGenerics(subject, decl);

  if (own.kind == DeclKind::Struct)
    checkStruct(subject, decl);
  else if (own.kind == DeclKind::Enum)
    checkEnum(subject, decl);
  else if (own.isVariable())
    checkVariable(subject, decl);
}

} // namespace patois::audit
