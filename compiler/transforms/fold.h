// Rewrites that look at one instruction and at the definitions of its operands.
#pragma once

#include "compiler/transforms/function_passes.h"

#include <map>
#include <optional>
#include <tuple>

namespace patois::transforms {

class Folder {
public:
  Folder(const Context& context, ir::Function& function)
      : context(context), types(context.module.types), function(function) {}

  /// A value that equals the instruction's only result, or none. It may also rewrite the instruction in place.
  ir::ValueId fold(ir::Inst& inst);

  /// The definitions of the constants that `fold` returns, one of each; they belong at the start of the function.
  const std::vector<ir::InstId>& literals() const { return literalInsts; }

private:
  ir::ValueId literal(ir::TypeId type, ir::Op op, int64_t bits = 0);
  ir::ValueId foldExtract(ir::Inst& inst, ir::TypeId type);
  ir::ValueId foldInsert(ir::Inst& inst, ir::TypeId type);
  ir::ValueId foldConstruct(const ir::Inst& inst, ir::TypeId type) const;
  ir::ValueId foldUnion(const ir::Inst& inst, ir::TypeId type);
  ir::ValueId foldIntrinsic(ir::Inst& inst, ir::TypeId type);
  ir::ValueId foldIdentity(ir::Inst& inst, ir::TypeId type) const;
  bool makeIndexConstant(ir::Inst& inst) const;
  /// Whether each element is that constant.
  bool isAll(ir::ValueId value, int number) const;

  const Context& context;
  ir::TypeTable& types;
  ir::Function& function;
  std::map<std::tuple<uint32_t, ir::Op, int64_t>, ir::ValueId> literalValues;
  std::vector<ir::InstId> literalInsts;
};

} // namespace patois::transforms
