// `slangc-rejects`: sound code that patois compiles and the reference compiler refuses.
#include "analysis/audit/counted_loop.h"
#include "analysis/flow/flow.h"
#include "analysis/lint/subject.h"

#include <llvm/ADT/DenseSet.h>

namespace patois::lint {
namespace {

class Finder {
public:
  Finder(const Subject& subject, const Body& body) : subject(subject), program(subject.program), body(body) {}

  void run() {
    if (flow::generatedDerivatives(program, body.decl) != Differentiability::None)
      checkLoops();
    checkAccessor();

    forEachExpr(body, body.root, [&](const Expr& expr) {
      if (expr.kind == ExprKind::Assign || expr.kind == ExprKind::Modify) {
        checkAssignment(expr);
      } else if (expr.kind == ExprKind::Convert) {
        checkLiteral(expr);
      } else if (expr.kind == ExprKind::Call) {
        checkWrittenArguments(expr);
        checkConstantArguments(expr);
      }
    });
  }

private:
  void report(Place place, llvm::StringRef code, const std::string& why) {
    if (place)
      subject.report(place, "slangc refuses this (" + code.str() + "): " + why);
  }

  static bool repeats(const Body& body, const Stmt& loop) {
    const bool isFalse = loop.value && body[loop.value].kind == ExprKind::Integer && body[loop.value].value == 0;
    const Stmt& inner = body[loop.children[0]];
    const StmtKind last =
        inner.kind == StmtKind::Block && !inner.children.empty() ? body[inner.children.back()].kind : inner.kind;
    return !isFalse && last != StmtKind::Break && last != StmtKind::Return;
  }

  void checkLoops() {
    llvm::DenseSet<const Stmt*> counted;
    std::vector<Place> unbounded;
    forEachStmt(body, body.root, [&](const Stmt& statement) {
      const std::optional<audit::CountedLoop> loop = audit::countedLoopOf(program, body, statement);
      if (loop && loop->iterations() && !loop->changesCounterInBody(program, body))
        counted.insert(loop->loop);

      if (statement.kind == StmtKind::Loop && !statement.bound && !statement.forceUnroll &&
          !counted.contains(&statement) && repeats(body, statement))
        unbounded.push_back(statement.place);
    });
    if (unbounded.empty())
      return;

    // Where patois finds no bound either, the error says so.
    const Diagnostics errors = flow::checkDefinition(program, body.decl);
    for (const Place loop : unbounded)
      if (llvm::none_of(errors, [&](const Diagnostic& error) { return error.place == loop; }))
        report(loop, "E30510", "it finds no bound on this loop; add [MaxIters(N)] or [ForceUnroll]");
  }

  void checkAccessor() {
    const Decl& accessor = program[body.decl];
    if (accessor.kind != DeclKind::Accessor || accessor.name != "ref")
      return;

    const DeclId held = program[program.typeOf(accessor.parent)].decl;
    if (held && program[held].kind == DeclKind::Interface)
      report(accessor.place, "E52012", "it has no 'ref' accessor of an interface type; write 'get' and 'set'");
  }

  void checkAssignment(const Expr& assignment) {
    const Expr& target = body[assignment.operands[0]];
    const Expr* whole = target.kind == ExprKind::Element ? &body[target.operands[0]] : nullptr;
    if (whole && whole->kind == ExprKind::Accessor && program[program[whole->term].decl].kind == DeclKind::Property &&
        !program.isInLibrary(program[program[whole->term].decl].place) && !program.accessorOf(whole->term, "ref"))
      report(assignment.place, "E40017", "it cannot assign to an element of a property; assign the whole value");
  }

  void checkWrittenArguments(const Expr& call) {
    if (llvm::any_of(call.operands, [&](ExprId operand) { return isOfMatrixSwizzle(body[operand]); }))
      forEachWritten(program, body, call, [&](ExprId storage) {
        if (isOfMatrixSwizzle(body[storage]))
          report(body[storage].place, "E40012",
                 "it cannot pass an element of a matrix's swizzle that is chosen at run time");
      });
  }

  /// A parameter that is not `constexpr` itself is no constant to slangc, whatever its callers pass.
  void checkConstantArguments(const Expr& call) {
    const DeclId callee = program[call.term].decl;
    if (!callee || program[callee].parameters.size() > call.operands.size())
      return;

    const llvm::ArrayRef<DeclId> parameters = program[callee].parameters;
    const llvm::ArrayRef<ExprId> arguments = llvm::ArrayRef(call.operands).take_back(parameters.size());
    for (const auto [parameter, argument] : llvm::zip(parameters, arguments)) {
      const Expr& root = rootOf(body, argument);
      if (program[parameter].has(Trait::Constexpr) && root.kind == ExprKind::Local &&
          program[root.decl].kind == DeclKind::Parameter && !program[root.decl].has(Trait::Constexpr))
        report(root.place, "E40013",
               "'" + program[root.decl].name.str() + "' is no constant to it; make it 'constexpr'");
    }
  }

  /// Only `T(1)` makes a generic number of a literal.
  void checkLiteral(const Expr& conversion) {
    const Expr& literal = body[conversion.operands[0]];
    if ((literal.kind != ExprKind::Integer && literal.kind != ExprKind::Real) || !literal.place ||
        program[conversion.type].kind != TermKind::Parameter)
      return;

    const syntax::Tree& tree = treeOf(program, literal.place);
    const syntax::Kind own = tree[literal.place.node].kind;
    for (uint32_t index = literal.place.node.index + 1; index < tree.nodes.size(); ++index) {
      if (!llvm::is_contained(tree.children(NodeId(index)), literal.place.node))
        continue;

      using enum syntax::Kind;
      const syntax::Kind user = tree[NodeId(index)].kind;
      if ((own == IntLiteral || own == FloatLiteral) && llvm::is_contained({Variable, Binary, Assign, Return}, user))
        report(literal.place, user == Binary ? "E39999" : "E30019",
               "it does not convert a literal to a generic number; write '" + program.print(conversion.type) +
                   "(...)'");
      return;
    }
  }

  bool isOfMatrixSwizzle(const Expr& element) const {
    const Expr* swizzle = element.kind == ExprKind::Element ? &body[element.operands[0]] : nullptr;
    return swizzle && swizzle->kind == ExprKind::Swizzle &&
           program.builtinOf(body[swizzle->operands[0]].type) == Builtin::Matrix &&
           !integerValueOf(program, body, element.operands[1]);
  }

  const Subject& subject;
  sema::Program& program;
  const Body& body;
};

} // namespace

void slangcRejects(const Subject& subject, const Body& body) { Finder(subject, body).run(); }

} // namespace patois::lint
