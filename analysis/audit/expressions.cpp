// Expressions that are well typed, but probably not what was meant.
#include "analysis/audit/subject.h"

#include <llvm/ADT/DenseSet.h>

namespace patois::audit {
namespace {

constexpr Message<Text, Text> aliasedArguments{
    30051, "'{0}' is written, and is given the same variable as '{1}'; the result may differ by target",
    Severity::Warning};
constexpr Message<> selectsBothSides{30056, "with a vector condition '?:' evaluates both sides; call 'select'",
                                     Severity::Warning};
constexpr Message<Text, Text> mutatesCopy{
    30068, "'{0}' changes only this function's copy of '{1}'; make it 'inout', or copy it to a local",
    Severity::Warning};
constexpr Message<> widensToDouble{
    30082, "this 'float' is passed as a 'double', which is slow; cast it if that is meant", Severity::Warning};
constexpr Message<Text> castFromZero{30087, "in Slang 202c this cast calls a constructor; write '{0}()' or '{}'",
                                     Severity::Warning};
constexpr Message<Text> emptyInterface{
    30521, "'{}' gives a '{0}' that holds nothing, which Slang 2026 refuses; give it a value", Severity::Warning};
constexpr Message<Text, Text> memberWithoutDerivative{
    31159, "'{0}' gets no derivative, since '{1}' is not differentiable; say so with '[NoDiffThis]'",
    Severity::Warning};
constexpr Message<> notPerVertex{
    39027, "'GetAttributeAtVertex' takes an input itself, which must be 'nointerpolation' or 'pervertex'"};
constexpr Message<Text, Text> shiftsOut{41030, "shifting a '{0}' left by {1} leaves none of its bits",
                                        Severity::Warning};
constexpr Message<Text> narrowShift{41034, "a '{0}' is not widened before it is shifted, as it would be in C; cast it",
                                    Severity::Warning};
constexpr Message<> readsMeshOutput{54005, "a mesh shader's outputs can be written but not read"};

/// Whether the two surely name one place.
bool areSame(const Body& body, ExprId first, ExprId second) {
  const Expr& a = body[first];
  const Expr& b = body[second];
  if (a.kind == ExprKind::Convert || b.kind == ExprKind::Convert)
    return a.kind == ExprKind::Convert ? areSame(body, a.operands[0], second) : areSame(body, first, b.operands[0]);
  if (a.kind != b.kind)
    return false;

  switch (a.kind) {
  case ExprKind::This: return true;
  case ExprKind::Local: return a.decl == b.decl;
  case ExprKind::Global: return a.term == b.term;
  case ExprKind::Integer: return a.value == b.value;
  case ExprKind::Field: return a.value == b.value && a.term && areSame(body, a.operands[0], b.operands[0]);
  case ExprKind::Element:
    return body[a.operands[1]].kind == ExprKind::Integer && areSame(body, a.operands[1], b.operands[1]) &&
           areSame(body, a.operands[0], b.operands[0]);
  default: return false;
  }
}

bool isWritten(const SignatureParameter& parameter) {
  return parameter.passing != Passing::In && parameter.passing != Passing::ConstRef;
}

class ExpressionChecker {
public:
  ExpressionChecker(const Subject& subject, const Body& body)
      : subject(subject), program(subject.program), body(body) {}

  void run() {
    const bool losesThis = differentiatesWithoutThis();
    forEachExpr(body, body.root, [&](const Expr& expr) {
      if (!expr.place)
        return;
      if (expr.kind == ExprKind::Call)
        checkCall(expr);
      else if (expr.kind == ExprKind::Conditional)
        checkConditional(expr);
      else if (expr.kind == ExprKind::Operator && expr.op == syntax::Operator::ShiftLeft)
        checkShift(expr);
      else if (expr.kind == ExprKind::Field && losesThis)
        checkMember(expr);

      if (subject.version() == LanguageVersion::V2026)
        checkCast(expr);
    });

    checkMeshOutputs();

    // An empty list may have been folded into the zeros around it.
    for (uint32_t index = 0; index < body.exprs.size(); ++index)
      if (const Expr& expr = body[ExprId(index)]; expr.kind == ExprKind::Zero && expr.place)
        checkZero(expr);
  }

private:
  syntax::Kind syntaxOf(const Expr& expr) const { return nodeOf(program, expr.place).kind; }

