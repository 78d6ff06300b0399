// Finds the long arrays of constants, which threads read from one table and do not each build.
#pragma once

#include "analysis/ir/ir.h"
#include "compiler/targets/flat/cells.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StringMap.h>

namespace patois::flat {

class Tables {
public:
  /// Adds the bytes of each table to `contents`, as they lie in device memory.
  Tables(const ir::Module& module, Cells& cells, std::vector<std::string>& contents);

  /// The table of a constant that is only ever read there.
  std::optional<size_t> of(ir::GlobalId global) const;
  /// The table that stands for a `Variable`, or that a `Construct` copies.
  std::optional<size_t> of(const ir::Inst& inst) const;
  /// Whether the tables leave the instruction nothing to do.
  bool replace(const ir::Inst& inst) const { return replaced.contains(&inst); }

private:
  void findIn(const ir::Function& function);
  bool isLong(ir::TypeId type) const;
  std::optional<size_t> tableFor(const ir::Function& function, ir::ValueId value);
  bool write(const ir::Function& function, ir::ValueId value, llvm::ArrayRef<Cell> places, char* bytes);

  const ir::Module& module;
  Cells& cells;
  std::vector<std::string>& contents;
  llvm::StringMap<size_t> numbers;
  llvm::DenseMap<ir::GlobalId, size_t> globals;
  llvm::DenseMap<const ir::Inst*, size_t> insts;
  llvm::DenseSet<const ir::Inst*> replaced;
};

} // namespace patois::flat
