// The passes from concrete IR to the legal form, and the instances of functions that the rewriter asks for.
#include "analysis/ir/clone.h"
#include "analysis/ir/walk.h"
#include "compiler/targets/shader/rewriter.h"
#include "compiler/transforms/function_passes.h"
#include "compiler/transforms/passes.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SetVector.h>

namespace patois::shader {

using ir::FunctionId;
using ir::Op;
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
                         address.isConstant, address.isCounter, address.global.index, address.matrix.index,
                         identity(address.varying), address.steps.size()});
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

/// Resources and pointers stay known only while they are values, or arguments.
bool mustInline(const ir::TypeTable& types, const ir::Function& function) {
  return layout::holdsResource(types, function.result) || types[function.result].kind == TypeKind::Pointer ||
         llvm::any_of(function.parameters, [&](const ir::Parameter& parameter) {
           return (parameter.passing != ir::Passing::In || function.fromLibrary) &&
                  layout::holdsResource(types, parameter.type);
         });
}

bool holds(const ir::TypeTable& types, TypeId whole, TypeId part) {
  const ir::Type& type = types[whole];
  return whole == part || (type.kind == TypeKind::Array && holds(types, type.element, part)) ||
         llvm::any_of(type.fields, [&](const ir::Field& field) { return holds(types, field.type, part); });
}

/// An instruction makes the same ray query or hit object each time, so a loop cannot fill an array with them.
void refuseObjectsOfLoops(Legalizer& legalizer, const ir::Function& function) {
  const ir::TypeTable& types = legalizer.source.types;
  const auto indexes = [&](ir::BlockId block, TypeId object) {
    bool found = false;
    ir::forEachInst(function, block, [&](ir::InstId id) {
      const ir::Inst& inst = function.insts[id];
      if ((inst.op == Op::ElementAddress || inst.op == Op::InsertAt) && !ir::constantOf(function, inst.operands[1]))
        found |= holds(types, types[function.typeOf(inst.results[0])].element, object);
    });
    return found;
  };
  ir::forEachInst(function, function.body, [&](ir::InstId outer) {
    const ir::Inst& loop = function.insts[outer];
    if (loop.op != Op::Loop)
      return;
    bool isRefused = false;
    ir::forEachInst(function, loop.blocks[0], [&](ir::InstId id) {
      const ir::Inst& inst = function.insts[id];
      if (inst.op == Op::Intrinsic && inst.intrinsic == ir::Intrinsic::NewObject && !isRefused)
        isRefused = indexes(loop.blocks[0], function.typeOf(inst.results[0]));
    });
    if (isRefused)
      legalizer.unsupported(loop.place,
                            "filling an array of ray queries or hit objects in a loop that is not unrolled");
  });
}

/// Arrays and matrices are indexed at run time only in memory.
void spillIndexing(ir::TypeTable& types, ir::Function& function) {
  ir::Builder out(types, function);
  ir::forEachBlock(function, function.body, [&](ir::BlockId block) {
    out.block = block;
    for (const ir::InstId id : std::exchange(function.blocks[block].insts, {})) {
      ir::Inst& inst = function.insts[id];
      if ((inst.op == Op::ExtractAt || inst.op == Op::InsertAt) &&
          types[function.typeOf(inst.operands[0])].kind != TypeKind::Vector) {
        out.place = inst.place;
        const ValueId whole = out.variable(function.typeOf(inst.operands[0]));
        out.store(whole, inst.operands[0]);
        const ValueId element = out.elementAddress(whole, inst.operands[1]);
        if (inst.op == Op::InsertAt)
          out.store(element, inst.operands[2]);
        inst.operands = {inst.op == Op::InsertAt ? whole : element};
        inst.op = Op::Load;
      }
      function.blocks[block].insts.push_back(id);
    }
  });
}

std::vector<ir::GlobalId> usedGlobals(const ir::Module& module, const ir::EntryPoint& entry) {
  llvm::SetVector<FunctionId> functions;
  std::set<ir::GlobalId> globals(entry.groupSizeConstants.begin(), entry.groupSizeConstants.end());
  globals.erase(ir::GlobalId());
  functions.insert(entry.function);
  for (size_t i = 0; i < functions.size(); ++i) {
    const ir::Function& function = module.functions[functions[i]];
    ir::forEachInst(function, function.body, [&](ir::InstId id) {
      if (const ir::Inst& inst = function.insts[id]; inst.op == Op::Call)
        functions.insert(inst.callee);
      else if (inst.op == Op::GlobalAddress)
        globals.emplace(inst.immediates[0]);
    });
  }
  return {globals.begin(), globals.end()};
}

