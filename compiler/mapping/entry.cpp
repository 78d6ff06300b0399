#include "compiler/mapping/entry.h"

#include "compiler/autodiff/by_value.h"
#include "compiler/autodiff/outside_call.h"
#include "compiler/probe/parameters.h"

#include <llvm/ADT/STLExtras.h>

namespace patois::mapping {
using namespace ir;
using autodiff::Mode;
namespace {

/// Writes the function that one thread runs.
class Mapper {
public:
  Mapper(specialize::Specializer& specializer, FunctionId id, const Signature& signature, Mapping& mapping,
         Builder& out, ValueId thread)
      : specializer(specializer), session(specializer.differentiator.session()), tangents(session.tangents),
        module(specializer.module), id(id), signature(signature), mapping(mapping), out(out),
        streams(out, module, thread, mapping.rank) {}

  void run() {
    mapping.sizes = streams.sizes;
    const auto arguments = readArguments();
    if (mapping.mode)
      return differentiate(*mapping.mode, arguments);

    for (const auto [result, value] : llvm::zip(signature.results, autodiff::callByValue(out, module, id, arguments)))
      write(result, signature.outputs, value, false);
  }

private:
  ValueId defaultOf(const Parameter& parameter) {
    sema::Program& program = specializer.program;
    const TermId term = program.terms().named(parameter.defaulted, program[specializer.termOf(id)].args);
    return out.call(parameter.type, specializer.functionFor(term), {});
  }

  llvm::SmallVector<ValueId> readArguments() {
    llvm::SmallVector<ValueId> values;
    for (const ir::Parameter& parameter : module.functions[id].parameters)
      values.push_back(parameter.passing == ir::Passing::Out ? out.zero(parameter.type) : ValueId());
    for (const auto [index, parameter] : llvm::enumerate(signature.parameters))
      if (parameter.index >= 0)
        values[parameter.index] = mapping.takesDefault[index] ? defaultOf(parameter) : read(parameter);
    return values;
  }

  ValueId read(const Part& part) {
    if (part.global)
      return probe::loadParameter(out, module, part.global);
    if (part.leaf)
      return streams.read(mapping.inputs[*part.leaf], signature.inputs[*part.leaf], part.type);

    llvm::SmallVector<ValueId> parts;
    for (const Part& inner : part.parts)
      parts.push_back(read(inner));
    return out.emit(part.type, Op::Construct, parts);
  }

  /// None when nothing seeds it.
  ValueId readSeed(const Part& part, llvm::ArrayRef<Leaf> leaves) {
    if (part.leaf) {
      Stream& stream = mapping.seeds[*part.leaf];
      return stream.access == Access::Absent ? ValueId() : streams.read(stream, leaves[*part.leaf], part.type);
    }

    ValueId whole;
    const TypeId tangent = part.global ? TypeId() : tangents.typeOf(part.type);
    for (const auto [index, inner] : llvm::enumerate(part.parts)) {
      const int64_t place = tangent ? tangents.partOf(part.type, static_cast<int64_t>(index)) : -1;
      if (const ValueId seed = place < 0 ? ValueId() : readSeed(inner, leaves))
        whole = out.emit(tangent, Op::Insert, {whole ? whole : tangents.zero(out, part.type), seed}, {place});
    }
    if (whole && tangents.isOptional(part.type))
      whole = out.emit(tangent, Op::Insert, {whole, out.integer(Scalar::Bool, 1)}, {0});
    return whole;
  }

  /// A value that is none is zero.
  void write(const Part& part, llvm::ArrayRef<Leaf> leaves, ValueId value, bool isTangent) {
    if (part.leaf && mapping.answers[*part.leaf].access != Access::Absent)
      streams.write(mapping.answers[*part.leaf], leaves[*part.leaf], value ? value : out.zero(part.type));

    for (const auto [index, inner] : llvm::enumerate(part.parts)) {
      const auto own = static_cast<int64_t>(index);
      const int64_t place = !value || part.global ? -1 : isTangent ? tangents.partOf(part.type, own) : own;
      write(inner, leaves, place < 0 ? ValueId() : out.extract(value, place), isTangent);
    }
  }

