#include "compiler/autodiff/unchosen.h"

#include "analysis/ir/marks.h"
#include "analysis/ir/walk.h"
#include "compiler/autodiff/reversible.h"
#include "compiler/autodiff/session.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

#include <limits>
#include <map>

namespace patois::autodiff {
using namespace ir;
namespace {

/// The elements of a longer array are not tested one by one.
constexpr uint32_t longestGuardedArray = 16;

bool isLiteral(const Function& function, ValueId value) {
  const Inst* splat = definedBy(function, value, Op::Splat);
  return definedBy(function, splat ? splat->operands[0] : value, Op::Constant) != nullptr;
}

/// Whether finite operands can give a value or a slope that is not finite.
bool isSingular(const Function& function, const Inst& inst) {
  if (inst.op != Op::Intrinsic)
    return false;
  if (inst.intrinsic == Intrinsic::Divide || inst.intrinsic == Intrinsic::Remainder)
    return !isLiteral(function, inst.operands[1]);
  return llvm::is_contained({Intrinsic::Sqrt, Intrinsic::Pow, Intrinsic::Exp, Intrinsic::Exp2, Intrinsic::Log,
                             Intrinsic::Log2, Intrinsic::Log10, Intrinsic::Asin, Intrinsic::Acos, Intrinsic::Sinh,
                             Intrinsic::Cosh, Intrinsic::Acosh, Intrinsic::Atanh},
                            inst.intrinsic);
}

/// Knows which instructions are singular, or call a function that has one that is.
class Singularities {
public:
  explicit Singularities(Session& session) : session(session) {}

  bool at(const Function& function, const Inst& inst) {
    if (inst.op == Op::Call)
      return within(inst.callee);
    return isSingular(function, inst) && isReal(session.module.types[function.typeOf(inst.results[0])].scalar);
  }

private:
  bool within(FunctionId id) {
    if (const auto [entry, isNew] = known.try_emplace(id, true); !isNew)
      return entry->second;
    const Function& function = session.module.functions[id];
    if (!session.define(id) || !function.body)
      return true;

    bool found = false;
    forEachInst(function, function.body, [&](InstId each) { found = found || at(function, function.insts[each]); });
    return known[id] = found;
  }

  Session& session;
  std::map<FunctionId, bool> known;
};

llvm::BitVector usedOnceIn(const Function& function) {
  std::vector<uint32_t> uses(function.values.size());
  forEachInst(function, function.body, [&](InstId id) {
    for (const ValueId operand : function.insts[id].operands)
      ++uses[operand.index];
  });

  llvm::BitVector once(function.values.size());
  forEachBlock(function, function.body, [&](BlockId block) {
    llvm::DenseSet<ValueId> defined;
    for (const InstId id : function.blocks[block].insts) {
      for (const ValueId operand : function.insts[id].operands)
        if (uses[operand.index] == 1 && defined.contains(operand))
          once.set(operand.index);
      defined.insert(function.insts[id].results.begin(), function.insts[id].results.end());
    }
  });
  return once;
}

/// A `Select` that only keeps a value within a bound, as those of `clamp` do.
bool isBound(const Function& function, const Inst& select) {
  const Inst* test = definedBy(function, select.operands[0], Op::Intrinsic);
  return test &&
         llvm::is_contained({Intrinsic::Less, Intrinsic::Greater, Intrinsic::LessEqual, Intrinsic::GreaterEqual},
                            test->intrinsic) &&
         std::is_permutation(test->operands.begin(), test->operands.end(), select.operands.begin() + 1);
}

/// What it gives is within its bound, or else was chosen.
bool limits(const Function& function, const Inst& inst) {
  return inst.op == Op::Intrinsic && (inst.intrinsic == Intrinsic::Min || inst.intrinsic == Intrinsic::Max ||
                                      (inst.intrinsic == Intrinsic::Select && isBound(function, inst)));
}

/// The `Select` only leaves that operand out where it is the root of zero, whose slope is finite, as in `length`.
bool skipsRootOfZero(const Function& function, const Inst& select, ValueId operand) {
  const Inst* test = definedBy(function, select.operands[0], Intrinsic::Equal);
  const Inst* root = definedBy(function, operand, Intrinsic::Sqrt);
  if (!test || !root || operand != select.operands[2] || test->operands[0] != root->operands[0])
    return false;
  const Inst* constant = definedBy(function, test->operands[1], Op::Constant);
  return constant && llvm::all_of(constant->immediates, [](int64_t bits) { return bits == 0; });
}

/// Finds the values that reach an output whenever they are computed.
class Uses {
public:
  /// Without `unmasked`, which it then finds, branches and bounds count as using all that they are given.
  Uses(const Function& function, const llvm::BitVector* unmasked)
      : function(function), unmasked(unmasked), used(function.values.size()), homes(function.values.size()) {}

