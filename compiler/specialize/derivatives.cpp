// What differentiation asks of specialisation: custom derivatives, the library's partials, and each type's tangent.
#include "compiler/specialize/specializer.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Support/SaveAndRestore.h>

namespace patois::specialize {

using ir::FunctionId;
using ir::TypeId;
using ir::TypeKind;

FunctionId Specializer::custom(FunctionId function, TermId sema::CustomDerivatives::* which) {
  const auto entry = instances.find(function);
  if (entry == instances.end() || entry->second.forwardsTo || !program[program[entry->second.term].decl].isFunction())
    return {};
  const TermId derivative = program.customDerivativesOf(entry->second.term).*which;
  const llvm::SaveAndRestore atPlace(origin, entry->second.origin);
  return derivative ? functionFor(derivative) : FunctionId();
}

FunctionId Specializer::libraryFunction(llvm::StringRef name, llvm::ArrayRef<TypeId> arguments) {
  const TermId term =
      program.libraryTerm(name, llvm::map_to_vector(arguments, [&](TypeId type) { return types.termOf(type); }));
  return term ? functionFor(term) : FunctionId();
}

TypeId Specializer::pairOf(TypeId type) { return types.pair(type, tangentOf(type).type); }

const autodiff::Tangent& Specializer::tangentOf(TypeId type) {
  if (const auto known = tangents.find(type); known != tangents.end())
    return known->second;
  autodiff::Tangent tangent = computeTangent(type);
  return tangents[type] = std::move(tangent);
}

autodiff::Tangent Specializer::computeTangent(TypeId id) {
  const ir::Type& type = module.types[id];
  if (type.kind == TypeKind::Scalar || type.kind == TypeKind::Vector || type.kind == TypeKind::Matrix)
    return {isReal(type.scalar) ? id : TypeId()};
  if (type.kind == TypeKind::Array) {
    const autodiff::Tangent& element = tangentOf(type.element);
    return {.type = element.type ? module.types.array(element.type, type.count) : TypeId(),
            .isPointer = element.isPointer};
  }

  autodiff::Tangent tangent;
  if (const Union* primal = types.unionOf(id)) {
    Union described{primal->root};
    for (const auto [index, field] : llvm::enumerate(type.fields)) {
      const bool carries = primal->cases[index] && tangentOf(field.type).type;
      described.cases.push_back(carries ? program.differentialOf(primal->cases[index]) : TermId());
      tangent.fields.push_back(described.cases.back() ? static_cast<int>(index) : -1);
    }
    const TermId term = types.termOf(id);
    if (llvm::any_of(tangent.fields, [](int field) { return field >= 0; }) || (term && program.differentialOf(term)))
      tangent.type = types.internUnion(std::move(described), type.name + ".Differential");
    return tangent;
  }
  if (types.isPair(id) || types.isTuple(id)) {
    llvm::SmallVector<TypeId, 4> parts;
    for (const auto [index, field] : llvm::enumerate(type.fields)) {
      parts.push_back(tangentOf(field.type).type);
      tangent.fields.push_back(static_cast<int>(index));
      tangent.isPointer |= tangentOf(field.type).isPointer;
    }
    if (llvm::is_contained(parts, TypeId()))
      return {};
    tangent.type = types.isPair(id) ? types.pair(parts[0], parts[1]) : types.tuple(parts);
    return tangent;
  }

  const TermId term = types.termOf(id);
  if (term && program.builtinOf(term) == Builtin::Optional && program.differentialOf(term)) {
    tangent.type = types.of(program.differentialOf(term));
    tangent.fields = {-1, 1};
    tangent.isOptional = true;
    return tangent;
  }
  const sema::Tangent declared = term ? program.tangentOf(term) : sema::Tangent();
  if (!declared.type)
    return {};
  return {types.of(declared.type), declared.fields, declared.zero ? functionFor(declared.zero) : FunctionId(),
          declared.add ? functionFor(declared.add) : FunctionId(), declared.isPointer};
}

} // namespace patois::specialize
