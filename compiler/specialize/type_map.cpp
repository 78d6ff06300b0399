#include "compiler/specialize/type_map.h"

#include "analysis/ir/print.h"
#include "compiler/layout/layout.h"
#include "compiler/specialize/attributes.h"
#include "compiler/specialize/resource_types.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace patois::specialize {

using ir::TypeId;
using ir::TypeKind;

namespace {

constexpr unsigned deepestType = 200;
/// Of one type, with those of its fields; an array's count once.
constexpr uint32_t mostFields = 1 << 16;

/// False when the budget runs out.
bool spendOnFields(const ir::TypeTable& types, TypeId id, uint32_t& budget) {
  if (types[id].kind == TypeKind::Array)
    return spendOnFields(types, types[id].element, budget);
  return llvm::all_of(types[id].fields,
                      [&](const ir::Field& field) { return budget-- > 0 && spendOnFields(types, field.type, budget); });
}
constexpr uint32_t lengthLeftOpen = 1 << 16;
/// See `ir::StructFacts`.
constexpr llvm::StringLiteral transparentTypes[] = {"Atomic",    "Conditional", "DescriptorHandle",
                                                    "FloatE4M3", "FloatE5M2",   "BFloat16"};

} // namespace

bool TypeMap::isInterface(TermId term) const {
  const Term& type = program[term];
  return type.kind == TermKind::Conjunction ||
         (type.kind == TermKind::Named && program[type.decl].kind == DeclKind::Interface);
}

TermId TypeMap::rootOf(TermId term) {
  if (program[term].kind == TermKind::Opened)
    return program[term].args[0];
  if (isInterface(term))
    return term;
  if (program[term].kind != TermKind::Named || program[program[term].decl].kind != DeclKind::AssociatedType)
    return {};
  const TermId self = program.requirementSelf(term);
  return self ? rootOf(self) : TermId();
}

TermId TypeMap::findOpened(TermId term) const {
  if (!program[term].hasOpened)
    return {};
  for (const TermId argument : program[term].args)
    if (const TermId opened = findOpened(argument))
      return opened;
  return term;
}

TypeId TypeMap::of(TermId term) {
  if (const TypeId type = known.lookup(term))
    return type;
  const TermId opened = findOpened(term);
  const TypeId type = opened ? of(program.replace(term, {opened}, {program[opened].args[0]})) : create(term);
  if (!opened && (types[type].kind == TypeKind::Struct || types[type].kind >= TypeKind::Union))
    terms.try_emplace(type, term);
  return known[term] = type;
}

TypeId TypeMap::refuse(TermId term) {
  complain("the type '" + program.print(term) + "'");
  return types.scalar(Scalar::Int32);
}

TypeId TypeMap::create(TermId term) {
  const Term& type = program[term];
  if (type.hasError || type.hasParameters || type.depth > deepestType)
    return refuse(term);
  if (type.kind == TermKind::Pack)
    return tuple(llvm::map_to_vector(type.args, [&](TermId element) { return of(element); }));
  if (type.kind == TermKind::FunctionType)
    return tuple({});
  if (const TermId root = rootOf(term)) {
    Union described{root};
    for (const sema::Implementation& implementation : casesOf(root))
      described.cases.push_back(program.replace(term, {root}, {implementation.type}));
    return internUnion(std::move(described), program.print(term));
  }
  if (type.kind != TermKind::Named)
    return refuse(term);
  const Decl& decl = program[type.decl];
  if (decl.kind == DeclKind::Enum)
    return of(program.typeOf(term));
  if (decl.kind != DeclKind::Struct || decl.has(Trait::Class))
    return refuse(term);
  return builtin(term, decl.builtin);
}

uint32_t TypeMap::countOf(TermId term) {
  const Term& count = program[term];
  if (count.kind == TermKind::Integer && count.value >= 0 && count.value <= unsizedLength)
    return count.value == unsizedLength ? 0 : count.value;
  layOutMeasured(term);
  complain("the size '" + program.print(term) + "'");
  return 1;
}

void TypeMap::layOutMeasured(TermId integer) {
  llvm::SetVector<TermId> parts;
  parts.insert(integer);
  for (size_t i = 0; i < parts.size(); ++i) {
    const Term& part = program[parts[i]];
    const auto op = static_cast<TermOp>(part.value);
    if (part.kind == TermKind::Operation && (op == TermOp::SizeOf || op == TermOp::AlignOf))
      of(part.args[0]);
    else
      parts.insert(part.args.begin(), part.args.end());
  }
}

