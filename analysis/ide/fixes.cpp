// Quick fixes for diagnostics, and the offer of a custom derivative.
#include "analysis/ide/diagnose.h"
#include "analysis/ide/features.h"
#include "analysis/ide/imports.h"
#include "analysis/ide/mends.h"
#include "analysis/ide/relations.h"
#include "analysis/ide/scope.h"
#include "analysis/ide/stubs.h"
#include "analysis/stdlib/library.h"

#include <llvm/ADT/StringExtras.h>

#include <set>

namespace patois::ide {
namespace {

using syntax::Kind;
using Text = llvm::StringRef;

enum Code : uint32_t {
  NotAssignable = 30011,
  UndefinedName = 30015,
  NoSuchMember = 30027,
  NotStorage = 30047,
  MutatingCallOnConstant = 30050,
  UnboundedLoop = 30510,
  IdleNoDiff = 38033,
  MissingRequirement = 38100,
  MisfitMember = 38105,
  RequirementNotDifferentiable = 38110,
  LostDerivative = 41022,
  LostGradient = 91001,
};

constexpr size_t mostSuggestions = 3;

Text indentationAt(FileRange range) {
  return range.file->lineText(range.file->lineColumn(range.begin).line).take_while([](char c) {
    return c == ' ' || c == '\t';
  });
}

/// Inserted text takes the file's line ends.
TextEdit insertion(const SourceFile& file, uint32_t offset, const std::string& text) {
  return {{&file, offset, offset}, llvm::join(llvm::split(text, '\n'), file.text().contains("\r\n") ? "\r\n" : "\n")};
}

TextEdit attributeBefore(FileRange range, const std::string& attribute) {
  const bool startsLine = range.file->lineColumn(range.begin).column == indentationAt(range).size() + 1;
  return insertion(*range.file, range.begin, attribute + (startsLine ? "\n" + indentationAt(range).str() : " "));
}

class Fixer {
public:
  Fixer(const View& view, Workspace& workspace) : view(view), program(view.program), workspace(workspace) {}

  std::vector<Fix> run(FileRange range) {
    Diagnostics misspelt;
    const uint32_t lineStart = view.file.lineStart(view.file.lineColumn(range.begin).line);
    for (const Diagnostic& diagnostic : diagnose(program, view.module)) {
      const FileRange place = diagnostic.range;
      // A cursor anywhere on the line is near enough.
      if (place.file != &view.file || place.end < lineStart ||
          view.file.lineColumn(place.begin).line > view.file.lineColumn(range.end).line)
        continue;
      current = diagnostic;
      const size_t before = found.size();
      mend(diagnostic);
      if (found.size() == before + 1 && llvm::is_contained({UndefinedName, MisfitMember, RequirementNotDifferentiable,
                                                            NotAssignable, NotStorage, MutatingCallOnConstant},
                                                           diagnostic.code))
        found.back().isCertain = true;
      if (std::optional<Fix> word = mendWord(view, diagnostic))
        offer(word->title, std::move(word->edits));
      const bool isAboutDerivative = !diagnostic.notes.empty() && diagnostic.notes[0].place;
      if (diagnostic.code == UndefinedName || (diagnostic.code == NoSuchMember && !isAboutDerivative))
        misspelt.push_back(diagnostic);
    }
    current.reset();
    offerDerivatives(range.begin);
    // Last, because it voids the view.
    for (const Diagnostic& diagnostic : llvm::ArrayRef(misspelt).take_front(mostSuggestions))
      respell(diagnostic);
    return std::move(found);
  }

private:
  void offer(const llvm::Twine& title, std::vector<TextEdit> edits) {
    found.push_back({title.str(), std::move(edits), current});
  }

  void offerAttribute(DeclId decl, const std::string& attribute) {
    if (decl && program[decl].isFunction() && !program[decl].has(Trait::Synthesized) &&
        !program.isInLibrary(program[decl].place))
      offer("Mark '" + program[decl].name.text() + "' " + attribute,
            {attributeBefore(extentOf(program, program[decl].place), attribute)});
  }

