// The rules for modifiers and attributes.
#include "analysis/language/capabilities.h"
#include "analysis/language/image_formats.h"
#include "analysis/sema/bodies/expressions.h"
#include "analysis/sema/rules/validate.h"
#include "analysis/sema/services/conversions.h"
#include "analysis/sema/services/derivatives.h"
#include "analysis/sema/services/lookup.h"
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
constexpr Message<Name> severalStages{36116, "'{0}' holds in several stages; name one"};
constexpr Message<Name> unknownStage{36105, "there is no stage '{0}'"};
constexpr Message<> kernelResult{31213, "a CUDA kernel must return 'void'"};
constexpr Message<TermId> noDerivative{38100,
                                       "'{0}' does not conform to 'IDifferentiable', so this field has no derivative"};
constexpr Message<> badGuid{31123, "this is not a GUID: it needs 32 hexadecimal digits"};
constexpr Message<> needsString{31008, "this argument must be a string literal"};
constexpr Message<Name> misplacedAttribute{31002, "'[{0}]' cannot stand here"};
constexpr Message<Name> unknownFormat{31101, "there is no image format '{0}'"};

/// Those of one group exclude one another.
Attr groupOf(Attr attribute) {
  switch (attribute) {
  case Attr::Public:
  case Attr::Private:
  case Attr::Internal: return Attr::Public;
  case Attr::RowMajor:
  case Attr::ColumnMajor: return Attr::RowMajor;
  case Attr::NumThreads:
  case Attr::Static:
  case Attr::UnscopedEnum: return attribute;
  default: return Attr::Unknown;
  }
}

uint32_t siteOf(const Decl& decl, Kind written) {
  if (written == Kind::BufferBlock)
    return sites::Block;
  switch (decl.kind) {
  case DeclKind::Struct: return sites::Struct;
  case DeclKind::Interface: return sites::Interface;
  case DeclKind::Enum: return sites::Enum;
  case DeclKind::Extension: return sites::Extension;
  case DeclKind::Function: return sites::Function;
  case DeclKind::Constructor: return sites::Constructor;
  case DeclKind::Accessor: return sites::Accessor;
  case DeclKind::Property:
  case DeclKind::Subscript: return sites::Storage;
  case DeclKind::Global: return sites::Global;
  case DeclKind::Field: return sites::Field;
  case DeclKind::Parameter: return sites::Parameter;
  case DeclKind::Local: return sites::Local;
  default: return sites::OtherDeclaration;
  }
}

bool isMisplaced(Attr attribute, uint32_t site) {
  return attribute != Attr::Unknown && (infoOf(attribute).sites & site) == 0;
}

void validateAttributeValues(Context& cx, NodeId node, DeclId decl) {
  const Attr attribute = cx[node].attribute();
  const ArrayRef<NodeId> arguments = cx.children(node).drop_front();
  const auto valueOf = [&](NodeId argument) {
    TermId value;
    succeeds(cx, [&] { value = checkConstant(cx, argument); });
    return integerOf(cx, value);
  };
  if (attribute == Attr::NumThreads) {
    for (const NodeId argument : arguments)
      if (const auto size = valueOf(argument); size && *size < 1)
        report(cx, node, badGroupSize, *size);
  } else if (attribute == Attr::WaveSize) {
    if (const auto lanes = valueOf(arguments[0]); lanes && (*lanes < 4 || *lanes > 128 || !llvm::isPowerOf2_64(*lanes)))
      report(cx, node, badWaveSize, *lanes);
  } else if (attribute == Attr::AnyValueSize) {
    if (const auto size = valueOf(arguments[0]); size > 16384)
      report(cx, node, valueTooLarge, size.value_or(0));
  } else if (attribute == Attr::RemovedSince) {
    if (const auto since = valueOf(arguments[0]); since && (*since < -1 || *since > 9999))
      report(cx, node, badVersion, *since);
  } else if (attribute == Attr::Shader) {
    if (const Name stage = cx[arguments[0]].name; stage && !findStage(stage.text()))
      report(cx, node, findCapability(stage.text()) ? severalStages : unknownStage, stage);
  } else if (attribute == Attr::Format) {
    if (const Name format = cx[arguments[0]].name; format && !findImageFormat(format.text()))
      report(cx, arguments[0], unknownFormat, format);
  } else if (attribute == Attr::Com) {
    if (llvm::count_if(cx[arguments[0]].name.text(), llvm::isHexDigit) != 32)
      report(cx, node, badGuid);
  } else if (attribute == Attr::DerivativeMember) {
    const ExprId owner = cx[arguments[0]].kind == Kind::Member ? checkExpr(cx, cx.child(arguments[0], 0)) : absorb(cx);
    if (Overloads field = lookupMember(cx, typeOf(cx, owner), cx[arguments[0]].name);
        field.items.empty() && cx[owner].kind == ExprKind::Type) {
      field.node = arguments[0];
      reportUnknown(cx, field, typeOf(cx, owner));
    } else if (cx[decl].isVariable() && !differentialOf(cx, typeOf(cx, decl)) && !cx[typeOf(cx, decl)].hasParameters) {
      report(cx, decl, noDerivative, typeOf(cx, decl));
    }
  } else if (attribute == Attr::TreatAsDifferentiable && isRequirement(cx, decl) && !cx[decl].has(Trait::Defined)) {
    report(cx, node, treatsRequirement);
  } else if (attribute == Attr::MaybeDifferentiable && !isRequirement(cx, decl)) {
    report(cx, node, maybeOutsideInterface);
  } else if (cx[decl].isFunction() && (attribute == Attr::NoDiscard || attribute == Attr::CudaKernel)) {
    if ((declaredSignature(cx, decl).result == voidType(cx)) == (attribute == Attr::NoDiscard))
      report(cx, decl, attribute == Attr::NoDiscard ? noDiscardOnVoid : kernelResult);
  }
}

} // namespace