TypeId TypeMap::builtin(TermId term, Builtin which) {
  const llvm::ArrayRef<TermId> arguments = program[term].args;
  switch (which) {
  case Builtin::Void: return types.voidType();
  case Builtin::Scalar: return types.scalar(program[program[term].decl].scalar);
  case Builtin::Vector:
  case Builtin::Matrix: {
    const ir::Type& element = types[of(arguments[0])];
    if (element.kind != TypeKind::Scalar)
      return which == Builtin::Vector ? types.array(of(arguments[0]), countOf(arguments[1])) : refuse(term);
    if (which == Builtin::Vector)
      return types.vector(element.scalar, countOf(arguments[1]));
    ir::Type matrix = types[types.matrix(element.scalar, countOf(arguments[1]), countOf(arguments[2]))];
    matrix.flavor = countOf(arguments[3]);
    return types.intern(matrix);
  }
  case Builtin::Array:
    if (program[arguments[1]].kind != TermKind::Integer && declareLength(arguments[1]))
      return types.intern(
          {.kind = TypeKind::Array, .element = of(arguments[0]), .count = lengthLeftOpen, .term = arguments[1]});
    if (keepsAttributes && program[arguments[1]].kind == TermKind::Integer && program[arguments[1]].value == 0)
      return types.intern({.kind = TypeKind::Array, .flavor = layout::emptyArray, .element = of(arguments[0])});
    return types.array(of(arguments[0]), countOf(arguments[1]));
  case Builtin::Pointer: {
    const bool isShared = program[arguments[2]].value == 1;
    ir::Type pointer =
        types[types.pointer(of(arguments[0]), isShared ? ir::AddressSpace::GroupShared : ir::AddressSpace::Device)];
    pointer.flavor = ir::ResourceTraits{.layout = dataLayoutOf(program, arguments[3])}.flavor();
    return types.intern(pointer);
  }
  case Builtin::NullPointer: return types.pointer(types.voidType(), ir::AddressSpace::Device);
  case Builtin::Tuple: return of(arguments[0]);
  case Builtin::String: return types.intern({.kind = TypeKind::String});
  case Builtin::Block:
  case Builtin::Opaque:
    if (program[program[term].decl].name == "Ref")
      return types.pointer(of(arguments[0]), ir::AddressSpace::Device);
    return program.fieldsOf(term).empty() ? resource(term) : structure(term);
  case Builtin::Pair: {
    const auto fields = program.fieldsOf(term);
    return pair(of(fieldType(fields[0])), of(fieldType(fields[1])));
  }
  default: return structure(term);
  }
}

TypeId TypeMap::resource(TermId term) {
  const llvm::ArrayRef<TermId> arguments = program[term].args;
  ir::Type type = describeResource(program, term);
  const bool isTyped = type.resource != ir::ResourceKind::Other || ir::traitsOf(type).role != ir::ResourceRole::Plain;
  const bool hasElement = isTyped && !arguments.empty() && program[arguments[0]].kind != TermKind::Integer;
  type.element = hasElement ? of(arguments[0]) : types.scalar(Scalar::UInt32);
  return types.intern(type);
}

bool TypeMap::needsAttributes(TypeId id) const {
  const ir::Type& type = types[id];
  if (type.kind == TypeKind::Array)
    return needsAttributes(type.element);
  return keepsAttributes || (type.kind == TypeKind::Resource && ir::traitsOf(type).shape != ir::TextureShape::None);
}

