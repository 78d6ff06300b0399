// Mistakes that show only in an instance. Each is an error if its code is still there once the module is optimised.
#include "analysis/ir/print.h"
#include "analysis/ir/walk.h"
#include "analysis/lower/lower.h"
#include "compiler/specialize/instantiator.h"
#include "compiler/transforms/passes.h"

#include <llvm/ADT/STLExtras.h>

namespace patois::specialize {

using ir::Op;
using ir::TypeKind;

namespace {

using Text = std::string;
constexpr Message<Text, Text> outOfBounds{30029, "the index {0} is outside '{1}'"};
constexpr Message<Text> shapesMisfit{30417, "the shapes and axes in '{0}' do not fit together"};
constexpr Message<Text> mixedOutputs{
    30118, "'{0}' gives a differentiable pointer and also has differentiable values; split it in two"};
constexpr Message<Text, Text> missingReturn{41009,
                                            "'{0}' can reach its end without returning a value, which {1} forbids"};
constexpr Message<Text, Text, Text> tooLargeForInterface{41019,
                                                         "'{0}' takes {1} bytes, but '[anyValueSize]' gives {2}"};
constexpr Message<Text, Text> sizesDiffer{41202, "'bit_cast' needs types of one size, not '{0}' and '{1}'"};
constexpr Message<> valueOfNone{41027, "this 'Optional' is always 'none', so it has no 'value'"};
constexpr Message<Text> noConformance{50100, "no type conforms to '{0}', so this call has nothing to run"};
constexpr Message<Text> dispatchesSpecialized{52008,
                                              "'{0}' is marked '[Specialize]', but this value may be of several types"};
constexpr Message<Text> abortArgument{55211, "'abort' takes scalars and vectors, not '{0}'"};
constexpr Message<> unsizedCount{56002, "this array has no size to give"};

/// An operation on shapes folds once its operands are known, unless they do not fit it.
TermId unfoldedShapeIn(sema::Program& program, TermId id) {
  const Term& term = program[id];
  if (term.kind == TermKind::Operation && static_cast<TermOp>(term.value) >= TermOp::ShapeConcat && !term.hasParameters)
    return id;
  for (const TermId part : term.args)
    if (const TermId found = unfoldedShapeIn(program, part))
      return found;
  return {};
}

/// In the natural layout; nothing for a type that has none.
std::optional<int64_t> sizeOf(sema::Program& program, TermId type) {
  const TermId query = program.terms().compound(TermKind::Operation, type, static_cast<int64_t>(TermOp::SizeOf));
  const Term& size = program[program.replace(query, type, type)];
  return size.kind == TermKind::Integer ? std::optional(size.value) : std::nullopt;
}

} // namespace

bool Instantiator::isStrict() const {
  return parent.options.isShader && parent.options.isForDevice && !parent.options.isLaunched;
}

void Instantiator::refuseIfReached(uint32_t code, const std::string& message) {
  const ir::BlockId outer = out.block;
  const ir::InstId choice = out.control(Op::If, {out.integer(Scalar::Bool, 0)}, 2);
  out.block = out.function.insts[choice].blocks[0];
  out.exit(choice);

  out.block = out.function.insts[choice].blocks[1];
  out.append(transforms::staticTrap(code, message, parent.origin));
  out.block = outer;
}

void Instantiator::checkMissingReturn() {
  if (!isStrict() || parent.options.target == Target::Hlsl || out.function.fromLibrary)
    return;

  parent.origin = out.function.place;
  refuseIfReached(missingReturn.code,
                  fillMessage(missingReturn.format, {out.function.name, infoOf(parent.options.target).title.str()}));
}

void Instantiator::checkExtract(const ir::Inst& inst, ValueId whole) {
  const bool isOfValue = inst.immediates[0] == 1 && program.builtinOf(termOf(inst.operands[0])) == Builtin::Optional;
  if (isStrict() && isOfValue && ir::definedBy(out.function, whole, Op::Zero) && !out.function.fromLibrary)
    refuseIfReached(valueOfNone.code, valueOfNone.format);
}

void Instantiator::checkIndex(ir::TypeId whole, ValueId index) {
  const ir::Type& array = types[whole];
  if (!isStrict() || array.kind != TypeKind::Array || array.count == 0 || out.function.fromLibrary)
    return;

  const std::optional<int64_t> known = ir::constantOf(out.function, index);
  if (known && static_cast<uint64_t>(*known) >= array.count)
    refuseIfReached(outOfBounds.code,
                    fillMessage(outOfBounds.format, {std::to_string(*known), ir::typeName(types, whole)}));
}

void Instantiator::checkDispatch(TermId interface, ValueId tag) {
  const Union* described = map.unionOf(map.of(interface));
  const DeclId decl = program[interface].decl;
  if (!isStrict() || !described || !decl)
    return;

  if (const Place attribute = program.attributeOf(decl, Attr::AnyValueSize))
    for (const TermId room : sema::integerArguments(program, decl, attribute))
      for (const TermId type : described->cases)
        if (const std::optional<int64_t> size = sizeOf(program, type); size > program[room].value)
          refuseIfReached(tooLargeForInterface.code,
                          fillMessage(tooLargeForInterface.format, {program.print(type), std::to_string(*size),
                                                                    std::to_string(program[room].value)}));

  const ir::Inst* read = tag ? ir::definedBy(out.function, tag, Op::Tag) : nullptr;
  const bool isKnown = read && ir::definedBy(out.function, read->operands[0], Op::Wrap);
  if (described->cases.empty())
    refuseIfReached(noConformance.code, fillMessage(noConformance.format, {program.print(interface)}));
  else if (described->cases.size() > 1 && !isKnown && program.attributeOf(decl, Attr::Specialize))
    refuseIfReached(dispatchesSpecialized.code, fillMessage(dispatchesSpecialized.format, {program.print(interface)}));
}

void Instantiator::checkCall(TermId callee, const Values& arguments) {
  if (const TermId shape = unfoldedShapeIn(program, callee))
    refuseIfReached(shapesMisfit.code, fillMessage(shapesMisfit.format, {program.print(shape)}));

  const Decl& decl = program[program[callee].decl];
  if (!program.isInLibrary(decl.place) || !parent.options.isForDevice)
    return checkOutputs(callee);

  if (decl.name == "getCount" && !arguments.empty() && shapeOf(arguments[0]).kind == TypeKind::Array &&
      program[program[callee].args.back()].value == unsizedLength && shapeOf(arguments[0]).count == 0)
    refuseIfReached(unsizedCount.code, unsizedCount.format);

  if (const llvm::ArrayRef<TermId> ends = program[callee].args;
      decl.name == "bit_cast" && !out.function.fromLibrary && isStrict()) {
    const std::optional<int64_t> to = sizeOf(program, ends[0]);
    const std::optional<int64_t> from = sizeOf(program, ends[1]);
    if (to && from && to != from)
      refuseIfReached(sizesDiffer.code,
                      fillMessage(sizesDiffer.format, {program.print(ends[1]), program.print(ends[0])}));
  }

  if (decl.name == "abort" && isStrict())
    for (const ValueId argument : llvm::drop_begin(arguments, arguments.empty() ? 0 : 1))
      if (const ir::Type& type = shapeOf(argument); type.kind == TypeKind::Struct)
        refuseIfReached(abortArgument.code, fillMessage(abortArgument.format, {type.name}));
}

void Instantiator::checkOutputs(TermId callee) {
  if (!isStrict() || !out.function.forwardDifferentiable || out.function.fromLibrary)
    return;

  const Signature signature = program.signatureOf(callee);
  bool givesPointer = false;
  bool hasValues = false;
  const auto note = [&](TermId type, bool isOutput) {
    const bool isPointer = program.conforms(type, program.libraryTerm("IDifferentiablePtrType"));
    givesPointer |= isPointer && isOutput;
    hasValues |= !isPointer;
  };

  for (const SignatureParameter& parameter : signature.parameters)
    if (parameter.differentiable)
      note(parameter.type, parameter.passing == Passing::Out || parameter.passing == Passing::InOut);
  if (signature.resultDifferentiable)
    note(signature.result, true);

  if (givesPointer && hasValues && signature.differentiability != Differentiability::None)
    refuseIfReached(mixedOutputs.code, fillMessage(mixedOutputs.format, {program.print(callee)}));
}

} // namespace patois::specialize
