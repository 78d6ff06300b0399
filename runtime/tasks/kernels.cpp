#include "runtime/tasks/kernels.h"

#include "analysis/ir/builder.h"
#include "analysis/ir/resources.h"
#include "analysis/ir/walk.h"
#include "runtime/data/kernel.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

namespace patois::tasks {

using ir::Intrinsic;
using ir::Op;

namespace {

/// Of a parameter's part, or of its address. Empty if the value may come from elsewhere.
std::string pathOf(const ir::Module& module, const ir::Function& function, ir::ValueId value) {
  const ir::Inst* inst = ir::definitionOf(function, value);
  if (inst && inst->op == Op::GlobalAddress) {
    const ir::Global& global = module.globals[ir::GlobalId(inst->immediates[0])];
    return global.kind == ir::GlobalKind::Parameter ? global.name : "";
  }
  if (inst && (inst->op == Op::Load || (inst->op == Op::Intrinsic && (inst->intrinsic == Intrinsic::BlockContents ||
                                                                      inst->intrinsic == Intrinsic::BitCast))))
    return pathOf(module, function, inst->operands[0]);
  if (!inst || (inst->op != Op::FieldAddress && inst->op != Op::Extract))
    return "";
  const ir::Type& operand = module.types[function.typeOf(inst->operands[0])];
  const ir::Type& whole = inst->op == Op::Extract ? operand : module.types[operand.element];
  const std::string path = whole.kind == ir::TypeKind::Struct ? pathOf(module, function, inst->operands[0]) : "";
  return path.empty() ? path : path + "." + whole.fields[inst->immediates[0]].name.str();
}

void addAccesses(const ir::Module& module, ir::FunctionId id, llvm::DenseSet<ir::FunctionId>& seen,
                 BufferAccesses& accesses) {
  const ir::Function& function = module.functions[id];
  if (!seen.insert(id).second || !function.body)
    return;
  ir::forEachInst(function, function.body, [&](ir::InstId instId) {
    const ir::Inst& inst = function.insts[instId];
    if (inst.op == Op::FieldAddress || inst.op == Op::ElementAddress)
      return;
    for (const auto [index, operand] : llvm::enumerate(inst.operands)) {
      const ir::Inst* element = ir::definedBy(function, ir::rootOf(function, operand), Intrinsic::BufferElement);
      const ir::Inst* source = element ? element : ir::definedBy(function, operand, Intrinsic::BufferCounter);
      if (!source)
        continue;
      const std::string path = pathOf(module, function, source->operands[0]);
      const bool isWritable = ir::traitsOf(module.types[function.typeOf(source->operands[0])]).isWritable;
      if (inst.op != Op::Store || index != 0)
        accesses.read.insert(path);
      // A callee that is given an element may only write it.
      if (element && (inst.op == Op::Load || inst.op == Op::Intrinsic) && !accesses.writes(path))
        accesses.readFirst.insert(path);
      if (inst.op != Op::Load && isWritable)
        accesses.written.insert(path);
    }
    if (inst.op == Op::Call)
      addAccesses(module, inst.callee, seen, accesses);
  });
}

using Seen = llvm::DenseSet<std::pair<const ir::Function*, ir::ValueId>>;

/// How many components of the value, or of the vectors in it, are used.
size_t axesUsed(const ir::Module& module, const ir::Function& function, ir::ValueId value, Seen& seen) {
  const ir::Type& type = module.types[function.typeOf(value)];
  size_t axes = 0;
  if ((type.kind != ir::TypeKind::Vector && type.kind != ir::TypeKind::Struct) ||
      !seen.insert({&function, value}).second)
    return axes;

  ir::forEachInst(function, function.body, [&](ir::InstId id) {
    const ir::Inst& inst = function.insts[id];
    const size_t position = llvm::find(inst.operands, value) - inst.operands.begin();
    if (position == inst.operands.size())
      return;
    const bool isElementwise = inst.op == Op::Intrinsic && ir::infoOf(inst.intrinsic).effect == ir::Effect::Elementwise;
    const ir::Function* callee = inst.op == Op::Call ? &module.functions[inst.callee] : nullptr;
    if (inst.op == Op::Extract && type.kind == ir::TypeKind::Vector)
      axes = std::max<size_t>(axes, inst.immediates[0] + 1);
    else if (inst.op == Op::Extract || isElementwise)
      axes = std::max(axes, axesUsed(module, function, inst.results[0], seen));
    else if (callee && callee->body)
      axes = std::max(axes, axesUsed(module, *callee, callee->blocks[callee->body].parameters[position], seen));
    else
      axes = std::max<size_t>(axes, type.count);
  });
  return axes;
}

} // namespace

size_t threadAxesOf(const ir::Module& module) {
  const ir::Function& entry = module.functions[module.entryPoints[0].function];
  size_t axes = 1;
  Seen seen;
  for (const ir::ValueId id : llvm::drop_end(entry.blocks[entry.body].parameters))
    axes = std::max(axes, axesUsed(module, entry, id, seen));
  return std::min<size_t>(axes, 3);
}

BufferAccesses findAccesses(const ir::Module& module) {
  BufferAccesses accesses;
  llvm::DenseSet<ir::FunctionId> seen;
  addAccesses(module, module.entryPoints[0].function, seen, accesses);
  return accesses;
}

void addThreadLimit(ir::Module& module) {
  ir::Function& entry = module.functions[module.entryPoints[0].function];
  const ir::TypeId triple = module.types.vector(Scalar::UInt32, 3);
  const ir::GlobalId global = module.globals.add({threadLimitName, ir::GlobalKind::Parameter, triple, entry.place});
  const std::vector<ir::InstId> rest = std::exchange(entry.blocks[entry.body].insts, {});
  ir::Builder out(module.types, entry, entry.body);
  out.place = entry.place;
  const ir::ValueId id = data::addThreadIdParameter(out);
  const ir::ValueId limit =
      out.load(out.emit(module.types.pointer(triple, ir::AddressSpace::Device), Op::GlobalAddress, {}, {global.index}));
  for (int64_t axis = 0; axis < 3; ++axis) {
    const ir::ValueId isInside = out.intrinsic(module.types.scalar(Scalar::Bool), Intrinsic::Less,
                                               {out.extract(id, axis), out.extract(limit, axis)});
    const ir::InstId choice = out.control(Op::If, {isInside}, 2);
    out.block = entry.insts[choice].blocks[0];
    out.exit(choice);
    out.block = entry.insts[choice].blocks[1];
    out.append({.op = Op::Return});
    out.block = entry.body;
  }
  llvm::append_range(entry.blocks[entry.body].insts, rest);
}

} // namespace patois::tasks
