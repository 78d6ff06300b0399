// `[require]` against what a declaration uses, extends, inherits and implements.
#include "analysis/capabilities/check.h"
#include "analysis/capabilities/describe.h"
#include "analysis/flow/report.h"
#include "analysis/language/capabilities.h"
#include "analysis/sema/body_walk.h"

#include <llvm/ADT/bit.h>

namespace patois::capabilities {

using flow::report;

namespace {

using Text = std::string;
constexpr Message<Text, Text, Text, Text> conflictsWithType{capabilityConflictCode,
                                                            "'{0}' needs {1}, but '{2}' needs {3}"};
constexpr Message<Text, Text> undeclaredFeature{36104, "'{0}' needs {1}, which its '[require]' does not list"};
constexpr Message<Text> unknownCapability{36105, "there is no capability '{0}'"};
constexpr Message<> expectedName{36106, "expected the name of a capability"};
constexpr Message<Text, Text> undeclaredLanguage{36108, "'{0}' is declared for '{1}', but what it uses is not"};
constexpr Message<Text> badCase{36109, "'{0}' is not for exactly one target, so it cannot be a case here"};
constexpr Message<Text, Text> exceedsRequirement{36110, "'{0}' needs {1}, which its requirement does not allow"};
constexpr Message<> contradictory{
    36111, "no target has all of these capabilities; write alternatives as separate '[require]' attributes"};
constexpr Message<Text> internalName{36113, "'{0}' is the compiler's own; write it without the '_'", Severity::Warning};
constexpr Message<Text, Text> exceedsBase{36114, "'{0}' needs {1}, which its base does not allow"};
constexpr Message<Text, Text> undeclaredStage{36117, "'{0}' is declared for the {1} stage, but what it uses is not"};
constexpr Message<Text, Text> narrowerThanBase{36118, "'{0}' cannot run in '{1}', but its base can"};
constexpr Message<Text, Text> narrowerThanRequirement{36119, "'{0}' cannot run in '{1}', but its requirement can"};
constexpr Message<Text> stageAsTarget{29115, "'{0}' is a stage; use '__stage_switch'"};
constexpr Message<Text> notAStage{15, "there is no stage '{0}'"};

/// The first place where something that is promised to run needs more than the promise gives.
struct Shortfall {
  enum class Kind : uint8_t { Language, Stage, Features };

  Kind kind = Kind::Features;
  Language language = Language::Hlsl;
  Stage stage = Stage::None;
  Features features;

  Text name() const { return (kind == Kind::Language ? nameOf(language) : nameOf(stage)).str(); }

  bool isCausedBy(const CapabilitySet& set) const {
    const Features* needed = set.featuresIn(language, stage);
    return kind == Kind::Features ? needed && (*needed & features).any() : !needed;
  }
};

Stage firstOf(StageBits stages) { return static_cast<Stage>(llvm::countr_zero(stages)); }

/// Where the promise can run and the other set cannot.
std::optional<Shortfall> missingPlace(const CapabilitySet& promised, const CapabilitySet& needed) {
  const CapabilitySet missing = promised.without(needed);
  for (const CapabilitySet::Case& each : missing.cases())
    if (!needed.allows(each.language))
      return Shortfall{Shortfall::Kind::Language, each.language, firstOf(each.stages)};

  if (missing.isImpossible())
    return std::nullopt;
  return Shortfall{Shortfall::Kind::Stage, missing.cases().front().language, firstOf(missing.cases().front().stages)};
}

std::optional<Shortfall> missingFeatures(const CapabilitySet& promised, const CapabilitySet& needed) {
  for (const CapabilitySet::Case& given : promised.cases())
    for (const CapabilitySet::Case& wanted : needed.cases()) {
      const StageBits common = given.language == wanted.language ? given.stages & wanted.stages : 0;
      if (const Features missing = wanted.features & ~given.features; common != 0 && missing.any())
        return Shortfall{Shortfall::Kind::Features, given.language, firstOf(common), missing};
    }
  return std::nullopt;
}

class DeclarationChecker {
public:
  DeclarationChecker(sema::Program& program, ModuleId module, Diagnostics& diagnostics)
      : program(program), module(module), diagnostics(diagnostics), ownBodies(program, {.onlyModule = module}),
        allBodies(program) {}

