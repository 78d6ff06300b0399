#include "analysis/ir/validate.h"

#include "analysis/ir/print.h"
#include "analysis/ir/walk.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Twine.h>
#include <llvm/Support/ErrorHandling.h>

namespace patois::ir {
namespace {

#ifdef NDEBUG
bool isOn = false;
#else
bool isOn = true;
#endif

class Validator {
public:
  Validator(const Module& module, const Function& function, Form form)
      : module(module), types(module.types), function(function), form(form), visible(function.values.size()) {}

  std::string run() {
    checkBlock(function.body);
    return problem;
  }

private:
  bool require(bool holds, const char* what) {
    if (holds || !problem.empty())
      return holds;
    problem = what;
    if (current) {
      problem += ", at " + nameOf(*current).str();
      for (const ValueId operand : current->operands)
        problem += " %" + std::to_string(operand.index);
      if (!current->results.empty())
        problem += " giving %" + std::to_string(current->results[0].index);
    }
    return false;
  }

  void checkBlock(BlockId id) {
    const Block& block = function.blocks[id];
    if (!require(!block.insts.empty(), "a block is empty"))
      return;
    setVisible(block.parameters, true);
    for (const InstId instId : block.insts) {
      const Inst& inst = function.insts[instId];
      current = &inst;
      require(isTerminator(inst.op) == (instId == block.insts.back()), "a block must end in its only terminator");
      for (const ValueId operand : inst.operands)
        require(operand && operand.index < visible.size() && visible[operand.index], "an operand is not visible");
      for (const ValueId result : inst.results)
        require(function.values[result].definition == instId, "a result names another definition");
      checkAgainstTables(inst);
      if (!problem.empty())
        return;
      checkInst(inst);
      enclosing.push_back(instId);
      for (const BlockId nested : inst.blocks)
        checkBlock(nested);
      enclosing.pop_back();
      setVisible(inst.results, true);
    }
    setVisible(block.parameters, false);
    for (const InstId inst : block.insts)
      setVisible(function.insts[inst].results, false);
  }

  void checkAgainstTables(const Inst& inst) {
    const auto fits = [](int8_t expected, size_t count) { return expected == Many || count == size_t(expected); };
    const OpInfo& info = infoOf(inst.op);
    require(fits(info.operands, inst.operands.size()), "wrong number of operands");
    require(fits(info.immediates, inst.immediates.size()), "wrong number of immediates");
    require(fits(info.blocks, inst.blocks.size()), "wrong number of blocks");
    require(fits(info.results, inst.results.size()), "wrong number of results");
    require(info.form >= form, "the operation belongs to an earlier form");
    if (inst.op != Op::Intrinsic)
      return;

    require(fits(infoOf(inst.intrinsic).operands, inst.operands.size()), "wrong number of operands");
    require(infoOf(inst.intrinsic).form >= form, "the intrinsic belongs to an earlier form");
  }

  void setVisible(llvm::ArrayRef<ValueId> values, bool isVisible) {
    for (const ValueId value : values)
      visible[value.index] = isVisible;
  }

  /// Types that differ only in how memory lays them out are one type to a value.
  bool same(TypeId a, TypeId b) const {
    if (a == b)
      return true;
    const Type& x = types[a];
    const Type& y = types[b];
    const bool structural = x.kind == TypeKind::Matrix || x.kind == TypeKind::Array || x.kind == TypeKind::Pointer;
    return structural && x.kind == y.kind && x.count == y.count && same(x.element, y.element);
  }

  void requireMatch(llvm::ArrayRef<ValueId> given, llvm::ArrayRef<ValueId> expected) {
    if (!require(given.size() == expected.size(), "wrong number of values"))
      return;
    for (size_t i = 0; i < given.size(); ++i)
      require(same(function.typeOf(given[i]), function.typeOf(expected[i])), "a value has the wrong type");
  }

  void requireElement(TypeId aggregate, int64_t index, TypeId element) {
    const Type& type = types[aggregate];
    if (require(index >= 0 && index < std::max(elementCount(type), type.element ? 1U : 0U), "no such element"))
      require(same(elementType(type, index), element), "an element has the wrong type");
  }

  void checkIntrinsic(const Inst& inst) {
    if (infoOf(inst.intrinsic).effect != Effect::Elementwise || inst.operands.size() < 2)
      return;
    if (inst.intrinsic == Intrinsic::ShiftLeft || inst.intrinsic == Intrinsic::ShiftRight)
      return;
    const size_t first = inst.intrinsic == Intrinsic::Select ? 1 : 0;
    for (const ValueId operand : llvm::drop_begin(inst.operands, first))
      require(same(function.typeOf(operand), function.typeOf(inst.operands[first])), "operands differ in type");
  }

