#include "analysis/capabilities/inference.h"

#include "analysis/capabilities/describe.h"
#include "analysis/capabilities/library.h"
#include "analysis/flow/report.h"
#include "analysis/language/capabilities.h"
#include "analysis/sema/body_walk.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/SaveAndRestore.h>

namespace patois::capabilities {

using flow::report;
using sema::Expr;
using sema::ExprKind;
using sema::Stmt;
using sema::StmtId;
using sema::StmtKind;

namespace {

using Text = std::string;
constexpr Message<Text, Text, Text> conflictingUse{capabilityConflictCode,
                                                   "'{0}' needs {1}, but the code before it needs {2}"};
constexpr Message<Text, Text, Text> conflictingStatement{36101, "'{0}' needs {1}, but the code around it needs {2}"};
constexpr Message<Text, Text, Text> conflictInCase{36102, "'{0}' needs {1}, but the code before it needs {2}"};
constexpr Message<Text, Text> unorderedCases{
    36120, "the case '{0}' and an earlier one are both for {1}, and neither includes the other"};

/// Callees further down are taken to need nothing.
constexpr unsigned deepestCall = 2000;

CapabilitySet requiredAmong(const syntax::Tree& tree, llvm::ArrayRef<NodeId> modifiers) {
  std::optional<CapabilitySet> alternatives;
  for (const NodeId modifier : modifiers) {
    CapabilitySet together;
    if (tree[modifier].attribute() == Attr::Require)
      together = evaluate(tree, tree.children(modifier).drop_front());
    else if (tree[modifier].attribute() == Attr::Shader64BitIndexing)
      together = evaluateCapabilities("spvShader64BitIndexingEXT");

    if (!together.isFree() && !together.isImpossible())
      alternatives = alternatives ? *alternatives | together : together;
  }
  return alternatives.value_or(CapabilitySet());
}

/// Of two cases for one language, the one that needs less serves. False when neither does.
bool mergeCase(CapabilitySet& merged, const CapabilitySet& added) {
  const CapabilitySet earlier = merged.without(merged.without(added));
  const CapabilitySet later = added.without(added.without(merged));
  const bool keepsEarlier = later.implies(earlier);
  const bool isOrdered = keepsEarlier || earlier.implies(later);

  merged = keepsEarlier ? merged | added.without(merged) : merged.without(added) | added;
  return isOrdered;
}

} // namespace

/// Joins the needs of everything that one declaration uses.
class Collector {
public:
  Collector(Inference& inference, DeclId owner, Needs& needs)
      : inference(inference), program(inference.program), owner(owner), needs(needs) {}

  void useDeclaration(DeclId decl, Place place) {
    if (decl && scope.seen.insert(decl).second)
      join({.place = place, .decl = decl}, inference.of(decl).set);
  }

  void useType(TermId type, Place place) {
    const Term& term = program[type];
    if (term.kind == TermKind::Named && program.builtinOf(type) == Builtin::Scalar)
      return;

    if (term.kind == TermKind::Named)
      useDeclaration(term.decl, place);
    for (const TermId argument : term.args)
      if (scope.seenTypes.insert(argument).second)
        useType(argument, place);
  }

  void useStatement(const sema::Body& body, StmtId id) {
    const Stmt& statement = body[id];
    if (statement.kind == StmtKind::TargetSwitch)
      return useSwitch(body, statement);

    if (statement.kind == StmtKind::Discard)
      join({.place = statement.place, .keyword = "discard"}, CapabilitySet(Stage::Fragment));
    else if (statement.kind == StmtKind::Declare)
      useType(program.typeOf(statement.decl), statement.place);

    for (const sema::ExprId root : {statement.value, statement.step})
      forEachExpr(body, root, [&](const Expr& expr) { useExpression(expr); });
    for (const StmtId child : statement.children)
      useStatement(body, child);
  }