  void differentiate(Mode mode, llvm::ArrayRef<ValueId> arguments) {
    const auto own =
        llvm::ArrayRef(signature.parameters).take_while([](const Parameter& each) { return each.index >= 0; });
    const llvm::ArrayRef results(signature.results);
    const bool isForward = mode == Mode::Forward;

    autodiff::Derivatives seeds;
    for (const Parameter& seeded : isForward ? own : results)
      seeds[seeded.index] = readSeed(seeded, isForward ? signature.inputs : signature.outputs);
    autodiff::Derivatives found = autodiff::callDerivative(out, session, module, id, mode, arguments, seeds);
    for (const Parameter& wanted : isForward ? results : own)
      write(wanted, isForward ? signature.outputs : signature.inputs, found[wanted.index], true);
  }

  specialize::Specializer& specializer;
  autodiff::Session& session;
  autodiff::Tangents& tangents;
  Module& module;
  FunctionId id;
  const Signature& signature;
  Mapping& mapping;
  Builder& out;
  StreamBuilder streams;
};

/// Gives it one parameter, and an empty body.
Builder startFunction(Module& module, FunctionId id, const ir::Parameter& parameter) {
  Builder out(module.types, module.functions[id]);
  out.block = out.function.body = out.newBlock();
  out.place = out.function.place;
  out.function.parameters.push_back(parameter);
  out.addParameter(out.block, parameter.type);
  return out;
}

} // namespace

bool addMappedEntry(specialize::Specializer& specializer, FunctionId function, const Signature& signature,
                    Mapping& mapping) {
  Module& module = specializer.module;
  if (mapping.mode &&
      !specializer.defineReachable(specializer.differentiator.session().derivativeOf(function, *mapping.mode)))
    return false;
  const Function model{.name = module.functions[function].name,
                       .place = module.functions[function].place,
                       .result = module.types.voidType(),
                       .forceInline = true};

  const FunctionId one = module.functions.add(model);
  Builder body = startFunction(module, one, {.type = module.types.scalar(Scalar::UInt32)});
  Mapper(specializer, function, signature, mapping, body, body.function.blocks[body.block].parameters[0]).run();
  body.append({.op = Op::Return, .flags = ByValue});
  autodiff::passByPointer(module, body.function);
  if (!specializer.defineReachable(one))
    return false;

  const FunctionId entry = module.functions.add(model);
  Builder out = startFunction(
      module, entry, {.type = module.types.vector(Scalar::UInt32, 3), .semantic = Name("SV_DISPATCHTHREADID")});
  const ValueId thread = out.extract(out.function.blocks[out.block].parameters[0], 0);
  specializer.initializeGlobals(out);
  out.call(model.result, one, {thread});
  out.append({.op = Op::Return});
  module.entryPoints.push_back({.function = entry, .groupSize = {threadsInGroup, 1, 1}});
  return true;
}

llvm::Error addDerivativeEntry(specialize::Specializer& specializer, TermId kernel, Mode mode) {
  Module& module = specializer.module;
  const FunctionId primal = specializer.functionFor(kernel);
  if (!specializer.defineReachable(primal))
    return llvm::Error::success();
  const FunctionId derivative = specializer.differentiator.session().derivativeOf(primal, mode);
  if (!specializer.defineReachable(derivative) || !specializer.addEntryPoint(kernel))
    return llvm::Error::success();

  const auto isSame = [](const ir::Parameter& a, const ir::Parameter& b) {
    return a.type == b.type && a.passing == b.passing;
  };
  if (!std::ranges::equal(module.functions[primal].parameters, module.functions[derivative].parameters, isSame))
    return llvm::createStringError("its derivative takes other parameters: mark its numbers 'no_diff'");

  Function& entry = module.functions[module.entryPoints[0].function];
  for (const InstId id : entry.blocks[entry.body].insts)
    if (Inst& inst = entry.insts[id]; inst.op == Op::Call && inst.callee == primal)
      inst.callee = derivative;
  return llvm::Error::success();
}

} // namespace patois::mapping
