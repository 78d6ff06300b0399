// What a name is: its declaration after substitution, its comment, its value, how its type resolved, its derivatives.
#include "analysis/capabilities/describe.h"
#include "analysis/ide/features.h"
#include "analysis/ide/relations.h"
#include "analysis/ide/scope.h"
#include "analysis/ide/typed.h"
#include "analysis/ide/undeclared.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/MathExtras.h>

namespace patois::ide {
namespace {

class Describer {
public:
  Describer(const View& view, const Occurrence& occurrence)
      : view(view), program(view.program), occurrence(occurrence) {}

  Hover describe() {
    const DeclId named = namedBy(program, occurrence);
    const Decl& decl = program[occurrence.decl];
    hover = {occurrence.range, program.printDeclaration(occurrence.target)};
    if (!containsWord(hover.code, program[named].name.text()) && named != occurrence.decl)
      hover.code = program.printDeclaration(program.selfTerm(named)) + "\n" + hover.code;
    const std::string type = occurrence.type ? program.print(occurrence.type) : "";
    // A texture's alias is the only name that users have for it.
    if (decl.kind == DeclKind::TypeAlias && program.isInLibrary(decl.place) && containsWord(type, decl.name.text()))
      hover.code = "struct " + type;
    if (const TermId constructor = constructorCalledAt(view, occurrence)) {
      hover.code += "\n" + program.printDeclaration(constructor);
      add(documentationOf(program, program[constructor].decl));
    }
    addDocumentation(named);
    if (decl.isFunction() && program[occurrence.target].kind == TermKind::Named)
      addDifferentiability();
    else if (decl.kind == DeclKind::TypeAlias || decl.kind == DeclKind::AssociatedType)
      addResolution();
    else if (decl.kind == DeclKind::Struct)
      addDifferential();
    else if (decl.kind == DeclKind::EnumCase || (decl.isVariable() && decl.has(Trait::Const)))
      addValue();
    if (decl.kind == DeclKind::AssociatedType)
      addInstances();
    else if (!program.isInLibrary(decl.place) && !decl.has(Trait::Synthesized))
      addMemberSteps();
    if (decl.kind == DeclKind::Struct || decl.kind == DeclKind::Field)
      addLayout();
    if (decl.isFunction() || decl.isAggregate())
      add(capabilities::describeNeeds(program, occurrence.decl));
    return std::move(hover);
  }

private:
  std::string code(TermId term) { return "`" + program.print(term) + "`"; }
  void add(std::string paragraph) {
    if (!paragraph.empty())
      hover.paragraphs.push_back(std::move(paragraph));
  }

  /// A member without a comment has that of the requirement that it satisfies.
  void addDocumentation(DeclId named) {
    std::vector<DeclId> sources{occurrence.decl, named};
    llvm::append_range(sources, requirementsOf(program, occurrence.decl));
    for (const DeclId source : sources)
      if (hover.paragraphs.empty())
        add(documentationOf(program, source));
  }

  void addDifferentiability() {
    const Differentiability kind = program.signatureOf(occurrence.target).differentiability;
    if (kind == Differentiability::None)
      return add(program.isInLibrary(program[occurrence.decl].place) ? "" : "Not differentiable.");
    std::vector<std::string> reasons;
    for (const Attr mark :
         {Attr::Differentiable, Attr::BackwardDifferentiable, Attr::ForwardDifferentiable, Attr::TreatAsDifferentiable})
      if (program.attributeOf(occurrence.decl, mark))
        reasons.push_back("it is marked `" + infoOf(mark).words.str() + "`");
    const auto [forward, backward, substitute] = program.customDerivativesOf(occurrence.target);
    for (const auto& [term, role] :
         {std::pair(forward, "forward derivative"), std::pair(backward, "backward derivative"),
          std::pair(substitute, "primal substitute")})
      if (term)
        reasons.push_back("its " + std::string(role) + " is " + code(writtenFunction(program, term)));
    add(std::string(kind == Differentiability::Forward ? "Differentiable in forward mode only"
                                                       : "Differentiable in both modes") +
        (reasons.empty() ? "" : ": ") + llvm::join(reasons, "; ") + ".");
  }

