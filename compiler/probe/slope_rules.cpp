#include "compiler/probe/slope_rules.h"

#include "analysis/ir/builder.h"

namespace patois::probe {

using namespace ir;

namespace {

/// Of that many values of one type, from which `compute` makes another.
FunctionId addFunction(Module& module, TypeId type, size_t count,
                       llvm::function_ref<ValueId(Builder&, llvm::ArrayRef<ValueId>)> compute) {
  const FunctionId id = module.functions.add(
      {.name = "slope", .result = type, .resultDifferentiable = true, .forceInline = true, .fromLibrary = true});
  Builder out(module.types, module.functions[id]);
  out.block = out.function.body = out.newBlock();
  out.function.parameters.assign(count, {.type = type, .differentiable = true});

  std::vector<ValueId> given;
  while (given.size() < count)
    given.push_back(out.addParameter(out.block, type));
  const ValueId result = compute(out, given);
  out.append({.op = Op::Return, .operands = {result}});
  return id;
}

} // namespace

FunctionId SlopeRules::ruled(TypeId type, Kind kind) {
  FunctionId& known = functions[{type, kind}];
  if (known)
    return known;

  const TypeId pair = pairOf(type);
  const size_t count = kind == Joining ? 2 : 1;
  known = addFunction(module, type, count, [](Builder&, llvm::ArrayRef<ValueId> given) { return given[0]; });
  rules[known] = addFunction(module, pair, count, [&](Builder& out, llvm::ArrayRef<ValueId> given) {
    const ValueId tangent = kind == Seeding   ? out.real(module.types[type].scalar, 1)
                            : kind == Joining ? out.extract(given[1], 0)
                                              : out.zero(type);
    return out.emit(pair, Op::Construct, {out.extract(given[0], kind == Showing ? 1 : 0), tangent});
  });
  return known;
}

std::vector<FunctionId> SlopeRules::showings() const {
  std::vector<FunctionId> found;
  for (const auto& [key, function] : functions)
    if (key.second == Showing)
      found.push_back(function);
  return found;
}

bool SlopeRules::isPromoted(TypeId type) { return !specializer.tangentOf(type).type && tangentOf(type).type; }

bool SlopeRules::isCustom(FunctionId function) {
  return customForward(function) || customBackward(function) || primalSubstitute(function);
}

FunctionId SlopeRules::customForward(FunctionId function) {
  return rules.contains(function) ? rules[function] : specializer.customForward(function);
}

const autodiff::Tangent& SlopeRules::tangentOf(TypeId type) {
  if (const autodiff::Tangent& declared = specializer.tangentOf(type); declared.type)
    return declared;
  if (!tangents.contains(type)) {
    autodiff::Tangent promoted = promote(type);
    tangents[type] = std::move(promoted);
  }
  return tangents[type];
}

autodiff::Tangent SlopeRules::promote(TypeId id) {
  const Type& type = module.types[id];
  if (type.kind == TypeKind::Array) {
    const TypeId element = tangentOf(type.element).type;
    return {element ? module.types.array(element, type.count) : TypeId()};
  }
  if (type.kind != TypeKind::Struct || type.element)
    return {};

  autodiff::Tangent tangent;
  llvm::SmallVector<Field, 0> fields;
  for (const Field& field : type.fields) {
    const TypeId part = tangentOf(field.type).type;
    tangent.fields.push_back(part ? static_cast<int>(fields.size()) : -1);
    if (part)
      fields.push_back({field.name, part});
  }
  if (!fields.empty())
    module.types.setFields(tangent.type = module.types.declare(TypeKind::Struct, type.name + ".Differential"), fields);
  return tangent;
}

TypeId SlopeRules::pairOf(TypeId type) {
  if (!isPromoted(type))
    return specializer.pairOf(type);

  TypeId& pair = pairs[type];
  if (!pair)
    module.types.setFields(pair = module.types.declare(TypeKind::Struct, "Pair"),
                           {{Name("p"), type}, {Name("d"), tangentOf(type).type}});
  return pair;
}

} // namespace patois::probe
