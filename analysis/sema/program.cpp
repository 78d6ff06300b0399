#include "analysis/sema/program.h"

#include "analysis/sema/bodies/expressions.h"
#include "analysis/sema/rules/module.h"
#include "analysis/sema/rules/validate.h"
#include "analysis/sema/services/conformance.h"
#include "analysis/sema/services/derivatives.h"
#include "analysis/sema/services/terms.h"
#include "analysis/sema/store/declare.h"
#include "analysis/sema/store/edits.h"
#include "analysis/sema/store/items.h"
#include "analysis/sema/store/resolve.h"
#include "analysis/sema/store/unit_shape.h"

namespace patois::sema {

Program::Program(syntax::UnitSource& units, LanguageOptions options, ImportSearch search)
    : graph(std::make_unique<ModuleGraph>(units, std::move(options), std::move(search))),
      store(std::make_unique<Declarations>(*graph)) {}

Program::~Program() = default;

void Program::forgetGraph() {
  guest.clear();
  graph = std::make_unique<ModuleGraph>(graph->source, graph->options, graph->importSearch);
  store = std::make_unique<Declarations>(*graph);
}

llvm::ErrorOr<ModuleId> Program::open(StringRef path) {
  const auto file = graph->source.load(path, graph->options);
  if (!file)
    return file.getError();
  if (!guest.empty() && guest != (*file)->file().path())
    forgetGraph();

  const LoadedFile loaded = loadFile(*graph, *file);
  if (loaded.hasJoined) {
    guest = (*file)->file().path();
    store = std::make_unique<Declarations>(*graph);
  }
  Context cx(*store);
  focusOn(cx, loaded.module);
  return loaded.module;
}

void Program::join(StringRef path) {
  if (const auto file = graph->source.load(path, graph->options); file && loadFile(*graph, *file).hasJoined)
    store = std::make_unique<Declarations>(*graph);
}

Findings Program::checkDeclarations(UnitId unit) {
  Context cx(*store);
  declareModule(cx, moduleOf(unit));
  return checkItems(cx, unit);
}

Diagnostics Program::check(ModuleId module, const std::function<bool()>& cancelled) {
  Context cx(*store);
  declareModule(cx, module);
  return checkModule(cx, module, cancelled);
}

Diagnostics Program::errorsBehind(DeclId decl) {
  Context cx(*store);
  return sema::errorsBehind(cx, decl);
}

Diagnostics Program::checkLibrary() {
  Context cx(*store);
  return sema::checkLibrary(cx);
}

void Program::refresh(ArrayRef<std::string> paths) {
  std::vector<UnitId> readers;
  for (uint32_t i = 0; i < unitCount(); ++i) {
    const UnitState& unit = graph->units[UnitId(i)];
    if (unit.module != libraryModule && llvm::any_of(paths, [&](StringRef path) { return unit.loaded->reads(path); }))
      readers.emplace_back(i);
  }

  store->completions = {};
  const Outdated outdated = applyEdits(*store, readers);
  if (outdated == Outdated::Graph)
    forgetGraph();
  if (outdated != Outdated::Store)
    return;
  for (const UnitId id : store->flippedUnits)
    graph->units[id].syntax = graph->units[id].loaded;
  store = std::make_unique<Declarations>(*graph);
}

void Program::trim() {
  // About 60 MB, with their bodies.
  constexpr uint32_t manyDeclarations = 60'000;
  if (store->decls.size() < manyDeclarations)
    return;
  for (uint32_t i = 0; i < unitCount(); ++i)
    graph->units[UnitId(i)].syntax = graph->units[UnitId(i)].loaded;
  store = std::make_unique<Declarations>(*graph);
}

std::vector<Name> Program::namesReadBy(ModuleId module) {
  Context cx(*store);
  return sema::namesReadBy(cx, module);
}

llvm::DenseMap<Name, uint64_t> Program::digestOf(UnitId id) const {
  const UnitState& unit = graph->units[id];
  llvm::DenseMap<Name, uint64_t> digest{{Name(), frameHash(*unit.loaded)}};
  for (const auto& [node, itemId] : llvm::zip(itemNodes(unit.loaded->tree(0)), unit.declared.items)) {
    const Item& item = store->items[itemId];
    if (item.actsUnnamed)
      digest[Name()] = llvm::hash_combine(digest[Name()], node.hash);
    for (const Name name : llvm::make_first_range(item.names))
      digest[name] = llvm::hash_combine(digest[name], node.hash);
  }
  return digest;
}

const Module& Program::module(ModuleId id) const {
  Context cx(*store);
  declareModule(cx, id);
  return graph->modules[id];
}

bool Program::reaches(ModuleId from, Name name) const {
  return llvm::any_of(reachOf(*graph, from).modules, [&](ModuleId id) { return graph->modules[id].name == name; });
}

UnitId Program::findUnit(StringRef path) const {
  const auto units = graph->unitsByPath.lookup(path);
  const auto* own = llvm::find_if(units, [&](UnitId id) { return moduleOf(id) == store->focus; });
  if (own != units.end())
    return *own;
  const auto* reached =
      llvm::find_if(units, [&](UnitId id) { return reachOf(*graph, store->focus).reaches(moduleOf(id)); });
  return reached == units.end() ? UnitId() : *reached;
}

Diagnostics Program::finish(Diagnostics diagnostics) const { return sema::finish(*store, std::move(diagnostics)); }

const LanguageOptions& Program::options() const { return store->options; }

uint32_t Program::unitCount() const { return store->units.size(); }
const syntax::Unit& Program::unit(UnitId id) const { return *store->units[id].syntax; }
ModuleId Program::moduleOf(UnitId id) const { return store->units[id].module; }

ArrayRef<FileLink> Program::linksOf(UnitId id) const { return store->units[id].links; }
FileRange Program::rangeOf(Place place) const { return store->rangeOf(place); }
bool Program::isInLibrary(Place place) const { return place && moduleOf(place.unit) == libraryModule; }

const Decl& Program::operator[](DeclId id) const { return store->decls[id]; }
const Term& Program::operator[](TermId id) const { return store->terms[id]; }
TermTable& Program::terms() { return store->terms; }

std::vector<DeclId> Program::definitionsOf(ModuleId module) {
  std::vector<DeclId> definitions;
  for (const DeclId decl : this->module(module).declarations)
    collectDefinitions(*store, decl, definitions);
  return definitions;
}

DeclId Program::declAt(Place place) {
  if (const CheckedBody* body = place ? checkedTree(*store, place) : nullptr)
    return body->declsByNode.lookup(place.node);
  if (!place || place.tree != 0)
    return {};
  const std::vector<DeclId>& decls = graph->units[place.unit].declared.declsByNode;
  return place.node.index < decls.size() ? decls[place.node.index] : DeclId();
}

DeclId Program::ownerOfTree(UnitId unit, uint32_t tree) {
  const std::vector<DeclId>& owners = graph->units[unit].declared.treeOwners;
  return tree < owners.size() ? owners[tree] : DeclId();
}

const Body* Program::bodyOf(DeclId decl) {
  Context cx(*store);
  return sema::bodyOf(cx, decl);
}
std::vector<EntryPoint> Program::entryPointsOf(ModuleId module) {
  Context cx(*store);
  declareModule(cx, module);
  return sema::entryPointsOf(*store, module);
}
Place Program::attributeOf(DeclId decl, Attr kind) { return sema::attributeOf(*store, decl, kind); }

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

llvm::SmallVector<TermId, 3> integerArguments(Program& program, DeclId decl, Place attribute) {
  const syntax::Tree& tree = program.unit(attribute.unit).tree(attribute.tree);
  llvm::SmallVector<TermId, 3> values;
  for (const NodeId argument :
       tree.children(attribute.node).drop_front(tree[attribute.node].kind == Kind::Attribute ? 1 : 0)) {
    const TermId value = program.integerArgument(decl, argument);
    values.push_back(value ? value : errorTerm);
  }
  return values;
}

Name intrinsicOf(Program& program, DeclId function) {
  const Place attribute = program.attributeOf(function, Attr::Intrinsic);
  if (!attribute)
    return {};
  const syntax::Tree& tree = program.unit(attribute.unit).tree(attribute.tree);
  const NodeId argument = tree.child(attribute.node, 1);
  return argument ? tree[argument].name : Name();
}

Name semanticOf(const Program& program, DeclId decl) {
  const Place where = program[decl].place;
  if (!where || program[decl].has(Trait::Synthesized))
    return {};
  const syntax::Tree& tree = program.unit(where.unit).tree(where.tree);
  for (const NodeId modifier : tree.list(where.node, syntax::Modifiers))
    if (tree[modifier].kind == Kind::Semantic && tree[modifier].childCount == 0)
      return tree[modifier].name;
  return {};
}

} // namespace patois::sema