  void addSteps(TermId term) {
    for (const auto& [from, to, because] : program.explain(term)) {
      if (from == to || !explained.insert(from).second)
        continue;
      const DeclId owner = because && !program[because].isAggregate() ? program[because].parent : because;
      const bool hasReason = owner && program[owner].isAggregate();
      add(code(from) + " is " + code(to) +
          (hasReason ? (program[owner].kind == DeclKind::Extension ? ", by an extension of " : ", as declared in ") +
                           code(subjectOf(program, owner))
                     : "") +
          ".");
    }
  }

  /// How the associated types in a declaration's own type, or in a struct's fields, resolve for this instance.
  void addMemberSteps() {
    const bool isStruct = program[occurrence.decl].kind == DeclKind::Struct;
    if (!isStruct)
      return addSteps(occurrence.target);
    for (const TermId field : program.fieldsOf(occurrence.target))
      addSteps(field);
  }

  /// For `T.Item` in a generic declaration: what it is in each instance that the file's declarations name.
  void addInstances() {
    constexpr size_t mostInstances = 8;
    llvm::SetVector<TermId> instances;
    for (const Occurrence& use : view.occurrences(0)) {
      const auto isOwn = [&](DeclId parameter) {
        return program.terms().contains(occurrence.target, program.terms().parameter(parameter));
      };
      if (!use.declares && program[use.target].kind == TermKind::Named && !program[use.target].hasParameters &&
          llvm::any_of(program[use.decl].ownGenerics(), isOwn))
        instances.insert(use.target);
    }
    for (const TermId instance : instances.getArrayRef().take_front(mostInstances))
      if (const TermId type = program.substitute(occurrence.target, instance); !program[type].hasError)
        add("In " + code(instance) + " it is " + code(type) + ".");
  }

  /// As `sizeof` counts: the layout of pointers and structured buffers, not that of constant buffers.
  void addLayout() {
    const Decl& decl = program[occurrence.decl];
    const auto measure = [&](TermOp op, TermId type) -> std::optional<int64_t> {
      // Substituting brings the query into its normal form, which is a number when the type has a layout.
      const TermId query = program.terms().compound(TermKind::Operation, type, static_cast<int64_t>(op));
      const Term& result = program[program.replace(query, type, type)];
      return result.kind == TermKind::Integer ? std::optional(result.value) : std::nullopt;
    };
    if (program.isInLibrary(decl.place) ||
        program[decl.kind == DeclKind::Field ? decl.parent : occurrence.decl].kind != DeclKind::Struct)
      return;
    if (decl.kind == DeclKind::Struct) {
      const auto size = measure(TermOp::SizeOf, occurrence.target);
      const auto alignment = measure(TermOp::AlignOf, occurrence.target);
      if (size && alignment)
        add("Natural layout: size " + std::to_string(*size) + ", alignment " + std::to_string(*alignment) + ".");
      return;
    }
    uint64_t offset = 0;
    for (const TermId field : program.fieldsOf(program.terms().named(decl.parent, program[occurrence.target].args))) {
      const Place place = program[program[field].decl].place;
      const bool isBitField = place && nodeAt(program, place).kind == syntax::Kind::Variable &&
                              program.unit(place.unit).tree(place.tree).child(place.node, syntax::Extra);
      const auto size = measure(TermOp::SizeOf, program.typeOf(field));
      const auto alignment = measure(TermOp::AlignOf, program.typeOf(field));
      if (!size || !alignment || isBitField)
        return;
      offset = llvm::alignTo(offset, std::max<int64_t>(*alignment, 1));
      if (program[field].decl == occurrence.decl)
        return add("Natural layout: offset " + std::to_string(offset) + ", size " + std::to_string(*size) + ".");
      offset += *size;
    }
  }

