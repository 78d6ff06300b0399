// The rules for modifiers and attributes.
#include "analysis/language/image_formats.h"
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

} // namespace

void Checker::validateModifiers(DeclId decl) {
  const Decl& d = at(decl);
  const ArrayRef<NodeId> modifiers = children(slotOf(decl, syntax::Modifiers));
  for (const auto& [index, node] : llvm::enumerate(modifiers)) {
    const Name name = at(node).name;
    const Attr attribute = at(node).attribute();
    if (at(node).kind == Kind::Semantic || at(node).kind == Kind::Error)
      continue;

    // In `uniform struct {...} light;` the type and the variable share what stands before them.
    uint32_t site = siteOf(d, at(d.place.node).kind);
    if (isMisplaced(attribute, site) && d.parent)
      for (const DeclId other : at(d.parent).kind == DeclKind::Namespace ? ArrayRef(modules[d.module].declarations)
                                                                         : ArrayRef(at(d.parent).members))
        if (at(other).place.unit == d.place.unit && at(other).place.tree == d.place.tree &&
            llvm::is_contained(children(slotOf(other, syntax::Modifiers)), node))
          site |= siteOf(at(other), at(at(other).place.node).kind);

    const auto isPointer = [&] { return d.isVariable() && builtinOf(typeOf(decl)) == Builtin::Pointer; };
    if (at(node).kind == Kind::Attribute)
      validateAttribute(node, decl, site);
    else if (isMisplaced(attribute, site) || (attribute == Attr::GroupShared && site == sites::Local && !isPointer()))
      report(node, notAllowed, name);
    else if (attribute == Attr::Coherent && isPointer())
      report(decl, coherentPointer);

    for (const NodeId earlier : modifiers.take_front(groupOf(attribute) == Attr::Unknown ? 0 : index))
      if (groupOf(at(earlier).attribute()) == groupOf(attribute))
        report(node, clash, name, at(earlier).name);
    if (attribute == Attr::UnscopedEnum && at(d.place.node).has(syntax::Scoped))
      report(node, clash, name, Name("enum class"));
  }
}

/// A user's `[N(...)]` is the struct `NAttribute`, with a field for each argument.
TermId Checker::userAttributeOf(NodeId node) {
  const NodeId nameNode = child(node, 0);
  const bool isQualified = nameNode && at(nameNode).kind == Kind::Member;
  const Name typeName(at(isQualified ? nameNode : node).name.str() + "Attribute");
  ExprId type;
  const bool exists = succeeds([&] {
    Overloads found = isQualified ? Overloads{} : lookup(typeName);
    type = isQualified           ? member({}, checkExpr(child(nameNode, 0)), typeName)
           : found.items.empty() ? absorb()
                                 : fromLookup(std::move(found));
  });
  return exists && at(type).kind == ExprKind::Type ? at(type).term : TermId();
}

/// `decl` is none for a statement's attribute.
void Checker::validateAttribute(NodeId node, DeclId decl, uint32_t site) {
  const Name name = at(node).name;
  const ArrayRef<NodeId> arguments = children(node).drop_front();
  const Name key(stdlib::attributeKey.str() + name.str());
  loadLibrary(key);
  const auto builtins = state(globalScope).names.lookup(key);
  if (builtins.empty()) {
    if (const NodeId nameNode = child(node, 0);
        nameNode && at(nameNode).kind == Kind::Member && at(nameNode).name == completionPlaceholder)
      checkExpr(nameNode);
    if (const TermId type = userAttributeOf(node)) {
      record(node, type, type);
      const auto fields = fieldsOf(type);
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
  if (isMisplaced(at(node).attribute(), site)) {
    report(node, misplacedAttribute, name);
    return;
  }
  const bool isOpenEnded = at(node).attribute() == Attr::Require;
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
  const Attr attribute = at(node).attribute();
  const ArrayRef<NodeId> arguments = children(node).drop_front();
  const auto valueOf = [&](NodeId argument) {
    TermId value;
    succeeds([&] { value = checkConstant(argument); });
    return integerOf(value);
  };
  if (attribute == Attr::NumThreads) {
    for (const NodeId argument : arguments)
      if (const auto size = valueOf(argument); size && *size < 1)
        report(node, badGroupSize, *size);
  } else if (attribute == Attr::WaveSize) {
    if (const auto lanes = valueOf(arguments[0]); lanes && (*lanes < 4 || *lanes > 128 || !llvm::isPowerOf2_64(*lanes)))
      report(node, badWaveSize, *lanes);
  } else if (attribute == Attr::AnyValueSize) {
    if (const auto size = valueOf(arguments[0]); size > 16384)
      report(node, valueTooLarge, size.value_or(0));
  } else if (attribute == Attr::RemovedSince) {
    if (const auto since = valueOf(arguments[0]); since && (*since < -1 || *since > 9999))
      report(node, badVersion, *since);
  } else if (attribute == Attr::Shader) {
    if (const Name stage = at(arguments[0]).name; stage && !findStage(stage.text()))
      report(node, unknownStage, stage);
  } else if (attribute == Attr::Format) {
    if (const Name format = at(arguments[0]).name; format && !findImageFormat(format.text()))
      report(arguments[0], unknownFormat, format);
  } else if (attribute == Attr::Com) {
    if (llvm::count_if(at(arguments[0]).name.text(), llvm::isHexDigit) != 32)
      report(node, badGuid);
  } else if (attribute == Attr::DerivativeMember) {
    const ExprId owner = at(arguments[0]).kind == Kind::Member ? checkExpr(child(arguments[0], 0)) : absorb();
    if (Overloads field = lookupMember(typeOf(owner), at(arguments[0]).name);
        field.items.empty() && at(owner).kind == ExprKind::Type) {
      field.node = arguments[0];
      reportUnknown(field, typeOf(owner));
    } else if (at(decl).isVariable() && !differentialOf(typeOf(decl)) && !at(typeOf(decl)).hasParameters) {
      report(decl, noDerivative, typeOf(decl));
    }
  } else if (attribute == Attr::TreatAsDifferentiable && isRequirement(decl) && !at(decl).has(Trait::Defined)) {
    report(node, treatsRequirement);
  } else if (attribute == Attr::MaybeDifferentiable && !isRequirement(decl)) {
    report(node, maybeOutsideInterface);
  } else if (at(decl).isFunction() && (attribute == Attr::NoDiscard || attribute == Attr::CudaKernel)) {
    if ((declaredSignature(decl).result == voidType()) == (attribute == Attr::NoDiscard))
      report(decl, attribute == Attr::NoDiscard ? noDiscardOnVoid : kernelResult);
  }
}

} // namespace patois::sema
