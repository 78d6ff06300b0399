#include "analysis/sema/program.h"

#include "analysis/sema/bodies/expressions.h"
#include "analysis/sema/rules/validate.h"
#include "analysis/sema/services/conformance.h"
#include "analysis/sema/services/derivatives.h"
#include "analysis/sema/services/terms.h"
#include "analysis/sema/store/declare.h"
#include "analysis/sema/store/modules.h"
#include "analysis/sema/store/resolve.h"
#include "analysis/stdlib/library.h"

namespace patois::sema {

Program::Program(syntax::UnitSource& units, LanguageOptions options, ImportSearch search)
    : store(std::make_unique<Declarations>(units, std::move(options), std::move(search))) {}

Program::~Program() = default;

llvm::ErrorOr<ModuleId> Program::open(StringRef path) {
  Context cx(*store);
  return sema::open(cx, path);
}

const Findings& Program::checkDeclarations(UnitId unit) {
  Context cx(*store);
  for (const DeclId decl : store->units[unit].declarations)
    validate(cx, decl);
  runDeferredChecks(cx);
  validateEntryPoints(cx, moduleOf(unit));
  return store->units[unit].findings;
}

Diagnostics Program::check(ModuleId module, const std::function<bool()>& cancelled) {
  Diagnostics all;
  for (const UnitId id : store->modules[module].units)
    checkDeclarations(id);
  for (const DeclId definition : definitionsOf(module)) {
    if (cancelled && cancelled())
      break;
    if (const Body* body = bodyOf(definition))
      llvm::append_range(all, body->findings.diagnostics);
  }
  for (uint32_t i = 0; i < unitCount(); ++i) {
    const UnitState& unit = store->units[UnitId(i)];
    if (unit.module == libraryModule || !store->modules[module].reachable.test(unit.module.index))
      continue;
    const size_t before = all.size();
    llvm::append_range(all, unit.syntax->diagnostics(0));
    llvm::append_range(all, unit.findings.diagnostics);
    if (unit.module == module)
      for (const auto& entry : unit.treeOwners)
        llvm::append_range(all, unit.syntax->diagnostics(entry.first));
    else
      all.erase(std::remove_if(all.begin() + static_cast<ptrdiff_t>(before), all.end(),
                               [](auto& d) { return d.severity != Severity::Error; }),
                all.end());
  }
  return all;
}

Diagnostics Program::checkLibrary() {
  Context cx(*store);
  for (const StringRef key : stdlib::names())
    loadLibrary(cx, Name(key));
  registerExtensions(cx);
  Diagnostics all;
  for (uint32_t i = 0, count = store->decls.size(); i < count; ++i) {
    const Decl& decl = store->decls[DeclId(i)];
    if (decl.kind != DeclKind::Namespace && decl.place && (*this)[decl.parent].kind == DeclKind::Namespace)
      validate(cx, DeclId(i));
    if (const Body* body = decl.isFunction() || decl.isVariable() ? bodyOf(DeclId(i)) : nullptr)
      llvm::append_range(all, body->findings.diagnostics);
  }
  for (uint32_t i = 0; i < unitCount(); ++i) {
    const UnitState& unit = store->units[UnitId(i)];
    llvm::append_range(all, unit.findings.diagnostics);
    llvm::append_range(all, unit.syntax->diagnostics(0));
    for (const auto& entry : unit.treeOwners)
      llvm::append_range(all, unit.syntax->diagnostics(entry.first));
  }
  return all;
}

Diagnostics Program::finish(Diagnostics diagnostics) const { return sema::finish(*store, std::move(diagnostics)); }
bool Program::refresh() { return sema::refresh(*store); }
const LanguageOptions& Program::options() const { return store->options; }
const Module& Program::module(ModuleId id) const { return store->modules[id]; }
uint32_t Program::unitCount() const { return store->units.size(); }
const syntax::Unit& Program::unit(UnitId id) const { return *store->units[id].syntax; }
ModuleId Program::moduleOf(UnitId id) const { return store->units[id].module; }
UnitId Program::findUnit(StringRef path) const { return store->unitsByPath.lookup(path); }
ArrayRef<FileLink> Program::linksOf(UnitId id) const { return store->units[id].links; }
FileRange Program::rangeOf(Place place) const { return store->rangeOf(place); }
bool Program::isInLibrary(Place place) const { return place && moduleOf(place.unit) == libraryModule; }

const Decl& Program::operator[](DeclId id) const { return store->decls[id]; }
const Term& Program::operator[](TermId id) const { return store->terms[id]; }
TermTable& Program::terms() { return store->terms; }
ArrayRef<DeclId> Program::membersOf(DeclId container) { return store->decls[container].members; }

std::vector<DeclId> Program::definitionsOf(ModuleId module) {
  std::vector<DeclId> definitions;
  for (const DeclId decl : store->modules[module].declarations)
    collectDefinitions(*store, decl, definitions);
  return definitions;
}

DeclId Program::declAt(Place place) {
  const DeclId decl = store->declsByNode.lookup({place.unit, place.tree, place.node});
  // An entry may be left from an earlier version of the body.
  return decl && (place.tree == 0 || store->treeOf(place)[place.node].name == store->decls[decl].name) ? decl
                                                                                                       : DeclId();
}

DeclId Program::ownerOfTree(UnitId unit, uint32_t tree) { return store->units[unit].treeOwners.lookup(tree); }
const Body* Program::bodyOf(DeclId decl) {
  Context cx(*store);
  return sema::bodyOf(cx, decl);
}
std::vector<EntryPoint> Program::entryPointsOf(ModuleId module) { return sema::entryPointsOf(*store, module); }
Place Program::attributeOf(DeclId decl, Attr kind) { return sema::attributeOf(*store, decl, kind); }

llvm::SmallVector<TermId, 3> Program::integerArguments(DeclId decl, Place attribute) {
  Context top(*store);
  Context cx(top, decl);
  const bool isAttribute = cx[attribute.node].kind == Kind::Attribute;
  llvm::SmallVector<TermId, 3> values;
  for (const NodeId argument : cx.children(attribute.node).drop_front(isAttribute ? 1 : 0))
    succeeds(cx, [&] { values.push_back(checkConstant(cx, argument)); });
  return values;
}

TermId Program::integerArgument(DeclId decl, NodeId argument) {
  Context top(*store);
  Context cx(top, decl);
  TermId value;
  return succeeds(cx, [&] { value = checkConstant(cx, argument); }) ? value : TermId();
}

TermId Program::userAttributeAt(DeclId decl, NodeId attribute) {
  Context top(*store);
  Context cx(top, decl);
  return userAttributeOf(cx, attribute);
}

Name Program::intrinsicOf(DeclId function) { return attributeWord(*store, function, Attr::Intrinsic); }

Name Program::semanticOf(DeclId decl) {
  const Place where = store->decls[decl].place;
  for (const NodeId modifier : store->treeOf(where).children(slotOf(*store, decl, syntax::Modifiers))) {
    const syntax::Node& node = store->treeOf(where)[modifier];
    if (node.kind == Kind::Semantic && node.childCount == 0)
      return node.name;
  }
  return {};
}

TermId Program::selfTerm(DeclId decl) { return sema::selfTerm(*store, decl); }

TermId Program::substitute(TermId term, TermId instance) {
  Context cx(*store);
  cx.inquiry.isLinking = true;
  return sema::substitute(cx, term, instance);
}

TermId Program::replace(TermId term, ArrayRef<TermId> from, ArrayRef<TermId> to) {
  Context cx(*store);
  cx.inquiry.isLinking = true;
  return sema::substitute(cx, term, Substitution{.from = from, .to = to});
}

TermId Program::typeOf(TermId reference) {
  Context cx(*store);
  return sema::typeOf(cx, reference);
}
Signature Program::signatureOf(TermId callee) {
  Context cx(*store);
  return sema::signatureOf(cx, callee, true);
}
llvm::SmallVector<TermId, 8> Program::fieldsOf(TermId type) {
  Context cx(*store);
  return sema::fieldsOf(cx, type);
}
TermId Program::accessorOf(TermId storage, StringRef which) { return sema::accessorOf(*store, storage, which); }

TermId Program::constantOf(TermId reference) {
  Context cx(*store);
  cx.inquiry.isLinking = true;
  if (builtinOf(typeOf(reference)) == Builtin::Array)
    return {};
  return isKind(*store, reference, DeclKind::Local) ? sema::constantOf(cx, store->terms[reference].decl)
                                                    : sema::constantOf(cx, reference);
}

TermId Program::defaultValueOf(TermId type) {
  Context cx(*store);
  cx.inquiry.isLinking = true;
  return sema::defaultValueOf(cx, type);
}

Builtin Program::builtinOf(TermId type) const { return sema::builtinOf(*store, type); }
TermId Program::scalarType(Scalar scalar) {
  Context cx(*store);
  return sema::scalarType(cx, scalar);
}

TermId Program::libraryTerm(StringRef name, ArrayRef<TermId> arguments) {
  Context cx(*store);
  auto [head, rest] = name.split('.');
  DeclId decl = libraryDecl(cx, head);
  while (decl && !rest.empty()) {
    std::tie(head, rest) = rest.split('.');
    const auto members = store->state(decl).names.lookup(Name(head));
    decl = members.empty() ? DeclId() : members[0];
  }
  return decl ? store->terms.named(decl, arguments) : TermId();
}

llvm::SmallVector<TermId, 1> Program::resolveName(ModuleId module, StringRef text) {
  Context cx(*store);
  return sema::resolveName(cx, module, text);
}
bool Program::conforms(TermId type, TermId interface) {
  Context cx(*store);
  return sema::conforms(cx, type, interface);
}

std::vector<TermId> Program::basesOf(TermId type) {
  Context cx(*store);
  std::vector<TermId> bases;
  for (const Facet& facet : facetsOf(cx, type)) {
    const Term& reference = store->terms[facet.reference];
    const bool isWitness = isKind(*store, facet.reference, DeclKind::Interface);
    const TermId base = isWitness ? store->terms.named(reference.decl, reference.args.drop_back()) : facet.reference;
    if (base != type && !isKind(*store, base, DeclKind::Extension))
      bases.push_back(base);
  }
  return bases;
}

TermId Program::implementationOf(TermId reference) {
  Context cx(*store);
  return sema::implementationOf(cx, reference);
}
TermId Program::requirementSelf(TermId reference) { return sema::requirementSelf(*store, reference); }
std::vector<Implementation> Program::implementationsOf(TermId interface) {
  Context cx(*store);
  return sema::implementationsOf(cx, interface);
}

CustomDerivatives Program::customDerivativesOf(TermId function) {
  Context cx(*store);
  if (!store->terms[function].decl || !store->decls[store->terms[function].decl].isFunction())
    return {};
  const CustomDerivatives custom = sema::customDerivativesOf(cx, store->terms[function].decl);
  return {substitute(custom.forward, function), substitute(custom.backward, function),
          substitute(custom.primalSubstitute, function)};
}

TermId Program::differentialOf(TermId type, DeclId within) {
  Context cx(*store);
  if (!within || !store->terms[type].hasParameters)
    return sema::differentialOf(cx, type);
  Context inner(cx, within);
  return sema::differentialOf(inner, type);
}

TermId Program::pairOf(TermId type) {
  Context cx(*store);
  return sema::pairOf(cx, type);
}
Tangent Program::tangentOf(TermId type) {
  Context cx(*store);
  return sema::tangentOf(cx, type);
}
std::string Program::print(TermId term) {
  Context cx(*store);
  return sema::print(cx, term);
}
std::string Program::printDeclaration(TermId reference) {
  Context cx(*store);
  return sema::printDeclaration(cx, reference);
}

std::vector<ResolutionStep> Program::explain(TermId term) {
  Context cx(*store);
  std::vector<ResolutionStep> steps;
  cx.inquiry.explanation = &steps;
  cx.inquiry.isLinking = true;
  const Term& reference = store->terms[term];
  if (reference.kind == TermKind::Named &&
      (store->decls[reference.decl].isVariable() || isKind(*store, term, DeclKind::TypeAlias)))
    sema::typeOf(cx, term);
  else if (reference.kind == TermKind::Named && store->decls[reference.decl].isFunction())
    sema::signatureOf(cx, term);
  else
    sema::substitute(cx, term, Substitution{});
  return steps;
}

const Completions& Program::completions() const { return store->completions; }

} // namespace patois::sema
