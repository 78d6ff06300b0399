// Arguments that must be constants, or constants of a certain kind.
#include "analysis/audit/subject.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/Support/MathExtras.h>

namespace patois::audit {
namespace {

constexpr Message<Text> libraryNeedsConstant{40012, "this is passed for '{0}', so it must be known at compile time"};
constexpr Message<Text> needsConstant{40013, "'{0}' is 'constexpr', but this argument is known only at run time"};
constexpr Message<Text, Text> weakAlignment{41300,
                                            "an alignment of {0} is less than the {1} that the value's parts need"};
constexpr Message<Text> oddAlignment{41301, "an alignment is a power of two, not {0}"};
constexpr Message<Text, Text> misalignedOffset{41303, "the offset {0} is no multiple of the alignment {1}"};

/// Follows a value back through the locals that keep what they were declared with.
class Origins {
public:
  Origins(sema::Program& program, const Body& body) : program(program), body(body) {
    forEachStmt(body, body.root, [&](const Stmt& statement) {
      if (statement.kind == StmtKind::Declare && statement.value)
        initial[statement.decl] = statement.value;
    });
    forEachExpr(body, body.root, [&](const Expr& expr) {
      if (expr.kind != ExprKind::Modify)
        forEachWritten(program, body, expr, [&](ExprId storage) {
          if (const DeclId local = rootOf(body, storage).decl)
            initial.erase(local);
        });
    });
  }

  /// Whether it surely depends on what the host or an earlier stage gives.
  bool isInput(ExprId value) const {
    llvm::DenseMap<DeclId, ExprId> unseen = initial;
    bool found = false;
    for (llvm::SmallVector<ExprId> pending{value}; !pending.empty() && !found;)
      forEachExpr(body, pending.pop_back_val(), [&](const Expr& expr) {
        found |= isInput(expr);
        if (const auto local = expr.kind == ExprKind::Local ? unseen.find(expr.decl) : unseen.end();
            local != unseen.end()) {
          pending.push_back(local->second);
          unseen.erase(local);
        }
      });
    return found;
  }

  /// What a local was declared with, or else the value itself.
  ExprId definitionOf(ExprId value) const {
    const ExprId declared = body[value].kind == ExprKind::Local ? initial.lookup(body[value].decl) : ExprId();
    return declared ? declared : value;
  }

private:
  bool isInput(const Expr& expr) const {
    if (expr.kind == ExprKind::Local)
      return program[expr.decl].kind == DeclKind::Parameter &&
             (program.attributeOf(body.decl, Attr::Shader) || program.attributeOf(body.decl, Attr::NumThreads));

    const Decl* global = expr.kind == ExprKind::Global ? &program[program[expr.term].decl] : nullptr;
    return global && !global->has(Trait::Const) && !global->has(Trait::Static);
  }

  sema::Program& program;
  const Body& body;
  llvm::DenseMap<DeclId, ExprId> initial;
};

/// Of a byte address buffer's load or store: (buffer, offset, [value,] alignment).
void checkAlignment(const Subject& subject, const Body& body, const Expr& call) {
  sema::Program& program = subject.program;
  const std::optional<int64_t> alignment = integerValueOf(program, body, call.operands.back());
  if (!alignment || *alignment == 0)
    return;

  TermId accessed = call.operands.size() > 3 ? body[call.operands[2]].type : call.type;
  while (llvm::is_contained({Builtin::Vector, Builtin::Matrix, Builtin::Array}, program.builtinOf(accessed)))
    accessed = program[accessed].args[0];
  const bool isScalar = program.builtinOf(accessed) == Builtin::Scalar;
  const int64_t natural = isScalar ? bitWidth(program[program[accessed].decl].scalar) / 8 : 1;
  const std::optional<int64_t> offset = integerValueOf(program, body, call.operands[1]);

  if (!llvm::isPowerOf2_64(*alignment))
    subject.report(call.place, oddAlignment, std::to_string(*alignment));
  else if (*alignment < natural)
    subject.report(call.place, weakAlignment, std::to_string(*alignment), std::to_string(natural));
  else if (offset && *offset % *alignment != 0)
    subject.report(call.place, misalignedOffset, std::to_string(*offset), std::to_string(*alignment));
}

} // namespace

void checkArguments(const Subject& subject, const Body& body) {
  sema::Program& program = subject.program;
  std::optional<Origins> origins;

  forEachExpr(body, body.root, [&](const Expr& call) {
    const DeclId callee = call.kind == ExprKind::Call && call.place ? program[call.term].decl : DeclId();
    if (!callee || program[callee].parameters.size() > call.operands.size())
      return;

    const llvm::ArrayRef<DeclId> parameters = program[callee].parameters;
    const llvm::ArrayRef<ExprId> arguments = llvm::ArrayRef(call.operands).take_back(parameters.size());
    for (const auto [parameter, argument] : llvm::zip(parameters, arguments)) {
      if (!program[parameter].has(Trait::Constexpr))
        continue;

      const bool isOfLibrary = program.isInLibrary(program[callee].place);
      if (isOfLibrary && program[parameter].name == "alignment")
        checkAlignment(subject, body, call);

      if (!origins)
        origins.emplace(program, body);
      if (!origins->isInput(argument))
        continue;

      const Place place = body[isOfLibrary ? origins->definitionOf(argument) : argument].place;
      subject.report(place ? place : call.place, isOfLibrary ? libraryNeedsConstant : needsConstant,
                     subject.nameOf(parameter));
    }
  });
}

} // namespace patois::audit
