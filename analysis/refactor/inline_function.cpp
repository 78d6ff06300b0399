// Replaces one call with the body of its function.
#include "analysis/ide/relations.h"
#include "analysis/ide/verify.h"
#include "analysis/refactor/effects.h"
#include "analysis/refactor/hoist.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>

namespace patois::refactor {
namespace {

Site siteOfCallee(const Site& caller, const ide::Occurrence& name) {
  sema::Program& program = caller.program;
  const DeclId function = ide::definitionOf(program, name.decl);
  const std::string quoted = "'" + program[function].name.str() + "'";
  require(program[program[function].parent].kind != DeclKind::Interface, "which " + quoted + " runs depends on a type");
  require(function != caller.function, quoted + " calls itself");
  const Place place = program[function].place;
  require(place.tree == 0 && program.bodyOf(function), quoted + " has no body, or is local");

  const syntax::Tree& tree = program.unit(place.unit).tree(0);
  const NodeId body = tree.child(place.node, syntax::Body);
  require(body && tree[body].kind == Kind::LazyBody, quoted + " has no body");
  const ide::View view{program, program[function].module, place.unit, *ide::extentOf(program, place).file};
  return {view, static_cast<uint32_t>(tree[body].value)};
}

class Inliner {
public:
  Inliner(const Site& caller, const ide::Occurrence& name, const Site& callee)
      : caller(caller), callee(callee), program(caller.program), name(name),
        call(ide::callOf(caller.tree(), name.place.node)), signature(program.signatureOf(name.target)),
        quoted("'" + program[callee.function].name.str() + "'"),
        statements(callee.tree().children(callee.tree().root)) {}

  Plan run() {
    requireInlinable();
    effects = effectsOf(callee, callee.tree().root);
    uses = callee.view.occurrences(callee.number);
    bindReceiver();
    bindParameters();
    rewriteNames();

    const bool endsInReturn = !statements.empty() && callee[statements.back()].kind == Kind::Return;
    const NodeId value = endsInReturn ? callee.tree().child(statements.back(), 0) : NodeId();
    if (const auto rest = statements.drop_back(endsInReturn ? 1 : 0); !rest.empty())
      lines.push_back(rewritten({callee[rest.front()].span.begin, callee[rest.back()].span.end}));

    Plan plan{.mayAlsoDo = operationsOfCallee()};
    if (caller[caller.parentOf(call)].kind == Kind::ExpressionStatement)
      replaceStatement(value, plan.edits);
    else
      replaceExpression(value, plan.edits);
    return plan;
  }

private:
  void requireInlinable() const {
    callee.requireSound();
    caller.requireMovable(caller[call].span);
    callee.requireMovable(callee[callee.tree().root].span);
    require(!signature.error, quoted + " throws");
    require(!caller.isInside(call, {Kind::NoDiff, Kind::Lambda}), "the call is under 'no_diff', or in a lambda");

    const auto [forward, backward, substitute] = program.customDerivativesOf(name.target);
    const auto isNoDiff = [&](const SignatureParameter& parameter) {
      return parameter.decl && program[parameter.decl].has(Trait::NoDiff);
    };
    const bool isPlain = !forward && !backward && !substitute && llvm::none_of(signature.parameters, isNoDiff) &&
                         !program[callee.function].has(Trait::NoDiff) &&
                         !program.attributeOf(callee.function, Attr::TreatAsDifferentiable) &&
                         !program.attributeOf(callee.function, Attr::NoDiffThis);
    require(isPlain ||
                program.signatureOf(program.selfTerm(caller.function)).differentiability == Differentiability::None,
            quoted + " has a derivative of its own, or drops one");

    for (const NodeId node : callee.nodesIn(callee[callee.tree().root].span)) {
      const Kind kind = callee[node].kind;
      require(kind != Kind::Return || node == statements.back() || callee.isInside(node, {Kind::Lambda}),
              quoted + " returns from more than its end");
      require(kind != Kind::Defer && kind != Kind::IntrinsicAsm && kind != Kind::Labeled,
              quoted + " has a 'defer', a label or a target's own code");
      const bool isFromMacro = static_cast<bool>(callee.tokenAt(callee[node].span.begin).expansion);
      require(!isFromMacro || callee.view.unit == caller.view.unit,
              quoted + " uses macros that this file does not have");
    }
  }

