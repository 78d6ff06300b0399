#include "analysis/refactor/site.h"

#include <llvm/ADT/StringExtras.h>

namespace patois::refactor {

std::optional<Site> Site::around(const ide::View& view, FileRange range) {
  const std::vector<uint32_t> numbers = view.treesIn(range.begin, range.end);
  const DeclId function = numbers.size() == 2 ? view.program.ownerOfTree(view.unit, numbers[1]) : DeclId();
  if (!function || !view.program.bodyOf(function))
    return std::nullopt;
  return Site(view, numbers[1]);
}

Site::Site(const ide::View& view, uint32_t number)
    : view(view), program(view.program), number(number), function(program.ownerOfTree(view.unit, number)),
      parents(ide::parentsIn(view.tree(number))) {}

NodeId Site::withoutParentheses(NodeId node) const {
  while (tree()[node].kind == Kind::Paren && tree().child(node, 0))
    node = tree().child(node, 0);
  return node;
}

std::vector<NodeId> Site::nodesIn(Span span) const {
  std::vector<NodeId> found;
  for (uint32_t index = 0; index < parents.size(); ++index)
    if (const Span own = tree().nodes[index].span; parents[index] && own.begin < own.end && holds(span, own))
      found.emplace_back(index);
  return found;
}

NodeId Site::expressionAt(FileRange range) const {
  for (const NodeId node : nodesIn(tree()[tree().root].span))
    if (tree()[node].kind >= Kind::Name && rangeOf(node) == range && !typed(node).empty())
      return node;
  return {};
}

TermId Site::typeOf(NodeId node) const {
  const std::vector<ide::TypedExpr> all = typed(node);
  const Kind kind = tree()[withoutParentheses(node)].kind;
  // A cast and a constructor are conversions that the user wrote.
  const size_t written = kind == Kind::Cast || kind == Kind::Call ? 1 : 0;
  for (const auto& [index, expr] : llvm::enumerate(all)) {
    const bool isConversion = expr->kind == sema::ExprKind::Convert || expr->kind == sema::ExprKind::ToInterface;
    const bool isOwn =
        index + 1 == all.size() ||
        (written != 0 && (*expr.body)[expr->operands.empty() ? expr.id : expr->operands[0]].place != expr->place);
    if (!isConversion || isOwn)
      return expr->type;
  }
  return {};
}

std::string Site::asOperand(NodeId node, std::string text, TermId type) const {
  const syntax::Node& outer = tree()[node];
  const auto isNumber = [&](NodeId part) {
    const Kind kind = tree()[part].kind;
    return kind == Kind::IntLiteral || kind == Kind::FloatLiteral || kind == Kind::Unary || kind == Kind::Binary ||
           kind == Kind::Paren;
  };
  // The checker gives a literal the type that is wanted of it, so its own type goes by its spelling.
  bool hasType = typeOf(node) == type && outer.kind != Kind::InitList;
  if (const std::vector<NodeId> parts = nodesIn(outer.span); llvm::all_of(parts, isNumber)) {
    const bool isReal = llvm::any_of(parts, [&](NodeId part) { return tree()[part].kind == Kind::FloatLiteral; });
    hasType &= type == program.scalarType(isReal ? Scalar::Float : Scalar::Int32);
  }

  if (!hasType) {
    const Builtin builtin = program.builtinOf(type);
    require(outer.kind != Kind::InitList, "a list in braces cannot stand in an expression");
    const bool isNumeric = builtin == Builtin::Scalar || builtin == Builtin::Vector || builtin == Builtin::Matrix;
    return isNumeric ? program.print(type) + "(" + text + ")" : "((" + program.print(type) + ")(" + text + "))";
  }
  const bool isPrimary = llvm::is_contained({Kind::Name, Kind::Member, Kind::Call, Kind::Index, Kind::Paren,
                                             Kind::BoolLiteral, Kind::IntLiteral, Kind::FloatLiteral},
                                            outer.kind);
  return isPrimary && !Text(text).starts_with("-") ? text : "(" + text + ")";
}

bool Site::standsAlone(NodeId node) const {
  const NodeId parent = parentOf(node);
  const Kind kind = tree()[parent].kind;
  if (kind == Kind::Call || kind == Kind::Index || kind == Kind::Assign)
    return tree().child(parent, 0) != node;
  return kind < Kind::Name || kind == Kind::Paren || kind == Kind::InitList;
}

bool Site::isInside(NodeId node, llvm::ArrayRef<Kind> kinds) const {
  while ((node = parentOf(node)))
    if (llvm::is_contained(kinds, tree()[node].kind))
      return true;
  return false;
}

void Site::requireSound() const {
  require(!body().hasErrors && !hasErrors(view.parsed().diagnostics(number)),
          "mend the errors in '" + program.print(program.selfTerm(function)) + "' first");
}

void Site::requireMovable(Span span) const {
  const preprocess::Expanded& text = view.expanded();
  const FileRange range = rangeOf(span);
  const auto overlaps = [&](FileRange other) {
    return other.file == range.file && other.begin < range.end && range.begin < other.end;
  };
  const auto isCut = [&](const preprocess::Expansion& use) {
    const FileRange whole{text.files[use.name.file].get(), use.name.offset, use.end};
    return !use.name.expansion && overlaps(whole) && (whole.begin < range.begin || whole.end > range.end);
  };
  const auto touchesToken = [&](int offset, uint32_t position) {
    return overlaps(text.rangeOf(text.tokens[view.parsed().tokenIndex(number, position) + offset]));
  };
  require(range.file == &view.file && !touchesToken(-1, span.begin) && !touchesToken(1, span.end - 1) &&
              llvm::none_of(text.expansions, isCut),
          "the code at " + ide::placeOf(range) + " is part of a macro's use");

  for (const Text line : llvm::split(ide::textOf(range), '\n'))
    require(!line.ltrim().starts_with("#"), "the code at " + ide::placeOf(range) + " has a directive in it");
  const Text whole = ide::textOf(extent());
  require(!ide::containsWord(whole, "#define") && !ide::containsWord(whole, "#undef") &&
              !ide::containsWord(whole, "#include"),
          "the function at " + ide::placeOf(extent()) + " changes macros");
}

bool Site::isInInactiveCode(Text name) const {
  return llvm::any_of(view.expanded().inactiveRanges, [&](FileRange branch) {
    return ide::touches(extent(), *branch.file, branch.begin) && ide::containsWord(ide::textOf(branch), name);
  });
}

bool Site::mentions(Text word) const {
  return ide::containsWord(ide::textOf(extent()), word) ||
         llvm::any_of(tree().nodes, [&](const syntax::Node& node) { return node.name == word; });
}

std::string Site::freshName(Text wish, llvm::function_ref<bool(Text)> isTaken) const {
  const auto isMacro = [&](Text name) {
    return llvm::any_of(view.expanded().macros, [&](const preprocess::Macro& macro) { return macro.name.is(name); });
  };
  std::string name = wish.str();
  for (unsigned count = 2; mentions(name) || isMacro(name) || isTaken(name); ++count)
    name = wish.str() + (llvm::isDigit(wish.back()) ? "_" : "") + std::to_string(count);
  return name;
}

std::string declarationOf(sema::Program& program, TermId type, Text name) {
  TermId element = type;
  while (program.builtinOf(element) == Builtin::Array)
    element = program[element].args[0];
  const std::string head = program.print(element);
  return head + " " + name.str() + program.print(type).substr(head.size());
}

std::string indentationAt(FileRange range) {
  const Text line = range.file->lineText(range.file->lineColumn(range.begin).line);
  return line.drop_back(line.ltrim(" \t").size()).str();
}

std::string reindented(Text text, Text from, Text to) {
  std::vector<std::string> lines;
  for (Text line : llvm::split(text, '\n')) {
    const bool moves = !lines.empty() && !line.trim().empty() && line.consume_front(from);
    lines.push_back((moves ? to.str() : "") + line.str());
  }
  return llvm::join(lines, "\n");
}

TextEdit removalOf(FileRange range) {
  const SourceFile& file = *range.file;
  const uint32_t start = file.lineStart(file.lineColumn(range.begin).line);
  const uint32_t last = file.lineColumn(range.end).line;
  const uint32_t next = last < file.lineCount() ? file.lineStart(last + 1) : static_cast<uint32_t>(file.text().size());
  const Text after = file.text().slice(range.end, next);
  if (file.text().slice(start, range.begin).trim().empty() && after.trim().empty())
    return {{&file, start, next}, ""};
  return {{&file, range.begin, static_cast<uint32_t>(next - after.ltrim(" \t").size())}, ""};
}

Text chosenName(const Answers& answers, Text otherwise) {
  const Text name = answers.name.empty() ? otherwise : Text(answers.name);
  require(!llvm::isDigit(name.front()) && llvm::all_of(name, ide::isWordCharacter),
          "'" + name + "' is not a valid name");
  return name;
}

} // namespace patois::refactor