  DeclKind kindOf(TermId type) const {
    return program[type].kind == TermKind::Named ? program[program[type].decl].kind : DeclKind::Namespace;
  }

  /// Of a scalar, vector or matrix; 0 when it is not known yet.
  unsigned elementWidth(TermId type) const {
    const Builtin builtin = program.builtinOf(type);
    if (builtin == Builtin::Vector || builtin == Builtin::Matrix)
      return elementWidth(program[type].args[0]);
    return builtin == Builtin::Scalar ? bitWidth(program[program[type].decl].scalar) : 0;
  }

  bool isMarkedDifferentiable() const {
    return program[body.decl].isFunction() &&
           llvm::any_of(std::array{Attr::Differentiable, Attr::ForwardDifferentiable, Attr::BackwardDifferentiable},
                        [&](Attr mark) { return static_cast<bool>(program.attributeOf(body.decl, mark)); });
  }

  bool differentiatesWithoutThis() const {
    const Decl& function = program[body.decl];
    return function.kind == DeclKind::Function && program[function.parent].isAggregate() && isMarkedDifferentiable() &&
           !program.attributeOf(body.decl, Attr::NoDiffThis) &&
           !program.attributeOf(body.decl, Attr::TreatAsDifferentiable);
  }

  void checkMember(const Expr& field) {
    const Expr& object = body[field.operands[0]];
    const DeclId decl = field.term ? program[field.term].decl : DeclId();
    if (object.kind == ExprKind::This && decl && !program[decl].has(Trait::NoDiff) &&
        !program[decl].has(Trait::BaseField) && program.differentialOf(field.type, body.decl) &&
        !program.differentialOf(object.type, body.decl))
      subject.report(field.place, memberWithoutDerivative, subject.nameOf(decl), program.print(object.type));
  }

  void checkAliases(const Expr& call) {
    // The pairs are compared, so the cost is kept within bounds.
    const llvm::ArrayRef<ExprId> operands = llvm::ArrayRef(call.operands).take_front(64);
    for (size_t second = 1; second < operands.size(); ++second)
      for (size_t first = 0; first < second; ++first) {
        if (!rootOf(body, operands[first]).isMutable || !areSame(body, operands[first], operands[second]))
          continue;

        const Signature signature = program.signatureOf(call.term);
        const auto& parameters = signature.parameters;
        if (second >= parameters.size() || (signature.hasThis && first == 0))
          continue;

        const auto [written, other] =
            isWritten(parameters[first]) ? std::pair(first, second) : std::pair(second, first);
        const Place place = body[operands[written]].place;
        if (isWritten(parameters[written]))
          subject.report(place ? place : call.place, aliasedArguments, parameters[written].name.str(),
                         parameters[other].name.str());
      }
  }

  void checkMutatedCopy(const Expr& call, DeclId callee) {
    const Expr* object = &body[call.operands[0]];
    while (object->kind == ExprKind::Element)
      object = &body[object->operands[0]];
    if (object->kind != ExprKind::Local || program[object->decl].kind != DeclKind::Parameter ||
        program[object->decl].passing != Passing::In || !program.attributeOf(callee, Attr::Mutating) ||
        !program.signatureOf(call.term).hasThis)
      return;

    const DeclId type = program[object->type].decl;
    if (!type || !program.attributeOf(type, Attr::NonCopyable))
      subject.report(call.place, mutatesCopy, subject.nameOf(callee), subject.nameOf(object->decl));
  }

  void checkPerVertex(const Expr& call) {
    const Expr& input = body[call.operands[0]];
    const bool isMember = (input.kind == ExprKind::Field || input.kind == ExprKind::Global) && input.term;
    const DeclId decl = isMember ? program[input.term].decl : input.kind == ExprKind::Local ? input.decl : DeclId();

    if (!decl || (!program.attributeOf(decl, Attr::PerVertex) && !program.attributeOf(decl, Attr::NoInterpolation)))
      subject.report(call.place, notPerVertex);
  }

