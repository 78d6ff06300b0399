// Makes a function differentiable, with the functions that it calls and the structs that carry its numbers.
#include "analysis/ide/relations.h"
#include "analysis/refactor/site.h"
#include "analysis/sema/body_walk.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/SetVector.h>

namespace patois::refactor {
namespace {

using sema::ExprKind;

constexpr size_t deepestStruct = 32;

class Marker {
public:
  explicit Marker(sema::Program& program) : program(program) {}

  /// It takes real numbers, and gives some.
  bool passesReals(TermId function) {
    const Signature signature = program.signatureOf(function);
    bool takes = false;
    bool gives = holdsReals(signature.result);
    for (const SignatureParameter& parameter : signature.parameters)
      if (holdsReals(parameter.type) && !(parameter.decl && program[parameter.decl].has(Trait::NoDiff))) {
        takes |= parameter.passing != Passing::Out;
        gives |= parameter.passing == Passing::Out || parameter.passing == Passing::InOut;
      }
    return takes && gives;
  }

  void reachFrom(DeclId start) {
    markFunction(ide::definitionOf(program, start));
    for (size_t done = 0; done < marked.size(); ++done)
      if (program[marked[done]].isFunction())
        follow(marked[done]);
  }

  /// Functions and structs.
  llvm::SetVector<DeclId> marked;

private:
  bool isOwnStruct(TermId type) const {
    const DeclId decl = program[type].decl;
    return decl && program[decl].kind == DeclKind::Struct && !program.isInLibrary(program[decl].place) &&
           !program[decl].has(Trait::Synthesized) && !program[decl].has(Trait::Class);
  }

  /// A struct with a resource in it is a way to reach data, and not a value to differentiate by.
  bool holdsReals(TermId type) {
    if (program.builtinOf(type) == Builtin::Array)
      return holdsReals(program[type].args[0]);
    if (const TermId differential = program.differentialOf(type); differential && !program[differential].hasError)
      return true;
    if (!isOwnStruct(type))
      return program[type].kind == TermKind::Parameter &&
             program.differentialOf(type, program[program[type].decl].parent);

    // A struct that holds itself is an error, and may be in the text all the same.
    if (entered.size() == deepestStruct || !entered.insert(type).second)
      return false;
    const auto leave = llvm::make_scope_exit([&] { entered.erase(type); });

    bool hasReals = false;
    for (const TermId field : program.fieldsOf(type)) {
      const TermId own = program.typeOf(field);
      if (program.builtinOf(own) == Builtin::Opaque || program.builtinOf(own) == Builtin::Pointer)
        return false;
      hasReals |= !program[program[field].decl].has(Trait::NoDiff) && holdsReals(own);
    }
    return hasReals;
  }

  void markType(TermId type) {
    if (program.builtinOf(type) == Builtin::Array)
      return markType(program[type].args[0]);
    if (!isOwnStruct(type) || program.differentialOf(type) || !holdsReals(type) || !marked.insert(program[type].decl))
      return;
    for (const TermId field : program.fieldsOf(type))
      if (!program[program[field].decl].has(Trait::NoDiff))
        markType(program.typeOf(field));
  }

  void markFunction(DeclId function) {
    const Decl& decl = program[function];
    if (program.signatureOf(program.selfTerm(function)).differentiability == Differentiability::Backward ||
        !marked.insert(function))
      return;
    for (const DeclId required : ide::requirementsOf(program, function))
      if (program[required].parameters.size() == decl.parameters.size() &&
          !program.isInLibrary(program[required].place))
        markFunction(required);
    if (program[decl.parent].kind != DeclKind::Interface)
      return;

    const bool isGeneric = program[decl.parent].generics.size() > 1;
    require(!isGeneric, "the generic interface '" + program[decl.parent].name.text() + "' is on the way");
    for (const sema::Implementation& each : program.implementationsOf(program.terms().named(decl.parent)))
      for (const DeclId member : llvm::to_vector(program[program[each.type].decl].members))
        if (program[member].name == decl.name && program[member].parameters.size() == decl.parameters.size())
          markFunction(member);
  }