void validateModifiers(Context& cx, DeclId decl) {
  const Decl& d = cx[decl];
  const ArrayRef<NodeId> modifiers = cx.children(slotOf(cx, decl, syntax::Modifiers));
  for (const auto& [index, node] : llvm::enumerate(modifiers)) {
    const Name name = cx[node].name;
    const Attr attribute = cx[node].attribute();
    if (cx[node].kind == Kind::Semantic || cx[node].kind == Kind::Error)
      continue;

    // In `uniform struct {...} light;` the type and the variable share what stands before them.
    uint32_t site = siteOf(d, cx[d.place.node].kind);
    if (isMisplaced(attribute, site) && d.parent)
      for (const DeclId other : cx[d.parent].kind == DeclKind::Namespace ? ArrayRef(cx.modules[d.module].declarations)
                                                                         : ArrayRef(cx[d.parent].members))
        if (cx[other].place.unit == d.place.unit && cx[other].place.tree == d.place.tree &&
            llvm::is_contained(cx.children(slotOf(cx, other, syntax::Modifiers)), node))
          site |= siteOf(cx[other], cx[cx[other].place.node].kind);

    const auto isPointer = [&] { return d.isVariable() && builtinOf(cx, typeOf(cx, decl)) == Builtin::Pointer; };
    if (cx[node].kind == Kind::Attribute)
      validateAttribute(cx, node, decl, site);
    else if (isMisplaced(attribute, site) || (attribute == Attr::GroupShared && site == sites::Local && !isPointer()))
      report(cx, node, notAllowed, name);
    else if (attribute == Attr::Coherent && isPointer())
      report(cx, decl, coherentPointer);

    for (const NodeId earlier : modifiers.take_front(groupOf(attribute) == Attr::Unknown ? 0 : index))
      if (groupOf(cx[earlier].attribute()) == groupOf(attribute))
        report(cx, node, clash, name, cx[earlier].name);
    if (attribute == Attr::UnscopedEnum && cx[d.place.node].has(syntax::Scoped))
      report(cx, node, clash, name, Name("enum class"));
  }
}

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
  const Name name = cx[node].name;
  const ArrayRef<NodeId> arguments = cx.children(node).drop_front();
  const Name key(stdlib::attributeKey.str() + name.str());
  loadLibrary(cx, key);
  const auto builtins = cx.state(globalScope).names.lookup(key);
  if (builtins.empty()) {
    if (const NodeId nameNode = cx.child(node, 0);
        nameNode && cx[nameNode].kind == Kind::Member && cx[nameNode].name == completionPlaceholder)
      checkExpr(cx, nameNode);
    if (const TermId type = userAttributeOf(cx, node)) {
      record(cx, node, type, type);
      const auto fields = fieldsOf(cx, type);
      for (const auto& [argument, field] : llvm::zip(arguments, fields))
        convert(cx, checkValue(cx, argument),
                builtinOf(cx, typeOf(cx, field)) == Builtin::String ? libraryType(cx, "String") : typeOf(cx, field));
    } else if (cx.module != libraryModule && !name.text().contains(completionPlaceholder)) {
      report(cx, node, unknownAttribute, name);
    }
    return;
  }
  record(cx, node, selfTerm(cx, builtins[0]));
  const ArrayRef<SignatureParameter> parameters = declaredSignature(cx, builtins[0]).parameters;
  if (isMisplaced(cx[node].attribute(), site)) {
    report(cx, node, misplacedAttribute, name);
    return;
  }
  const bool isOpenEnded = cx[node].attribute() == Attr::Require;
  if (!isOpenEnded && (arguments.size() > parameters.size() ||
                       (arguments.size() < parameters.size() && !parameters[arguments.size()].hasDefault))) {
    report(cx, node, wrongArgumentCount, name);
    return;
  }
  for (const auto& [argument, parameter] : llvm::zip(arguments, parameters)) {
    if (builtinOf(cx, parameter.type) == Builtin::String && cx[argument].kind != Kind::StringLiteral &&
        cx[argument].kind != Kind::Error)
      report(cx, argument, needsString);
    else if (parameter.type != voidType(cx))
      convert(cx, checkValue(cx, argument), parameter.type);
  }
  if (decl)
    validateAttributeValues(cx, node, decl);
}

} // namespace patois::sema