  void checkUnit(UnitId unit) {
    const syntax::Tree& tree = program.unit(unit).tree(0);
    for (uint32_t index = 0; index < tree.nodes.size(); ++index) {
      const Place place{unit, 0, NodeId(index)};
      const syntax::Node& node = tree[place.node];
      if (node.kind == syntax::Kind::RequireCapability)
        checkNames(place, tree.list(place.node, syntax::Body));
      else if (node.kind == syntax::Kind::Attribute && node.attribute() == Attr::Require)
        checkAttribute(place, tree.children(place.node).drop_front());
    }
  }

  void check(DeclId decl) {
    const Decl& own = program[decl];
    if (own.isFunction())
      checkFunction(decl);
    if (own.kind == DeclKind::Struct || own.kind == DeclKind::Interface)
      checkBases(decl);
    if (own.kind == DeclKind::Struct && !allBodies.declaredBy(decl).isFree())
      checkPromise(decl);

    if (own.kind == DeclKind::Extension)
      checkExtended(decl, decl, allBodies.declaredBy(decl));
    else if (own.parent && program[own.parent].kind == DeclKind::Extension && !own.has(Trait::Static))
      checkExtended(decl, own.parent, allBodies.statedBy(decl));
  }

private:
  Text nameOf(DeclId decl) { return program.print(program.selfTerm(decl)); }

  void checkNames(Place around, llvm::ArrayRef<NodeId> parts) {
    const syntax::Tree& tree = treeOf(program, around);
    for (const NodeId part : parts) {
      const Place place{around.unit, around.tree, part};
      const Name name = tree[part].name;
      if (tree[part].kind == syntax::Kind::Binary)
        checkNames(around, tree.children(part));
      else if (tree[part].kind != syntax::Kind::Name)
        report(diagnostics, place, expectedName);
      else if (!findCapability(name.text()))
        report(diagnostics, place, unknownCapability, name.str());
      else if (name.text().starts_with("_"))
        report(diagnostics, place, internalName, name.str());
    }
  }

  void checkAttribute(Place attribute, llvm::ArrayRef<NodeId> parts) {
    checkNames(attribute, parts);
    if (evaluate(treeOf(program, attribute), parts).isImpossible())
      report(diagnostics, attribute, contradictory);
  }

  void checkCase(const sema::Stmt& entry, bool isByStage) {
    const std::optional<Capability> named = findCapability(entry.name.text());
    if (!named)
      return;

    const llvm::ArrayRef<CapabilitySet::Case> cases = setOf(*named).cases();
    const bool isStage = !entry.name.text().contains('_') && findStage(entry.name.text());
    if (isByStage && !isStage)
      report(diagnostics, entry.place, notAStage, entry.name.str());
    else if (!isByStage && isStage)
      report(diagnostics, entry.place, stageAsTarget, entry.name.str());
    else if (!isByStage && cases.front().language != cases.back().language)
      report(diagnostics, entry.place, badCase, entry.name.str());
  }

  void checkStatements(const sema::Body& body) {
    for (uint32_t index = 0; index < body.stmts.size(); ++index) {
      const sema::Stmt& statement = body[sema::StmtId(index)];
      const Place place = statement.place;
      if (statement.kind == sema::StmtKind::TargetSwitch)
        for (const sema::StmtId entry : statement.children)
          checkCase(body[entry], nodeOf(program, place).has(syntax::Stage));
      else if (statement.kind == sema::StmtKind::Block && statement.children.empty() && place &&
               nodeOf(program, place).kind == syntax::Kind::RequireCapabilityStatement)
        checkNames(place, treeOf(program, place).children(place.node));
    }
  }

  void checkFunction(DeclId function) {
    const sema::Body* body = program.bodyOf(function);
    if (body && body->decl != function)
      return;
    if (body)
      checkStatements(*body);

    const bool isDeclared = !allBodies.declaredBy(function).isFree();
    const Needs& needs = (isDeclared ? allBodies : ownBodies).of(function);
    llvm::append_range(diagnostics, needs.conflicts);
    if (isDeclared)
      checkPromise(function);
  }

  void checkPromise(DeclId decl) {
    if (program[decl].visibility != Visibility::Public)
      return;

    const Needs& needs = allBodies.of(decl);
    std::optional<Shortfall> shortfall = missingPlace(needs.declared, needs.used);
    if (!shortfall)
      shortfall = missingFeatures(needs.declared, needs.used);
    if (shortfall)
      reportShortfall(decl, *shortfall, undeclaredFeature).notes = allBodies.trace(
          decl, shortfall->language, [&](const CapabilitySet& set) { return shortfall->isCausedBy(set); });
  }

