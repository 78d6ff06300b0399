// The state of writing a flat kernel as LLVM IR, shared by the files that do it.
#pragma once

#include "compiler/targets/cpu/code.h"
#include "compiler/targets/cpu/divergence.h"
#include "compiler/targets/flat/sums.h"

namespace patois::cpu {

class ModuleEmitter {
public:
  ModuleEmitter(LLVMModuleRef module, const flat::Kernel& kernel, unsigned lanes)
      : module(module), kernel(kernel), lanes(lanes),
        keepsSums(!kernel.needsPlainThreads && flat::anyInst(kernel, flat::isSum) && flat::hasFewObservers(kernel)),
        divergence(kernel, lanes) {}

  void run();
  /// Its parameters are the gang, the mask if there are several lanes, and the flat function's own.
  Ref functionFor(const Variant& variant);
  Ref declare(const std::string& name, LLVMTypeRef result, llvm::ArrayRef<LLVMTypeRef> parameters,
              bool isExported = false);

  LLVMModuleRef module;
  const flat::Kernel& kernel;
  const unsigned lanes;
  /// Sums may wait. They do not where an address may be that of a variable, which would be gone.
  const bool keepsSums;
  std::vector<Ref> tables;

private:
  Divergence divergence;
  llvm::DenseMap<const Variant*, Ref> functions;
};

/// Code runs only while some lane is active, so what all lanes agree on is computed without regard to the mask.
class FunctionEmitter {
public:
  FunctionEmitter(ModuleEmitter& parent, const Variant& variant, Ref target)
      : parent(parent), variant(variant), function(parent.kernel.functions[variant.function]),
        code(parent.module, target, parent.lanes), values(function.values.size()), privateAddresses(function) {}

  void emitEntry();
  void emitFunction();

private:
  /// A construct whose end has not been reached yet.
  struct Open {
    flat::InstId inst;
    const Construct* construct = nullptr;
    llvm::SmallVector<Ref, 4> results;
    llvm::SmallVector<Ref, 4> carried;
    /// Of one that gathers or leaks: slots for the lanes that reach its end, and its next iteration.
    Ref exited = nullptr;
    Ref continued = nullptr;
    LLVMBasicBlockRef top = nullptr;
    LLVMBasicBlockRef end = nullptr;
    /// Of one that gathers: what runs once no lane is left in the current block.
    LLVMBasicBlockRef resume = nullptr;
  };
  /// An address, with its one value for the frequent case that all active lanes turn out to agree.
  struct Address {
    Ref all = nullptr;
    Ref agrees = nullptr;
    Ref common = nullptr;
    bool isInterleaved = false;
    /// Where the lanes are expected to be that many bytes apart: whether they are, and then the address in lane 0.
    int64_t stride = 0;
    Ref areAdjacent = nullptr;
    Ref first = nullptr;
  };

  // emit_control.cpp
  llvm::SmallVector<Ref, 4> body();
  void block(flat::BlockId id);
  void instruction(flat::InstId id);
  void control(flat::InstId id);
  void enter(flat::InstId id, llvm::ArrayRef<flat::Type> results);
  void branch(const flat::Inst& inst);
  void split(const flat::Inst& inst);
  void loop(const flat::Inst& inst);
  void leave(const flat::Inst& inst);
  LLVMBasicBlockRef nearestResume(size_t outermost);
  void call(flat::InstId id);
  void suspend(bool isFinal);
  Ref gangField(flat::Type type, size_t offset);

  // emit_memory.cpp
  Ref variable(int64_t bytes);
  void offset(const flat::Inst& inst);
  Address addressOf(flat::ValueId id);
  std::pair<Ref, Ref> agreement(Ref value);
  Address advance(Address address, Ref bytes);
  Ref load(flat::Type type, const Address& from, bool isConstant = false);
  void store(flat::Type type, const Address& to, Ref value);
  Ref adjacent(flat::Type type, const Address& address, Ref stored);
  Ref scattered(flat::Type type, const Address& address, Ref stored);
  void fill(const flat::Inst& inst);
  Ref atomic(const flat::Inst& inst);

  // emit_sums.cpp
  void sum(const flat::Inst& inst);
  Ref adder(flat::Type type, bool isScattered);
  /// If one may be waiting on that address. Without an address, in any case.
  void settleSums(Ref address);

  // emit_operations.cpp
  Ref intrinsic(const flat::Inst& inst);
  Ref arithmetic(ir::Intrinsic which, flat::Type type, llvm::ArrayRef<Ref> operands);
  Ref convert(flat::Type to, flat::Type from, Ref value);

  Ref valueOf(flat::ValueId id);
  flat::Type typeOf(flat::ValueId id) const { return function.values[id].type; }

  ModuleEmitter& parent;
  const Variant& variant;
  const flat::Function& function;
  Code code;
  std::vector<Ref> values;
  flat::PrivateAddresses privateAddresses;
  llvm::DenseMap<flat::ValueId, Address> addresses;
  std::vector<Open> open;
  Ref mask = nullptr;
  /// Leaves the function at once.
  LLVMBasicBlockRef stop = nullptr;
  /// Of a kernel with barriers: returns the frame to the host.
  LLVMBasicBlockRef yield = nullptr;
};

} // namespace patois::cpu