  llvm::BitVector run() {
    survey();
    while (!pending.empty())
      follow(pending.pop_back_val());
    return std::move(used);
  }

private:
  void survey() {
    std::vector<InstId> ends;
    forEachBlock(function, function.body, [&](BlockId block) {
      for (const ValueId parameter : function.blocks[block].parameters)
        homes[parameter.index] = block;
      for (const InstId id : function.blocks[block].insts) {
        const Inst& inst = function.insts[id];
        blocks[id] = block;
        for (const ValueId result : inst.results)
          homes[result.index] = block;
        for (const BlockId nested : inst.blocks)
          owners[nested] = id;
        if (inst.op == Op::Store)
          stores[rootOf(function, inst.operands[0])].push_back(id);
        if (inst.op == Op::Return || (inst.op == Op::Call && inst.results.empty()))
          ends.push_back(id);
        if (unmasked && limits(function, inst) && unmasked->test(inst.results[0].index))
          ends.push_back(id);
      }
    });

    for (const InstId id : ends)
      for (const ValueId operand : function.insts[id].operands)
        if (!mayLeaveOut(function.insts[id], operand))
          use(operand, blocks[id]);
  }

  /// Each run of the block uses the value.
  void use(ValueId value, BlockId block) {
    if (used[value.index])
      return;
    if (!unmasked || block == homes[value.index] || definedBy(function, value, Op::Variable)) {
      used.set(value.index);
      pending.push_back(value);
      return;
    }

    const InstId owner = owners.lookup(block);
    usedIn.insert({value, block});
    const auto usesIt = [&](BlockId each) {
      return usedIn.contains({value, each}) || function.insts[terminatorOf(function, each)].op == Op::Trap;
    };
    if (owner && llvm::all_of(function.insts[owner].blocks, usesIt))
      use(value, blocks[owner]);
  }

  void follow(ValueId value) {
    const BlockId home = homes[value.index];
    const InstId id = function.values[value].definition;
    if (!id) {
      const auto& parameters = function.blocks[home].parameters;
      if (const InstId loop = owners.lookup(home))
        followCarried(loop, llvm::find(parameters, value) - parameters.begin());
      return;
    }

    const Inst& inst = function.insts[id];
    const size_t index = llvm::find(inst.results, value) - inst.results.begin();
    if (inst.op == Op::Loop) {
      followCarried(id, index);
    } else if (isControl(inst.op)) {
      for (const BlockId block : inst.blocks)
        if (const Inst& last = function.insts[terminatorOf(function, block)]; last.op == Op::Exit)
          use(last.operands[index], block);
    } else if (inst.op == Op::Variable) {
      for (const InstId store : stores.lookup(value))
        use(function.insts[store].operands[1], blocks[store]);
    } else {
      for (const ValueId operand : inst.operands)
        if (!mayLeaveOut(inst, operand))
          use(operand, home);
    }
  }

  void followCarried(InstId loop, size_t index) {
    const Inst& inst = function.insts[loop];
    use(inst.operands[index], blocks[loop]);
    use(CountedLoop(function, loop).next[index], inst.blocks[0]);
  }

  /// Bounds are on most hot paths, so one only counts where it is put straight around what is singular.
  bool mayLeaveOut(const Inst& inst, ValueId operand) const {
    if (!limits(function, inst))
      return inst.op == Op::Intrinsic && inst.intrinsic == Intrinsic::Select &&
             !skipsRootOfZero(function, inst, operand);
    if (inst.intrinsic == Intrinsic::Select && operand == inst.operands[0])
      return true;

    const Inst* source = definitionOf(function, withoutCopies(function, operand));
    return unmasked && source && (source->op == Op::Call || isSingular(function, *source));
  }

