#include "compiler/probe/slope.h"

#include "analysis/ir/builder.h"
#include "analysis/ir/resources.h"
#include "analysis/ir/walk.h"
#include "analysis/lower/drops.h"
#include "compiler/autodiff/session.h"
#include "compiler/layout/layout.h"
#include "compiler/probe/slope_rules.h"
#include "compiler/transforms/passes.h"

#include <llvm/ADT/STLExtras.h>

namespace patois::probe {

using namespace ir;

namespace {

constexpr Message<std::string> notFollowed{93002, "{0}, where the picture's derivative cannot follow yet"};

/// One real within a parameter.
struct Uniform {
  GlobalId global;
  /// The innermost block around it, if there is one.
  TypeId block;
  /// From that block's contents, or else from the global.
  std::vector<int64_t> steps;
};

/// Takes `.name` or `[index]` off the path. None when the type has no such part.
std::optional<int64_t> takeStep(const Type& type, llvm::StringRef& path) {
  int64_t index = 0;
  if (path.consume_front("[")) {
    if (path.consumeInteger(10, index) || !path.consume_front("]") || type.kind == TypeKind::Struct)
      return std::nullopt;
  } else {
    path.consume_front(".");
    const llvm::StringRef name = path.take_until([](char c) { return c == '.' || c == '['; });
    path = path.drop_front(name.size());
    index =
        type.kind == TypeKind::Vector && name.size() == 1 ? static_cast<int64_t>(llvm::StringRef("xyzw").find(name[0]))
        : type.kind == TypeKind::Struct
            ? llvm::find_if(type.fields, [&](const Field& field) { return field.name == name; }) - type.fields.begin()
            : -1;
  }
  const bool hasParts = type.kind >= TypeKind::Vector && type.kind <= TypeKind::Struct;
  return hasParts && index >= 0 && index < elementCount(type) ? std::optional(index) : std::nullopt;
}

std::optional<Uniform> follow(const Module& module, GlobalId global, llvm::StringRef path) {
  Uniform uniform{global};
  for (TypeId type = module.globals[global].type;;) {
    if (layout::isBlock(module.types[type])) {
      uniform = {global, type};
      type = module.types[type].element;
    } else if (path.empty()) {
      const bool isOneReal = module.types[type].kind == TypeKind::Scalar && isReal(module.types[type].scalar);
      return isOneReal ? std::optional(uniform) : std::nullopt;
    } else if (const std::optional<int64_t> step = takeStep(module.types[type], path)) {
      type = elementType(module.types[type], uniform.steps.emplace_back(*step));
    } else {
      return std::nullopt;
    }
  }
}

/// The members of a `cbuffer` go by their own names too.
std::optional<Uniform> findUniform(const Module& module, llvm::StringRef path) {
  const llvm::StringRef name = path.take_until([](char c) { return c == '.' || c == '['; });
  std::optional<Uniform> member;
  for (uint32_t i = 0; i < module.globals.size(); ++i) {
    const Global& global = module.globals[GlobalId(i)];
    if (global.kind == GlobalKind::Parameter && global.name == name)
      return follow(module, GlobalId(i), path.drop_front(name.size()));
    if (global.kind == GlobalKind::Parameter && !member && layout::isBlock(module.types[global.type]))
      member = follow(module, GlobalId(i), path);
  }
  return member;
}

bool isPicture(const TypeTable& types, TypeId id) {
  const Type& type = types[types[id].kind == TypeKind::Pointer ? types[id].element : id];
  return type.kind == TypeKind::Resource && type.resource == ResourceKind::Texture && traitsOf(type).isWritable;
}

/// For each `static` or `groupshared` variable of reals, another of its type that holds its derivative.
using Shadows = std::map<GlobalId, GlobalId>;

/// Starts the derivative wherever a function reads the uniform, and shows it wherever one writes the picture.
class Marker {
public:
  Marker(specialize::Specializer& specializer, SlopeRules& rules, const Uniform& uniform, Shadows& shadows,
         Function& function)
      : specializer(specializer), types(specializer.module.types), rules(rules), uniform(uniform), shadows(shadows),
        function(function), out(types, function) {}