  std::string freshName(Text wish, bool isCalleesOwn) {
    std::string fresh = caller.freshName(wish, [&](Text word) {
      return taken.contains(word) || ((!isCalleesOwn || word != wish) && callee.mentions(word));
    });
    taken.insert(fresh);
    return fresh;
  }

  /// A variable or a literal, or a part of one.
  bool isSimple(NodeId node) const {
    return llvm::all_of(caller.nodesIn(caller[node].span), [&](NodeId part) {
      const Kind kind = caller[part].kind;
      return (kind >= Kind::Name && kind <= Kind::Member) || kind == Kind::Index;
    });
  }

  /// Nothing that the call does changes the expression's value, so it may be evaluated later, and more than once.
  bool isStable(NodeId node) const {
    const Effects own = effectsOf(caller, node);
    return !own.hasWrites() && !own.isCollective && !own.conflictsWith(effectsOf(caller, call));
  }

  /// Storage that the call writes through this argument alone, so that the body may as well write it in place.
  bool isExclusive(NodeId node) const {
    const Span span = caller[node].span;
    Effects own = effectsOf(caller, node);
    const bool isLocal = isSimple(node) && !own.readsMemory && own.reads.size() == 1;
    own.writes = own.reads;
    return isLocal && !own.conflictsWith(effectsOf(caller, [&](Span other) {
      return holds(caller[call].span, other) && !holds(span, other) && !holds(other, span);
    }));
  }

  void bindReceiver() {
    const syntax::Node& member = caller[name.place.node];
    if (!signature.hasThis)
      return;
    const bool mutates = effects.writes.contains(callee.function);
    if (member.kind != Kind::Member)
      return require(
          !effectsOf(caller,
                     [&](Span span) { return holds(caller[call].span, span) && !holds(span, caller[call].span); })
               .hasWrites(),
          "an argument has side effects");

    const NodeId object = caller.tree().child(name.place.node, 0);
    require(!member.has(syntax::Arrow) && !caller.typed(object).empty(), "the object is reached through a pointer");
    require(!mutates || isExclusive(object), quoted + " changes its object, which is not a plain variable");
    receiver = caller.textOf(object);
    if (mutates || (isSimple(object) && isStable(object)))
      return;
    const std::string copy = freshName("object", false);
    lines.push_back("let " + copy + " = " + std::exchange(receiver, copy) + ";");
  }

  void bindParameters() {
    const llvm::ArrayRef<NodeId> arguments = caller.tree().children(call).drop_front();
    for (const auto& [index, parameter] : llvm::enumerate(signature.explicitParameters())) {
      const DeclId decl = program[callee.function].parameters[index];
      require(parameter.passing != Passing::Ref && program[parameter.type].kind != TermKind::Pack,
              quoted + " takes a reference or a pack");
      if (index < arguments.size()) {
        bindParameter(decl, parameter, arguments[index]);
        continue;
      }

      const Place place = program[parameter.decl].place;
      const NodeId value = program.unit(place.unit).tree(0).child(place.node, syntax::Body);
      const std::string& copy = replacements[decl] = freshName(program[decl].name.text(), true);
      lines.push_back(declarationOf(program, parameter.type, copy) + " = " +
                      ide::textOf(ide::extentOf(program, {place.unit, 0, value})).str() + ";");
    }
  }

  void bindParameter(DeclId decl, const SignatureParameter& parameter, NodeId argument) {
    caller.requireMovable(caller[argument].span);
    const std::string text = caller.textOf(argument);
    const bool isOutput = parameter.passing == Passing::Out || parameter.passing == Passing::InOut;
    const auto isUse = [&](const ide::Occurrence& use) { return use.decl == decl; };
    const auto isRepeated = [&](const ide::Occurrence& use) {
      return isUse(use) && (llvm::count_if(uses, isUse) > 1 ||
                            callee.isInside(use.place.node, {Kind::For, Kind::While, Kind::DoWhile}));
    };
    const bool isCheap = isSimple(argument) || llvm::none_of(uses, isRepeated);
    const bool isDirect = isOutput ? isExclusive(argument) && caller.typeOf(argument) == parameter.type
                                   : !effects.writes.contains(decl) && isCheap && isStable(argument) &&
                                         caller[argument].kind != Kind::InitList;
    if (isDirect) {
      const std::string operand = caller.asOperand(argument, text, parameter.type);
      replacements[decl] = operand;
      if (operand == "(" + text + ")")
        bare[decl] = text;
      return;
    }

    require(!isOutput || (isSimple(argument) && copiesBack.empty()),
            "an output of " + quoted + " is not a plain variable");
    const std::string& copy = replacements[decl] =
        freshName(program[decl].name ? program[decl].name.text() : "unused", true);
    lines.push_back(declarationOf(program, parameter.type, copy) +
                    (parameter.passing == Passing::Out ? "" : " = " + text) + ";");
    if (isOutput)
      copiesBack.push_back(text + " = " + copy + ";");
  }