  CapabilitySet take() { return std::move(scope.set); }

private:
  /// A whole body, or one case of a switch.
  struct Scope {
    CapabilitySet set;
    CapabilitySet within;
    bool isCase = false;
    llvm::SmallDenseSet<DeclId, 16> seen;
    llvm::SmallDenseSet<TermId, 16> seenTypes;
  };

  void join(Use use, const CapabilitySet& added) {
    if (added.isFree() || (!scope.set.isFree() && scope.set.implies(added)))
      return;

    CapabilitySet joined = scope.set & added;
    if (joined.isImpossible()) {
      const Text name = use.decl ? program.print(program.selfTerm(use.decl)) : use.keyword.str();
      const auto& message = scope.isCase ? conflictInCase : use.decl ? conflictingUse : conflictingStatement;
      report(needs.conflicts, use.place, message, name, describe(added), describe(scope.set));
      return;
    }

    scope.set = std::move(joined);
    use.needs = added;
    use.within = scope.within;
    needs.uses.push_back(std::move(use));
  }

  void useCallee(TermId callee, Place place) {
    const Term& term = program[callee];
    if (term.kind != TermKind::Forward && term.kind != TermKind::Backward)
      return useDeclaration(term.decl, place);

    useCallee(term.args[0], place);
    if (program[term.args[0]].kind != TermKind::Named)
      return;

    const sema::CustomDerivatives custom = program.customDerivativesOf(term.args[0]);
    const TermId rule = term.kind == TermKind::Forward ? custom.forward : custom.backward;
    if (rule && program[rule].decl && program.attributeOf(program[rule].decl, Attr::Require))
      useDeclaration(program[rule].decl, place);
  }

  void useExpression(const Expr& expr) {
    Place place = expr.place ? expr.place : program[owner].place;
    if (expr.place && nodeOf(program, place).kind == syntax::Kind::Call)
      place.node = treeOf(program, place).child(place.node, 0);

    switch (expr.kind) {
    case ExprKind::Call:
    case ExprKind::FunctionValue: return useCallee(expr.term, place);
    case ExprKind::Global:
    case ExprKind::Field:
    case ExprKind::Accessor: return useDeclaration(expr.term ? program[expr.term].decl : DeclId(), place);
    case ExprKind::Aggregate: return useType(expr.type, place);
    default: return;
    }
  }

  /// What a case is for, before its statements count.
  CapabilitySet labelOf(const Stmt& entry, const CapabilitySet& earlier, bool isByStage) {
    const CapabilitySet stated = inference.statedBy(owner);
    if (!entry.name) {
      std::vector<CapabilitySet::Case> rest = (stated.isFree() ? evaluateCapabilities("any_target") : stated).cases();
      for (CapabilitySet::Case& each : rest)
        each.stages &= isByStage ? ~earlier.stages() : earlier.allows(each.language) ? 0 : everyStage;
      return CapabilitySet(std::move(rest));
    }

    const std::optional<Stage> stage = isByStage ? findStage(entry.name.text()) : std::nullopt;
    const CapabilitySet label = stage ? CapabilitySet(*stage) : evaluateCapabilities(entry.name.text());
    if (!label.isImpossible() && (label & stated).isImpossible())
      report(needs.conflicts, entry.place, conflictingStatement, "case " + entry.name.str(), describe(label),
             describe(stated));
    return label;
  }

