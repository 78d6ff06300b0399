// The structured SSA IR. `If`, `Loop`, `Switch` and `Region` own their blocks, exits carry values, and a value is
// visible from its instruction to the end of its block, nested blocks included.
#pragma once

#include "analysis/base/place.h"
#include "analysis/ir/intrinsics.h"
#include "analysis/ir/types.h"

#include <array>
#include <vector>

namespace patois::ir {

using ValueId = Id<struct ValueTag>;
using InstId = Id<struct InstTag>;
using BlockId = Id<struct BlockTag>;
using FunctionId = Id<struct FunctionTag>;
using GlobalId = Id<struct GlobalTag>;

enum InstFlag : uint16_t {
  /// On a Call: under `no_diff`, so its results carry no derivative, and none is expected.
  NoDiff = 1 << 0,
  /// On a Loop: `[ForceUnroll]`.
  ForceUnroll = 1 << 1,
  /// On a Variable: it is `precise`. On anything else: it feeds what is.
  Precise = 1 << 2,
  /// On an If and the Trap in it: they stand for a `static_assert` that specialisation could not decide.
  Static = 1 << 3,
  /// On a Loop: an entry into its block past its bound does not happen, or traps.
  Capped = 1 << 4,
  /// Inside autodiff only, on a Call or Return: `inout` arguments are values, and `out` and `inout` ones are results.
  ByValue = 1 << 5,
  /// Inside autodiff only: from a `[PreferCheckpoint]` function, so kept rather than computed again.
  Checkpointed = 1 << 6,
  /// On a Loop: its test follows its body, so the bound counts every entry into its block, and not one less.
  TestsLast = 1 << 7,
  /// Hints on control, for the driver: `[unroll]` or `[flatten]`, and `[loop]` or `[branch]`.
  PreferStraight = 1 << 8,
  PreferJumps = 1 << 9,
};
using InstFlags = uint16_t;

/// ops.def says what each operation makes of the fields.
struct Inst {
  Op op = Op::Unreachable;
  InstFlags flags = 0;
  Intrinsic intrinsic = Intrinsic::Add;
  llvm::SmallVector<ValueId, 3> operands;
  llvm::SmallVector<ValueId, 1> results;
  llvm::SmallVector<BlockId, 2> blocks;
  llvm::SmallVector<int64_t, 1> immediates;
  InstId target;
  FunctionId callee;
  /// Generic IR only: the callee, field, constant or global that specialisation resolves.
  TermId term;
  Name text;
  Place place;
};

struct Value {
  TypeId type;
  /// None for a parameter of the function or of a loop's body.
  InstId definition;
  /// The variable that it holds, for reports and readable output.
  Name name;
  /// Where that variable is declared, once the variable itself is gone.
  Place declaration;
};

struct Block {
  llvm::SmallVector<ValueId, 2> parameters;
  std::vector<InstId> insts;
};

/// All but `In` are passed as a pointer. `Out` and `InOut` ones never alias: the caller passes a temporary if needed.
enum class Passing : uint8_t { In, Out, InOut, Reference };

struct Parameter {
  /// Of the value, not of a pointer to it; known before the function has a body.
  TypeId type;
  Passing passing = Passing::In;
  /// Decided before specialisation: its declared type is differentiable and it is not `no_diff`.
  bool differentiable = false;
  /// Of an entry point's varying parameter, in upper case.
  Name semantic;
  Place place;
  /// Of a shader's varying parameter.
  Attributes attributes;
};

enum class CheckpointPreference : uint8_t { None, Recompute, Checkpoint };

struct Function {
  /// As a user writes it: `loss`, `Layer.eval`, `blend<float3>`.
  std::string name;
  Place place;
  /// Beside the parameters of `body`; `this` is the first.
  llvm::SmallVector<Parameter, 4> parameters;
  TypeId result;
  bool resultDifferentiable = false;
  bool forwardDifferentiable = false;
  bool backwardDifferentiable = false;
  /// `[TreatAsDifferentiable]`: its derivative is zero.
  bool derivativeIsZero = false;
  bool forceInline = false;
  bool noInline = false;
  /// Its result or a parameter is `precise`.
  bool isPrecise = false;
  bool fromLibrary = false;
  CheckpointPreference preference = CheckpointPreference::None;
  /// None for a function that is only declared so far.
  BlockId body;

  Store<InstId, Inst> insts;
  Store<ValueId, Value> values;
  Store<BlockId, Block> blocks;

  TypeId typeOf(ValueId value) const { return values[value].type; }
};

enum class GlobalKind : uint8_t {
  /// Set by the host: a global shader parameter, or a `uniform` parameter of the entry point.
  Parameter,
  /// `static`: one for each thread. The entry point runs the initializers.
  Static,
  GroupShared,
  /// In a legalised shader only: memory that the host or another stage shares, and that may change.
  Shared,
};

struct Global {
  std::string name;
  GlobalKind kind = GlobalKind::Parameter;
  /// Of the contents; GlobalAddress gives a pointer to it.
  TypeId type;
  Place place;
  // For shaders.
  Attributes attributes;
  /// Of an entry point's `uniform` parameter: that entry point's function.
  FunctionId owner;
  /// Of a specialisation constant: gives its default.
  FunctionId initializer;
  /// Of a static: only the store of its initial value writes it.
  bool isConstant = false;
  /// Of a static whose initializer computes an array's length from specialisation constants: that length.
  TermId length;
};

struct EntryPoint {
  /// Its remaining parameters are system values or, in a shader, any varyings; its result is one too.
  FunctionId function;
  std::array<uint32_t, 3> groupSize{1, 1, 1};
  // For shaders.
  /// A hull shader is followed by an entry point of the stage `Patch`.
  Stage stage = Stage::Compute;
  Attributes attributes;
  /// The specialisation constants that stand for parts of `groupSize`.
  std::array<GlobalId, 3> groupSizeConstants;
};

struct Module {
  TypeTable types;
  Store<FunctionId, Function> functions;
  Store<GlobalId, Global> globals;
  std::vector<EntryPoint> entryPoints;
  /// Whether anything in the code is `precise`, and whether anything is coherent or volatile. The flat targets then
  /// treat the whole kernel so.
  bool hasPrecise = false;
  bool hasCoherent = false;
};

} // namespace patois::ir