  const Function& function;
  const llvm::BitVector* unmasked;
  llvm::BitVector used;
  /// By value: the block that defines it.
  std::vector<BlockId> homes;
  llvm::DenseMap<InstId, BlockId> blocks;
  llvm::DenseMap<BlockId, InstId> owners;
  llvm::DenseMap<ValueId, llvm::SmallVector<InstId, 2>> stores;
  llvm::DenseSet<std::pair<ValueId, BlockId>> usedIn;
  llvm::SmallVector<ValueId> pending;
};

bool isNumeric(const Type& type) {
  return type.kind == TypeKind::Scalar || type.kind == TypeKind::Vector || type.kind == TypeKind::Matrix;
}

bool hasFewParts(const Type& type) {
  return type.kind == TypeKind::Struct || (type.kind == TypeKind::Array && type.count <= longestGuardedArray);
}

ValueId compare(Builder& builder, Intrinsic how, ValueId a, ValueId b) {
  TypeTable& types = builder.types;
  const Type& type = types[builder.function.typeOf(a)];
  const TypeId result = type.kind == TypeKind::Scalar ? types.scalar(Scalar::Bool)
                        : type.kind == TypeKind::Vector
                            ? types.vector(Scalar::Bool, type.count)
                            : types.matrix(Scalar::Bool, type.count, types[type.element].count);
  return builder.intrinsic(result, how, {a, b});
}

ValueId finiteUnless(Builder& builder, ValueId isKept, ValueId term) {
  const TypeId id = builder.function.typeOf(term);
  const Type& type = builder.types[id];
  if (type.kind == TypeKind::Scalar && isReal(type.scalar)) {
    const ValueId infinity = builder.real(type.scalar, std::numeric_limits<double>::infinity());
    const ValueId isFinite = compare(builder, Intrinsic::Less, builder.intrinsic(id, Intrinsic::Abs, {term}), infinity);
    const ValueId keeps = builder.intrinsic(builder.function.typeOf(isKept), Intrinsic::Or, {isKept, isFinite});
    return builder.intrinsic(id, Intrinsic::Select, {keeps, term, builder.zero(id)});
  }
  if ((!isNumeric(type) && !hasFewParts(type)) || elementCount(type) == 0)
    return term;

  llvm::SmallVector<ValueId> parts;
  for (uint32_t i = 0; i < elementCount(type); ++i)
    parts.push_back(finiteUnless(builder, isKept, builder.extract(term, i)));
  return builder.emit(id, Op::Construct, parts);
}

} // namespace

Unchosen::Unchosen(Session& session, const Function& function)
    : function(function), neverMasked(Uses(function, nullptr).run()), alwaysUsed(Uses(function, &neverMasked).run()),
      mayNotBeFinite(function.values.size()), usedOnce(usedOnceIn(function)) {
  Singularities singularities(session);
  bool grew = true;
  const auto taint = [&](ValueId value) {
    if (contains(value) && !mayNotBeFinite[value.index]) {
      mayNotBeFinite.set(value.index);
      grew = true;
    }
  };
  const auto isTainted = [&](ValueId value) { return mayNotBeFinite.test(value.index); };
  const auto mayBeUnchosen = [&](ValueId value) { return contains(value); };
  const auto handOn = [&](llvm::ArrayRef<ValueId> from, llvm::ArrayRef<ValueId> to) {
    for (const auto [source, receiver] : llvm::zip(from, to))
      if (isTainted(source))
        taint(receiver);
  };

  while (std::exchange(grew, false))
    forEachInst(function, function.body, [&](InstId id) {
      const Inst& inst = function.insts[id];
      if (inst.op == Op::Exit)
        handOn(inst.operands, function.insts[inst.target].results);
      else if (inst.op == Op::Next || inst.op == Op::Loop)
        handOn(inst.operands,
               function.blocks[function.insts[inst.op == Op::Loop ? id : inst.target].blocks[0]].parameters);
      else if (inst.op == Op::Store)
        handOn(inst.operands[1], rootOf(function, inst.operands[0]));
      else if (!isControl(inst.op) && !limits(function, inst) && llvm::any_of(inst.results, mayBeUnchosen) &&
               (llvm::any_of(inst.operands, isTainted) || singularities.at(function, inst)))
        llvm::for_each(inst.results, taint);
    });
}

bool Unchosen::needsGuard(const Inst& inst, size_t operand) const {
  const ValueId result = inst.results[0];
  if (!contains(result) || llvm::is_contained({Intrinsic::Abs, Intrinsic::Min, Intrinsic::Max}, inst.intrinsic))
    return false;

  // What `select` masks may be anything, such as data that is missing.
  const auto isSuspect = [&](ValueId value) {
    return !isLiteral(function, value) && (!neverMasked[result.index] || mayNotBeFinite[value.index]);
  };
  if (inst.intrinsic == Intrinsic::Multiply || inst.intrinsic == Intrinsic::Fma)
    return operand < 2 && isSuspect(inst.operands[1 - operand]);
  if (inst.intrinsic == Intrinsic::Divide || inst.intrinsic == Intrinsic::Remainder)
    return isSingular(function, inst);
  return isSingular(function, inst) || llvm::any_of(inst.operands, isSuspect);
}

ValueId isSeeded(Builder& builder, ValueId seed) {
  const TypeId id = builder.function.typeOf(seed);
  const Type& type = builder.types[id];
  const TypeId flag = builder.types.scalar(Scalar::Bool);
  if (type.kind == TypeKind::Scalar)
    return isReal(type.scalar) ? compare(builder, Intrinsic::NotEqual, seed, builder.zero(id)) : builder.zero(flag);
  if (!isNumeric(type) && !hasFewParts(type))
    return builder.integer(Scalar::Bool, 1);

  ValueId any = builder.zero(flag);
  for (uint32_t i = 0; i < elementCount(type); ++i)
    any = builder.intrinsic(flag, Intrinsic::Or, {any, isSeeded(builder, builder.extract(seed, i))});
  return any;
}

ValueId zeroWhereUnseeded(Builder& builder, ValueId seed, ValueId term) {
  const TypeId type = builder.function.typeOf(term);
  const ValueId zero = builder.zero(type);
  return builder.intrinsic(type, Intrinsic::Select, {compare(builder, Intrinsic::Equal, seed, zero), zero, term});
}

ValueId finiteIfUnseeded(Builder& builder, llvm::ArrayRef<ValueId> seeds, ValueId term) {
  ValueId any = isSeeded(builder, seeds.front());
  for (const ValueId seed : seeds.drop_front())
    any = builder.intrinsic(builder.function.typeOf(any), Intrinsic::Or, {any, isSeeded(builder, seed)});
  return finiteUnless(builder, any, term);
}

} // namespace patois::autodiff
