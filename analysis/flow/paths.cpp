#include "analysis/flow/paths.h"

#include "analysis/sema/body_walk.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/SaveAndRestore.h>

namespace patois::flow {

using sema::Expr;
using sema::ExprId;
using sema::ExprKind;
using sema::Stmt;
using sema::StmtId;
using sema::StmtKind;

namespace {

/// Of all the paths to one point.
struct State {
  bool isReached = false;
  /// By slot: on some path it is written, and on some path it is not.
  llvm::SmallBitVector written;
  llvm::SmallBitVector untouched;
  /// By slot: on some path it holds what is known only at run time. Where a number is either unset or a constant, the
  /// reference compiler takes the constant and gives no warning.
  llvm::SmallBitVector varies;

  bool isConstant(size_t slot) const { return written[slot] && !varies[slot]; }

  void merge(const State& other) {
    if (!isReached) {
      *this = other;
    } else if (other.isReached) {
      written |= other.written;
      untouched |= other.untouched;
      varies |= other.varies;
    }
  }
};

class Follower {
public:
  Follower(sema::Program& program, const sema::Body& body, llvm::ArrayRef<Slot> slots)
      : program(program), body(body), slots(slots), lastWrite(slots.size()), declaredAt(slots.size()),
        state{true, llvm::SmallBitVector(slots.size()), llvm::SmallBitVector(slots.size(), true),
              llvm::SmallBitVector(slots.size())} {
    for (const auto [index, slot] : llvm::enumerate(slots))
      slotOf[slot.decl] = index;
  }

  Paths run() {
    // A constructor's first statement is the checker's, which gives `this` its defaults.
    const bool hasPreamble = program[body.decl].kind == DeclKind::Constructor && !body[body.root].children.empty();
    for (const StmtId child : llvm::drop_begin(body[body.root].children, hasPreamble ? 1 : 0))
      follow(child);

    const bool reachesEnd = state.isReached;
    leave({});
    return {std::move(reads), reachesEnd};
  }

private:
  std::optional<size_t> find(DeclId decl) const {
    const auto found = slotOf.find(decl);
    return found == slotOf.end() ? std::nullopt : std::optional(found->second);
  }

  /// The slot of the local that the storage is part of.
  std::optional<size_t> slotUnder(ExprId storage) const {
    const Expr& root = rootOf(body, storage);
    return root.kind == ExprKind::Local ? find(root.decl) : std::nullopt;
  }

  void stop() { state.isReached = false; }

  void noteRead(size_t slot, Place place, bool isReturn = false) {
    if (state.isReached && !isDeferred && state.untouched[slot] && !state.isConstant(slot))
      reads.push_back({slot, place, isReturn, state.written[slot]});
  }

  void noteWrite(size_t slot) {
    state.written.set(slot);
    state.varies.set(slot);
    state.untouched.reset(slot);
    lastWrite[slot] = ++clock;
  }

  void leave(Place place) {
    for (const auto [index, slot] : llvm::enumerate(slots))
      if (slot.kind != Slot::Kind::Local)
        noteRead(index, place, true);
    stop();
  }

  // Expressions.

  /// Evaluates the indices of storage, and gives the variable or other expression that it is part of.
  const Expr& locate(ExprId storage, const Expr*& outermostPart) {
    const Expr& expr = body[storage];
    const bool isPart = llvm::is_contained({ExprKind::Field, ExprKind::Element, ExprKind::Swizzle, ExprKind::Open,
                                            ExprKind::Convert, ExprKind::NoDiff, ExprKind::Accessor},
                                           expr.kind);
    if (!isPart || expr.operands.empty())
      return expr;

    llvm::for_each(llvm::drop_begin(expr.operands), [&](ExprId index) { read(index); });
    outermostPart = &expr;
    return locate(expr.operands[0], outermostPart);
  }

