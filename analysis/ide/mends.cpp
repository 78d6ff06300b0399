#include "analysis/ide/mends.h"

#include "analysis/ide/scope.h"

namespace patois::ide {
namespace {

using syntax::Kind;
using Text = llvm::StringRef;
using Mend = std::optional<Fix>;

enum Code : uint32_t {
  ConstantType = 20018,
  NotAssignable = 30011,
  NotStorage = 30047,
  MutatingCallOnConstant = 30050,
  AssignsInCondition = 30057,
  NewWithoutClass = 30065,
  ClassWithoutNew = 30066,
  ThrowWithoutTry = 30094,
  NotPointer = 30101,
  OverridingRequirement = 30312,
  NotVisible = 30600,
  MissingOverride = 30853,
  OverridesNothing = 30854,
  MisplacedModifier = 31201,
  ClashingModifier = 31202,
  StaticParameter = 31219,
  ParameterWithValue = 31224,
  NamespaceVisibility = 36005,
};

Mend insert(FileRange before, Text word) {
  return Fix{("Add '" + word + "'").str(), {{{before.file, before.begin, before.begin}, word.str() + " "}}};
}

Mend replace(FileRange word, Text other) {
  return Fix{("Change '" + textOf(word) + "' to '" + other + "'").str(), {{word, other.str()}}};
}

/// With the blanks after it. Nothing when a macro supplied the word.
Mend remove(FileRange word, Text expected) {
  if (textOf(word) != expected)
    return std::nullopt;

  const Text rest = word.file->text().drop_front(word.end);
  word.end += static_cast<uint32_t>(rest.size() - rest.ltrim(" \t").size());
  return Fix{("Remove '" + expected + "'").str(), {{word, ""}}};
}

Mend removeModifier(sema::Program& program, Place declaration, Attr modifier) {
  const DeclId decl = program.declAt(declaration);
  const Place written = decl ? program.attributeOf(decl, modifier) : Place();
  return written ? remove(program.rangeOf(written), nodeAt(program, written).name.text()) : std::nullopt;
}

/// Adds a modifier after a declaration's attributes.
Mend addModifier(sema::Program& program, Place declaration, Text word) {
  if (!declaration || program.isInLibrary(declaration))
    return std::nullopt;

  const FileRange whole = extentOf(program, declaration);
  uint32_t start = whole.begin;
  const syntax::Tree& tree = program.unit(declaration.unit).tree(declaration.tree);
  for (const NodeId modifier : tree.list(declaration.node, syntax::Modifiers))
    if (tree[modifier].kind == Kind::Attribute)
      start = std::max(start, extentOf(program, {declaration.unit, declaration.tree, modifier}).end);

  const size_t first = whole.file->text().find_first_not_of("] \t\r\n", start);
  return first < whole.end ? insert({whole.file, static_cast<uint32_t>(first), whole.end}, word) : std::nullopt;
}

Mend publish(sema::Program& program, const Diagnostic& diagnostic) {
  const Place declaration = diagnostic.notes.empty() ? Place() : diagnostic.notes.front().place;
  const DeclId decl = declaration ? program.declAt(declaration) : DeclId();
  if (!decl || program.isInLibrary(declaration))
    return std::nullopt;

  for (const Attr visibility : {Attr::Private, Attr::Internal})
    if (const Place written = program.attributeOf(decl, visibility))
      return replace(program.rangeOf(written), "public");
  return addModifier(program, declaration, "public");
}

/// When what is changed starts from a local that is declared with `let`.
Mend makeVariable(const View& view, Place changed) {
  const auto root = view.occurrenceAt(extentOf(view.program, changed).begin);
  if (!root || view.program[root->decl].kind != DeclKind::Local)
    return std::nullopt;

  const FileRange keyword = wordAt(view.file, extentOf(view.program, view.program[root->decl].place).begin);
  return textOf(keyword) == "let" ? replace(keyword, "var") : std::nullopt;
}

Mend useDot(FileRange member) {
  const Text before = member.file->text().take_front(member.begin).rtrim();
  const auto end = static_cast<uint32_t>(before.size());
  return before.ends_with("->") ? replace({member.file, end - 2, end}, ".") : std::nullopt;
}

} // namespace

std::optional<Fix> mendWord(const View& view, const Diagnostic& diagnostic) {
  sema::Program& program = view.program;
  const Place place = diagnostic.place;
  const FileRange range = diagnostic.range;
  if (diagnostic.code == NamespaceVisibility)
    return remove(range, textOf(range));
  if (!place || place.unit != view.unit)
    return std::nullopt;

  const syntax::Node& node = nodeAt(program, place);
  switch (diagnostic.code) {
  case NotAssignable:
  case NotStorage:
  case MutatingCallOnConstant: return makeVariable(view, place);
  case AssignsInCondition: return textOf(range) == "=" ? replace(range, "==") : std::nullopt;
  case NewWithoutClass: return remove(range, "new");
  case ClassWithoutNew: return insert(extentOf(program, place), "new");
  case ThrowWithoutTry: return insert(extentOf(program, place), "try");
  case NotPointer: return node.kind == Kind::Member ? useDot(range) : std::nullopt;
  case NotVisible: return publish(program, diagnostic);
  case MissingOverride: return addModifier(program, place, "override");
  case OverridingRequirement:
  case OverridesNothing: return removeModifier(program, place, Attr::Override);
  case ConstantType: return remove(range, "const");
  case MisplacedModifier:
  case ClashingModifier:
    return node.kind == Kind::Modifier && node.childCount == 0 ? remove(range, node.name.text()) : std::nullopt;
  case StaticParameter: return removeModifier(program, place, Attr::Static);
  case ParameterWithValue:
    return program[program.declAt(place)].has(Trait::Uniform) ? std::nullopt : addModifier(program, place, "static");
  default: return std::nullopt;
  }
}

} // namespace patois::ide