  void mend(const Diagnostic& diagnostic) {
    const Place place = diagnostic.place;
    if (!place || place.unit != view.unit)
      return;
    switch (diagnostic.code) {
    case UndefinedName:
      for (const ImportableName& name :
           importableNames(view, workspace.index(true), [&](Text text) { return text == textOf(diagnostic.range); }))
        if (found.empty() || found.back().title != "Import '" + name.module + "'" || !found.back().diagnostic ||
            found.back().diagnostic->range != diagnostic.range)
          offer("Import '" + name.module + "'", {name.import});
      break;
    case LostDerivative: keepDerivative(place); break;
    case LostGradient: keepGradient(diagnostic); break;
    case UnboundedLoop:
      offer("Bound the loop with [MaxIters]", {attributeBefore(extentOf(program, place), "[MaxIters(64)]")});
      break;
    case RequirementNotDifferentiable: offerAttribute(program.declAt(place), "[Differentiable]"); break;
    case MisfitMember: meetDifferentiable(program.declAt(place)); break;
    case IdleNoDiff: offerAttribute(enclosingFunction(program, place), "[Differentiable]"); break;
    case NoSuchMember: giveDerivative(diagnostic); break;
    case MissingRequirement: implementRequirements(diagnostic.range); break;
    case NotAssignable:
    case NotStorage:
    case MutatingCallOnConstant: allowMutation(place); break;
    default: break;
    }
  }

  /// Only when the member lacks nothing but the derivative that a requirement of its name has.
  void meetDifferentiable(DeclId member) {
    if (!member || !program[member].isFunction())
      return;
    const Signature own = program.signatureOf(program.selfTerm(member));
    const DeclId container = program[member].parent;
    const TermId self =
        program[container].kind == DeclKind::Extension ? program.typeOf(container) : program.selfTerm(container);

    for (const TermId base : program.basesOf(self))
      for (const DeclId required : llvm::to_vector(program[program[base].decl].members)) {
        if (program[required].name != program[member].name || !program[required].isFunction())
          continue;
        const Signature wanted = program.signatureOf(program.selfTerm(required));
        if (wanted.differentiability > own.differentiability && wanted.parameters.size() == own.parameters.size())
          return offerAttribute(member, "[Differentiable]");
      }
  }

  /// The note of a missing derivative is at its function.
  void giveDerivative(const Diagnostic& diagnostic) {
    const DeclId function =
        diagnostic.notes.empty() || !diagnostic.notes[0].place ? DeclId() : program.declAt(diagnostic.notes[0].place);
    if (function && !program.attributeOf(function, Attr::ForwardDifferentiable))
      offerAttribute(function, "[Differentiable]");
  }

  /// The last note of a lost gradient is at the struct that drops it, if there is one.
  void keepGradient(const Diagnostic& diagnostic) {
    const Place culprit = diagnostic.notes.empty() ? Place() : diagnostic.notes.back().place;
    if (culprit && nodeAt(program, culprit).kind == Kind::Struct) {
      const syntax::Tree& tree = program.unit(culprit.unit).tree(culprit.tree);
      const auto bases = tree.list(culprit.node, syntax::Bases);
      const FileRange last =
          bases.empty() ? program.rangeOf(culprit) : extentOf(program, {culprit.unit, culprit.tree, bases.back()});
      if (!bases.empty() || tree.list(culprit.node, syntax::Generics).empty())
        offer("Make '" + tree[culprit.node].name.text() + "' IDifferentiable",
              {insertion(*last.file, last.end, bases.empty() ? " : IDifferentiable" : ", IDifferentiable")});
    }
    const FileRange value = extentOf(program, diagnostic.place);
    if (!diagnostic.notes.empty())
      offer("Drop the derivative with detach",
            {insertion(view.file, value.begin, "detach("), insertion(view.file, value.end, ")")});
  }

  void keepDerivative(Place place) {
    const syntax::Tree& tree = view.tree(place.tree);
    for (uint32_t index = 0; index < tree.nodes.size(); ++index) {
      const NodeId call(index);
      const NodeId name = tree[call].kind == Kind::Call ? calleeName(tree, tree.child(call, 0)) : NodeId();
      if (!name || (call != place.node && name != place.node))
        continue;
      if (const auto callee = view.occurrenceAt(program.rangeOf({place.unit, place.tree, name}).begin))
        offerAttribute(callee->decl, "[Differentiable]");
      return offer("Drop the derivative with no_diff",
                   {insertion(view.file, extentOf(program, {place.unit, place.tree, call}).begin, "no_diff ")});
    }
  }