  void checkWidening(const Expr& call) {
    const llvm::ArrayRef<NodeId> written = treeOf(program, call.place).children(call.place.node);
    for (const ExprId operand : call.operands) {
      const Expr& argument = body[operand];
      if (argument.kind != ExprKind::Convert || elementWidth(argument.type) != 64)
        continue;

      // What a cast converts is no argument itself.
      const Expr& given = body[argument.operands[0]];
      if (argument.type == program.scalarType(Scalar::Double) && given.type == program.scalarType(Scalar::Float) &&
          given.kind != ExprKind::Real && llvm::is_contained(written.drop_front(), given.place.node) &&
          !(given.kind == ExprKind::Operator && body[given.operands[0]].kind == ExprKind::Real &&
            given.operands.size() == 1))
        subject.report(given.place, widensToDouble);
    }
  }

  void checkCall(const Expr& call) {
    if (call.operands.empty() || syntaxOf(call) != syntax::Kind::Call)
      return;
    checkAliases(call);
    checkWidening(call);

    const DeclId callee = program[call.term].decl;
    if (callee && !program.isInLibrary(program[callee].place))
      checkMutatedCopy(call, callee);
    else if (callee && program[callee].name == "GetAttributeAtVertex" &&
             program.builtinOf(call.type) == Builtin::Scalar)
      checkPerVertex(call);
  }

  void checkConditional(const Expr& choice) {
    const Builtin condition = program.builtinOf(body[choice.operands[0]].type);
    if ((condition == Builtin::Vector || condition == Builtin::Matrix) &&
        syntaxOf(choice) == syntax::Kind::Conditional && !isMarkedDifferentiable())
      subject.report(choice.place, selectsBothSides);
  }

  void checkShift(const Expr& shift) {
    const unsigned width = elementWidth(shift.type);
    const Expr& count = body[shift.operands[1]];
    const ExprId given = count.kind == ExprKind::Convert ? count.operands[0] : shift.operands[1];
    const std::optional<int64_t> known = integerValueOf(program, body, given);

    if (integerValueOf(program, body, shift.operands[0]) && known)
      return;
    if (width != 0 && known >= width && program.builtinOf(body[given].type) == Builtin::Scalar)
      subject.report(shift.place, shiftsOut, program.print(shift.type), std::to_string(*known));
    else if (width != 0 && width < 32 && !known && elementWidth(body[given].type) > width)
      subject.report(shift.place, narrowShift, program.print(shift.type));
  }

  void checkCast(const Expr& expr) {
    // The value that it gives stands at the zero.
    if (syntaxOf(expr) != syntax::Kind::IntLiteral || kindOf(expr.type) != DeclKind::Struct ||
        program.isInLibrary(program[program[expr.type].decl].place))
      return;

    const syntax::Tree& tree = treeOf(program, expr.place);
    const NodeId next(expr.place.node.index + 1);
    const auto isHere = [&](const Diagnostic& each) { return each.place == expr.place; };
    if (tree[expr.place.node].value == 0 && next.index < tree.nodes.size() && tree[next].kind == syntax::Kind::Cast &&
        llvm::none_of(llvm::ArrayRef(subject.diagnostics).take_back(), isHere))
      subject.report(expr.place, castFromZero, program.print(expr.type));
  }

  void checkMeshOutputs() {
    const auto isOutput = [&](DeclId parameter) {
      return llvm::is_contained({"OutputVertices", "OutputIndices", "OutputPrimitives"},
                                subject.opaqueName(program.typeOf(parameter)));
    };
    if (llvm::none_of(program[body.decl].parameters, isOutput))
      return;

    // What is written comes before its parts.
    llvm::DenseSet<const Expr*> written;
    forEachExpr(body, body.root, [&](const Expr& expr) {
      forEachWritten(program, body, expr, [&](ExprId storage) { written.insert(&rootOf(body, storage)); });
      if (expr.kind == ExprKind::Accessor && !written.contains(&expr) &&
          program.attributeOf(program[expr.term].decl, Attr::OutputReference))
        subject.report(expr.place, readsMeshOutput);
    });
  }

  void checkZero(const Expr& zero) {
    if (kindOf(zero.type) == DeclKind::Interface && syntaxOf(zero) == syntax::Kind::InitList &&
        nodeOf(program, zero.place).childCount == 0)
      subject.report(zero.place, emptyInterface, program.print(zero.type));
  }

  const Subject& subject;
  sema::Program& program;
  const Body& body;
};

} // namespace

void checkExpressions(const Subject& subject, const Body& body) { ExpressionChecker(subject, body).run(); }

} // namespace patois::audit
