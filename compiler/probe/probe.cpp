#include "compiler/probe/probe.h"

#include "analysis/ir/print.h"
#include "analysis/ir/walk.h"
#include "compiler/autodiff/by_value.h"
#include "compiler/autodiff/signatures.h"
#include "compiler/probe/freeze.h"
#include "compiler/transforms/passes.h"

#include <llvm/ADT/STLExtras.h>

namespace patois::probe {
using namespace ir;
using autodiff::Mode;
namespace {

constexpr size_t mostLeaves = 4096;

class Prober {
public:
  Prober(specialize::Specializer& specializer, FunctionId id)
      : specializer(specializer), session(specializer.differentiator.session()), tangents(session.tangents),
        module(specializer.module), types(module.types), id(id), function(module.functions[id]),
        driverId(module.functions.add({.name = bufferName, .place = function.place, .result = types.voidType()})),
        builder(types, module.functions[driverId]) {}

  llvm::Error describe() {
    if (!specializer.define(id))
      return llvm::Error::success();
    const auto nameOf = [&](int index) {
      return index < 0 ? "result" : function.values[function.blocks[function.body].parameters[index]].name.str();
    };
    for (const auto [index, parameter] : llvm::enumerate(function.parameters)) {
      if (parameter.passing == ir::Passing::Reference)
        return llvm::createStringError("'" + nameOf(static_cast<int>(index)) + "' is passed by reference");
      if (parameter.passing != ir::Passing::Out)
        addPort(nameOf(static_cast<int>(index)), parameter.type, parameter.differentiable, shape.inputs,
                shape.arguments);
    }
    for (const int output : autodiff::outputsOf(types, function))
      addPort(nameOf(output), typeOfOutput(output),
              output < 0 ? function.resultDifferentiable : function.parameters[output].differentiable, shape.outputs,
              shape.results);
    return problem.empty() ? llvm::Error::success() : llvm::createStringError(problem);
  }

  void build(llvm::ArrayRef<Action> actions) {
    Function& driver = builder.function;
    builder.block = driver.body = builder.newBlock();
    builder.place = function.place;
    const TypeId index = types.scalar(Scalar::UInt32);
    driver.parameters.push_back({.type = index});
    row = builder.intrinsic(index, Intrinsic::Multiply,
                            {builder.addParameter(driver.body, index),
                             builder.integer(Scalar::UInt32, static_cast<int64_t>(shape.rowLength()))});
    const TypeId bufferType = types.intern({.kind = TypeKind::Resource,
                                            .resource = ResourceKind::StructuredBuffer,
                                            .flavor = 1,
                                            .element = types.scalar(Scalar::Double),
                                            .name = "RWStructuredBuffer<double>"});
    const GlobalId global = module.globals.add({.name = bufferName, .type = bufferType, .place = function.place});
    buffer = builder.load(
        builder.emit(types.pointer(bufferType, AddressSpace::Device), Op::GlobalAddress, {}, {global.index}));
    if (llvm::is_contained(actions, Action::Perturb))
      freezer.emplace(session).start(builder, Freezer::Off);

    size_t at = 0;
    const InstId choice = builder.control(Op::Switch, {read(types.scalar(Scalar::Int32), at)}, actions.size() + 1);
    builder.append({.op = Op::Return, .flags = ByValue});
    for (size_t i = 0; i <= actions.size(); ++i) {
      builder.block = driver.insts[choice].blocks[i];
      if (i < actions.size()) {
        driver.insts[choice].immediates.push_back(static_cast<int64_t>(actions[i]));
        emit(actions[i]);
      }
      builder.exit(choice);
    }
    autodiff::passByPointer(module, driver);
    if (!specializer.defineReachable(driverId))
      return;
    if (freezer)
      freezer->freeze(id);
    addEntryPoint();
  }

  Shape shape;

private:
  TypeId typeOfOutput(int output) const { return output < 0 ? function.result : function.parameters[output].type; }

  void addPort(const std::string& name, TypeId type, bool isDifferentiable, std::vector<Leaf>& leaves,
               std::vector<Port>& ports) {
    const size_t first = leaves.size();
    addLeaves(name, type, isDifferentiable && tangents.typeOf(type), leaves);
    ports.push_back({name, typeName(types, type), first, leaves.size() - first});
  }