  void run(bool isEntry) {
    std::vector<BlockId> blocks;
    forEachBlock(function, function.body, [&](BlockId block) { blocks.push_back(block); });
    for (const BlockId block : blocks)
      for (const InstId id : std::exchange(function.blocks[block].insts, {})) {
        Inst& inst = function.insts[id];
        out.block = block;
        out.place = inst.place;
        if (inst.op == Op::Return && isEntry)
          showOutputs(inst);
        else if (inst.op == Op::Intrinsic)
          markIntrinsic(inst);

        function.blocks[block].insts.push_back(id);
        if (inst.op == Op::Load)
          markLoad(inst);
        else if (inst.op == Op::Store)
          markStore(inst);
        else if (inst.op == Op::Call)
          checkEscapes(inst.operands);
      }
  }

private:
  /// How far along the uniform's steps an address is, and the indices that must be the uniform's for that.
  struct Approach {
    size_t steps = 0;
    std::vector<std::pair<ValueId, int64_t>> indices;
  };

  void refuse(const std::string& what) {
    specializer.diagnostics.push_back(
        {.code = notFollowed.code, .place = out.place, .message = fillMessage(notFollowed.format, {what})});
  }

  /// The parameter that a value or an address is plainly a part of.
  std::optional<GlobalId> sourceOf(ValueId value) const {
    const Inst* inst = definitionOf(function, value);
    if (inst && inst->op == Op::GlobalAddress)
      return GlobalId(inst->immediates[0]);
    const bool isPart =
        inst && (inst->op == Op::Load || inst->op == Op::FieldAddress || inst->op == Op::ElementAddress ||
                 inst->op == Op::Extract || definedBy(function, value, Intrinsic::BlockContents));
    return isPart ? sourceOf(inst->operands[0]) : std::nullopt;
  }

  std::optional<Approach> approachOf(ValueId address) const {
    const Inst* inst = definitionOf(function, address);
    if (!inst)
      return std::nullopt;
    if (inst->op != Op::FieldAddress && inst->op != Op::ElementAddress) {
      const bool isBlock =
          definedBy(function, address, Intrinsic::BlockContents) && function.typeOf(inst->operands[0]) == uniform.block;
      const bool isStart = uniform.block ? isBlock : inst->op == Op::GlobalAddress;
      return isStart && sourceOf(address).value_or(uniform.global) == uniform.global ? std::optional(Approach())
                                                                                     : std::nullopt;
    }

    std::optional<Approach> approach = approachOf(inst->operands[0]);
    if (!approach || approach->steps == uniform.steps.size())
      return std::nullopt;
    const int64_t wanted = uniform.steps[approach->steps++];
    if (inst->op == Op::ElementAddress)
      approach->indices.emplace_back(inst->operands[1], wanted);
    return inst->op == Op::ElementAddress || inst->immediates[0] == wanted ? approach : std::nullopt;
  }

  ValueId seeded(ValueId value, llvm::ArrayRef<int64_t> steps, const Approach& approach) {
    const TypeId type = function.typeOf(value);
    if (!steps.empty())
      return out.emit(type, Op::Insert, {value, seeded(out.extract(value, steps[0]), steps.drop_front(), approach)},
                      {steps[0]});

    ValueId result = out.call(type, rules.seeding(type), value);
    for (const auto& [index, wanted] : approach.indices) {
      const ValueId isMeant = out.intrinsic(types.scalar(Scalar::Bool), Intrinsic::Equal,
                                            {index, out.integer(types[function.typeOf(index)].scalar, wanted)});
      result = out.intrinsic(type, Intrinsic::Select, {isMeant, result, value});
    }
    return result;
  }

  bool carries(TypeId type) {
    return types[type].kind != TypeKind::Union && types[type].kind < TypeKind::Pointer && rules.tangentOf(type).type;
  }

  /// The global that an address is in, if that has a shadow. A table of constants needs none.
  std::optional<GlobalId> shadowedBy(ValueId address) {
    const Inst* root = definedBy(function, rootOf(function, address), Op::GlobalAddress);
    if (!root || !carries(types[function.typeOf(address)].element))
      return std::nullopt;
    const GlobalId id(root->immediates[0]);
    const Global& global = specializer.module.globals[id];
    const bool isTable = global.isConstant && types[global.type].kind == TypeKind::Array;
    return global.kind == GlobalKind::Parameter || isTable ? std::nullopt : std::optional(id);
  }