  void addResolution() {
    const bool isAlias = program[occurrence.decl].kind == DeclKind::TypeAlias;
    const TermId type = occurrence.type || !isAlias ? occurrence.type : program.typeOf(occurrence.target);
    if (type && type != occurrence.target && !program[type].hasError &&
        !llvm::StringRef(hover.code).contains(program.print(type)))
      add("Here it is " + code(type) + ".");
  }

  void addDifferential() {
    const TermId differential = program.differentialOf(occurrence.target, occurrence.decl);
    if (!differential || program[differential].hasError || program.isInLibrary(program[occurrence.decl].place))
      return;
    if (differential == occurrence.target)
      return add("Differentiable; it is its own `Differential`.");
    const DeclId decl = program[differential].decl;
    if (!decl || !program[decl].has(Trait::Synthesized))
      return add("Differentiable; its `Differential` is " + code(differential) + ".");
    std::string fields;
    for (const TermId field : program.fieldsOf(differential))
      fields += program.print(program.typeOf(field)) + " " + program[program[field].decl].name.str() + "; ";
    add("Differentiable, with the synthesised `struct Differential { " + fields + "}`.");
  }

  void addValue() {
    const TermId value = program.constantOf(occurrence.target);
    if (value && program[value].kind == TermKind::Integer)
      return add("Value: `" + std::to_string(program[value].value) + "`");
    const Place place = program[occurrence.decl].place;
    constexpr size_t longest = 80;
    const NodeId initializer =
        place ? program.unit(place.unit).tree(place.tree).child(place.node, syntax::Body) : NodeId();
    const llvm::StringRef text = textOf(extentOf(program, {place.unit, place.tree, initializer}));
    if (program[occurrence.decl].kind == DeclKind::Global && !text.empty() && text.size() <= longest)
      hover.code.append(" = ").append(text);
  }

  const View& view;
  sema::Program& program;
  const Occurrence& occurrence;
  Hover hover;
  llvm::DenseSet<TermId> explained;
};

Hover describeMacro(const View& view, const MacroUse& use) {
  constexpr size_t longestExpansion = 2000;
  Hover hover{use.range, textOf(use.macro->definition).str()};
  std::string expansion;
  for (const Token& token : view.expanded().tokens) {
    const FileRange range = view.expanded().rangeOf(token);
    if (range.file == use.invocation.file && range.begin >= use.invocation.begin && range.begin < use.invocation.end &&
        expansion.size() < longestExpansion)
      expansion.append(token.followsSpace && !expansion.empty() ? " " : "").append(token.text());
  }
  if (!expansion.empty() && !llvm::StringRef(hover.code).ends_with(expansion))
    hover.code += "\n\n// Expands to\n" + expansion;
  if (std::string comment = documentationOf(use.macro->definition); !comment.empty())
    hover.paragraphs.push_back(std::move(comment));
  return hover;
}

} // namespace

std::optional<Hover> hover(const View& view, uint32_t offset) {
  if (const auto use = view.macroAt(offset))
    return describeMacro(view, *use);
  if (const auto occurrence = view.occurrenceAt(offset))
    return Describer(view, *occurrence).describe();
  for (const Link& link : links(view))
    if (touches(link.range, view.file, offset))
      return Hover{link.range, textOf(link.range).str(), {"`" + link.target->path() + "`"}};
  if (const preprocess::Macro* macro = guessMacro(view, offset))
    return describeMacro(view, {macro, wordAt(view.file, offset)});
  if (auto meaning = meaningOfUndeclared(view, offset))
    return std::move(meaning->hover);
  const auto guess = guessOccurrence(view, offset);
  return guess ? std::optional(Describer(view, *guess).describe()) : std::nullopt;
}

} // namespace patois::ide