  /// What an unqualified name of the callee must be in the caller.
  std::string spellingOf(const ide::Occurrence& use) {
    const Decl& decl = program[use.decl];
    const std::string own = decl.name.str();
    if (decl.place.unit == callee.view.unit && decl.place.tree == callee.number && !replacements.contains(use.decl)) {
      require(decl.kind != DeclKind::Global, quoted + " has a static variable");
      if (decl.kind != DeclKind::Field)
        replacements[use.decl] = freshName(own, true);
    }
    if (const auto found = replacements.find(use.decl); found != replacements.end()) {
      const bool isDotted =
          callee[callee.parentOf(use.place.node)].kind == Kind::Member && llvm::isDigit(found->second.front());
      const bool mayBeBare = bare.contains(use.decl) && !use.declares && callee.standsAlone(use.place.node) &&
                             callee.view.expanded().expansions.empty();
      return isDotted ? "(" + found->second + ")" : mayBeBare ? bare[use.decl] : found->second;
    }
    if (decl.kind == DeclKind::TypeParameter || decl.kind == DeclKind::ValueParameter)
      return program.print(program.substitute(use.target, name.target));

    const Decl& parent = program[decl.parent ? decl.parent : use.decl];
    const bool isOfObject = parent.isAggregate() && parent.kind != DeclKind::Enum && !decl.has(Trait::Static) &&
                            !decl.isType() && decl.kind != DeclKind::Global && signature.hasThis &&
                            !program[decl.parent].name.text().starts_with("$");
    const bool isHidden =
        llvm::any_of(caller.view.occurrences(caller.number, own),
                     [&](const ide::Occurrence& rival) { return rival.declares; }) ||
        llvm::any_of(program[caller.function].parameters, [&](DeclId rival) { return program[rival].name == own; });
    if (isOfObject && effects.reads.contains(callee.function))
      return !receiver.empty() ? receiver + "." + own : isHidden ? "this." + own : own;
    require(!isHidden, "'" + own + "' means something else where " + quoted + " is called");

    const bool isScoped = decl.parent && parent.name && !parent.name.text().starts_with("$") &&
                          decl.kind != DeclKind::Field && decl.parent != program[caller.function].parent &&
                          !program.isInLibrary(decl.place);
    if (!isScoped)
      return own;
    const TermId scope = parent.isAggregate() ? program.substitute(ide::subjectOf(program, decl.parent), name.target)
                                              : program.selfTerm(decl.parent);
    return program.print(scope) + "." + own;
  }

  void respell(NodeId node, const std::string& text) {
    const ide::Token& token = callee.tokenAt(callee[node].focus.begin);
    const FileRange range = callee.view.expanded().spellingOf(token);
    if (token.is(text) || llvm::any_of(changes, [&](const TextEdit& edit) { return edit.range == range; }))
      return;
    require(!token.expansion, "a macro's definition names '" + token.text() + "', which would have to change");
    changes.push_back({range, text});
  }

  void rewriteNames() {
    for (const ide::Occurrence& use : uses)
      if (use.declares ||
          (callee[use.place.node].kind == Kind::Name && ide::textOf(use.range) == program[use.decl].name.text() &&
           !callee.isInside(use.place.node, {Kind::Attribute})))
        respell(use.place.node, spellingOf(use));

    for (const NodeId node : callee.nodesIn(callee[callee.tree().root].span))
      if (callee[node].kind == Kind::Name && callee[node].name == "this" && !receiver.empty())
        respell(node, receiver);
      else if (callee[node].kind == Kind::Name && callee[node].name == "This")
        respell(node, program.print(
                          program.substitute(ide::subjectOf(program, program[callee.function].parent), name.target)));
  }

