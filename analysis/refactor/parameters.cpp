// Adds a parameter to a function or removes one, with its argument at every call in the workspace. A requirement
// changes together with its implementations.
#include "analysis/base/stable_sort.h"
#include "analysis/ide/mentions.h"
#include "analysis/ide/written.h"
#include "analysis/refactor/effects.h"
#include "analysis/stdlib/library.h"

namespace patois::refactor {
namespace {

/// Parameters or arguments, as they are spelled.
struct List {
  llvm::ArrayRef<NodeId> items;
  /// The brackets, and the commas between them.
  std::vector<FileRange> separators;

  /// What stands after a separator and before the next, without white space at its ends.
  FileRange between(size_t index) const {
    const FileRange after = separators[index];
    const Text text = ide::textOf({after.file, after.end, separators[index + 1].begin});
    const auto begin = static_cast<uint32_t>(after.end + text.size() - text.ltrim().size());
    return {after.file, begin, static_cast<uint32_t>(begin + text.trim().size())};
  }
};

List listAt(const ide::View& view, const ide::Occurrence& use) {
  const syntax::Tree& tree = view.tree(use.place.tree);
  const NodeId call = use.declares ? NodeId() : ide::callOf(tree, use.place.node);
  require(use.declares || call, "at " + ide::placeOf(use.range) + " the function is used without being called");
  List list{call ? tree.children(call).drop_front() : tree.list(use.place.node, syntax::Parameters)};

  const auto tokenAt = [&](uint32_t position) -> const ide::Token& {
    return view.expanded().tokens[view.parsed().tokenIndex(use.place.tree, position)];
  };
  std::vector<uint32_t> positions;
  for (const NodeId item : list.items)
    positions.push_back(tree[item].span.begin - 1);
  for (uint32_t position = tree[call ? call : use.place.node].focus.begin;
       positions.empty() && !tokenAt(position).isEnd(); ++position)
    if (tokenAt(position).is('('))
      positions.push_back(position);
  positions.push_back(list.items.empty() ? positions[0] + (tokenAt(positions[0] + 1).is("void") ? 2 : 1)
                                         : tree[list.items.back()].span.end);

  for (const uint32_t position : positions) {
    const ide::Token& token = tokenAt(position);
    const char expected = position == positions.front() ? '(' : position == positions.back() ? ')' : ',';
    const bool isInOrder = list.separators.empty() || list.separators.back().begin < token.offset;
    require(token.is(expected) && isInOrder && token.expansion == tokenAt(positions[0]).expansion &&
                token.file == tokenAt(positions[0]).file,
            "a macro puts the list at " + ide::placeOf(use.range) + " together");
    list.separators.push_back(view.expanded().spellingOf(token));
  }

  // A comment before a closing bracket or a comma would swallow what is put there.
  for (size_t index = 0; index + 1 < list.separators.size(); ++index) {
    const Text last = ide::textOf(list.between(index)).rsplit('\n').second;
    const Text item = ide::textOf(list.between(index));
    require(!(last.empty() ? item : last).contains("//") && !item.contains('#'),
            "a comment or a directive ends an item of the list at " + ide::placeOf(use.range));
  }
  return list;
}

/// The function, with the requirements that it satisfies.
std::vector<DeclId> familyOf(sema::Program& program, DeclId function) {
  std::vector<DeclId> family = ide::requirementsOf(program, function);
  llvm::erase_if(family, [&](DeclId required) {
    return program[required].parameters.size() != program[function].parameters.size();
  });
  family.push_back(function);
  return family;
}

void requireOwnSignature(const ide::View& view, DeclId function) {
  sema::Program& program = view.program;
  const Decl& decl = program[function];
  const std::string quoted = "'" + decl.name.str() + "'";
  require(ide::isWordCharacter(decl.name.text().front()), "an operator has a fixed number of operands");
  for (const DeclId member : familyOf(program, function))
    require(!program.isInLibrary(program[member].place), "the standard library gives " + quoted + " its parameters");
  require(!decl.has(Trait::Export) && !decl.has(Trait::Extern), "code outside the workspace may call " + quoted);

  const auto hasSemantic = [&](DeclId part) { return static_cast<bool>(sema::semanticOf(program, part)); };
  const bool isEntryPoint = program.attributeOf(function, Attr::Shader) ||
                            program.attributeOf(function, Attr::NumThreads) || decl.name == "main" ||
                            hasSemantic(function) || llvm::any_of(decl.parameters, hasSemantic);
  require(!isEntryPoint, "the host gives the entry point " + quoted + " its arguments");
  require(program[decl.parent].isAggregate() || stdlib::find(decl.name.text()).empty(),
          "the standard library has overloads of " + quoted);
}

void requireUnused(sema::Program& program, DeclId function, size_t index) {
  const Decl& parameter = program[program[function].parameters[index]];
  const FileRange whole = ide::extentOf(program, program[function].place);
  const std::string reason = "the function at " + ide::placeOf(whole) + " uses '" + parameter.name.str() + "'";
  const ide::WrittenText written(*whole.file);
  require(llvm::count_if(written.mentionsOf(parameter.name.text()),
                         [&](const ide::Token* mention) {
                           return ide::touches(whole, *whole.file, mention->offset) && !mention[-1].is('.');
                         }) <= 1,
          reason);

  const sema::Body* body = program.bodyOf(function);
  const auto isUse = [&](const sema::Reference& use) {
    return program[use.target].decl == program[function].parameters[index];
  };
  require(!body || llvm::none_of(body->findings.references, isUse), reason);
}

using EditList = llvm::function_ref<TextEdit(const List&, const ide::View&, const ide::Occurrence&)>;

/// Edits the list of each declaration and call of the function, which is to have `count` parameters.
Plan editLists(const Request& request, DeclId function, size_t count, EditList edit) {
  requireOwnSignature(request.view, function);
  const ide::Identity wanted = ide::identityOf(request.view.program, function);
  std::vector<ide::Identity> family;
  for (const DeclId member : familyOf(request.view.program, function))
    family.push_back(ide::identityOf(request.view.program, member));
  const auto belongs = [&](sema::Program& program, DeclId decl) {
    return program[decl].isFunction() && llvm::any_of(familyOf(program, decl), [&](DeclId member) {
             return llvm::is_contained(family, ide::identityOf(program, member));
           });
  };
  const Text name = wanted.name.text();
  const std::string qualified = request.view.program.print(request.view.program.selfTerm(function));

  Plan plan;
  std::vector<FileRange> resolved;
  std::vector<const SourceFile*> files;
  ide::visitViews(request.view, name, &request.workspace, [&](const ide::View& view) {
    sema::Program& program = view.program;
    bool isInReach = static_cast<bool>(program.findUnit(wanted.file->path()));
    for (const uint32_t number : ide::treesMentioning(view, name))
      for (const ide::Occurrence& use : view.occurrences(number, name)) {
        resolved.push_back(use.range);
        if (belongs(program, use.decl)) {
          isInReach = true;
          plan.edits.push_back(edit(listAt(view, use), view, use));
        } else if (program[use.decl].isFunction() && Text(program.print(program.selfTerm(use.decl))).split('<').first ==
                                                         Text(qualified).split('<').first) {
          const Signature other = program.signatureOf(program.selfTerm(use.decl));
          const bool hasDefaults =
              llvm::any_of(other.parameters, [](const SignatureParameter& each) { return each.hasDefault; });
          require(other.explicitParameters().size() != count && !hasDefaults,
                  "calls could come to mean the overload at " + ide::placeOf(program.rangeOf(program[use.decl].place)));
        }
      }
    if (isInReach)
      plan.affected.push_back(view.file.path());
    for (const auto& file : view.expanded().files)
      if (isInReach && !llvm::is_contained(files, file.get()) && ide::containsWord(file->text(), name))
        files.push_back(file.get());
  });

  for (const SourceFile* file : files) {
    const ide::WrittenText written(*file);
    for (const ide::Token* mention : written.mentionsOf(name))
      require(llvm::is_contained(resolved, written.rangeOf(*mention)),
              "'" + name + "' at " + ide::placeOf(written.rangeOf(*mention)) +
                  " is in code that is inactive or does not check");
  }

  // A header's edits come once for each includer, and a call may be in an argument that goes.
  std::vector<TextEdit> all = std::exchange(plan.edits, {});
  llvm::erase_if(all, [](const TextEdit& each) { return !each.range.file; });
  stableSort(all, ide::comesBefore, &TextEdit::range);
  for (TextEdit& each : all) {
    const FileRange last = plan.edits.empty() ? FileRange() : plan.edits.back().range;
    if (last != each.range && (last.file != each.range.file || last.end <= each.range.begin))
      plan.edits.push_back(std::move(each));
  }
  return plan;
}

} // namespace

bool isAtFunction(const ide::View& view, FileRange selection) {
  const auto name = view.occurrenceAt(selection.begin);
  return name && name->declares && selection.end <= name->range.end &&
         view.program[name->decl].kind == DeclKind::Function;
}

Plan addParameter(const Request& request) {
  sema::Program& program = request.view.program;
  const DeclId function = request.view.occurrenceAt(request.selection.begin)->decl;
  const Signature signature = program.signatureOf(program.selfTerm(function));
  const auto parameters = signature.explicitParameters();
  const size_t index = parameters.take_until([](const SignatureParameter& each) { return each.hasDefault; }).size();

  const Text own = ide::textOf(ide::extentOf(program, program[ide::definitionOf(program, function)].place));
  std::string declaration = request.answers.declaration;
  for (unsigned count = 1; declaration.empty(); ++count)
    if (const std::string name = "added" + (count > 1 ? std::to_string(count) : ""); !ide::containsWord(own, name))
      declaration = "float " + name;
  const Text named = Text(declaration).split('[').first.rtrim().rsplit(' ').second;

  const std::string value = request.answers.value.empty() ? "0" : request.answers.value;
  return editLists(request, function, parameters.size() + 1,
                   [&](const List& list, const ide::View& view, const ide::Occurrence& use) {
                     const Text whole = use.declares ? ide::textOf(ide::extentOf(view.program, use.place)) : "";
                     require(named.empty() || !ide::containsWord(whole, named),
                             "the function at " + ide::placeOf(use.range) + " already uses the name '" + named + "'");

                     const std::string& text = use.declares ? declaration : value;
                     if (list.items.empty())
                       return TextEdit{list.between(0), text};
                     if (index == 0)
                       return insertionAt(list.separators[0].file, list.between(0).begin, text + ", ");
                     require(index <= list.items.size(), "the call at " + ide::placeOf(use.range) + " lacks arguments");
                     return insertionAt(list.separators[0].file, list.between(index - 1).end, ", " + text);
                   });
}

bool isAtParameter(const ide::View& view, FileRange selection) {
  const auto name = view.occurrenceAt(selection.begin);
  if (!name || !name->declares || selection.end > name->range.end || name->place.tree != 0)
    return false;
  const Decl& decl = view.program[name->decl];
  return decl.kind == DeclKind::Parameter && view.program[decl.parent].kind == DeclKind::Function;
}

Plan removeParameter(const Request& request) {
  sema::Program& program = request.view.program;
  const DeclId parameter = request.view.occurrenceAt(request.selection.begin)->decl;
  const DeclId function = program[parameter].parent;
  const size_t index = llvm::find(program[function].parameters, parameter) - program[function].parameters.begin();

  for (const DeclId generic : llvm::to_vector(program[function].ownGenerics()))
    require(!program.terms().contains(program.typeOf(parameter), program.terms().parameter(generic)),
            "calls may infer '" + program[generic].name.text() + "' from this parameter");

  const size_t count = program[function].parameters.size() - 1;
  return editLists(request, function, count, [&](const List& list, const ide::View& view, const ide::Occurrence& use) {
    if (use.declares)
      requireUnused(view.program, use.decl, index);
    if (index >= list.items.size())
      return TextEdit();
    if (!use.declares && use.place.tree > 0)
      require(!effectsOf(Site(view, use.place.tree), list.items[index]).hasWrites(),
              "the argument at " + ide::placeOf(use.range) + " has side effects");

    FileRange range = list.between(index);
    if (index > 0)
      range.begin = list.separators[index].begin;
    else if (list.items.size() > 1)
      range.end = list.between(1).begin;
    require(!ide::textOf(range).contains('#'), "a directive stands in the list at " + ide::placeOf(use.range));
    return TextEdit{range, ""};
  });
}

} // namespace patois::refactor