  void write(ExprId storage) {
    const Expr* part = nullptr;
    const Expr& root = locate(storage, part);
    if (root.kind == ExprKind::Local) {
      if (const std::optional<size_t> slot = find(root.decl))
        noteWrite(*slot);
    } else if (root.kind == ExprKind::This) {
      const DeclId field = part && part->kind == ExprKind::Field && part->term ? program[part->term].decl : DeclId();
      for (const auto [index, slot] : llvm::enumerate(slots))
        if (slot.kind == Slot::Kind::Field && (!field || field == slot.decl))
          noteWrite(index);
    } else {
      const bool holdsStorage = root.kind != ExprKind::Dereference && root.kind != ExprKind::Call;
      llvm::for_each(root.operands, [&](ExprId operand) { holdsStorage ? write(operand) : read(operand); });
    }
  }

  /// A number that folding would find.
  bool isConstant(ExprId id) const {
    const Expr& expr = body[id];
    if (program.builtinOf(expr.type) != Builtin::Scalar && program.builtinOf(expr.type) != Builtin::None)
      return false;

    switch (expr.kind) {
    case ExprKind::Integer:
    case ExprKind::Real:
    case ExprKind::Constant: return true;
    case ExprKind::Global: return program[program[expr.term].decl].has(Trait::Const);
    case ExprKind::Local: {
      const std::optional<size_t> slot = find(expr.decl);
      return slot ? state.isConstant(*slot) : constants.contains(expr.decl);
    }
    case ExprKind::Operator:
    case ExprKind::Convert: return llvm::all_of(expr.operands, [&](ExprId operand) { return isConstant(operand); });
    default: return false;
    }
  }

  void assign(const Expr& assignment) {
    const ExprId target = assignment.operands[0];
    const std::optional<size_t> slot = slotUnder(target);
    const bool isCopy = assignment.kind == ExprKind::Assign && body[assignment.operands[1]].kind == ExprKind::Local;
    if (const auto copied = isCopy ? slotUnder(assignment.operands[1]) : std::nullopt;
        copied && slot && slots[*copied].isWhole && slots[*slot].isWhole) {
      state.written[*slot] = state.written.test(*copied);
      state.untouched[*slot] = state.untouched.test(*copied);
      state.varies[*slot] = state.varies.test(*copied);
      lastWrite[*slot] = state.written[*slot] ? ++clock : lastWrite[*slot];
      return;
    }

    const bool staysConstant = slot && slots[*slot].isWhole && isConstant(assignment.operands[1]) &&
                               (assignment.kind == ExprKind::Assign || state.isConstant(*slot));
    const size_t readsBefore = reads.size();
    if (slot && assignment.kind == ExprKind::Modify)
      noteRead(*slot, assignment.place);
    read(assignment.operands[1]);

    const auto isOwn = [&](const EarlyRead& each) { return each.slot == slot; };
    const bool chooses =
        assignment.kind == ExprKind::Assign && body[assignment.operands[1]].kind == ExprKind::Conditional;
    if (slot && slots[*slot].isWhole && !chooses && llvm::any_of(llvm::drop_begin(reads, readsBefore), isOwn))
      state.untouched.reset(*slot);
    else
      write(target);

    if (staysConstant)
      state.varies.reset(*slot);
  }

  /// The states in which it is true, and false.
  std::pair<State, State> branchOn(ExprId id) {
    const Expr& condition = body[id];
    if (condition.kind == ExprKind::Operator && condition.op == syntax::Operator::Not) {
      auto [whenTrue, whenFalse] = branchOn(condition.operands[0]);
      return {std::move(whenFalse), std::move(whenTrue)};
    }

    if (condition.kind == ExprKind::ShortCircuit) {
      const bool isAnd = condition.op == syntax::Operator::And;
      const auto [firstTrue, firstFalse] = branchOn(condition.operands[0]);
      state = isAnd ? firstTrue : firstFalse;
      auto [whenTrue, whenFalse] = branchOn(condition.operands[1]);
      isAnd ? whenFalse.merge(firstFalse) : whenTrue.merge(firstTrue);
      return {std::move(whenTrue), std::move(whenFalse)};
    }

    read(id);
    std::pair<State, State> sides{state, state};
    const bool isCast = condition.kind == ExprKind::Convert;
    if (const std::optional<int64_t> known = integerValueOf(program, body, isCast ? condition.operands[0] : id))
      (*known != 0 ? sides.second : sides.first).isReached = false;
    return sides;
  }

