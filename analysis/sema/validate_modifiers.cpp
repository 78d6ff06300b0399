// The rules for modifiers and attributes.
#include "analysis/sema/checker.h"
#include "analysis/stdlib/library.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/MathExtras.h>

namespace patois::sema {
namespace {

constexpr Message<Name> unknownAttribute{31000, "there is no attribute '{0}', so it is ignored", Severity::Warning};
constexpr Message<Name> wrongArgumentCount{31001, "'{0}' does not take this many arguments"};
constexpr Message<Name, Name> clash{31202, "'{0}' cannot stand together with '{1}'"};
constexpr Message<Name> notAllowed{31201, "'{0}' is not allowed on this declaration"};
constexpr Message<> coherentPointer{30078, "a pointer cannot be coherent; use 'loadCoherent' and 'storeCoherent'"};
constexpr Message<> noDiscardOnVoid{30069, "'[NoDiscard]' needs a function that returns something"};
constexpr Message<> treatsRequirement{30313,
                                      "a requirement cannot be '[TreatAsDifferentiable]'; mark its implementations"};
constexpr Message<> maybeOutsideInterface{30314, "'[MaybeDifferentiable]' is only for an interface's requirements"};
constexpr Message<int64_t> badGroupSize{31102, "a group needs at least one thread along each axis, not {0}"};
constexpr Message<int64_t> badWaveSize{31103, "a wave has 4, 8, 16, 32, 64 or 128 lanes, not {0}"};
constexpr Message<int64_t> valueTooLarge{31121, "an interface value cannot hold {0} bytes; the limit is 16384"};
constexpr Message<int64_t> badVersion{31209, "{0} is not a language version"};
constexpr Message<Name> unknownStage{36105, "there is no stage '{0}'"};
constexpr Message<> kernelResult{31213, "a CUDA kernel must return 'void'"};
constexpr Message<TermId> noDerivative{38100,
                                       "'{0}' does not conform to 'IDifferentiable', so this field has no derivative"};
constexpr Message<> badGuid{31123, "this is not a GUID: it needs 32 hexadecimal digits"};
constexpr Message<> needsString{31008, "this argument must be a string literal"};

/// Modifiers of one group exclude one another.
StringRef groupOf(StringRef name) {
  if (name == "public" || name == "private" || name == "internal")
    return "public";
  if (name == "row_major" || name == "column_major")
    return "row_major";
  return name == "numthreads" || name == "static" || name == "UnscopedEnum" ? name : StringRef();
}

} // namespace

void Checker::validateModifiers(DeclId decl) {
  const Decl& d = at(decl);
  const ArrayRef<NodeId> modifiers = children(slotOf(decl, syntax::Modifiers));
  for (const auto& [index, node] : llvm::enumerate(modifiers)) {
    const Name name = at(node).name;
    if (at(node).kind == Kind::Semantic || at(node).kind == Kind::Error)
      continue;
    if (at(node).kind == Kind::Attribute)
      validateAttribute(node, decl);
    for (const NodeId earlier : groupOf(name.text()).empty() ? ArrayRef<NodeId>() : modifiers.take_front(index))
      if (groupOf(at(earlier).name.text()) == groupOf(name.text()))
        report(node, clash, name, at(earlier).name);
    if (name == "UnscopedEnum" && at(d.place.node).has(syntax::Scoped))
      report(node, clash, name, Name("enum class"));
    const bool isMisplaced =
        at(node).kind == Kind::Modifier &&
        ((name == "groupshared" &&
          ((d.kind == DeclKind::Local && builtinOf(typeOf(decl)) != Builtin::Pointer) || d.kind == DeclKind::Field)) ||
         (name == "dyn" && d.isFunction()) || (name == "__ref" && d.kind == DeclKind::Field));
    if (isMisplaced)
      report(node, notAllowed, name);
    if (name == "globallycoherent" && d.isVariable() && builtinOf(typeOf(decl)) == Builtin::Pointer)
      report(decl, coherentPointer);
  }
}

/// `decl` is none for a statement's attribute.
void Checker::validateAttribute(NodeId node, DeclId decl) {
  const Name name = at(node).name;
  const ArrayRef<NodeId> arguments = children(node).drop_front();
  const Name key(stdlib::attributeKey.str() + name.str());
  loadLibrary(key);
  const auto builtins = state(globalScope).names.lookup(key);
  if (builtins.empty()) {
    // A user's `[N(...)]` is the struct `NAttribute`, with a field for each argument.
    const NodeId nameNode = child(node, 0);
    const bool isQualified = nameNode && at(nameNode).kind == Kind::Member;
    const Name typeName((isQualified ? at(nameNode).name : name).str() + "Attribute");
    ExprId type;
    if (isQualified && at(nameNode).name == completionPlaceholder)
      checkExpr(nameNode);
    const bool exists = succeeds([&] {
      Overloads found = isQualified ? Overloads{} : lookup(typeName);
      type = isQualified           ? member({}, checkExpr(child(nameNode, 0)), typeName)
             : found.items.empty() ? absorb()
                                   : fromLookup(std::move(found));
    });
    if (exists && at(type).kind == ExprKind::Type) {
      record(node, at(type).term, at(type).term);
      const auto fields = fieldsOf(at(type).term);
      for (const auto& [argument, field] : llvm::zip(arguments, fields))
        convert(checkValue(argument),
                builtinOf(typeOf(field)) == Builtin::String ? libraryType("String") : typeOf(field));
    } else if (cx->module != libraryModule && !name.text().contains(completionPlaceholder)) {
      report(node, unknownAttribute, name);
    }
    return;
  }
  record(node, selfTerm(builtins[0]));
  const ArrayRef<SignatureParameter> parameters = declaredSignature(builtins[0]).parameters;
  const bool isOpenEnded = name == "require";
  if (!isOpenEnded && (arguments.size() > parameters.size() ||
                       (arguments.size() < parameters.size() && !parameters[arguments.size()].hasDefault))) {
    report(node, wrongArgumentCount, name);
    return;
  }
  for (const auto& [argument, parameter] : llvm::zip(arguments, parameters)) {
    if (builtinOf(parameter.type) == Builtin::String && at(argument).kind != Kind::StringLiteral &&
        at(argument).kind != Kind::Error)
      report(argument, needsString);
    else if (parameter.type != voidType())
      convert(checkValue(argument), parameter.type);
  }
  if (decl)
    validateAttributeValues(node, decl);
}

void Checker::validateAttributeValues(NodeId node, DeclId decl) {
  const StringRef name = at(node).name.text();
  const ArrayRef<NodeId> arguments = children(node).drop_front();
  const auto valueOf = [&](NodeId argument) {
    TermId value;
    succeeds([&] { value = checkConstant(argument); });
    return integerOf(value);
  };
  if (name.equals_insensitive("numthreads")) {
    for (const NodeId argument : arguments)
      if (const auto size = valueOf(argument); size && *size < 1)
        report(node, badGroupSize, *size);
  } else if (name == "WaveSize") {
    if (const auto lanes = valueOf(arguments[0]); lanes && (*lanes < 4 || *lanes > 128 || !llvm::isPowerOf2_64(*lanes)))
      report(node, badWaveSize, *lanes);
  } else if (name == "anyValueSize") {
    if (const auto size = valueOf(arguments[0]); size > 16384)
      report(node, valueTooLarge, size.value_or(0));
  } else if (name == "RemovedSince") {
    if (const auto since = valueOf(arguments[0]); since && (*since < -1 || *since > 9999))
      report(node, badVersion, *since);
  } else if (name.equals_insensitive("shader")) {
    constexpr const char* stages[] = {"vertex",        "hull",       "domain",        "geometry", "fragment",
                                      "pixel",         "compute",    "raygeneration", "raygen",   "intersection",
                                      "anyhit",        "closesthit", "miss",          "callable", "mesh",
                                      "amplification", "task",       "dispatch",      "node"};
    if (const Name stage = at(arguments[0]).name; stage && !llvm::is_contained(stages, stage.text().lower()))
      report(node, unknownStage, stage);
  } else if (name == "COM") {
    if (llvm::count_if(at(arguments[0]).name.text(), llvm::isHexDigit) != 32)
      report(node, badGuid);
  } else if (name == "DerivativeMember") {
    const ExprId owner = at(arguments[0]).kind == Kind::Member ? checkExpr(child(arguments[0], 0)) : absorb();
    if (Overloads field = lookupMember(typeOf(owner), at(arguments[0]).name);
        field.items.empty() && at(owner).kind == ExprKind::Type) {
      field.node = arguments[0];
      reportUnknown(field, typeOf(owner));
    } else if (at(decl).isVariable() && !differentialOf(typeOf(decl)) && !at(typeOf(decl)).hasParameters) {
      report(decl, noDerivative, typeOf(decl));
    }
  } else if (name == "TreatAsDifferentiable" && isRequirement(decl) && !at(decl).has(Trait::Defined)) {
    report(node, treatsRequirement);
  } else if (name == "MaybeDifferentiable" && !isRequirement(decl)) {
    report(node, maybeOutsideInterface);
  } else if (at(decl).isFunction() && (name == "NoDiscard" || name.equals_insensitive("CudaKernel"))) {
    if ((declaredSignature(decl).result == voidType()) == (name == "NoDiscard"))
      report(decl, name == "NoDiscard" ? noDiscardOnVoid : kernelResult);
  }
}

} // namespace patois::sema