  void useSwitch(const sema::Body& body, const Stmt& choice) {
    const bool isByStage = nodeOf(program, choice.place).has(syntax::Stage);
    CapabilitySet merged = CapabilitySet::nowhere();

    const auto addCase = [&](size_t index) {
      const Stmt& entry = body[choice.children[index]];
      const CapabilitySet label = labelOf(entry, merged, isByStage);
      while (index + 1 < choice.children.size() && body[choice.children[index]].children.empty())
        ++index;

      Scope outer = std::exchange(scope, {.within = scope.within & label, .isCase = true});
      useStatement(body, choice.children[index]);
      const CapabilitySet contents = std::exchange(scope, std::move(outer)).set;

      const CapabilitySet whole = label & contents;
      const Text name = entry.name ? entry.name.str() : "default";
      if (whole.isImpossible() && !label.isImpossible()) {
        const Stmt& shared = body[choice.children[index]];
        report(needs.conflicts, body[shared.children.front()].place, conflictingStatement, "case " + name,
               describe(contents), describe(label));
      } else if (!mergeCase(merged, whole)) {
        report(needs.conflicts, entry.place, unorderedCases, name, nameOf(whole.cases().front().language).str());
      }
    };
    for (const bool isDefault : {false, true})
      for (size_t index = 0; index < choice.children.size(); ++index)
        if (!body[choice.children[index]].name == isDefault)
          addCase(index);

    if (!merged.isImpossible())
      join({.place = choice.place, .keyword = isByStage ? "__stage_switch" : "__target_switch"}, merged);
  }