  void choose(ExprId condition, llvm::function_ref<void()> then, llvm::function_ref<void()> otherwise) {
    auto [whenTrue, whenFalse] = branchOn(condition);
    state = std::move(whenTrue);
    then();

    const State afterThen = std::exchange(state, std::move(whenFalse));
    otherwise();
    state.merge(afterThen);
  }

  void read(ExprId id) {
    if (!id || slots.empty())
      return;

    const Expr& expr = body[id];
    switch (expr.kind) {
    case ExprKind::Local:
      if (const std::optional<size_t> slot = find(expr.decl))
        noteRead(*slot, expr.place);
      return;
    case ExprKind::Assign:
    case ExprKind::Modify: return assign(expr);
    case ExprKind::ShortCircuit: return choose(id, [] {}, [] {});
    case ExprKind::Conditional:
      return choose(expr.operands[0], [&] { read(expr.operands[1]); }, [&] { read(expr.operands[2]); });
    case ExprKind::Is: return;
    case ExprKind::ToInterface: return body[expr.operands[0]].kind == ExprKind::Local ? void() : read(expr.operands[0]);
    default: break;
    }
    if (libraryCallee(program, expr) == "getCount")
      return;

    llvm::SmallVector<ExprId, 2> written;
    forEachWritten(program, body, expr, [&](ExprId storage) { written.push_back(storage); });
    for (const ExprId& operand : expr.operands) {
      const bool isPack = body[operand].kind == ExprKind::Pack;
      for (const ExprId part : isPack ? llvm::ArrayRef(body[operand].operands) : llvm::ArrayRef(operand))
        if (!llvm::is_contained(written, part))
          read(part);
    }
    llvm::for_each(written, [&](ExprId storage) { write(storage); });
  }

  // Statements.

  bool isUsed(DeclId local) {
    if (used.empty())
      forEachExpr(body, body.root,
                  [&](const Expr& expr) { used.insert(expr.kind == ExprKind::Local ? expr.decl : body.decl); });
    return used.contains(local);
  }

  void declare(const Stmt& declaration) {
    const std::optional<size_t> slot = find(declaration.decl);
    if (!slot) {
      if (!slots.empty() && declaration.value && program[declaration.decl].has(Trait::Const) &&
          isConstant(declaration.value))
        constants.insert(declaration.decl);

      const size_t readsBefore = reads.size();
      read(declaration.value);
      if (reads.size() > readsBefore && !isUsed(declaration.decl))
        reads.resize(readsBefore);
      return;
    }

    const std::optional<size_t> copied = declaration.value ? slotUnder(declaration.value) : std::nullopt;
    state.written[*slot] = copied && state.written[*copied];
    state.untouched[*slot] = !copied || state.untouched[*copied];
    state.varies[*slot] = copied && state.varies[*copied];
    declaredAt[*slot] = copied ? declaredAt[*copied] : ++clock;
  }

  void loop(StmtId id) {
    const Stmt& loop = body[id];
    const size_t start = clock;
    const size_t readsBefore = reads.size();
    const auto test = [&] {
      if (!loop.value)
        return;
      auto [whenTrue, whenFalse] = branchOn(loop.value);
      breaks[id].merge(whenFalse);
      state = std::move(whenTrue);
    };

    if (!loop.testsLast)
      test();
    follow(loop.children[0]);
    state.merge(continues.lookup(id));
    read(loop.step);
    if (loop.testsLast)
      test();

    // What one iteration wrote, the next may read.
    const State repeated = std::exchange(state, breaks.lookup(id));
    const auto isCarried = [&](size_t slot) {
      return repeated.isReached && repeated.written[slot] && (declaredAt[slot] <= start || !slots[slot].isWhole);
    };
    for (EarlyRead& each : llvm::drop_begin(reads, readsBefore))
      each.mayHaveValue |= isCarried(each.slot);
    const auto isFolded = [&](const EarlyRead& each) { return isCarried(each.slot) && repeated.isConstant(each.slot); };
    reads.erase(std::remove_if(reads.begin() + static_cast<ptrdiff_t>(readsBefore), reads.end(), isFolded),
                reads.end());

    for (size_t slot = 0; state.isReached && slot < slots.size(); ++slot)
      if (lastWrite[slot] > start)
        noteWrite(slot);
  }