TypeId TypeMap::structure(TermId term) {
  const TypeId type = known[term] = types.declare(TypeKind::Struct, program.print(term));
  llvm::SmallVector<ir::Field, 0> fields;
  llvm::SmallVector<std::optional<sema::BitField>, 8> packed;
  for (const TermId field : program.fieldsOf(term)) {
    const TermId declaredType = fieldType(field);
    checkImported(program[field].decl);
    const TypeId stored = of(declaredType);
    const Decl& declared = program[program[field].decl];
    const auto width = declared.place ? sema::declaredWidth(declared, program.unit(declared.place.unit)) : std::nullopt;
    packed.push_back(width ? std::optional(sema::BitField{*width, bitWidth(types[stored].scalar)}) : std::nullopt);
    fields.push_back({program[program[field].decl].name, types[stored].kind == TypeKind::Void ? tuple({}) : stored});
    checkAttributes(program[field].decl);
    if (needsAttributes(stored) && !program.isInLibrary(declared.place))
      fields.back().attributes = attributesOf(program, program[field].decl, field);
    else if (const Place precise = program.attributeOf(program[field].decl, Attr::Precise))
      fields.back().attributes.all.push_back({.kind = Attr::Precise, .place = precise});
  }
  checkImported(program[term].decl);
  sema::packBitFields(packed, program.options().msvcBitFields);
  for (const auto [index, field] : llvm::enumerate(packed)) {
    if (!field)
      continue;
    bitFields[{type, index}] = *field;
    fields[index].type = field->width != 0 && field->holder == index ? types.scalar(field->storage) : tuple({});
  }
  if (keepsAttributes && program.builtinOf(term) == Builtin::Optional)
    fields[0].comesLast = true;
  setFields(type, std::move(fields));
  const Decl& decl = program[program[term].decl];
  const bool isLibrarys = decl.place && program.isInLibrary(decl.place);
  if (isLibrarys && decl.name == "DescriptorHandle")
    types.setElement(type, of(program[term].args[0]));
  if (keepsAttributes && isLibrarys && llvm::is_contained(transparentTypes, decl.name.text()))
    types.setFacts(type, {.isTransparent = true});
  else if (keepsAttributes && !isLibrarys)
    types.setFacts(type, {attributesOf(program, program[term].decl, term).users});
  return type;
}

bool TypeMap::contains(TypeId outer, TypeId inner, llvm::DenseSet<TypeId>& seen) const {
  const auto reaches = [&](TypeId part) {
    return part == inner || (seen.insert(part).second && contains(part, inner, seen));
  };
  const ir::Type& type = types[outer];
  return (type.kind == TypeKind::Array && reaches(type.element)) ||
         llvm::any_of(type.fields, [&](const ir::Field& field) { return reaches(field.type); });
}

void TypeMap::setFields(TypeId type, llvm::SmallVector<ir::Field, 0> fields) {
  types.setFields(type, fields);
  llvm::DenseSet<TypeId> seen;
  uint32_t budget = mostFields;
  if (contains(type, type, seen))
    complain("the type '" + types[type].name + "', which can hold a value of itself,");
  else if (!spendOnFields(types, type, budget))
    complain("the type '" + types[type].name + "', which nests more than " + std::to_string(mostFields) + " fields,");
  else
    return;
  for (ir::Field& field : fields)
    field.type = tuple({});
  types.setFields(type, std::move(fields));
}

TypeId TypeMap::internUnion(Union described, const std::string& name) {
  const auto [entry, isNew] = unionTypes.try_emplace({described.root, described.cases});
  if (!isNew)
    return entry->second;
  const TypeId type = entry->second = types.declare(TypeKind::Union, name);
  const Union& stored = unions[type] = std::move(described);
  llvm::SmallVector<ir::Field, 0> fields;
  for (const auto [term, implementation] : llvm::zip(stored.cases, casesOf(stored.root))) {
    const bool isEmpty = !term || program.builtinOf(term) == Builtin::Void;
    fields.push_back({Name(program.print(implementation.type)), isEmpty ? tuple({}) : of(term), *implementation.id});
  }
  setFields(type, std::move(fields));
  if (const DeclId interface = program[stored.root].decl)
    if (const Place attribute = program.attributeOf(interface, Attr::AnyValueSize))
      for (const TermId bytes : sema::integerArguments(program, interface, attribute))
        types.setPayloadBytes(type, countOf(bytes));
  return type;
}

const sema::BitField* TypeMap::bitFieldOf(TypeId structure, size_t field) const {
  const auto entry = bitFields.find({structure, field});
  return entry == bitFields.end() ? nullptr : &entry->second;
}

const Union* TypeMap::unionOf(TypeId type) const {
  const auto entry = unions.find(type);
  return entry == unions.end() ? nullptr : &entry->second;
}

TypeId TypeMap::pair(TypeId primal, TypeId tangent) {
  TypeId& type = pairs[{primal, tangent}];
  if (!type) {
    type = types.declare(TypeKind::Struct, "DifferentialPair<" + ir::typeName(types, primal) + ">");
    types.setFields(type, {{Name("p"), primal}, {Name("d"), tangent}});
    pairTypes.insert(type);
  }
  return type;
}

