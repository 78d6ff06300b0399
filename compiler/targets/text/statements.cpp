// A function's body.
#include "analysis/ir/walk.h"
#include "compiler/targets/text/printer.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Sequence.h>
#include <llvm/ADT/StringExtras.h>

namespace patois::text {

using ir::Op;
using ir::TypeKind;

namespace {

/// A longer expression gets a name.
constexpr size_t longestInlined = 60;

bool continuesOutside(const ir::Function& function, ir::BlockId block) {
  return llvm::any_of(function.blocks[block].insts, [&](ir::InstId id) {
    const ir::Inst& inst = function.insts[id];
    return inst.op == Op::Next || (inst.op != Op::Loop && llvm::any_of(inst.blocks, [&](ir::BlockId inner) {
                                     return continuesOutside(function, inner);
                                   }));
  });
}

} // namespace

void Printer::body(ir::FunctionId id) {
  function = &module.functions[id];
  llvm::DenseMap<ValueId, unsigned> uses;
  ir::forEachInst(*function, function->body, [&](ir::InstId each) {
    const ir::Inst& inst = function->insts[each];
    const bool repeats = inst.op == Op::ElementAddress || inst.op == Op::Splat || needsNames(inst);
    for (const ValueId operand : inst.operands)
      uses[operand] += repeats ? 2 : 1;
  });
  inlined.clear();
  mayHaveReturned = false;
  ir::forEachBlock(*function, function->body, [&](ir::BlockId each) { chooseInlined(each, uses); });
  block(function->body, false);
}

bool Printer::isUniformHere() const {
  return depth == 1 && !mayHaveReturned && llvm::any_of(module.entryPoints, [&](const ir::EntryPoint& entry) {
           return &module.functions[entry.function] == function;
         });
}

bool Printer::hasEffect(const ir::Inst& inst) const {
  return inst.op == Op::Call || inst.op == Op::Store || ir::isControl(inst.op) ||
         (inst.op == Op::Intrinsic &&
          (ir::infoOf(inst.intrinsic).effect >= ir::Effect::Reads || ir::takesTexture(inst.intrinsic) ||
           ir::familyOf(inst.intrinsic) == ir::Family::Quad));
}

bool Printer::isPrecise(const ir::Inst& inst) const {
  return target == Target::Hlsl && inst.op == Op::Intrinsic && (areAllPrecise || (inst.flags & ir::Precise)) &&
         ir::familyOf(inst.intrinsic) == ir::Family::Arithmetic && isReal(shapeOf(inst.results[0]).scalar);
}

std::string Printer::hintOf(const ir::Inst& inst) const {
  if (target != Target::Hlsl || !(inst.flags & (ir::PreferStraight | ir::PreferJumps)))
    return "";
  if (inst.op == Op::Loop)
    return (inst.flags & ir::PreferStraight) ? "[unroll] " : "[loop] ";
  return (inst.flags & ir::PreferStraight) ? "[flatten] " : "[branch] ";
}

/// Backwards, so that it is known in which statement each user ends up. A load does not move past an effect.
void Printer::chooseInlined(ir::BlockId id, const llvm::DenseMap<ValueId, unsigned>& uses) {
  // For each operand: how many effects follow the start of the statement that uses it.
  llvm::DenseMap<ValueId, unsigned> effectsAfterUse;
  unsigned effects = 0;
  for (const ir::InstId each : llvm::reverse(function->blocks[id].insts)) {
    const ir::Inst& inst = function->insts[each];
    effects += hasEffect(inst) ? 1 : 0;
    unsigned atStatement = effects;
    if (const ValueId result = inst.results.size() == 1 ? inst.results[0] : ValueId();
        result && !hasEffect(inst) && uses.lookup(result) == 1 && effectsAfterUse.contains(result) &&
        !function->values[result].name && !isPrecise(inst) &&
        (inst.op != Op::Load || effectsAfterUse[result] == effects)) {
      inlined.insert(result);
      atStatement = effectsAfterUse[result];
    }
    for (const ValueId operand : inst.operands)
      effectsAfterUse[operand] = atStatement;
  }
}

Expr Printer::address(const ir::Inst& inst) {
  if (inst.op == Op::GlobalAddress)
    return {.text = globals.at(ir::GlobalId(inst.immediates[0])), .global = ir::GlobalId(inst.immediates[0])};
  Expr part = expr(inst.operands[0]);
  const TypeId whole = shapeOf(inst.operands[0]).element;
  const std::optional<int64_t> known =
      inst.op == Op::FieldAddress ? inst.immediates[0] : ir::constantOf(*function, inst.operands[1]);
  const uint32_t count = ir::elementCount(types[whole]);
  part.path.push_back(inst.op == Op::FieldAddress ? inst.immediates[0] : 0);
  if (known && (count == 0 ? *known >= 0 : *known >= 0 && *known < count) && types[whole].kind != TypeKind::Vector) {
    part.text += step(whole, *known);
    return part;
  }
  // The target would refuse a constant that is out of bounds, even in code that never runs.
  const bool isOutside = known && (*known < 0 || *known >= count);
  const std::string index = isOutside
                                ? variable("index", function->typeOf(inst.operands[1]), expr(inst.operands[1]).text)
                                : expr(inst.operands[1]).text;
  part.text += types[whole].kind == TypeKind::Array ? subscript(whole, index) : "[" + index + "]";
  return part;
}

Expr Printer::operation(const ir::Inst& inst) {
  const TypeId type = inst.results.empty() ? TypeId() : function->typeOf(inst.results[0]);
  switch (inst.op) {
  case Op::Constant:
    return types[type].kind == TypeKind::String ? Expr() : constant(types[type].scalar, inst.immediates[0]);
  case Op::Zero:
  case Op::Undefined: return types[type].kind == TypeKind::Scalar ? constant(types[type].scalar, 0) : zero(type);
  case Op::Construct: return construct(type, inst.operands);
  case Op::Splat: return construct(type, llvm::SmallVector<ValueId, 4>(types[type].count, inst.operands[0]));
  case Op::Extract: {
    const Expr& whole = expr(inst.operands[0]);
    return {whole.operand() + step(function->typeOf(inst.operands[0]), inst.immediates[0]), true, whole.isConstant};
  }
  case Op::ExtractAt: return {expr(inst.operands[0]).operand() + "[" + expr(inst.operands[1]).text + "]"};
  case Op::Insert:
  case Op::InsertAt: {
    const std::string copy = variable(function->values[inst.results[0]].name.text(), type, expr(inst.operands[0]).text);
    line(copy + (inst.op == Op::Insert ? step(type, inst.immediates[0]) : "[" + expr(inst.operands[1]).text + "]") +
         " = " + expr(inst.operands.back()).text + ";");
    return {copy};
  }
  case Op::Call:
    return {functionNames.lookup(inst.callee) + "(" +
            llvm::join(llvm::to_vector(llvm::map_range(inst.operands, [&](ValueId value) { return argument(value); })),
                       ", ") +
            ")"};
  case Op::Variable: return {variable(function->values[inst.results[0]].name.text(), types[type].element)};
  case Op::Load:
    return types[type].kind == TypeKind::Resource ? expr(inst.operands[0]) : load(expr(inst.operands[0]), type);
  case Op::Store: store(expr(inst.operands[0]), function->typeOf(inst.operands[1]), expr(inst.operands[1])); return {};
  case Op::Intrinsic: return intrinsic(inst);
  default: return address(inst);
  }
}

void Printer::statement(const ir::Inst& inst) {
  const size_t written = out.size();
  Expr value = operation(inst);
  if (inst.results.empty()) {
    if (!value.text.empty())
      line(value.text + ";");
    return;
  }
  const ValueId result = inst.results[0];
  const TypeKind kind = shapeOf(result).kind;
  const bool isNew = out.size() != written &&
                     llvm::all_of(value.text, [](char letter) { return llvm::isAlnum(letter) || letter == '_'; });
  const bool isShort = value.text.size() <= longestInlined;
  if (kind < TypeKind::Pointer && !isNew && !(isShort && (inlined.contains(result) || value.isConstant))) {
    const std::string name = names.local(function->values[result].name.text());
    line((isPrecise(inst) ? "precise " : "") + declaration(name, function->typeOf(result), value.text, false));
    value = {name};
  }
  exprs[result] = std::move(value);
}

void Printer::declare(ValueId value, const std::string& initial) {
  exprs[value] = {variable(function->values[value].name.text(), function->typeOf(value), initial)};
}

/// All at once: a value that reads a variable which is assigned before it is copied first.
void Printer::assign(llvm::ArrayRef<ValueId> variables, llvm::ArrayRef<ValueId> values) {
  std::vector<std::string> texts;
  for (const auto [index, value] : llvm::enumerate(values)) {
    std::string& text = texts.emplace_back(expr(value).text);
    const auto isRead = [&](size_t earlier) {
      return variables[earlier] != values[earlier] && (variables[earlier] == values[texts.size() - 1] ||
                                                       (inlined.contains(values[texts.size() - 1]) &&
                                                        llvm::StringRef(text).contains(expr(variables[earlier]).text)));
    };
    if (llvm::any_of(llvm::seq(index), isRead)) {
      const std::string name = names.local("next");
      line(declaration(name, function->typeOf(value), std::exchange(text, name), false));
    }
  }
  for (const auto [variable, text] : llvm::zip(variables, texts))
    if (expr(variable).text != text)
      line(expr(variable).text + " = " + text + ";");
}

void Printer::jump(const ir::Inst& inst, bool isLast) {
  const bool returnsValue = types[function->result].kind != TypeKind::Void;
  if (inst.op == Op::Return) {
    mayHaveReturned = true;
    if (returnsValue || depth > 1)
      line(returnsValue ? "return " + expr(inst.operands[0]).text + ";" : "return;");
  } else if (inst.op == Op::Next) {
    assign(function->blocks[function->insts[inst.target].blocks[0]].parameters, inst.operands);
    if (!isLast)
      line("continue;");
  } else if (inst.op == Op::Exit) {
    assign(function->insts[inst.target].results, inst.operands);
    if (function->insts[inst.target].op != Op::If)
      line("break;");
  }
}

void Printer::block(ir::BlockId id, bool isLast) {
  const std::vector<ir::InstId>& insts = function->blocks[id].insts;
  for (const auto [index, each] : llvm::enumerate(insts)) {
    const ir::Inst& inst = function->insts[each];
    place = inst.place ? inst.place : place;
    if (ir::isTerminator(inst.op))
      jump(inst, isLast);
    else if (ir::isControl(inst.op))
      control(each, isLast && function->insts[insts[index + 1]].op == Op::Unreachable);
    else
      statement(inst);
  }
  // The target cannot tell that no path ends here.
  const bool hasReturned = llvm::StringRef(out).drop_back().rsplit('\n').second.starts_with("  return");
  if (id == function->body && types[function->result].kind != TypeKind::Void && !hasReturned)
    line("return " + zero(function->result).text + ";");
}

/// A branch that jumps away is a guard, and the other follows it unindented.
void Printer::choice(ir::InstId id, bool isLast) {
  const ir::Inst& inst = function->insts[id];
  const auto endOf = [&](size_t branch) -> const ir::Inst& {
    return function->insts[ir::terminatorOf(*function, inst.blocks[branch])];
  };
  const auto jumpsAway = [&](size_t branch) {
    return endOf(branch).target != id && endOf(branch).op != Op::Unreachable;
  };
  const auto isEmpty = [&](size_t branch) {
    return function->blocks[inst.blocks[branch]].insts.size() == 1 && endOf(branch).target == id &&
           inst.results.empty();
  };
  const auto sizeOf = [&](size_t branch) { return function->blocks[inst.blocks[branch]].insts.size(); };
  const size_t first = jumpsAway(0) != jumpsAway(1) ? (jumpsAway(1) ? 1 : 0)
                       : jumpsAway(0)
                           ? (endOf(0).op == Op::Next || (endOf(1).op != Op::Next && sizeOf(1) < sizeOf(0)) ? 1 : 0)
                           : (isEmpty(0) ? 1 : 0);
  const Expr& condition = expr(inst.operands[0]);
  const bool isWrapped = condition.isAtom && condition.text.starts_with('(') && condition.text.ends_with(')') &&
                         ir::definitionOf(*function, inst.operands[0])->op == Op::Intrinsic;
  open(hintOf(inst) + (first == 1  ? "if (!" + condition.operand() + ")"
                       : isWrapped ? "if " + condition.text
                                   : "if (" + condition.text + ")"));
  block(inst.blocks[first], isLast && !jumpsAway(first));
  if (jumpsAway(first)) {
    close();
    return block(inst.blocks[1 - first], isLast);
  }
  if (!isEmpty(1 - first)) {
    --depth;
    open("} else");
    block(inst.blocks[1 - first], isLast);
  }
  close();
}

void Printer::control(ir::InstId id, bool isLast) {
  const ir::Inst& inst = function->insts[id];
  for (const ValueId result : inst.results)
    declare(result);
  if (inst.op == Op::If)
    return choice(id, isLast);
  if (inst.op == Op::Loop) {
    for (const auto [carried, initial] : llvm::zip(function->blocks[inst.blocks[0]].parameters, inst.operands))
      declare(carried, expr(initial).text);
    open(hintOf(inst) + loopHead());
    block(inst.blocks[0], true);
    return close();
  }
  if (inst.op == Op::Region && target == Target::Hlsl && !continuesOutside(*function, inst.blocks[0])) {
    open("do");
    block(inst.blocks[0], false);
    --depth;
    return line("} while (false);");
  }
  // Any other region is a switch, which `break` leaves and `continue` passes through.
  open(hintOf(inst) + "switch (" + (inst.op == Op::Switch ? expr(inst.operands[0]).text : "0") + ")");
  for (const auto [index, each] : llvm::enumerate(inst.blocks)) {
    open(index < inst.immediates.size()
             ? "case " + constant(shapeOf(inst.operands[0]).scalar, inst.immediates[index]).text + ":"
             : "default:");
    block(each, false);
    if (target == Target::Hlsl && function->insts[ir::terminatorOf(*function, each)].op == Op::Unreachable)
      line("break;");
    close();
  }
  close();
}

} // namespace patois::text
