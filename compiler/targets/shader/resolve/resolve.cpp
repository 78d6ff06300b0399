// The pass as a whole, and the instances of functions that the rewriter asks for.
#include "compiler/targets/shader/resolve/rewriter.h"

#include <llvm/ADT/STLExtras.h>

namespace patois::shader {

using ir::FunctionId;
using ir::TypeKind;

namespace {

/// Appends what tells the item's shape apart from others, and visits the values that it leaves open.
void describe(Item& item, std::vector<uint64_t>& key, llvm::function_ref<void(ValueId&)> visit) {
  const auto open = [&](ValueId& value) {
    key.push_back(value ? 1 : 0);
    if (value)
      visit(value);
  };
  const auto identity = [](const void* pointer) { return reinterpret_cast<uintptr_t>(pointer); };
  key.insert(key.end(), {item.kind, item.index, item.parts.size(), identity(item.text.text().data())});
  open(item.value);
  for (Item& part : item.parts)
    describe(part, key, visit);
  if (!item.address)
    return;
  Address address = *item.address;
  key.insert(key.end(), {static_cast<uint64_t>(address.root), address.type.index, static_cast<uint64_t>(address.rules),
                         address.isConstant, address.isCounter, address.isPosition, address.global.index,
                         address.matrix.index, identity(address.varying), address.steps.size()});
  open(address.base);
  open(address.row);
  for (Descriptor* descriptor : {&address.descriptor, &address.within}) {
    key.insert(key.end(), {identity(descriptor->parameter), descriptor->type.index});
    open(descriptor->index);
    open(descriptor->choice);
  }
  for (Step& step : address.steps) {
    key.push_back(step.field);
    open(step.index);
  }
  item.address = std::make_shared<Address>(std::move(address));
}

} // namespace

Resolver::Resolver(const Job& job, Discoveries& discoveries)
    : source(job.source), parameters(job.parameters), options(job.options), discoveries(discoveries),
      shader{.module = {.types = source.types}, .watched = job.shader.watched}, types(shader.module.types),
      legal(types, parameters, diagnostics) {
  for (const layout::Parameter& scope : parameters.scopes) {
    descriptions[&scope] = {scope.name.str()};
    nameParameters(scope.parts[0], "", {});
  }
}

void Resolver::unsupported(Place place, const llvm::Twine& what) {
  diagnostics.push_back(notSupportedIn(parameters.target, place, what));
}

FunctionId Resolver::instanceFor(FunctionId callee, std::vector<Item> arguments, llvm::SmallVectorImpl<ValueId>& values,
                                 const ir::Function& caller, Place place) {
  const ir::Function& original = source.functions[callee];
  std::vector<uint64_t> key = {callee.index};
  for (Item& argument : arguments)
    describe(argument, key, [&](ValueId& value) {
      key.push_back(caller.typeOf(value).index);
      values.push_back(value);
    });
  if (underWay.contains(callee)) {
    unsupported(place, "recursion, as of '" + original.name + "',");
    return {};
  }
  FunctionId& known = instances[key];
  if (known)
    return known;

  const TypeId result = legal.value(original.result).type;
  known = shader.module.functions.add({.name = original.name,
                                       .place = original.place,
                                       .result = result ? result : types.voidType(),
                                       .noInline = original.noInline,
                                       .fromLibrary = original.fromLibrary});
  ir::Builder out(types, shader.module.functions[known]);
  out.block = out.function.body = out.newBlock();
  for (const auto [argument, parameter, declared] :
       llvm::zip(arguments, original.blocks[original.body].parameters, original.parameters)) {
    const Name name = original.values[parameter].name;
    const bool isOwn = declared.passing == ir::Passing::Out || declared.passing == ir::Passing::InOut;
    describe(argument, key, [&](ValueId& value) {
      const TypeId type = caller.typeOf(value);
      if (types[type].kind == TypeKind::Pointer)
        out.function.parameters.push_back({types[type].element, isOwn ? ir::Passing::InOut : ir::Passing::Reference});
      else
        out.function.parameters.push_back({type});
      value = out.addParameter(out.block, type, name);
    });
  }
  underWay.insert(callee);
  // Messages name the user's line, not the library's.
  out.place = place;
  Rewriter(*this, original, out).body(arguments);
  underWay.erase(callee);
  return known;
}

void Resolver::addLengths() {
  for (uint32_t i = 0; i < source.globals.size(); ++i) {
    const ir::Global& global = source.globals[ir::GlobalId(i)];
    llvm::SmallVector<ValueId, 0> none;
    if (global.length && parameters.target == Target::Spirv)
      shader.lengths[global.length] = instanceFor(global.initializer, {}, none, {}, global.place);
    else if (global.length)
      unsupported(global.place, "an array whose length depends on a specialisation constant");
  }
}

void resolve(Job& job) {
  const std::vector<layout::StageInterface> interfaces = layout::layOutVaryings(job.source, job.parameters);
  Discoveries discoveries;
  for (;;) {
    Resolver resolver(job, discoveries);
    for (size_t i = 0; i < job.source.entryPoints.size(); ++i)
      if (job.source.entryPoints[i].stage != Stage::Patch)
        resolver.addEntryPoint(i, interfaces);
    resolver.addLengths();
    for (const layout::Parameter* passed : job.passed)
      resolver.shader.declared.push_back(resolver.descriptorGlobal(*passed));
    if (resolver.isStale)
      continue;

    llvm::append_range(job.diagnostics, resolver.diagnostics);
    job.faults = std::move(resolver.faults);
    job.shader = std::move(resolver.shader);
    return;
  }
}

} // namespace patois::shader