  void addLeaves(const std::string& name, TypeId id, bool isDifferentiable, std::vector<Leaf>& leaves) {
    const Type& type = types[id];
    if (type.kind > TypeKind::Struct || (type.kind == TypeKind::Array && type.count == 0) || tangents.isHandle(id))
      problem = "'" + name + "' has the type '" + typeName(types, id) + "', which is not plain data";
    else if (leaves.size() == mostLeaves)
      problem = "it takes or gives more than " + std::to_string(mostLeaves) + " numbers";
    else if (type.kind == TypeKind::Scalar)
      leaves.push_back({name, type.scalar, isDifferentiable});
    for (uint32_t i = 0; problem.empty() && i < elementCount(type); ++i) {
      const std::string part = type.kind == TypeKind::Struct                      ? "." + type.fields[i].name.str()
                               : type.kind == TypeKind::Vector && type.count <= 4 ? std::string{'.', "xyzw"[i]}
                                                                                  : "[" + std::to_string(i) + "]";
      addLeaves(name + part, elementType(type, i), isDifferentiable && tangents.partOf(id, i) >= 0, leaves);
    }
  }

  ValueId cell(size_t at) {
    const ValueId index = builder.intrinsic(builder.function.typeOf(row), Intrinsic::Add,
                                            {row, builder.integer(Scalar::UInt32, static_cast<int64_t>(at))});
    return builder.intrinsic(types.pointer(types.scalar(Scalar::Double), AddressSpace::Device),
                             Intrinsic::BufferElement, {buffer, index});
  }

  /// Each of these moves `at` past the leaves of the primal type.
  ValueId read(TypeId type, size_t& at) {
    if (types[type].kind == TypeKind::Scalar)
      return builder.intrinsic(type, Intrinsic::Convert, {builder.load(cell(at++))});
    llvm::SmallVector<ValueId> parts;
    for (uint32_t i = 0; i < elementCount(types[type]); ++i)
      parts.push_back(read(elementType(types[type], i), at));
    return builder.emit(type, Op::Construct, parts);
  }

  ValueId readTangent(TypeId type, size_t& at) {
    if (types[type].kind == TypeKind::Scalar || !tangents.typeOf(type))
      return read(type, at);
    ValueId whole = tangents.zero(builder, type);
    if (tangents.isOptional(type))
      whole = builder.emit(tangents.typeOf(type), Op::Insert, {whole, builder.integer(Scalar::Bool, 1)}, {0});
    for (uint32_t i = 0; i < elementCount(types[type]); ++i) {
      const ValueId element = readTangent(elementType(types[type], i), at);
      if (const int64_t part = tangents.partOf(type, i); part >= 0)
        whole = builder.emit(tangents.typeOf(type), Op::Insert, {whole, element}, {part});
    }
    return whole;
  }

  /// A value that is none leaves its cells alone.
  void write(TypeId type, ValueId value, bool isTangent, size_t& at) {
    if (types[type].kind == TypeKind::Scalar && value)
      builder.store(cell(at), builder.intrinsic(types.scalar(Scalar::Double), Intrinsic::Convert, {value}));
    at += types[type].kind == TypeKind::Scalar ? 1 : 0;
    for (uint32_t i = 0; i < elementCount(types[type]); ++i) {
      const int64_t part = isTangent ? tangents.partOf(type, i) : i;
      write(elementType(types[type], i), value && part >= 0 ? builder.extract(value, part) : ValueId(), isTangent, at);
    }
  }

  llvm::SmallVector<ValueId> readArguments(size_t at) {
    llvm::SmallVector<ValueId> arguments;
    for (const Parameter& parameter : function.parameters)
      arguments.push_back(parameter.passing == ir::Passing::Out ? builder.zero(parameter.type)
                                                                : read(parameter.type, at));
    return arguments;
  }

  void evaluate(size_t pointAt) {
    const auto results = autodiff::callByValue(builder, module, id, readArguments(pointAt));
    size_t at = shape.answerAt();
    for (const ValueId result : results)
      write(builder.function.typeOf(result), result, false, at);
  }

  void emit(Action action) {
    if (action == Action::Evaluate) {
      evaluate(Shape::pointAt);
    } else if (action != Action::Perturb) {
      differentiate(action == Action::Forward ? Mode::Forward : Mode::Backward);
    } else if (freezer) {
      freezer->start(builder, Freezer::Record);
      evaluate(Shape::pointAt);
      freezer->start(builder, Freezer::Replay);
      evaluate(shape.otherAt());
    }
  }