  void checkCall(const Inst& inst) {
    if (!require(static_cast<bool>(inst.callee), "a call has no callee") || (inst.flags & ByValue))
      return;
    const Function& callee = module.functions[inst.callee];
    if (!require(inst.operands.size() == callee.parameters.size(), "wrong number of arguments"))
      return;
    if (!inst.results.empty())
      require(same(function.typeOf(inst.results[0]), callee.result), "the result has the wrong type");
    if (!callee.body)
      return;
    for (const auto [argument, parameter] : llvm::zip(inst.operands, callee.blocks[callee.body].parameters))
      require(same(function.typeOf(argument), callee.typeOf(parameter)), "an argument has the wrong type");
  }

  void checkInst(const Inst& inst) {
    const auto operand = [&](size_t i) { return function.typeOf(inst.operands[i]); };
    const auto pointee = [&](TypeId pointer) {
      return require(types[pointer].kind == TypeKind::Pointer, "not a pointer") ? types[pointer].element : pointer;
    };
    const TypeId result = inst.results.empty() ? TypeId() : function.typeOf(inst.results[0]);
    switch (inst.op) {
    case Op::Construct:
      if (require(inst.operands.size() == elementCount(types[result]), "wrong number of elements"))
        for (size_t i = 0; i < inst.operands.size(); ++i)
          requireElement(result, static_cast<int64_t>(i), operand(i));
      break;
    case Op::Splat: require(types[operand(0)].scalar == types[result].scalar, "wrong scalar type"); break;
    case Op::Extract: requireElement(operand(0), inst.immediates[0], result); break;
    case Op::Insert: requireElement(operand(0), inst.immediates[0], operand(1)); break;
    case Op::ExtractAt: requireElement(operand(0), 0, result); break;
    case Op::InsertAt: requireElement(operand(0), 0, operand(2)); break;
    case Op::FieldAddress: requireElement(pointee(operand(0)), inst.immediates[0], pointee(result)); break;
    case Op::ElementAddress: requireElement(pointee(operand(0)), 0, pointee(result)); break;
    case Op::Load: require(same(pointee(operand(0)), result), "the loaded value has the wrong type"); break;
    case Op::Store: require(same(pointee(operand(0)), operand(1)), "the stored value has the wrong type"); break;
    case Op::Intrinsic: checkIntrinsic(inst); break;
    case Op::Call: checkCall(inst); break;
    case Op::If:
      require(types[operand(0)].kind == TypeKind::Scalar && types[operand(0)].scalar == Scalar::Bool, "not a bool");
      break;
    case Op::Switch: require(inst.blocks.size() == inst.immediates.size() + 1, "wrong number of blocks"); break;
    case Op::Loop: requireMatch(inst.operands, function.blocks[inst.blocks[0]].parameters); break;
    case Op::Exit:
      if (require(llvm::is_contained(enclosing, inst.target), "the target does not enclose its exit"))
        requireMatch(inst.operands, function.insts[inst.target].results);
      break;
    case Op::Next:
      if (require(llvm::is_contained(enclosing, inst.target) && function.insts[inst.target].op == Op::Loop,
                  "the target is not an enclosing loop"))
        requireMatch(inst.operands, function.insts[inst.target].operands);
      break;
    case Op::Return:
      if (!(inst.flags & ByValue))
        require(types[function.result].kind == TypeKind::Void
                    ? inst.operands.empty()
                    : inst.operands.size() == 1 && same(operand(0), function.result),
                "the returned value has the wrong type");
      break;
    default: break;
    }
  }

  const Module& module;
  const TypeTable& types;
  const Function& function;
  Form form;
  std::vector<bool> visible;
  std::vector<InstId> enclosing;
  const Inst* current = nullptr;
  std::string problem;
};

} // namespace

std::string validate(const Module& module, const Function& function, Form form) {
  return function.body ? Validator(module, function, form).run() : "";
}

void turnOnValidation() { isOn = true; }
bool isValidationOn() { return isOn; }

void assertValid(const Module& module, const Function& function, llvm::StringRef pass) {
  if (isOn)
    abortOn(validate(module, function), module, function, pass);
}

void abortOn(const std::string& problem, const Module& module, const Function& function, llvm::StringRef pass) {
  if (!problem.empty())
    llvm::report_fatal_error(llvm::Twine(print(module, function)) + "invalid IR after " + pass + ": " + problem, false);
}

} // namespace patois::ir