  ValueId shadowAddress(ValueId address, GlobalId global) {
    Inst copy = *definitionOf(function, address);
    copy.results.clear();
    if (copy.op != Op::GlobalAddress) {
      copy.operands[0] = shadowAddress(copy.operands[0], global);
    } else {
      if (!shadows.contains(global))
        shadows[global] = specializer.module.globals.add(specializer.module.globals[global]);
      copy.immediates[0] = shadows[global].index;
    }
    return out.emit(function.typeOf(address), std::move(copy));
  }

  ValueId joined(ValueId value, ValueId derivative) {
    const TypeId id = function.typeOf(value);
    if (types[id].kind <= TypeKind::Matrix)
      return out.call(id, rules.joining(id), {value, derivative});

    for (uint32_t i = 0; i < elementCount(types[id]); ++i)
      if (carries(elementType(types[id], i)))
        value = out.emit(id, Op::Insert, {value, joined(out.extract(value, i), out.extract(derivative, i))}, {i});
    return value;
  }

  /// The load's uses see the value with its derivative.
  void markLoad(Inst& load) {
    const std::optional<Approach> approach = approachOf(load.operands[0]);
    const std::optional<GlobalId> shadowed = shadowedBy(load.operands[0]);
    if (!approach && !shadowed)
      return;

    const ValueId used = load.results[0];
    const ValueId plain = load.results[0] = function.values.add(function.values[used]);
    const ValueId last = approach ? seeded(plain, llvm::ArrayRef(uniform.steps).drop_front(approach->steps), *approach)
                                  : joined(plain, out.load(shadowAddress(load.operands[0], *shadowed)));
    function.values[used].definition = out.append({.op = Op::Zero, .results = {used}});
    passThrough.emplace_back(used, last);
  }

  void markStore(const Inst& store) {
    checkEscapes(store.operands[1]);
    if (const std::optional<GlobalId> shadowed = shadowedBy(store.operands[0]))
      out.store(shadowAddress(store.operands[0], *shadowed), shown(store.operands[1], false));
  }

  void checkEscapes(llvm::ArrayRef<ValueId> values) {
    for (const ValueId value : values)
      if (types[function.typeOf(value)].kind == TypeKind::Pointer && (approachOf(value) || shadowedBy(value)))
        refuse("a global is passed by its address");
  }

  void markIntrinsic(Inst& inst) {
    // Only the user ends a derivative here.
    if (inst.intrinsic == Intrinsic::Detach && lower::dropAt(inst) && !lower::isAskedFor(lower::dropAt(inst)))
      passThrough.emplace_back(inst.results[0], inst.operands[0]);
    if (inst.operands.empty() || !isPicture(types, function.typeOf(inst.operands[0])))
      return;
    if (inst.intrinsic == Intrinsic::TextureStore)
      inst.operands.back() = shown(inst.operands.back());
    else if (inst.intrinsic == Intrinsic::TextureLoad || inst.intrinsic == Intrinsic::TexelAddress)
      refuse("a texel of the picture is read, or written in part");
  }

  /// Of a struct that is an output, only the fields that are targets.
  ValueId shown(ValueId value, bool isOutput = true) {
    const TypeId id = function.typeOf(value);
    const Type& type = types[id];
    if (type.kind >= TypeKind::Scalar && type.kind <= TypeKind::Matrix)
      return isReal(type.scalar) ? out.call(id, rules.showing(id), value) : out.zero(id);
    if (!carries(id))
      return value;

    for (uint32_t i = 0; i < elementCount(type); ++i)
      if (!isOutput || type.kind != TypeKind::Struct || isTarget(type.fields[i].attributes))
        value = out.emit(id, Op::Insert, {value, shown(out.extract(value, i), isOutput)}, {i});
    return value;
  }

  static bool isTarget(const Attributes& attributes) {
    const llvm::StringRef semantic = attributes.word(Attr::Semantic);
    return !semantic.starts_with("SV_") || semantic.starts_with("SV_TARGET");
  }

  void showOutputs(Inst& exit) {
    for (const auto [parameter, address] : llvm::zip(function.parameters, function.blocks[function.body].parameters))
      if (parameter.passing == ir::Passing::Out && isTarget(parameter.attributes))
        out.store(address, shown(out.load(address)));
    for (ValueId& result : exit.operands)
      result = shown(result);
  }