  /// Only when the statement starts from `this` or one of its fields.
  void allowMutation(Place place) {
    const DeclId method = enclosingFunction(program, place);
    if (!method || program[method].has(Trait::Static) || program[method].has(Trait::Mutating) ||
        !program[program[method].parent].isAggregate())
      return;
    const FileRange first = wordAt(view.file, extentOf(program, place).begin);
    const auto root = view.occurrenceAt(first.begin);
    if (textOf(first) == "this" ||
        (root && program[root->decl].parent && program[program[root->decl].parent].isAggregate()))
      offerAttribute(method, "[mutating]");
  }

  void implementRequirements(FileRange blamed) {
    const Text title = "Implement the missing requirements";
    DeclId type;
    for (uint32_t index = 0; index < view.tree(0).nodes.size() && !type; ++index) {
      const Place place{view.unit, 0, NodeId(index)};
      const Kind kind = nodeAt(program, place).kind;
      if ((kind == Kind::Struct || kind == Kind::Extension) &&
          touches(extentOf(program, place), view.file, blamed.begin))
        type = program.declAt(place);
    }
    const NodeId braces = type ? view.tree(0).child(program[type].place.node, syntax::Body) : NodeId();
    if (!braces || llvm::any_of(found, [&](const Fix& fix) { return fix.title == title; }))
      return;
    const std::string outer = indentationAt(extentOf(program, program[type].place)).str();
    if (const std::string stubs = missingRequirements(program, type, outer + "    "); !stubs.empty())
      offer(title, {insertion(view.file, extentOf(program, {view.unit, 0, braces}).end - 1, stubs + outer)});
  }

  void offerDerivatives(uint32_t offset) {
    const auto function = view.occurrenceAt(offset);
    if (!function || !function->declares || program[function->decl].kind != DeclKind::Function ||
        program[function->decl].ownGenericCount > 0 ||
        program[program[function->decl].parent].kind != DeclKind::Namespace)
      return;
    const Signature primal = program.signatureOf(function->target);
    if (llvm::none_of(primal.parameters, [](const SignatureParameter& parameter) { return parameter.differentiable; }))
      return;
    const auto custom = program.customDerivativesOf(function->target);
    if (!custom.forward)
      offerSkeleton(*function, TermKind::Forward, "Write a custom forward derivative");
    if (!custom.backward)
      offerSkeleton(*function, TermKind::Backward, "Write a custom backward derivative");
  }

  void offerSkeleton(const Occurrence& function, TermKind mode, const char* title) {
    const FileRange extent = extentOf(program, function.place);
    offer(title, {insertion(view.file, extent.end,
                            "\n" + derivativeSkeleton(program, function.target, mode, indentationAt(extent).str()))});
  }

  void respell(const Diagnostic& diagnostic) {
    const Text written = textOf(diagnostic.range);
    if (written.empty() || !llvm::all_of(written, isWordCharacter))
      return;
    std::set<std::pair<unsigned, std::string>> near;
    const auto consider = [&](Text name) {
      const unsigned distance = name.edit_distance_insensitive(written);
      if (name != written && distance <= (written.size() + 2) / 3 && distance < written.size())
        near.emplace(distance, name);
    };
    visitScope(diagnostic.range, workspace, [&](const View& edited, const sema::Completions& scope) {
      for (const TermId candidate : scope.candidates)
        if (const DeclId decl = edited.program[candidate].decl)
          consider(edited.program[decl].name.text());
      if (scope.includesGlobals)
        llvm::for_each(stdlib::names(), consider);
    });
    current = diagnostic;
    size_t offered = 0;
    for (const auto& [distance, name] : near)
      if (offered++ < mostSuggestions)
        offer("Change to '" + name + "'", {{diagnostic.range, name}});
  }

  const View& view;
  sema::Program& program;
  Workspace& workspace;
  std::optional<Diagnostic> current;
  std::vector<Fix> found;
};

} // namespace

std::vector<Fix> fixes(const View& view, FileRange range, Workspace& workspace) {
  return Fixer(view, workspace).run(range);
}

} // namespace patois::ide
