// What a name is: its declaration after substitution, its comment, its value, how its type resolved, its derivatives.
#include "analysis/ide/features.h"
#include "analysis/ide/relations.h"

#include <llvm/ADT/StringExtras.h>

namespace patois::ide {
namespace {

class Describer {
public:
  Describer(sema::Program& program, const Occurrence& occurrence) : program(program), occurrence(occurrence) {}

  Hover describe() {
    const DeclId named = namedBy(program, occurrence);
    const Decl& decl = program[occurrence.decl];
    hover = {occurrence.range, program.printDeclaration(occurrence.target)};
    if (!containsWord(hover.code, program[named].name.text()) && named != occurrence.decl)
      hover.code = program.printDeclaration(program.selfTerm(named)) + "\n" + hover.code;
    addDocumentation(named);
    if (decl.isFunction() && program[occurrence.target].kind == TermKind::Named)
      addDifferentiability();
    else if (decl.kind == DeclKind::TypeAlias || decl.kind == DeclKind::AssociatedType)
      addResolution();
    else if (decl.kind == DeclKind::Struct)
      addDifferential();
    else if (decl.kind == DeclKind::EnumCase || (decl.isVariable() && decl.has(Trait::Const)))
      addValue();
    if (decl.isVariable() && !decl.has(Trait::Synthesized))
      addSteps(program.typeOf(occurrence.target));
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
    for (const char* name :
         {"Differentiable", "BackwardDifferentiable", "ForwardDifferentiable", "TreatAsDifferentiable"})
      if (program.attributeOf(occurrence.decl, name))
        reasons.push_back("it is marked `[" + std::string(name) + "]`");
    const auto [forward, backward, substitute] = program.customDerivativesOf(occurrence.target);
    for (const auto& [term, role] :
         {std::pair(forward, "forward derivative"), std::pair(backward, "backward derivative"),
          std::pair(substitute, "primal substitute")})
      if (term)
        reasons.push_back("its " + std::string(role) + " is " + code(term));
    add(std::string(kind == Differentiability::Forward ? "Differentiable in forward mode only"
                                                       : "Differentiable in both modes") +
        (reasons.empty() ? "" : ": ") + llvm::join(reasons, "; ") + ".");
  }

  void addSteps(TermId term) {
    if (!term)
      return;
    for (const auto& [from, to, because] : program.explain(term)) {
      const bool hasReason = because && program[because].parent && program[program[because].parent].isAggregate();
      const DeclId owner = hasReason ? program[because].parent : DeclId();
      add(code(from) + " is " + code(to) +
          (hasReason ? (program[owner].kind == DeclKind::Extension ? ", by an extension of " : ", as declared in ") +
                           code(subjectOf(program, owner))
                     : "") +
          ".");
    }
  }

  void addResolution() {
    const size_t before = hover.paragraphs.size();
    addSteps(occurrence.target);
    const bool isAlias = program[occurrence.decl].kind == DeclKind::TypeAlias;
    const TermId type = occurrence.type || !isAlias ? occurrence.type : program.typeOf(occurrence.target);
    if (type && type != occurrence.target && !program[type].hasError && hover.paragraphs.size() == before &&
        !hover.code.ends_with(program.print(type)))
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

  sema::Program& program;
  const Occurrence& occurrence;
  Hover hover;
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
    return Describer(view.program, *occurrence).describe();
  for (const Link& link : links(view))
    if (touches(link.range, view.file, offset))
      return Hover{link.range, textOf(link.range).str(), {"`" + link.target->path() + "`"}};
  return std::nullopt;
}

} // namespace patois::ide
