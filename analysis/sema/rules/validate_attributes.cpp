// The rules for attributes in brackets: where each stands, and what its arguments are.
#include "analysis/language/capabilities.h"
#include "analysis/language/image_formats.h"
#include "analysis/sema/bodies/expressions.h"
#include "analysis/sema/rules/validate.h"
#include "analysis/sema/services/conversions.h"
#include "analysis/sema/services/lookup.h"
#include "analysis/sema/services/queries.h"
#include "analysis/sema/services/terms.h"
#include "analysis/sema/store/declare.h"
#include "analysis/sema/store/items.h"
#include "analysis/sema/store/resolve.h"
#include "analysis/stdlib/library.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/MathExtras.h>

namespace patois::sema {
namespace {

constexpr Message<Name> unknownAttribute{31000, "there is no attribute '{0}', so it is ignored", Severity::Warning};
constexpr Message<Name> wrongArgumentCount{31001, "'{0}' does not take this many arguments"};
constexpr Message<> noDiscardOnVoid{30069, "'[NoDiscard]' needs a function that returns something"};
constexpr Message<> treatsRequirement{30313,
                                      "a requirement cannot be '[TreatAsDifferentiable]'; mark its implementations"};
constexpr Message<> maybeOutsideInterface{30314, "'[MaybeDifferentiable]' is only for an interface's requirements"};
constexpr Message<int64_t> badGroupSize{31102, "a group needs at least one thread along each axis, not {0}"};
constexpr Message<int64_t> badWaveSize{31103, "a wave has 4, 8, 16, 32, 64 or 128 lanes, not {0}"};
constexpr Message<int64_t> valueTooLarge{31121, "an interface value cannot hold {0} bytes; the limit is 32767"};
constexpr Message<int64_t> badVersion{31209, "{0} is not a language version"};
constexpr Message<Name> severalStages{36116, "'{0}' holds in several stages; name one"};
constexpr Message<Name> unknownStage{36105, "there is no stage '{0}'"};
constexpr Message<> kernelResult{31213, "a CUDA kernel must return 'void'"};
constexpr Message<> badGuid{31123, "this is not a GUID: it needs 32 hexadecimal digits"};
constexpr Message<Name> misplacedAttribute{31002, "'[{0}]' cannot stand here"};
constexpr Message<Name> unknownFormat{31101, "there is no image format '{0}'"};
constexpr Message<Name> tooManyArguments{39999, "'{0}' does not take this many arguments"};
constexpr Message<Name> needsInteger{31004, "'[{0}]' takes one integer literal"};
constexpr Message<Name> needsWord{31005, "'[{0}]' takes one string literal"};
constexpr Message<Name> needsOpcode{31007, "the first argument of '[{0}]' must be an integer literal"};
constexpr Message<Name> needsSetName{31008, "the second argument of '[{0}]' must be a string literal"};
constexpr Message<Name> needsNumber{31009, "'[{0}]' takes one number, written as a literal"};
constexpr Message<Name> needsString{33071, "this argument of '[{0}]' must be a string literal"};
constexpr Message<> badUsage{31120, "an attribute's target is 'Struct', 'Var', 'Function' or 'Param'"};
constexpr Message<> genericUsage{31125, "a generic struct cannot be an attribute"};

/// By the value of `_AttributeTargets`, from 1.
constexpr std::array<uint32_t, 4> userSites{sites::Struct, sites::Global | sites::Field | sites::Local | sites::Block,
                                            sites::Function, sites::Parameter};

std::optional<int64_t> valueOf(Context& cx, NodeId argument) {
  TermId value;
  succeeds(cx, [&] { value = checkConstant(cx, argument); });
  return integerOf(cx, value);
}

/// Where the struct's `[__AttributeUsage]` attributes let it stand; anywhere if they name no target.
uint32_t sitesOfUserAttribute(Context& caller, DeclId structure) {
  Context cx(caller, structure);
  uint32_t allowed = 0;
  for (const NodeId node : cx.children(slotOf(cx, structure, syntax::Modifiers))) {
    const NodeId target = cx[node].attribute() == Attr::AttributeUsage ? cx.child(node, 1) : NodeId();
    const int64_t number = target ? valueOf(cx, target).value_or(0) : 0;
    if (number >= 1 && number <= std::ssize(userSites))
      allowed |= userSites[number - 1];
  }
  return allowed != 0 ? allowed : ~0U;
}

void validateUserAttribute(Context& cx, NodeId node, TermId type, uint32_t site) {
  const ArrayRef<NodeId> arguments = cx.children(node).drop_front();
  const auto fields = fieldsOf(cx, type);
  for (const auto& [argument, field] : llvm::zip(arguments, fields)) {
    const TermId wanted = typeOf(cx, field);
    convert(cx, checkValue(cx, argument),
            builtinOf(cx, wanted) == Builtin::String ? libraryType(cx, "String") : wanted);
  }
  if (!isKind(cx, type, DeclKind::Struct) || !attributeOf(cx, cx[type].decl, Attr::AttributeUsage))
    return;

  const auto needsValue = [&](TermId field) { return !cx[cx[field].decl].has(Trait::Defined); };
  if (arguments.size() > fields.size())
    report(cx, node, tooManyArguments, cx[node].name);
  else if (llvm::any_of(llvm::drop_begin(fields, arguments.size()), needsValue))
    report(cx, node, wrongArgumentCount, cx[node].name);
  else if ((sitesOfUserAttribute(cx, cx[type].decl) & site) == 0)
    report(cx, node, misplacedAttribute, cx[node].name);
}

/// For an argument that must be written as a literal and is not, the message that says so.
const Message<Name>* literalProblem(Attr attribute, size_t index, Kind written, bool isString) {
  const auto unless = [&](bool fits, const Message<Name>& message) {
    return fits || written == Kind::Error ? nullptr : &message;
  };
  switch (attribute) {
  case Attr::Domain:
  case Attr::OutputTopology:
  case Attr::Partitioning:
  case Attr::PatchConstantFunc: return unless(written == Kind::StringLiteral, needsWord);
  case Attr::OutputControlPoints: return unless(written == Kind::IntLiteral, needsInteger);
  case Attr::MaxTessFactor: return unless(written == Kind::IntLiteral || written == Kind::FloatLiteral, needsNumber);
  case Attr::SpirvInstruction:
    return index == 0 ? unless(written == Kind::IntLiteral, needsOpcode)
                      : unless(written == Kind::StringLiteral, needsSetName);
  default: return unless(!isString || written == Kind::StringLiteral, needsString);
  }
}

bool namesSpecialization(Context& cx, NodeId argument) {
  ExprId value;
  succeeds(cx, [&] { value = checkValue(cx, argument); });
  const DeclId named = cx[value].kind == ExprKind::Global ? cx[cx[value].term].decl : DeclId();
  return named && (specializationOf(cx, named) || attributeOf(cx, named, Attr::Layout));
}

/// False when an argument is wrong.
bool validateArguments(Context& cx, NodeId node, ArrayRef<SignatureParameter> parameters) {
  const Name name = cx[node].name;
  const Attr attribute = cx[node].attribute();
  const ArrayRef<NodeId> arguments = cx.children(node).drop_front();
  const bool hasTooMany = arguments.size() > parameters.size();
  const bool hasTooFew = arguments.size() < parameters.size() && !parameters[arguments.size()].hasDefault;
  if (attribute != Attr::Require && (hasTooMany || hasTooFew)) {
    report(cx, node, parameters.empty() ? tooManyArguments : wrongArgumentCount, name);
    return false;
  }

  for (const auto& [index, argument] : llvm::enumerate(arguments.take_front(parameters.size()))) {
    const TermId type = parameters[index].type;
    if (const auto* problem =
            literalProblem(attribute, index, cx[argument].kind, builtinOf(cx, type) == Builtin::String)) {
      report(cx, argument, *problem, name);
      return false;
    }

    // A group's size may also be a specialisation constant that is not `const`.
    const bool mayVary = attribute == Attr::NumThreads && namesSpecialization(cx, argument);
    if (type == intType(cx) && !mayVary && attribute != Attr::Unroll)
      checkConstant(cx, argument);
    else if (type != voidType(cx))
      convert(cx, checkValue(cx, argument), type);
  }
  return true;
}

void validateValues(Context& cx, NodeId node) {
  const NodeId first = cx.child(node, 1);
  switch (cx[node].attribute()) {
  case Attr::NumThreads:
    for (const NodeId argument : cx.children(node).drop_front())
      if (const auto size = valueOf(cx, argument); size && *size < 1)
        report(cx, node, badGroupSize, *size);
    break;
  case Attr::WaveSize:
    if (const auto lanes = valueOf(cx, first); lanes && (*lanes < 4 || *lanes > 128 || !llvm::isPowerOf2_64(*lanes)))
      report(cx, node, badWaveSize, *lanes);
    break;
  case Attr::AnyValueSize:
    if (const auto size = valueOf(cx, first); size && *size > INT16_MAX)
      report(cx, node, valueTooLarge, *size);
    break;
  case Attr::RemovedSince:
    if (const auto since = valueOf(cx, first); since && (*since < -1 || *since > 9999))
      report(cx, node, badVersion, *since);
    break;
  case Attr::AttributeUsage:
    if (const auto target = valueOf(cx, first); target && (*target < 1 || *target > std::ssize(userSites)))
      report(cx, node, badUsage);
    break;
  case Attr::Shader:
    if (const Name stage = cx[first].name; stage && !findStage(stage.text()))
      report(cx, node, findCapability(stage.text()) ? severalStages : unknownStage, stage);
    break;
  case Attr::Format:
    if (const Name format = cx[first].name; format && !findImageFormat(format.text()))
      report(cx, first, unknownFormat, format);
    break;
  case Attr::Com:
    if (llvm::count_if(cx[first].name.text(), llvm::isHexDigit) != 32)
      report(cx, node, badGuid);
    break;
  default: break;
  }
}

/// What an attribute asks of the declaration that has it, beyond its kind.
void validateBearer(Context& cx, NodeId node, DeclId decl) {
  const Decl& d = cx[decl];
  const auto returnsVoid = [&] { return declaredSignature(cx, decl).result == voidType(cx); };
  switch (cx[node].attribute()) {
  case Attr::DerivativeMember: validateDerivativeMember(cx, node, decl); break;
  case Attr::AttributeUsage:
    if (!d.generics.empty())
      report(cx, node, genericUsage);
    break;
  case Attr::Offset:
    if (d.kind != DeclKind::Field)
      report(cx, node, misplacedAttribute, cx[node].name);
    break;
  case Attr::TreatAsDifferentiable:
    if (isRequirement(cx, decl) && !d.isType() && !d.has(Trait::Defined))
      report(cx, node, treatsRequirement);
    break;
  case Attr::MaybeDifferentiable:
    if (!isRequirement(cx, decl))
      report(cx, node, maybeOutsideInterface);
    break;
  case Attr::NoDiscard:
    if (d.isFunction() && returnsVoid())
      report(cx, decl, noDiscardOnVoid);
    break;
  case Attr::CudaKernel:
    if (d.isFunction() && !returnsVoid())
      report(cx, decl, kernelResult);
    break;
  default: break;
  }
}

/// For the editor: the string of `[patchconstantfunc]` is a use of the function.
void recordPatchFunction(Context& cx, NodeId word) {
  if (!word || cx[word].kind != Kind::StringLiteral)
    return;
  const Overloads found = lookup(cx, cx[word].name);
  const auto* function = llvm::find_if(found.items, [&](const Found& each) { return cx[each.decl].isFunction(); });
  if (function != found.items.end())
    record(cx, word, selfTerm(cx, function->decl));
}

void validateOtherAttribute(Context& cx, NodeId node, uint32_t site) {
  const NodeId path = cx.child(node, 0);
  if (path && cx[path].kind == Kind::Member && cx[path].name == completionPlaceholder)
    checkExpr(cx, path);

  const Name name = cx[node].name;
  if (const TermId type = userAttributeOf(cx, node)) {
    record(cx, node, type, type);
    validateUserAttribute(cx, node, type, site);
  } else if (cx.module != libraryModule && !name.text().contains(completionPlaceholder)) {
    report(cx, node, unknownAttribute, name);
  }
}

} // namespace

TermId userAttributeOf(Context& cx, NodeId node) {
  const NodeId nameNode = cx.child(node, 0);
  const bool isQualified = nameNode && cx[nameNode].kind == Kind::Member;
  const Name typeName(cx[isQualified ? nameNode : node].name.str() + "Attribute");
  ExprId type;
  const bool exists = succeeds(cx, [&] {
    Overloads found = isQualified ? Overloads{} : lookup(cx, typeName);
    type = isQualified           ? member(cx, {}, checkExpr(cx, cx.child(nameNode, 0)), typeName)
           : found.items.empty() ? absorb(cx)
                                 : fromLookup(cx, std::move(found));
  });
  return exists && cx[type].kind == ExprKind::Type ? cx[type].term : TermId();
}

void validateAttribute(Context& cx, NodeId node, DeclId decl, uint32_t site) {
  const Name key(stdlib::attributeKey.str() + cx[node].name.str());
  loadLibrary(cx, key);
  const auto builtins = cx.state(globalScope).names.lookup(key);
  if (builtins.empty())
    return validateOtherAttribute(cx, node, site);

  record(cx, node, selfTerm(cx, builtins[0]));
  if (cx[node].attribute() == Attr::PatchConstantFunc)
    recordPatchFunction(cx, cx.child(node, 1));
  if (isMisplaced(cx[node].attribute(), site)) {
    report(cx, node, misplacedAttribute, cx[node].name);
    return;
  }

  if (!validateArguments(cx, node, declaredSignature(cx, builtins[0]).parameters) || !decl)
    return;
  validateValues(cx, node);
  validateBearer(cx, node, decl);
}

} // namespace patois::sema