  /// Without indentation.
  std::string rewritten(Span span) const {
    callee.requireMovable(span);
    const FileRange range = callee.rangeOf(span);
    return reindented(ide::textAfter(range, changes), indentationAt(range), "");
  }

  /// An instance's operations are not those of the generic body, so they cannot be compared.
  std::optional<Operations> operationsOfCallee() const {
    const FileRange body = callee.rangeOf(callee.tree().root);
    return program[callee.function].generics.empty() ? std::optional(operationsIn(callee.view, body.begin, body.end))
                                                     : std::nullopt;
  }

  void replaceStatement(NodeId value, std::vector<TextEdit>& edits) {
    const NodeId statement = statementToHoistFrom(caller, call);
    require(statement == caller.parentOf(call), "the statement has attributes");
    if (value && effectsOf(callee, value).hasWrites())
      lines.push_back(rewritten(callee[value].span) + ";");
    llvm::append_range(lines, copiesBack);

    const FileRange range = caller.rangeOf(statement);
    const std::string last = lines.empty() ? "{}" : reindented(lines.back(), "", indentationAt(range));
    const bool endsInBranch = caller[caller.parentOf(statement)].kind != Kind::Block;
    if (lines.size() > 1 || endsInBranch)
      insertBefore(caller, statement, llvm::ArrayRef(lines).drop_back(lines.empty() ? 0 : 1), edits);
    edits.push_back({range, last});
  }

  void replaceExpression(NodeId value, std::vector<TextEdit>& edits) {
    require(static_cast<bool>(value), quoted + " gives no value");
    const std::string text = rewritten(callee[value].span);
    const TermId declared = program.signatureOf(program.selfTerm(callee.function)).result;
    const bool needsVariable = !copiesBack.empty() || callee[value].kind == Kind::InitList ||
                               (declared != signature.result && callee.typeOf(value) != declared);
    std::string operand = needsVariable ? freshName("result", false) : callee.asOperand(value, text, declared);
    if (needsVariable)
      lines.push_back(declarationOf(program, signature.result, operand) + " = " + text + ";");
    llvm::append_range(lines, copiesBack);

    if (operand == "(" + text + ")" && caller.standsAlone(call))
      operand = text;
    else if (llvm::isDigit(operand.front()) && caller[caller.parentOf(call)].kind == Kind::Member)
      operand = "(" + operand + ")";
    if (!lines.empty())
      insertBefore(caller, statementToHoistFrom(caller, call), lines, edits);
    edits.push_back({caller.rangeOf(call), reindented(operand, "", indentationAt(caller.rangeOf(call)))});
  }

  const Site& caller;
  const Site& callee;
  sema::Program& program;
  const ide::Occurrence& name;
  const NodeId call;
  const Signature signature;
  const std::string quoted;
  const llvm::ArrayRef<NodeId> statements;

  /// Of the callee's body.
  Effects effects;
  std::vector<ide::Occurrence> uses;
  std::vector<TextEdit> changes;
  /// What stands for `this`; empty when the caller's own does.
  std::string receiver;
  /// What stands for each parameter and local; and the same without parentheses, where it has some.
  llvm::DenseMap<DeclId, std::string> replacements;
  llvm::DenseMap<DeclId, std::string> bare;
  llvm::StringSet<> taken;
  /// The statements that come before the call's own.
  std::vector<std::string> lines;
  std::vector<std::string> copiesBack;
};

} // namespace

bool isAtCall(const ide::View& view, FileRange selection) {
  const auto name = view.occurrenceAt(selection.begin);
  if (!name || name->declares || selection.end > name->range.end || !Site::around(view, selection))
    return false;
  const Decl& decl = view.program[name->decl];
  return decl.kind == DeclKind::Function && view.program[name->target].kind == TermKind::Named &&
         !view.program.isInLibrary(decl.place) && ide::callOf(view.tree(name->place.tree), name->place.node);
}

Plan inlineFunction(const Request& request) {
  const ide::Occurrence name = *request.view.occurrenceAt(request.selection.begin);
  const Site caller = *Site::around(request.view, request.selection);
  caller.requireSound();
  return Inliner(caller, name, siteOfCallee(caller, name)).run();
}

} // namespace patois::refactor