  void follow(DeclId function) {
    const Signature signature = program.signatureOf(program.selfTerm(function));
    markType(signature.result);
    for (const SignatureParameter& parameter : signature.parameters)
      if (!parameter.decl || !program[parameter.decl].has(Trait::NoDiff))
        markType(parameter.type);

    const sema::Body* body = program.bodyOf(function);
    if (!body || !body->root)
      return;
    require(!body->hasErrors, "mend the errors in '" + program.print(program.selfTerm(function)) + "' first");
    for (const DeclId local : body->locals)
      if (program[local].kind == DeclKind::Local)
        markType(program.typeOf(local));

    sema::walkExprs(*body, [&](sema::ExprId id) {
      followCall((*body)[id]);
      return (*body)[id].kind != ExprKind::NoDiff;
    });
  }

  void followCall(const sema::Expr& expr) {
    const TermId callee = expr.kind == ExprKind::Call       ? expr.term
                          : expr.kind == ExprKind::Accessor ? program.accessorOf(expr.term, "get")
                                                            : TermId();
    const DeclId decl = callee ? program[callee].decl : DeclId();
    if (decl && program[decl].isFunction() && !program[decl].has(Trait::Synthesized) &&
        !program.isInLibrary(program[decl].place) && passesReals(callee))
      markFunction(ide::definitionOf(program, decl));
  }

  sema::Program& program;
  llvm::DenseSet<TermId> entered;
};

/// The token at a position of a declaration's tree, which must be written where the declaration is.
FileRange tokenIn(sema::Program& program, DeclId decl, uint32_t position) {
  const Place place = program[decl].place;
  const syntax::ParsedUnit& unit = ide::parsedUnit(program, place.unit);
  const ide::Token& token = unit.text().tokens[unit.tokenIndex(place.tree, position)];
  require(!token.expansion || position != ide::nodeAt(program, place).focus.begin,
          "a macro declares '" + program[decl].name.text() + "'");
  return unit.text().rangeOf(token);
}

TextEdit attributeFor(sema::Program& program, DeclId function) {
  if (const Place forward = program.attributeOf(function, Attr::ForwardDifferentiable))
    return {ide::spellingAt(program, forward), "Differentiable"};

  const syntax::Node& node = ide::nodeAt(program, program[function].place);
  tokenIn(program, function, node.focus.begin);
  const FileRange first = tokenIn(program, function, node.span.begin);
  const std::string indentation = indentationAt(first);
  const bool startsLine = first.file->lineColumn(first.begin).column == indentation.size() + 1;
  return insertionAt(first.file, first.begin, "[Differentiable]" + (startsLine ? "\n" + indentation : " "));
}

TextEdit conformanceFor(sema::Program& program, DeclId type) {
  const Place place = program[type].place;
  const syntax::Tree& tree = sema::treeOf(program, place);
  const llvm::ArrayRef<NodeId> bases = tree.list(place.node, syntax::Bases);
  const llvm::ArrayRef<NodeId> generics = tree.list(place.node, syntax::Generics);
  const uint32_t name = tree[place.node].focus.begin;
  const uint32_t afterGenerics = generics.empty() ? name : std::max(name, tree[generics.back()].span.end);

  const FileRange last = tokenIn(program, type, bases.empty() ? afterGenerics : tree[bases.back()].span.end - 1);
  return insertionAt(last.file, last.end, bases.empty() ? " : IDifferentiable" : ", IDifferentiable");
}

} // namespace

bool isAtPlainFunction(const ide::View& view, FileRange selection) {
  if (!isAtFunction(view, selection))
    return false;
  const TermId function = view.occurrenceAt(selection.begin)->target;
  return view.program.signatureOf(function).differentiability == Differentiability::None &&
         Marker(view.program).passesReals(function);
}

Plan makeDifferentiable(const Request& request) {
  sema::Program& program = request.view.program;
  Marker marker(program);
  marker.reachFrom(request.view.occurrenceAt(request.selection.begin)->decl);

  Plan plan;
  std::vector<Name> names;
  for (const DeclId decl : marker.marked) {
    const bool isStruct = program[decl].kind == DeclKind::Struct;
    const TextEdit edit = isStruct ? conformanceFor(program, decl) : attributeFor(program, decl);
    if (llvm::none_of(plan.edits, [&](const TextEdit& other) { return other.range == edit.range; }))
      plan.edits.push_back(edit);
    if (isStruct || program[program[decl].parent].kind == DeclKind::Interface)
      names.push_back(program[isStruct ? decl : program[decl].parent].name);
  }

  // Whoever uses one of the structs, or implements one of the interfaces, now has more to do.
  for (const Name name : names)
    request.workspace.visitMentions(name.text(),
                                    [&](const ide::View& view) { plan.affected.push_back(view.file.path()); });
  return plan;
}

} // namespace patois::refactor