  Diagnostic& reportShortfall(DeclId decl, const Shortfall& shortfall, const Message<Text, Text>& ofFeatures) {
    const Place place = program[decl].place;
    if (shortfall.kind == Shortfall::Kind::Features)
      return report(diagnostics, place, ofFeatures, nameOf(decl), listNames(namesOf(shortfall.features), "and"));

    const auto& message = shortfall.kind == Shortfall::Kind::Language ? undeclaredLanguage : undeclaredStage;
    return report(diagnostics, place, message, nameOf(decl), shortfall.name());
  }

  /// What stands in for another must run in just the same languages and stages, and need no more there.
  void checkSubstitute(DeclId decl, DeclId replaced, const Message<Text, Text>& exceeds,
                       const Message<Text, Text>& narrower) {
    const CapabilitySet& promised = allBodies.of(replaced).set;
    const CapabilitySet& needed = allBodies.of(decl).set;
    if (promised.isFree() || needed.isFree())
      return;

    const std::optional<Shortfall> extra = missingPlace(needed, promised);
    const std::optional<Shortfall> lacking = missingPlace(promised, needed);
    const std::optional<Shortfall> features = missingFeatures(promised, needed);
    if (!extra && !lacking && !features)
      return;

    const bool isNarrower = lacking && (!extra || lacking->kind <= extra->kind);
    Diagnostic& made = isNarrower ? report(diagnostics, program[decl].place, narrower, nameOf(decl), lacking->name())
                                  : reportShortfall(decl, extra ? *extra : *features, exceeds);
    made.notes.push_back(
        {.place = program[replaced].place, .message = "'" + nameOf(replaced) + "' needs " + describe(promised)});
  }

  void checkRequirements(DeclId type, TermId interface) {
    llvm::SmallVector<TermId, 4> arguments(program[interface].args);
    if (arguments.size() < program[program[interface].decl].generics.size())
      arguments.push_back(program.selfTerm(type));

    for (const DeclId requirement : llvm::to_vector(program[program[interface].decl].members)) {
      const Decl& required = program[requirement];
      if (!required.isFunction() || required.ownGenericCount > 0 || allBodies.declaredBy(requirement).isFree())
        continue;

      const DeclId given = program[program.implementationOf(program.terms().named(requirement, arguments))].decl;
      if (given && given != requirement && program[given].module == module && !program[given].has(Trait::Synthesized))
        checkSubstitute(given, requirement, exceedsRequirement, narrowerThanRequirement);
    }
  }

  void checkBases(DeclId type) {
    const Place place = program[type].place;
    if (treeOf(program, place).list(place.node, syntax::Bases).empty())
      return;

    const bool isStruct = program[type].kind == DeclKind::Struct;
    const bool checksRequirements = isStruct && program.module(module).version != LanguageVersion::Legacy;
    if (!checksRequirements && allBodies.declaredBy(type).isFree())
      return;

    for (const TermId base : program.basesOf(program.selfTerm(type))) {
      const DeclId decl = program[base].decl;
      if (!decl || decl == type || program.isInLibrary(program[decl].place))
        continue;

      checkSubstitute(type, decl, exceedsBase, narrowerThanBase);
      if (checksRequirements && program[decl].kind == DeclKind::Interface)
        checkRequirements(type, base);
    }
  }

  void checkExtended(DeclId decl, DeclId extension, const CapabilitySet& own) {
    const DeclId type = own.isFree() ? DeclId() : program[program.typeOf(extension)].decl;
    if (type && (own & allBodies.of(type).set).isImpossible())
      report(diagnostics, program[decl].place, conflictsWithType, nameOf(decl), describe(own), nameOf(type),
             describe(allBodies.of(type).set));
  }

  sema::Program& program;
  ModuleId module;
  Diagnostics& diagnostics;
  Inference ownBodies;
  Inference allBodies;
};

} // namespace

bool areChecked(const LanguageOptions& options) {
  const auto level = options.warningLevels.find(capabilityConflictCode);
  return level == options.warningLevels.end() || level->second.has_value();
}

void checkDeclarations(sema::Program& program, ModuleId module, llvm::ArrayRef<DeclId> declarations,
                       Diagnostics& diagnostics) {
  if (!areChecked(program.options()))
    return;

  DeclarationChecker checker(program, module, diagnostics);
  for (const UnitId unit : program.module(module).units)
    checker.checkUnit(unit);
  for (const DeclId decl : declarations)
    checker.check(decl);
}

} // namespace patois::capabilities