  specialize::Specializer& specializer;
  TypeTable& types;
  SlopeRules& rules;
  const Uniform& uniform;
  Shadows& shadows;
  Function& function;
  Builder out;

public:
  /// Values that are to be replaced by others.
  std::vector<std::pair<ValueId, ValueId>> passThrough;
};

void replaceUses(Function& function, llvm::ArrayRef<std::pair<ValueId, ValueId>> replacements) {
  const llvm::DenseMap<ValueId, ValueId> byValue(replacements.begin(), replacements.end());
  forEachInst(function, function.body, [&](InstId id) {
    for (ValueId& operand : function.insts[id].operands)
      while (byValue.contains(operand))
        operand = byValue.at(operand);
  });
}

/// A `no_diff` counts only in a function that says that it is differentiable.
void promote(Function& function, SlopeRules& rules, bool isEntry) {
  const bool wasDifferentiable = function.forwardDifferentiable || function.backwardDifferentiable;
  for (Parameter& parameter : function.parameters)
    parameter.differentiable =
        !isEntry && (parameter.differentiable || !wasDifferentiable || rules.isPromoted(parameter.type));
  function.resultDifferentiable =
      !isEntry && (function.resultDifferentiable || !wasDifferentiable || rules.isPromoted(function.result));
  // Unmarked, it is searched for lost derivatives as it is differentiated.
  function.forwardDifferentiable = function.backwardDifferentiable = false;
}

bool defineAll(autodiff::Session& session, FunctionId id, llvm::DenseSet<FunctionId>& seen) {
  if (!seen.insert(id).second)
    return true;
  if (!session.define(id))
    return false;

  std::vector<FunctionId> callees;
  const Function& function = session.module.functions[id];
  forEachInst(function, function.body, [&](InstId each) {
    if (function.insts[each].op == Op::Call)
      callees.push_back(function.insts[each].callee);
  });
  return llvm::all_of(callees, [&](FunctionId callee) { return defineAll(session, callee, seen); });
}

} // namespace

llvm::Error drawSlope(specialize::Specializer& specializer, llvm::StringRef path) {
  Module& module = specializer.module;
  const EntryPoint entry = module.entryPoints[0];
  if (module.entryPoints.size() != 1 || (entry.stage != Stage::Fragment && entry.stage != Stage::Compute))
    return llvm::createStringError("a derivative is drawn of one fragment shader or kernel: choose it with -entry");
  const std::optional<Uniform> uniform = findUniform(module, path);
  if (!uniform)
    return llvm::createStringError("'" + path + "' does not name one real number of a uniform");

  SlopeRules rules(specializer);
  autodiff::Differentiator differentiator(module, rules, specializer.diagnostics);
  autodiff::Session& session = differentiator.session();
  Shadows shadows;
  for (const FunctionId id : transforms::reachableFrom(module, entry.function)) {
    Function& function = module.functions[id];
    const bool writesPicture = llvm::any_of(
        function.parameters, [&](const Parameter& parameter) { return isPicture(module.types, parameter.type); });
    const bool isBuilt = function.fromLibrary && !writesPicture && !rules.isPromoted(function.result);
    if (isBuilt || function.derivativeIsZero || rules.isCustom(id))
      continue;

    Marker marker(specializer, rules, *uniform, shadows, function);
    marker.run(id == entry.function);
    replaceUses(function, marker.passThrough);
    promote(function, rules, id == entry.function);
    session.customForwards.insert(id);
  }

  // What shows a derivative must run although nothing that has one uses its result.
  for (const FunctionId showing : rules.showings())
    session.tables(autodiff::Mode::Forward).hiddenFlows[showing] = autodiff::HiddenFlow::Sink;

  const FunctionId slope = differentiator.forward(entry.function);
  llvm::DenseSet<FunctionId> seen;
  if (hasErrors(specializer.diagnostics) || !defineAll(session, slope, seen))
    return llvm::Error::success();

  // Nothing that it takes or gives has a derivative, so it has the entry point's signature.
  Function& function = module.functions[entry.function];
  std::string name = std::move(function.name);
  function = module.functions[slope];
  function.name = std::move(name);
  return llvm::Error::success();
}

} // namespace patois::probe