  void differentiate(Mode mode) {
    const FunctionId ruleId = session.derivativeOf(id, mode);
    const Function& rule = module.functions[ruleId];
    const auto counterparts = autodiff::counterpartsOf(tangents, function, rule, mode);
    const auto outputs = autodiff::outputsOf(types, function);
    const auto primals = readArguments(Shape::pointAt);
    llvm::SmallVector<int> inputs;
    for (const auto [index, parameter] : llvm::enumerate(function.parameters))
      if (parameter.passing != ir::Passing::Out)
        inputs.push_back(static_cast<int>(index));

    std::map<int, ValueId> seeds;
    size_t at = shape.otherAt();
    for (const int port : mode == Mode::Forward ? inputs : outputs)
      seeds[port] = readTangent(typeOfOutput(port), at);
    llvm::SmallVector<ValueId> arguments;
    for (const Parameter& parameter : rule.parameters)
      arguments.push_back(builder.zero(parameter.type));
    for (const auto [index, parameter, counterpart] : llvm::enumerate(function.parameters, counterparts)) {
      if (counterpart.index < 0)
        continue;
      ValueId& argument = arguments[counterpart.index];
      const ValueId seed = seeds[static_cast<int>(index)];
      if (!counterpart.hasDerivative)
        argument = primals[index];
      else if (mode == Mode::Backward && parameter.passing == ir::Passing::Out)
        argument = seed;
      else
        argument = builder.emit(rule.parameters[counterpart.index].type, Op::Construct,
                                {primals[index], seed ? seed : tangents.zero(builder, parameter.type)});
    }
    if (mode == Mode::Backward && autodiff::resultCarriesDerivative(tangents, function))
      arguments.back() = seeds[-1];

    const auto results = autodiff::callByValue(builder, module, ruleId, arguments);
    const auto given = autodiff::outputsOf(types, rule);
    at = shape.answerAt();
    for (const int port : mode == Mode::Forward ? outputs : inputs) {
      const bool isPair = port < 0 ? rule.result != function.result : counterparts[port].hasDerivative;
      const auto* found = llvm::find(given, port < 0 ? -1 : counterparts[port].index);
      write(typeOfOutput(port),
            isPair && found != given.end() ? builder.extract(results[found - given.begin()], 1) : ValueId(), true, at);
    }
  }

  void addEntryPoint() {
    const TypeId thread = types.vector(Scalar::UInt32, 3);
    const FunctionId entry =
        module.functions.add({.name = function.name,
                              .place = function.place,
                              .parameters = {{.type = thread, .semantic = Name("SV_DISPATCHTHREADID")}},
                              .result = types.voidType()});
    Builder out(types, module.functions[entry]);
    out.block = out.function.body = out.newBlock();
    out.place = function.place;
    const ValueId index = out.extract(out.addParameter(out.block, thread), 0);
    specializer.initializeGlobals(out);
    out.call(types.voidType(), driverId, {index});
    out.append({.op = Op::Return});
    module.entryPoints.push_back({entry});
  }

  specialize::Specializer& specializer;
  autodiff::Session& session;
  autodiff::Tangents& tangents;
  Module& module;
  TypeTable& types;
  FunctionId id;
  const Function& function;
  FunctionId driverId;
  Builder builder;
  std::string problem;
  std::optional<Freezer> freezer;
  ValueId buffer;
  /// The index of the thread's first cell.
  ValueId row;
};

bool holdsNarrowReal(const TypeTable& types, TypeId id) {
  const Type& type = types[id];
  return type.scalar == Scalar::Float || type.scalar == Scalar::Half ||
         (type.kind == TypeKind::Array && holdsNarrowReal(types, type.element)) ||
         llvm::any_of(type.fields, [&](const Field& field) { return holdsNarrowReal(types, field.type); });
}

} // namespace

llvm::Expected<Shape> addProbe(specialize::Specializer& specializer, FunctionId function,
                               llvm::ArrayRef<Action> actions) {
  Prober prober(specializer, function);
  if (llvm::Error error = prober.describe())
    return error;
  if (specializer.define(function))
    prober.build(actions);
  return std::move(prober.shape);
}

bool widenReals(Module& module) {
  bool readsBits = false;
  for (const FunctionId id : transforms::reachableFunctions(module)) {
    const Function& function = module.functions[id];
    forEachInst(function, function.body, [&](InstId each) {
      if (const Inst& inst = function.insts[each]; inst.op == Op::Intrinsic && inst.intrinsic == Intrinsic::BitCast)
        readsBits |= holdsNarrowReal(module.types, function.typeOf(inst.operands[0])) ||
                     holdsNarrowReal(module.types, function.typeOf(inst.results[0]));
    });
  }
  if (readsBits)
    return false;
  TypeTable wide;
  for (uint32_t i = 0; i < module.types.size(); ++i) {
    Type type = module.types[TypeId(i)];
    type.scalar = isReal(type.scalar) ? Scalar::Double : type.scalar;
    // Types that have become equal must keep their ids.
    type.term = TermId(i);
    wide.intern(type);
  }
  module.types = std::move(wide);
  return true;
}

} // namespace patois::probe