TypeId TypeMap::tuple(llvm::ArrayRef<TypeId> elements) {
  TypeId& type = tuples[elements.vec()];
  if (!type) {
    const auto names = llvm::map_to_vector(elements, [&](TypeId element) { return ir::typeName(types, element); });
    type = types.declare(TypeKind::Struct, "Tuple<" + llvm::join(names, ", ") + ">");
    llvm::SmallVector<ir::Field, 0> fields;
    for (const auto [index, element] : llvm::enumerate(elements))
      fields.push_back({Name("_" + std::to_string(index)), element});
    types.setFields(type, std::move(fields));
    tupleTypes.insert(type);
  }
  return type;
}

TypeId TypeMap::closure(TermId function) {
  TypeId& type = closures[function];
  if (!type)
    closureFunctions[type = types.declare(TypeKind::Struct, program.print(function))] = function;
  return type;
}

TermId TypeMap::termOf(TypeId id) {
  const ir::Type& type = types[id];
  const auto integer = [&](int64_t value) { return program.terms().integer(value); };
  const TermId scalar = program.scalarType(type.scalar);
  switch (type.kind) {
  case TypeKind::Scalar: return scalar;
  case TypeKind::Vector: return program.libraryTerm("vector", {scalar, integer(type.count)});
  case TypeKind::Matrix:
    return program.libraryTerm("matrix",
                               {scalar, integer(type.count), integer(types[type.element].count), integer(type.flavor)});
  case TypeKind::Array: {
    const TermId element = termOf(type.element);
    return element ? program.libraryTerm("Array", {element, integer(type.count)}) : element;
  }
  default: return terms.lookup(id);
  }
}

bool TypeMap::holds(TermId type, TermId interface, unsigned depth) {
  if (type == interface || depth > deepestType)
    return true;
  if (program.builtinOf(type) == Builtin::Array)
    return holds(program[type].args[0], interface, depth + 1);
  return program[type].kind == TermKind::Named && program[program[type].decl].kind == DeclKind::Struct &&
         llvm::any_of(program.fieldsOf(type),
                      [&](TermId field) { return holds(fieldType(field), interface, depth + 1); });
}

const std::vector<sema::Implementation>& TypeMap::casesOf(TermId interface) {
  const auto [entry, isNew] = cases.try_emplace(interface);
  std::vector<sema::Implementation>& found = entry->second;
  if (!isNew)
    return found;
  const auto add = [&](TermId type) {
    if (llvm::none_of(found, [&](const sema::Implementation& other) { return other.type == type; }))
      found.push_back({type});
  };
  if (implementations.areAllOpen || implementations.open.contains(interface)) {
    found = program.implementationsOf(interface);
    const auto isRegistered = [&](const sema::Implementation& i) {
      return llvm::is_contained(implementations.registered, i.type);
    };
    const bool onlyRegistered = llvm::any_of(found, isRegistered);
    llvm::erase_if(found, [&](const sema::Implementation& i) {
      return onlyRegistered ? !isRegistered(i) : holds(i.type, interface);
    });
    for (const TermId type : implementations.supplied)
      if (!isInterface(type) && program.conforms(type, interface))
        add(type);
  }
  llvm::for_each(implementations.converted[interface], add);

  uint32_t next = 0;
  for (sema::Implementation& implementation : found) {
    while (!implementation.id &&
           llvm::any_of(found, [&](const sema::Implementation& other) { return other.id == next; }))
      ++next;
    implementation.id = implementation.id.value_or(next);
  }
  return found;
}

std::optional<size_t> TypeMap::caseFor(TermId interface, TermId type) {
  std::vector<TermId>& converted = implementations.converted[interface];
  if (!llvm::is_contained(converted, type))
    converted.push_back(type);
  for (const auto [index, implementation] : llvm::enumerate(casesOf(interface)))
    if (implementation.type == type)
      return index;
  stale = true;
  return std::nullopt;
}

void TypeMap::expose(TermId term) {
  const Term& type = program[term];
  if (type.depth > deepestType || !exposed.insert(term).second)
    return;
  if (isInterface(term)) {
    stale |= implementations.open.insert(term).second && !implementations.areAllOpen && cases.contains(term);
    for (const sema::Implementation& implementation : casesOf(term))
      expose(implementation.type);
    return;
  }
  for (const TermId argument : type.args)
    expose(argument);
  if (type.kind == TermKind::Named && program[type.decl].kind == DeclKind::Struct)
    for (const TermId field : program.fieldsOf(term))
      expose(fieldType(field));
}

} // namespace patois::specialize
