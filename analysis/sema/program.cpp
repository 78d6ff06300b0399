#include "analysis/sema/program.h"

#include "analysis/sema/checker.h"
#include "analysis/stdlib/library.h"

#include <llvm/Support/SaveAndRestore.h>

namespace patois::sema {

llvm::SmallVector<TermId, 1> Checker::resolveName(ModuleId module, StringRef text) {
  const std::string declaration = "typealias __name = " + text.str() + ";";
  const auto file = std::make_shared<SourceFile>("<name>", declaration);
  const UnitId unit = addUnit(syntax::parseFragment(file, 0, static_cast<uint32_t>(declaration.size())), libraryModule);
  const Enter enter(*this, globalScope);
  cx->module = module;
  cx->unit = unit;
  cx->tree = &units[unit].syntax->tree(0);
  const ArrayRef<NodeId> top = list(cx->tree->root, syntax::Body);
  if (top.size() != 1 || hasErrors(units[unit].syntax->diagnostics(0)))
    return {};
  // The command line may name what the module keeps to itself.
  cx->owner = synthesize(DeclKind::Function, {}, globalScope, globalScope);
  const size_t deferred = deferredChecks.size();
  const Expr& result = at(checkExpr(child(top[0], syntax::Type)));
  deferredChecks.resize(deferred);
  llvm::SmallVector<TermId, 1> found;
  if (result.kind == ExprKind::Type || result.kind == ExprKind::Global)
    found.push_back(result.term);
  if (result.kind != ExprKind::Overloads)
    return found;
  const Overloads& set = overloadSets[result.value];
  for (const Found& item : set.items) {
    Solver solver = startSolving(item.decl, item.outer, set.genericArguments);
    if (finishSolving(solver) && checkClauses(solver))
      found.push_back(terms.named(item.decl, solver.arguments));
    else if (!set.hasGenericArguments)
      found.push_back(selfTerm(item.decl));
  }
  return found;
}

Program::Program(syntax::UnitSource& units, LanguageOptions options, ImportSearch search)
    : checker(std::make_unique<Checker>(units, std::move(options), std::move(search))) {}

Program::~Program() = default;

llvm::ErrorOr<ModuleId> Program::open(StringRef path) { return checker->open(path); }

const Findings& Program::checkDeclarations(UnitId unit) {
  for (const DeclId decl : checker->units[unit].declarations)
    checker->validate(decl);
  checker->runDeferredChecks();
  checker->validateEntryPoints(moduleOf(unit));
  return checker->units[unit].findings;
}

Diagnostics Program::check(ModuleId module, const std::function<bool()>& cancelled) {
  Diagnostics all;
  for (const UnitId id : checker->modules[module].units)
    checkDeclarations(id);
  for (const DeclId definition : definitionsOf(module)) {
    if (cancelled && cancelled())
      break;
    if (const Body* body = bodyOf(definition))
      llvm::append_range(all, body->findings.diagnostics);
  }
  for (uint32_t i = 0; i < unitCount(); ++i) {
    const UnitState& unit = checker->units[UnitId(i)];
    if (unit.module == Checker::libraryModule || !checker->modules[module].reachable.test(unit.module.index))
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
  for (const StringRef key : stdlib::names())
    checker->loadLibrary(Name(key));
  checker->registerExtensions();
  Diagnostics all;
  for (uint32_t i = 0, count = checker->decls.size(); i < count; ++i) {
    const Decl& decl = checker->at(DeclId(i));
    if (decl.kind != DeclKind::Namespace && decl.place && (*this)[decl.parent].kind == DeclKind::Namespace)
      checker->validate(DeclId(i));
    if (const Body* body = decl.isFunction() || decl.isVariable() ? bodyOf(DeclId(i)) : nullptr)
      llvm::append_range(all, body->findings.diagnostics);
  }
  for (uint32_t i = 0; i < unitCount(); ++i) {
    const UnitState& unit = checker->units[UnitId(i)];
    llvm::append_range(all, unit.findings.diagnostics);
    llvm::append_range(all, unit.syntax->diagnostics(0));
    for (const auto& entry : unit.treeOwners)
      llvm::append_range(all, unit.syntax->diagnostics(entry.first));
  }
  return all;
}

Diagnostics Program::finish(Diagnostics diagnostics) const { return checker->finish(std::move(diagnostics)); }
bool Program::refresh() { return checker->refresh(); }
const LanguageOptions& Program::options() const { return checker->options; }
const Module& Program::module(ModuleId id) const { return checker->modules[id]; }
uint32_t Program::unitCount() const { return checker->units.size(); }
const syntax::Unit& Program::unit(UnitId id) const { return *checker->units[id].syntax; }
ModuleId Program::moduleOf(UnitId id) const { return checker->units[id].module; }
UnitId Program::findUnit(StringRef path) const { return checker->unitsByPath.lookup(path); }
ArrayRef<FileLink> Program::linksOf(UnitId id) const { return checker->units[id].links; }
FileRange Program::rangeOf(Place place) const { return checker->rangeOf(place); }
bool Program::isInLibrary(Place place) const { return place && moduleOf(place.unit) == Checker::libraryModule; }

const Decl& Program::operator[](DeclId id) const { return checker->decls[id]; }
const Term& Program::operator[](TermId id) const { return checker->terms[id]; }
TermTable& Program::terms() { return checker->terms; }
ArrayRef<DeclId> Program::membersOf(DeclId container) { return checker->decls[container].members; }

std::vector<DeclId> Program::definitionsOf(ModuleId module) {
  std::vector<DeclId> definitions;
  for (const DeclId decl : checker->modules[module].declarations)
    checker->collectDefinitions(decl, definitions);
  return definitions;
}

DeclId Program::declAt(Place place) {
  const DeclId decl = checker->declsByNode.lookup({place.unit, place.tree, place.node});
  // An entry may be left from an earlier version of the body.
  return decl && (place.tree == 0 || checker->treeOf(place)[place.node].name == checker->at(decl).name) ? decl
                                                                                                        : DeclId();
}

DeclId Program::ownerOfTree(UnitId unit, uint32_t tree) { return checker->units[unit].treeOwners.lookup(tree); }
const Body* Program::bodyOf(DeclId decl) { return checker->bodyOf(decl); }
std::vector<EntryPoint> Program::entryPointsOf(ModuleId module) { return checker->entryPointsOf(module); }
Place Program::attributeOf(DeclId decl, Attr kind) { return checker->attributeOf(decl, kind); }

llvm::SmallVector<TermId, 3> Program::integerArguments(DeclId decl, Place attribute) {
  const Checker::Enter enter(*checker, decl);
  const bool isAttribute = checker->at(attribute.node).kind == Kind::Attribute;
  llvm::SmallVector<TermId, 3> values;
  for (const NodeId argument : checker->children(attribute.node).drop_front(isAttribute ? 1 : 0))
    checker->succeeds([&] { values.push_back(checker->checkConstant(argument)); });
  return values;
}

TermId Program::integerArgument(DeclId decl, NodeId argument) {
  const Checker::Enter enter(*checker, decl);
  TermId value;
  return checker->succeeds([&] { value = checker->checkConstant(argument); }) ? value : TermId();
}

TermId Program::userAttributeAt(DeclId decl, NodeId attribute) {
  const Checker::Enter enter(*checker, decl);
  return checker->userAttributeOf(attribute);
}

Name Program::intrinsicOf(DeclId function) { return checker->attributeWord(function, Attr::Intrinsic); }

Name Program::semanticOf(DeclId decl) {
  const Place where = checker->at(decl).place;
  for (const NodeId modifier : checker->treeOf(where).children(checker->slotOf(decl, syntax::Modifiers))) {
    const syntax::Node& node = checker->treeOf(where)[modifier];
    if (node.kind == Kind::Semantic && node.childCount == 0)
      return node.name;
  }
  return {};
}

TermId Program::selfTerm(DeclId decl) { return checker->selfTerm(decl); }

TermId Program::substitute(TermId term, TermId instance) {
  const llvm::SaveAndRestore linking(checker->isLinking, true);
  return checker->substitute(term, instance);
}

TermId Program::replace(TermId term, ArrayRef<TermId> from, ArrayRef<TermId> to) {
  const llvm::SaveAndRestore linking(checker->isLinking, true);
  return checker->substitute(term, Substitution{.from = from, .to = to});
}

TermId Program::typeOf(TermId reference) { return checker->typeOf(reference); }
Signature Program::signatureOf(TermId callee) { return checker->signatureOf(callee, true); }
llvm::SmallVector<TermId, 8> Program::fieldsOf(TermId type) { return checker->fieldsOf(type); }
TermId Program::accessorOf(TermId storage, StringRef which) { return checker->accessorOf(storage, which); }

TermId Program::constantOf(TermId reference) {
  const llvm::SaveAndRestore linking(checker->isLinking, true);
  if (builtinOf(typeOf(reference)) == Builtin::Array)
    return {};
  return checker->isKind(reference, DeclKind::Local) ? checker->constantOf(checker->at(reference).decl)
                                                     : checker->constantOf(reference);
}

TermId Program::defaultValueOf(TermId type) {
  const llvm::SaveAndRestore linking(checker->isLinking, true);
  return checker->defaultValueOf(type);
}

Builtin Program::builtinOf(TermId type) const { return checker->builtinOf(type); }
TermId Program::scalarType(Scalar scalar) { return checker->scalarType(scalar); }

TermId Program::libraryTerm(StringRef name, ArrayRef<TermId> arguments) {
  auto [head, rest] = name.split('.');
  DeclId decl = checker->libraryDecl(head);
  while (decl && !rest.empty()) {
    std::tie(head, rest) = rest.split('.');
    const auto members = checker->state(decl).names.lookup(Name(head));
    decl = members.empty() ? DeclId() : members[0];
  }
  return decl ? checker->terms.named(decl, arguments) : TermId();
}

llvm::SmallVector<TermId, 1> Program::resolveName(ModuleId module, StringRef text) {
  return checker->resolveName(module, text);
}
bool Program::conforms(TermId type, TermId interface) { return checker->conforms(type, interface); }

std::vector<TermId> Program::basesOf(TermId type) {
  std::vector<TermId> bases;
  for (const Facet& facet : checker->facetsOf(type)) {
    const Term& reference = checker->at(facet.reference);
    const bool isWitness = checker->isKind(facet.reference, DeclKind::Interface);
    const TermId base = isWitness ? checker->terms.named(reference.decl, reference.args.drop_back()) : facet.reference;
    if (base != type && !checker->isKind(base, DeclKind::Extension))
      bases.push_back(base);
  }
  return bases;
}

TermId Program::implementationOf(TermId reference) { return checker->implementationOf(reference); }
TermId Program::requirementSelf(TermId reference) { return checker->requirementSelf(reference); }
std::vector<Implementation> Program::implementationsOf(TermId interface) {
  return checker->implementationsOf(interface);
}

CustomDerivatives Program::customDerivativesOf(TermId function) {
  if (!checker->at(function).decl || !checker->at(checker->at(function).decl).isFunction())
    return {};
  const CustomDerivatives custom = checker->customDerivativesOf(checker->at(function).decl);
  return {substitute(custom.forward, function), substitute(custom.backward, function),
          substitute(custom.primalSubstitute, function)};
}

TermId Program::differentialOf(TermId type, DeclId within) {
  if (!within || !checker->at(type).hasParameters)
    return checker->differentialOf(type);
  const Checker::Enter enter(*checker, within);
  return checker->differentialOf(type);
}

TermId Program::pairOf(TermId type) { return checker->pairOf(type); }
Tangent Program::tangentOf(TermId type) { return checker->tangentOf(type); }
std::string Program::print(TermId term) { return checker->print(term); }
std::string Program::printDeclaration(TermId reference) { return checker->printDeclaration(reference); }

std::vector<ResolutionStep> Program::explain(TermId term) {
  std::vector<ResolutionStep> steps;
  const llvm::SaveAndRestore recording(checker->explanation, &steps);
  const llvm::SaveAndRestore linking(checker->isLinking, true);
  const Term& reference = checker->at(term);
  if (reference.kind == TermKind::Named &&
      (checker->at(reference.decl).isVariable() || checker->isKind(term, DeclKind::TypeAlias)))
    checker->typeOf(term);
  else if (reference.kind == TermKind::Named && checker->at(reference.decl).isFunction())
    checker->signatureOf(term);
  else
    checker->substitute(term, Substitution{});
  return steps;
}

const Completions& Program::completions() const { return checker->completions; }

} // namespace patois::sema
