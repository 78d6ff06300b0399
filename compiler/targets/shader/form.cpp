// Checks what shader.h promises the printers, as far as the passes so far have made it true.
#include "analysis/ir/print.h"
#include "analysis/ir/validate.h"
#include "analysis/ir/walk.h"
#include "compiler/targets/shader/emitter.h"

#include <llvm/ADT/STLExtras.h>

namespace patois::shader {

using ir::Family;
using ir::Op;
using ir::TypeKind;

namespace {

class FormValidator {
public:
  FormValidator(const Shader& shader, const ir::Function& function, Facts facts)
      : types(shader.module.types), function(function), facts(facts) {}

  std::string run() {
    checkBlock(function.body, {}, {}, {});
    return problem;
  }

private:
  const ir::Type& shapeOf(ValueId value) const { return types[function.typeOf(value)]; }

  void require(bool holds, const ir::Inst& inst, const char* what) {
    if (!holds && problem.empty())
      problem = what + (", at " + ir::nameOf(inst).str());
  }

  bool isLegal(TypeId id) const {
    const ir::Type& type = types[id];
    const auto isSize = [](uint32_t count) { return count >= 2 && count <= 4; };
    switch (type.kind) {
    case TypeKind::Vector: return isSize(type.count);
    case TypeKind::Matrix: return isReal(type.scalar) && isSize(type.count) && isLegal(type.element);
    case TypeKind::Array:
    case TypeKind::Pointer: return isLegal(type.element);
    case TypeKind::Struct:
      return !type.fields.empty() &&
             llvm::all_of(type.fields, [&](const ir::Field& field) { return isLegal(field.type); });
    case TypeKind::Union:
    case TypeKind::Term: return false;
    default: return true;
    }
  }

  void checkResolved(const ir::Inst& inst) {
    for (const ValueId result : inst.results) {
      require(isLegal(function.typeOf(result)), inst, "a type is not legal");
      const bool isHandle = shapeOf(result).kind == TypeKind::Pointer || shapeOf(result).kind == TypeKind::Resource;
      require(!isHandle || (!ir::isControl(inst.op) && inst.op != Op::Call), inst,
              "a pointer or a resource is chosen at run time");
    }
    for (const ValueId argument : inst.operands)
      if (inst.op == Op::Call && shapeOf(argument).kind == TypeKind::Pointer)
        require(ir::isVariableOrParameter(function, argument), inst, "a call takes a part of a variable");
  }

  bool isOnShapes(const ir::Inst& inst) const {
    const auto fits = [&](ValueId value) { return isShape(shapeOf(value)); };
    return llvm::all_of(inst.operands, fits) && llvm::all_of(inst.results, fits);
  }

  void checkArithmetic(const ir::Inst& inst) {
    require(isOnShapes(inst), inst, "an operand is no scalar or vector");
    const ir::Type& first = shapeOf(inst.operands[0]);
    require(first.count == shapeOf(inst.results[0]).count, inst, "the shapes differ");

    const Family family = ir::familyOf(inst.intrinsic);
    const bool takesBools = family == Family::Logical || family == Family::Equality || family == Family::Other;
    require(first.scalar != Scalar::Bool || takesBools, inst, "arithmetic on a bool");
    require(family != Family::Bits || bitWidth(first.scalar) == 32, inst, "an operation on bits needs 32 of them");
    require(family != Family::Transcendental || first.scalar != Scalar::Double, inst, "no target has it for doubles");
  }

  /// `owner` holds the block. `breakable` and `loop` are what `break` and `continue` would mean in it.
  void checkBlock(ir::BlockId block, ir::InstId owner, ir::InstId breakable, ir::InstId loop) {
    for (const ir::InstId id : function.blocks[block].insts) {
      const ir::Inst& inst = function.insts[id];
      const bool isIntrinsic = inst.op == Op::Intrinsic;
      checkResolved(inst);
      if ((facts & PlainArithmetic) && isIntrinsic && ir::infoOf(inst.intrinsic).effect == ir::Effect::Elementwise &&
          shapeOf(inst.results[0]).kind != TypeKind::Pointer && shapeOf(inst.results[0]).kind != TypeKind::Resource)
        checkArithmetic(inst);
      if ((facts & PlainWaves) && isIntrinsic && ir::familyOf(inst.intrinsic) == Family::Wave)
        require(isOnShapes(inst), inst, "an operand is no scalar or vector");
      if ((facts & IndexedInMemory) && (inst.op == Op::ExtractAt || inst.op == Op::InsertAt))
        require(shapeOf(inst.operands[0]).kind == TypeKind::Vector, inst, "only a vector is indexed as a value");
      if ((facts & LimitedExits) && inst.target)
        require(inst.op == Op::Next ? inst.target == loop : inst.target == owner || inst.target == breakable, inst,
                "a jump is no break or continue");

      for (const ir::BlockId nested : inst.blocks)
        checkBlock(nested, id, inst.op == Op::If ? breakable : id, inst.op == Op::Loop ? id : loop);
    }
  }

  const ir::TypeTable& types;
  const ir::Function& function;
  Facts facts;
  std::string problem;
};

} // namespace

std::string validateForm(const Shader& shader, const ir::Function& function, Facts facts) {
  const bool isExpanded = (facts & PlainArithmetic) && (facts & PlainWaves);
  const std::string problem = ir::validate(shader.module, function, isExpanded ? ir::Form::Legal : ir::Form::Concrete);
  return problem.empty() ? FormValidator(shader, function, facts).run() : problem;
}

} // namespace patois::shader