  void switchOn(StmtId id) {
    read(body[id].value);
    const State entry = state;
    bool hasDefault = false;

    stop();
    for (const StmtId child : body[id].children) {
      if (body[child].kind != StmtKind::Case) {
        follow(child);
        continue;
      }
      hasDefault |= !body[child].bound;
      state.merge(entry);
    }

    state.merge(breaks.lookup(id));
    if (!hasDefault)
      state.merge(entry);
  }

  /// Only one of them runs.
  void alternatives(llvm::ArrayRef<StmtId> cases) {
    const State entry = state;
    State after = cases.empty() ? entry : State();
    for (const StmtId each : cases) {
      if (body[each].children.empty() && each != cases.back())
        continue;
      state = entry;
      follow(each);
      after.merge(state);
    }
    state = std::move(after);
  }

  void tryAndCatch(const Stmt& statement) {
    State entry = state;
    const size_t start = clock;
    follow(statement.children[0]);

    const State after = std::exchange(state, std::move(entry));
    for (size_t slot = 0; state.isReached && slot < slots.size(); ++slot)
      if (lastWrite[slot] > start)
        noteWrite(slot);
    follow(statement.children[1]);
    state.merge(after);
  }

  void follow(StmtId id) {
    const Stmt& statement = body[id];
    const auto child = [&](size_t index) {
      if (index < statement.children.size() && statement.children[index])
        follow(statement.children[index]);
    };
    if (!state.isReached)
      return;

    switch (statement.kind) {
    case StmtKind::Block:
      llvm::for_each(statement.children, [&](StmtId each) { follow(each); });
      return state.merge(breaks.lookup(id));
    case StmtKind::Declare: return declare(statement);
    case StmtKind::Expression: return read(statement.value);
    case StmtKind::If: return choose(statement.value, [&] { child(0); }, [&] { child(1); });
    case StmtKind::Loop: return loop(id);
    case StmtKind::Switch: return switchOn(id);
    case StmtKind::TargetSwitch: return alternatives(statement.children);
    case StmtKind::Catch: return tryAndCatch(statement);
    case StmtKind::Break: breaks[statement.target].merge(state); return stop();
    case StmtKind::Continue: continues[statement.target].merge(state); return stop();
    case StmtKind::Return: read(statement.value); return leave(statement.place);
    case StmtKind::Throw: read(statement.value); return stop();
    case StmtKind::IntrinsicAsm: return stop();
    case StmtKind::Defer: {
      const llvm::SaveAndRestore deferred(isDeferred, true);
      return child(0);
    }
    case StmtKind::Case:
    case StmtKind::Discard: return;
    }
  }

  sema::Program& program;
  const sema::Body& body;
  llvm::ArrayRef<Slot> slots;
  llvm::DenseMap<DeclId, size_t> slotOf;
  /// The locals that are named anywhere. Made on first use.
  llvm::DenseSet<DeclId> used;
  llvm::DenseSet<DeclId> constants;

  /// Counts writes and declarations, so that a loop can tell which lie in it.
  size_t clock = 0;
  std::vector<size_t> lastWrite;
  std::vector<size_t> declaredAt;

  State state;
  llvm::DenseMap<StmtId, State> breaks;
  llvm::DenseMap<StmtId, State> continues;
  /// It runs later, when more may have been written.
  bool isDeferred = false;
  std::vector<EarlyRead> reads;
};

} // namespace

Paths followPaths(sema::Program& program, const sema::Body& body, llvm::ArrayRef<Slot> slots) {
  return Follower(program, body, slots).run();
}

} // namespace patois::flow