void finish(Legalizer& legalizer) {
  Shader& shader = legalizer.shader;
  transforms::Effects effects(shader.module);
  const transforms::Context context{shader.module, effects};
  for (const FunctionId id : transforms::reachableFunctions(shader.module)) {
    ir::Function& function = shader.module.functions[id];
    transforms::cleanUp(context, function);
    transforms::spillIndexedArrays(context, function);
    spillIndexing(shader.module.types, function);
    limitExits(shader.module.types, function);
  }
  for (const ir::EntryPoint& entry : shader.module.entryPoints)
    for (const ir::GlobalId global : shader.used.emplace_back(usedGlobals(shader.module, entry)))
      if (const auto fault = legalizer.faults.find(global); fault != legalizer.faults.end())
        legalizer.diagnostics.push_back(fault->second);
}

/// With the initializers of specialisation constants, whose defaults must fold.
void optimize(ir::Module& module) {
  const size_t count = module.entryPoints.size();
  for (uint32_t i = 0; i < module.globals.size(); ++i)
    if (const FunctionId initializer = module.globals[ir::GlobalId(i)].initializer)
      module.entryPoints.push_back({initializer});
  transforms::optimizeValues(module, [&](const ir::Function& function) { return mustInline(module.types, function); });
  module.entryPoints.resize(count);
}

} // namespace

std::vector<std::string> targetNames(layout::Target target) {
  return {target == layout::Target::Spirv ? "spirv" : target == layout::Target::Wgsl ? "wgsl" : "hlsl"};
}

Diagnostic unsupported(layout::Target target, Place place, const llvm::Twine& what) {
  constexpr Message<std::string, std::string> notSupported{92001, "{0} is not supported in {1}"};

  return {.code = notSupported.code,
          .place = place,
          .message = fillMessage(notSupported.format, {what.str(), layout::nameOf(target)})};
}

Legalizer::Legalizer(const ir::Module& source, const layout::ProgramLayout& parameters, const TargetOptions& options,
                     Discoveries& discoveries)
    : source(source), parameters(parameters), options(options), discoveries(discoveries),
      shader{.module = {.types = source.types}}, types(shader.module.types), legal(types, parameters.rowMajorMatrices) {
  for (const layout::Parameter& scope : parameters.scopes) {
    descriptions[&scope] = {scope.name.str()};
    nameParameters(scope.parts[0], "", false);
  }
}

void Legalizer::unsupported(Place place, const llvm::Twine& what) {
  diagnostics.push_back(shader::unsupported(parameters.target, place, what));
}

FunctionId Legalizer::instanceFor(FunctionId callee, std::vector<Item> arguments,
                                  llvm::SmallVectorImpl<ValueId>& values, const ir::Function& caller, Place place) {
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

void Legalizer::addLengths() {
  for (uint32_t i = 0; i < source.globals.size(); ++i) {
    const ir::Global& global = source.globals[ir::GlobalId(i)];
    const std::optional<uint32_t> term = global.attributes.number("length");
    llvm::SmallVector<ValueId, 0> none;
    if (term && parameters.target == layout::Target::Spirv)
      shader.lengths[TermId(*term)] = instanceFor(global.initializer, {}, none, {}, global.place);
    else if (term)
      unsupported(global.place, "an array whose length depends on a specialisation constant");
  }
}

Shader legalize(ir::Module& source, const layout::ProgramLayout& parameters, const TargetOptions& options,
                Diagnostics& diagnostics) {
  optimize(source);
  if (options.floatingPoint == "fast" && transforms::relaxReals(source))
    optimize(source);
  const std::vector<layout::StageInterface> interfaces = layout::layOutVaryings(source);
  Discoveries discoveries;
  for (;;) {
    Legalizer legalizer(source, parameters, options, discoveries);
    for (size_t i = 0; i < source.entryPoints.size(); ++i)
      if (source.entryPoints[i].stage != "patch")
        legalizer.addEntryPoint(i, interfaces);
    legalizer.addLengths();
    if (legalizer.isStale)
      continue;
    for (const FunctionId function : transforms::reachableFunctions(source))
      refuseObjectsOfLoops(legalizer, source.functions[function]);
    if (!hasErrors(legalizer.diagnostics))
      finish(legalizer);
    llvm::append_range(diagnostics, legalizer.diagnostics);
    return std::move(legalizer.shader);
  }
}

} // namespace patois::shader