  Inference& inference;
  sema::Program& program;
  DeclId owner;
  Needs& needs;
  Scope scope;
};

const Needs& Inference::of(DeclId decl) {
  std::unique_ptr<Needs>& entry = known[decl];
  if (entry)
    return *entry;

  // While it is worked out, a recursive use finds that it needs nothing.
  Needs& needs = *(entry = std::make_unique<Needs>());
  const llvm::SaveAndRestore deeper(depth, depth + 1);
  if (!program[decl].place || program[decl].kind == DeclKind::Namespace || depth > deepestCall)
    return needs;

  if (program.isInLibrary(program[decl].place))
    needs.set = ofLibrary(decl);
  else
    infer(decl, needs);
  return needs;
}

CapabilitySet Inference::ofLibrary(DeclId decl) const {
  const CapabilitySet* listed = libraryNeeds(program, decl);
  if (!listed || !reach.compiled || listed->allows(*reach.compiled))
    return listed ? *listed : CapabilitySet();
  return *listed | CapabilitySet({CapabilitySet::Case{*reach.compiled, listed->stages()}});
}

void Inference::infer(DeclId decl, Needs& needs) {
  const Decl& own = program[decl];
  needs.declared = own.isVariable() ? CapabilitySet() : declaredBy(decl);

  Collector collector(*this, decl, needs);
  const bool isRead = !reach.onlyModule || own.module == reach.onlyModule;
  if (own.isVariable()) {
    collector.useType(program.typeOf(decl), own.place);
  } else if (own.has(Trait::Lambda)) {
    for (const DeclId member : llvm::to_vector(program[decl].members))
      collector.useDeclaration(member, own.place);
  } else if (own.kind == DeclKind::Struct && own.visibility == Visibility::Public && !needs.declared.isFree()) {
    // The constructor that it is given keeps the same promise, and takes every field.
    const auto isConstructor = [&](DeclId member) {
      return program[member].kind == DeclKind::Constructor && !program[member].has(Trait::Synthesized);
    };
    for (const DeclId member : llvm::to_vector(own.members))
      if (program[member].kind == DeclKind::Field && llvm::none_of(own.members, isConstructor))
        collector.useDeclaration(member, program[member].place);
  } else if (own.isFunction() && isRead) {
    for (const DeclId parameter : own.parameters)
      collector.useType(program.typeOf(parameter), program[parameter].place);
    if (const sema::Body* body = program.bodyOf(decl); body && !body->hasErrors && body->root)
      collector.useStatement(*body, body->root);

    const Decl& parent = program[own.parent];
    if (!own.has(Trait::Static) && parent.kind == DeclKind::Struct && !parent.has(Trait::Lambda))
      collector.useDeclaration(own.parent, own.place);
  }
  needs.used = collector.take();

  const CapabilitySet joined = needs.used & needs.declared;
  const bool isPromise = own.visibility == Visibility::Public && !needs.declared.isFree();
  needs.set = isPromise || joined.isImpossible() ? needs.declared : joined;
}

CapabilitySet Inference::statedBy(DeclId decl) {
  const Place place = program[decl].place;
  if (!place || program[decl].has(Trait::Synthesized) || nodeOf(program, place).kind >= syntax::Kind::Modifier)
    return {};

  const syntax::Tree& tree = treeOf(program, place);
  return requiredAmong(tree, tree.list(place.node, syntax::Modifiers));
}

const CapabilitySet& Inference::declaredBy(ModuleId module) {
  std::unique_ptr<CapabilitySet>& entry = declaredByModules[module];
  if (entry)
    return *entry;

  entry = std::make_unique<CapabilitySet>();
  if (program.module(module).units.empty())
    return *entry;

  const syntax::Tree& tree = program.unit(program.module(module).units.front()).tree(0);
  for (const NodeId node : tree.list(tree.root, syntax::Body).take_front())
    if (tree[node].kind == syntax::Kind::Module)
      *entry = requiredAmong(tree, tree.list(node, syntax::Modifiers));
  return *entry;
}

const CapabilitySet& Inference::declaredBy(DeclId decl) {
  if (const auto found = declared.find(decl); found != declared.end())
    return *found->second;

  const Decl& own = program[decl];
  const bool isOutermost = !own.parent || program[own.parent].kind == DeclKind::Namespace;
  CapabilitySet set = statedBy(decl).refinedBy(isOutermost ? declaredBy(own.module) : declaredBy(own.parent));

  if (const Place shader = set.isFree() ? Place() : program.attributeOf(decl, Attr::Shader)) {
    const syntax::Tree& tree = treeOf(program, shader);
    const NodeId word = tree.child(shader.node, 1);
    const std::optional<Stage> stage = word ? findStage(tree[word].name.text()) : std::nullopt;
    if (stage && (set.stages() & bitOf(*stage)) != 0)
      set = set & CapabilitySet(*stage);
  }
  return *(declared[decl] = std::make_unique<CapabilitySet>(std::move(set)));
}

std::vector<Note> Inference::trace(DeclId decl, Language language,
                                   llvm::function_ref<bool(const CapabilitySet&)> isCause) {
  const auto quoted = [&](DeclId each) { return "'" + program.print(program.selfTerm(each)) + "'"; };

  std::vector<Note> notes;
  for (llvm::DenseSet<DeclId> visited; visited.insert(decl).second;) {
    const Needs& needs = of(decl);
    const auto use =
        llvm::find_if(needs.uses, [&](const Use& each) { return each.within.allows(language) && isCause(each.needs); });
    if (use == needs.uses.end()) {
      if (!needs.declared.isFree() && isCause(needs.declared))
        notes.push_back({.place = program[decl].place,
                         .message = quoted(decl) + " is declared to need " + describe(needs.declared)});
      break;
    }

    const bool isLast = !use->decl || program.isInLibrary(program[use->decl].place);
    const Text used = use->decl ? quoted(use->decl) : "'" + use->keyword.str() + "'";
    notes.push_back({.place = use->place, .message = quoted(decl) + " uses " + used});
    if (isLast) {
      notes.back().message += ", which needs " + describe(use->needs);
      break;
    }
    decl = use->decl;
  }
  return notes;
}

CapabilitySet evaluate(const syntax::Tree& tree, llvm::ArrayRef<NodeId> parts) {
  CapabilitySet together;
  for (const NodeId part : parts) {
    const llvm::ArrayRef<NodeId> operands = tree.children(part);
    if (tree[part].kind == syntax::Kind::Binary && tree[part].op == syntax::Operator::BitOr)
      together = together & (evaluate(tree, operands[0]) | evaluate(tree, operands[1]));
    else if (tree[part].kind == syntax::Kind::Binary)
      together = together & evaluate(tree, operands);
    else if (const std::optional<Capability> named = findCapability(tree[part].name.text()))
      together = together & setOf(*named);
  }
  return together;
}

} // namespace patois::capabilities
