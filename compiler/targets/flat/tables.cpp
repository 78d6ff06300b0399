#include "compiler/targets/flat/tables.h"

#include "analysis/ir/walk.h"
#include "compiler/transforms/passes.h"
#include "compiler/transforms/variables.h"

#include <llvm/ADT/APFloat.h>
#include <llvm/ADT/STLExtras.h>

#include <cstring>

namespace patois::flat {
namespace {

/// In bytes. A shorter array may well stay in registers.
constexpr int64_t smallestTable = 65;

void writeScalar(const Cell& cell, int64_t value, char* bytes) {
  auto bits = static_cast<uint64_t>(value);
  if (cell.type == Type::Half || cell.type == Type::Float) {
    llvm::APFloat real(llvm::bit_cast<double>(value));
    bool isInexact = false;
    real.convert(cell.type == Type::Half ? llvm::APFloat::IEEEhalf() : llvm::APFloat::IEEEsingle(),
                 llvm::APFloat::rmNearestTiesToEven, &isInexact);
    bits = real.bitcastToAPInt().getZExtValue();
  }
  std::memcpy(bytes + cell.offset, &bits, bytesOf(cell.stored));
}

/// Only numbers are all zero bits when they are zero.
bool isNumeric(Cells& cells, llvm::ArrayRef<Cell> places) {
  return llvm::all_of(places, [&](const Cell& cell) {
    return cell.array ? isNumeric(cells, cells.of(cells.layout.types[cell.array].element))
                      : !cell.tagOf && !isAddress(cell.type);
  });
}

} // namespace

Tables::Tables(const ir::Module& module, Cells& cells, std::vector<std::string>& contents)
    : module(module), cells(cells), contents(contents) {
  for (const ir::FunctionId id : transforms::reachableFunctions(module))
    if (module.functions[id].body)
      findIn(module.functions[id]);
}

std::optional<size_t> Tables::of(ir::GlobalId global) const {
  const auto found = globals.find(global);
  return found == globals.end() ? std::nullopt : std::optional(found->second);
}

std::optional<size_t> Tables::of(const ir::Inst& inst) const {
  const auto found = insts.find(&inst);
  return found == insts.end() ? std::nullopt : std::optional(found->second);
}

void Tables::findIn(const ir::Function& function) {
  std::vector<const ir::Inst*> all;
  llvm::DenseMap<ir::ValueId, unsigned> stores;
  bool hasLongArray = false;
  ir::forEachInst(function, function.body, [&](ir::InstId id) {
    const ir::Inst& inst = *all.emplace_back(&function.insts[id]);
    if (inst.op == ir::Op::Store)
      ++stores[ir::rootOf(function, inst.operands[0])];
    hasLongArray |= inst.op == ir::Op::Construct && isLong(function.typeOf(inst.results[0]));
  });
  if (!hasLongArray)
    return;

  const llvm::DenseSet<ir::ValueId> escaping = transforms::escapingVariables(module.types, function);
  // Whether a table can stand for the place that the store fills, because nothing else writes there.
  const auto standsFor = [&](const ir::Inst& store) {
    const ir::ValueId address = store.operands[0];
    const ir::Inst* variable = ir::definedBy(function, address, ir::Op::Variable);
    const ir::Inst* global = ir::definedBy(function, address, ir::Op::GlobalAddress);
    const bool isConstant = global ? module.globals[ir::GlobalId(global->immediates[0])].isConstant
                                   : variable && stores[address] == 1 && !escaping.contains(address);
    const auto table = isConstant ? tableFor(function, store.operands[1]) : std::nullopt;
    if (table)
      (global ? globals[ir::GlobalId(global->immediates[0])] : insts[variable]) = *table;
    return table.has_value();
  };
  llvm::DenseSet<ir::ValueId> needed;
  for (const ir::Inst* inst : llvm::reverse(all)) {
    const bool constructs = inst->op == ir::Op::Construct;
    if (constructs ? !needed.contains(inst->results[0]) : inst->op == ir::Op::Store && standsFor(*inst))
      replaced.insert(inst);
    else if (const auto table = constructs ? tableFor(function, inst->results[0]) : std::nullopt)
      insts[inst] = *table;
    else
      needed.insert(inst->operands.begin(), inst->operands.end());
  }
}

bool Tables::isLong(ir::TypeId type) const {
  return module.types[type].kind == ir::TypeKind::Array && cells.sizeOf(type) >= smallestTable;
}

std::optional<size_t> Tables::tableFor(const ir::Function& function, ir::ValueId value) {
  const ir::TypeId type = function.typeOf(value);
  if (!isLong(type) || !ir::definedBy(function, value, ir::Op::Construct))
    return std::nullopt;
  std::string bytes(cells.sizeOf(type), '\0');
  if (!write(function, value, cells.of(type), bytes.data()))
    return std::nullopt;
  const auto [known, isNew] = numbers.try_emplace(bytes, contents.size());
  if (isNew)
    contents.push_back(std::move(bytes));
  return known->second;
}

/// `places` are the value's cells. False when it is not made of constants.
bool Tables::write(const ir::Function& function, ir::ValueId value, llvm::ArrayRef<Cell> places, char* bytes) {
  const ir::Inst* inst = ir::definitionOf(function, value);
  const ir::Type& type = module.types[function.typeOf(value)];
  if (!inst)
    return false;
  if (inst->op == ir::Op::Zero)
    return isNumeric(cells, places);
  if (inst->op == ir::Op::Constant && type.kind == ir::TypeKind::Scalar)
    return writeScalar(places[0], inst->immediates[0], bytes), true;
  if (inst->op == ir::Op::Splat)
    return llvm::all_of(places, [&](const Cell& cell) { return write(function, inst->operands[0], cell, bytes); });
  if (inst->op != ir::Op::Construct)
    return false;
  for (const auto [index, operand] : llvm::enumerate(inst->operands)) {
    const llvm::ArrayRef<Cell> own = cells.of(function.typeOf(operand));
    if (type.kind == ir::TypeKind::Array) {
      if (!write(function, operand, own, bytes + places[0].offset + index * cells.strideOf(type.element)))
        return false;
    } else {
      if (!write(function, operand, places.take_front(own.size()), bytes))
        return false;
      places = places.drop_front(own.size());
    }
  }
  return true;
}

} // namespace patois::flat
