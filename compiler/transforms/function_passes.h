// The passes over one function. Each leaves valid IR, and is in the file of its name.
#pragma once

#include "analysis/ir/ir.h"
#include "compiler/transforms/effects.h"

#include <llvm/ADT/STLFunctionalExtras.h>

#include <functional>

namespace patois::transforms {

/// What a function that is yet to be differentiated must keep beyond its values.
struct DerivativeGuards {
  /// A struct whose derivative is more than its fields' derivatives: it is never taken apart and put together again.
  std::function<bool(ir::TypeId)> isOpaque;
  /// A call whose derivative matters even when its result does not: it is neither removed nor merged with another.
  std::function<bool(const ir::Inst&)> isPinned;
};

/// The elements of a longer array are not worth a value each.
constexpr uint32_t longestPromotedArray = 64;

struct Context {
  ir::Module& module;
  Effects& effects;
  /// Null once no derivative will be taken.
  const DerivativeGuards* guards = nullptr;

  bool isOpaque(ir::TypeId type) const { return guards && guards->isOpaque(type); }
  bool isPinned(const ir::Inst& inst) const { return guards && inst.op == ir::Op::Call && guards->isPinned(inst); }
};

/// Folds constants, merges common subexpressions and drops branches that are never taken. True when it changed much
/// enough for another run to find more.
bool simplify(const Context& context, ir::Function& function);
void removeDeadCode(const Context& context, ir::Function& function);

/// Gives each field of a struct variable that holds arrays its own variable, and each element of a short array.
void splitVariables(const Context& context, ir::Function& function);
/// Turns variables into values, except those whose address is passed on, and arrays that are indexed at run time and
/// written more than once.
bool promoteVariables(const Context& context, ir::Function& function);
/// Makes control instructions carry the fields of structs one by one.
void splitCarriedStructs(const Context& context, ir::Function& function);
/// Loads only the element that is wanted of an array in memory.
void narrowLoads(const Context& context, ir::Function& function);
/// Moves array values that are indexed at run time into variables, where targets can address them.
void spillIndexedArrays(const Context& context, ir::Function& function);

/// Replaces each call for which `bodyFor` gives a function by a copy of it. Calls within the copies are left alone.
void inlineCalls(ir::Function& function, llvm::function_ref<const ir::Function*(const ir::Inst&)> bodyFor);

/// Unrolls the outermost `[ForceUnroll]` loops whose trip counts are known.
bool unrollLoops(const Context& context, ir::Function& function);
/// Unrolls short loops that index short arrays, which can then be values. `budget`, in instructions, is drawn on.
bool unrollArrayLoops(const Context& context, ir::Function& function, uint64_t& budget);
enum class Speculation : uint8_t { Never, Allowed };
/// Moves out of each loop what is the same in all its iterations. With speculation, also out of its branches.
void hoistInvariants(const Context& context, ir::Function& function, Speculation speculation);
/// Moves the test of each loop that starts with one to its end, behind a test on entry.
void rotateLoops(const Context& context, ir::Function& function);
/// Afterwards each block leaves only its own instruction, the only `Return` ends the body, and each loop's body ends in
/// `If (again) { Next } { Exit }`. It passes values through variables, which `cleanUp` removes.
void makeSingleExit(const Context& context, ir::Function& function);

/// Runs the passes that only ever make a function smaller or simpler, until they find no more.
void cleanUp(const Context& context, ir::Function& function);

} // namespace patois::transforms
