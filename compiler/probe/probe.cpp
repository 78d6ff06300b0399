#include "compiler/probe/probe.h"

#include "analysis/ir/walk.h"
#include "compiler/autodiff/by_value.h"
#include "compiler/autodiff/outside_call.h"
#include "compiler/layout/layout.h"
#include "compiler/probe/freeze.h"
#include "compiler/probe/parameters.h"

#include <llvm/ADT/STLExtras.h>

namespace patois::probe {
using namespace ir;
using autodiff::Mode;
namespace {

Mode modeOf(Action action) { return action == Action::Forward ? Mode::Forward : Mode::Backward; }

class Prober {
public:
  Prober(specialize::Specializer& specializer, FunctionId id, const Shape& shape)
      : specializer(specializer), session(specializer.differentiator.session()), tangents(session.tangents),
        module(specializer.module), types(module.types), id(id), function(module.functions[id]), shape(shape),
        driverId(module.functions.add({.name = "__probe", .place = function.place, .result = types.voidType()})),
        builder(types, module.functions[driverId]) {}

  void build(llvm::ArrayRef<Action> actions, GlobalId threadIndex) {
    Function& driver = builder.function;
    builder.block = driver.body = builder.newBlock();
    builder.place = function.place;
    const TypeId index = types.scalar(Scalar::UInt32);
    driver.parameters.push_back({.type = index});
    const ValueId thread = builder.addParameter(driver.body, index);
    row = builder.intrinsic(index, Intrinsic::Multiply,
                            {thread, builder.integer(Scalar::UInt32, static_cast<int64_t>(shape.rowLength()))});
    buffer = loadParameter(builder, module, addBufferOfDoubles(module, rowsName));
    if (llvm::is_contained(actions, Action::Record))
      freezer.emplace(specializer, shape.threadCount()).begin(builder, thread);
    builder.store(addressOfStatic(builder, module, threadIndex), thread);
    setPresets();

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

private:
  TypeId typeOfOutput(int output) const { return output < 0 ? function.result : function.parameters[output].type; }

  void setPresets() {
    for (const Port& port : shape.ports) {
      if (port.kind != Port::Preset)
        continue;
      const bool isShared = module.globals[port.global].kind == GlobalKind::GroupShared;
      const TypeId pointer = types.pointer(port.held, isShared ? AddressSpace::GroupShared : AddressSpace::Thread);
      size_t at = Shape::pointAt + port.first;
      builder.store(builder.emit(pointer, Op::GlobalAddress, {}, {port.global.index}), read(port.held, at));
      if (isShared)
        waitForGroup();
    }
  }

  void waitForGroup() { builder.intrinsic(types.voidType(), Intrinsic::Barrier, {}); }

  uint32_t partCount(TypeId type) const { return types[type].kind > TypeKind::Struct ? 0 : elementCount(types[type]); }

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
    if (types[type].kind == TypeKind::Scalar)
      return read(type, at);
    if (!tangents.typeOf(type)) {
      write(type, {}, false, at);
      return {};
    }
    ValueId whole = tangents.zero(builder, type);
    if (tangents.isOptional(type))
      whole = builder.emit(tangents.typeOf(type), Op::Insert, {whole, builder.integer(Scalar::Bool, 1)}, {0});
    for (uint32_t i = 0; i < partCount(type); ++i) {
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
    if (layout::isBlock(types[type]))
      write(types[type].element, {}, false, at);
    for (uint32_t i = 0; i < partCount(type); ++i) {
      const int64_t part = isTangent ? tangents.partOf(type, i) : i;
      write(elementType(types[type], i), value && part >= 0 ? builder.extract(value, part) : ValueId(), isTangent, at);
    }
  }

  auto arguments() const {
    return llvm::make_filter_range(shape.ports, [](const Port& port) { return port.kind == Port::Argument; });
  }

  llvm::SmallVector<ValueId> readArguments() {
    llvm::SmallVector<ValueId> values;
    for (const Parameter& parameter : function.parameters)
      values.push_back(parameter.passing == ir::Passing::Out ? builder.zero(parameter.type) : ValueId());
    for (const Port& port : arguments()) {
      size_t at = Shape::pointAt + port.first;
      ValueId& value = values[port.index];
      value = port.global ? loadParameter(builder, module, port.global) : read(port.held, at);
      if (const TypeId type = function.parameters[port.index].type; type != port.held)
        value = builder.emit(type, Op::Wrap, {value}, {static_cast<int64_t>(types[type].fields.size()) - 1});
    }
    return values;
  }

  void emit(Action action) {
    if (action >= Action::Forward)
      return differentiate(modeOf(action));
    if (freezer && action != Action::Evaluate)
      freezer->enter(builder, action == Action::Record ? Freezer::Record : Freezer::Replay);
    size_t at = shape.answerAt();
    for (const ValueId result : autodiff::callByValue(builder, module, id, readArguments()))
      write(builder.function.typeOf(result), result, false, at);
  }

  void differentiate(Mode mode) {
    const auto primals = readArguments();
    if (mode == Mode::Backward && shape.runsBeforeBackward) {
      autodiff::callByValue(builder, module, id, primals);
      if (shape.threadCount() > 1)
        waitForGroup();
    }
    const llvm::SmallVector<Port, 4> inputs(arguments());
    const llvm::ArrayRef<Port> from = mode == Mode::Forward ? llvm::ArrayRef(inputs) : llvm::ArrayRef(shape.results);
    const llvm::ArrayRef<Port> to = mode == Mode::Forward ? llvm::ArrayRef(shape.results) : llvm::ArrayRef(inputs);

    autodiff::Derivatives seeds;
    for (const Port& port : from)
      if (size_t at = shape.otherAt() + port.first; port.held == typeOfOutput(port.index))
        seeds[port.index] = readTangent(port.held, at);

    autodiff::Derivatives found = autodiff::callDerivative(builder, session, module, id, mode, primals, seeds);
    for (const Port& port : to)
      if (size_t at = shape.answerAt() + port.first; found[port.index] && port.held == typeOfOutput(port.index))
        write(port.held, found[port.index], true, at);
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
    const ValueId place = out.addParameter(out.block, thread);
    ValueId index = out.extract(place, 2);
    for (const int64_t axis : {1, 0}) {
      const TypeId type = types[thread].element;
      index = out.intrinsic(type, Intrinsic::Multiply, {index, out.integer(Scalar::UInt32, shape.threads.at(axis))});
      index = out.intrinsic(type, Intrinsic::Add, {index, out.extract(place, axis)});
    }
    specializer.initializeGlobals(out);
    out.call(types.voidType(), driverId, {index});
    out.append({.op = Op::Return});
    module.entryPoints.push_back({.function = entry, .groupSize = shape.groupSize});
  }

  specialize::Specializer& specializer;
  autodiff::Session& session;
  autodiff::Tangents& tangents;
  Module& module;
  TypeTable& types;
  FunctionId id;
  const Function& function;
  const Shape& shape;
  FunctionId driverId;
  Builder builder;
  std::optional<Freezer> freezer;
  ValueId buffer;
  /// The index of the thread's first cell.
  ValueId row;
};

} // namespace

bool defineForActions(specialize::Specializer& specializer, FunctionId function, llvm::ArrayRef<Action> actions) {
  return specializer.defineReachable(function) && llvm::all_of(actions, [&](Action action) {
           return action < Action::Forward ||
                  specializer.defineReachable(
                      specializer.differentiator.session().derivativeOf(function, modeOf(action)));
         });
}

GlobalId addProbe(specialize::Specializer& specializer, FunctionId function, const Shape& shape,
                  llvm::ArrayRef<Action> actions) {
  Module& module = specializer.module;
  const GlobalId threadIndex =
      module.globals.add({.name = "__thread", .kind = GlobalKind::Static, .type = module.types.scalar(Scalar::UInt32)});
  Prober(specializer, function, shape).build(actions, threadIndex);
  return threadIndex;
}

} // namespace patois::probe
