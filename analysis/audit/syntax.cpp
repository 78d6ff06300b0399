// What shows in the syntax alone, and is of interest only in the module that is being checked.
#include "analysis/audit/subject.h"

#include <llvm/ADT/DenseSet.h>

namespace patois::audit {

using syntax::Kind;

namespace {

constexpr Message<> otherVersion{15209, "this file declares another language version than its module has"};
constexpr Message<> unusedComparison{30058, "the result of this '==' is not used; is '=' meant?", Severity::Warning};
constexpr Message<> experimentalExtension{30131, "slangc ignores '__func_extension' without -experimental-feature",
                                          Severity::Warning};
constexpr Message<> experimentalApply{30132, "slangc ignores '__apply' without -experimental-feature",
                                      Severity::Warning};
constexpr Message<Text> nameWithEnding{30506, "a module's name has no ending; write '{0}'", Severity::Warning};
constexpr Message<> constexprVariable{31227, "on a variable 'constexpr' means only 'const'", Severity::Warning};
constexpr Message<> constexprFunction{31228, "on a function 'constexpr' means nothing", Severity::Warning};
constexpr Message<> deprecatedVolatile{31231, "Slang 2026 has no 'volatile'; use 'Atomic<T>'", Severity::Warning};
constexpr Message<Text> badOffsetClass{39007, "'packoffset' takes a register such as 'c0', not '{0}'"};
constexpr Message<Text> badComponent{39011, "'{0}' is not 'x', 'y', 'z' or 'w'"};
constexpr Message<> commaOperator{41024, "this ',' drops the value on its left; is it meant?", Severity::Warning};

class TreeChecker {
public:
  TreeChecker(const Subject& subject, UnitId unit, uint32_t number)
      : subject(subject), options(subject.program.options()), unit(unit), number(number),
        tree(subject.program.unit(unit).tree(number)) {}

  void run() {
    for (uint32_t index = 0; index < tree.nodes.size(); ++index)
      check(NodeId(index));

    for (const NodeId comma : commas)
      if (!allowedCommas.contains(comma))
        subject.report(at(comma), commaOperator);
  }

private:
  Place at(NodeId node) const { return {unit, number, node}; }

  bool isBinary(NodeId node, syntax::Operator op) const {
    return node && tree[node].kind == Kind::Binary && tree[node].op == op;
  }

  void check(NodeId id) {
    const syntax::Node& node = tree[id];
    if (node.kind < Kind::Modifier && node.kind > Kind::File)
      checkModifiers(id);

    switch (node.kind) {
    case Kind::LazyBody: return checkSyntax(subject, unit, static_cast<uint32_t>(node.value));
    case Kind::Implementing: return checkImplementing(id);
    case Kind::FunctionExtension:
      if (!options.experimentalFeatures)
        subject.report(at(id), experimentalExtension);
      return;
    case Kind::Call:
      if (!options.experimentalFeatures && tree[tree.child(id, 0)].name == "__apply")
        subject.report(at(id), experimentalApply);
      return;
    case Kind::ExpressionStatement:
      if (isBinary(tree.child(id, 0), syntax::Operator::Equal))
        subject.report(at(tree.child(id, 0)), unusedComparison);
      return;
    case Kind::Binary:
      if (node.op == syntax::Operator::Comma && subject.version() < LanguageVersion::V2026)
        commas.push_back(id);
      return;
    case Kind::For: return allowCommas(tree.child(id, 2));
    case Kind::Expand: return allowCommas(id);
    default: return;
    }
  }

  /// A node comes after its children, so their commas are known.
  void allowCommas(NodeId root) {
    if (!root || commas.empty())
      return;

    const syntax::Span span = tree[root].span;
    for (const NodeId comma : llvm::reverse(commas)) {
      if (tree[comma].span.begin < span.begin)
        break;
      if (tree[comma].span.end <= span.end)
        allowedCommas.insert(comma);
    }
  }

  void checkImplementing(NodeId id) {
    llvm::StringRef name = tree[id].name.text();
    if (tree[id].has(syntax::Quoted) && name.consume_back(".slang") && !name.contains('/'))
      subject.report(at(id), nameWithEnding, name.str());

    const std::optional<LanguageVersion> own = subject.program.unit(unit).languageVersion();
    if (own && *own != subject.version())
      subject.report(at(id), otherVersion);
  }

  void checkPackOffset(NodeId semantic) {
    NodeId name = tree.child(semantic, 0);
    if (name && tree[name].kind == Kind::Member) {
      const llvm::StringRef component = tree[name].name.text();
      if (!component.empty() && !llvm::StringRef("xyzw").contains(component.front()))
        subject.report(at(semantic), badComponent, component.str());
      name = tree.child(name, 0);
    }

    if (name && !tree[name].name.text().starts_with("c"))
      subject.report(at(semantic), badOffsetClass, tree[name].name.str());
  }

  void checkModifiers(NodeId declaration) {
    const Kind kind = tree[declaration].kind;
    const bool isGlsl = options.allowGlsl || subject.program.unit(unit).isGlsl();

    for (const NodeId modifier : tree.list(declaration, syntax::Modifiers)) {
      const Attr attribute = tree[modifier].attribute();
      if (attribute == Attr::Constexpr && kind != Kind::Parameter)
        subject.report(at(modifier), kind == Kind::Variable ? constexprVariable : constexprFunction);
      else if (attribute == Attr::Volatile && subject.version() == LanguageVersion::V2025 && !isGlsl)
        subject.report(at(modifier), deprecatedVolatile);
      else if (attribute == Attr::PackOffset)
        checkPackOffset(modifier);
    }
  }

  const Subject& subject;
  const LanguageOptions& options;
  UnitId unit;
  uint32_t number;
  const syntax::Tree& tree;
  std::vector<NodeId> commas;
  llvm::DenseSet<NodeId> allowedCommas;
};

} // namespace

void checkSyntax(const Subject& subject, UnitId unit, uint32_t tree) { TreeChecker(subject, unit, tree).run(); }

} // namespace patois::audit
