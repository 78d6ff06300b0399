// Lowers statements. Deferred statements are lowered again on each path that leaves their scope.
#include "analysis/lower/lowerer.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/SaveAndRestore.h>

namespace patois::lower {

using sema::StmtKind;

namespace {

ir::InstFlags flagsFor(Attr hint) {
  if (hint == Attr::Unknown)
    return 0;
  return hint == Attr::Unroll || hint == Attr::Flatten ? ir::PreferStraight : ir::PreferJumps;
}

} // namespace

void Lowerer::statement(StmtId id) {
  const Stmt& stmt = body[id];
  if (out.isTerminated())
    return;
  if (stmt.place)
    out.place = stmt.place;
  const auto child = [&](size_t index) {
    if (index < stmt.children.size() && stmt.children[index])
      scope({stmt.children[index]});
    return ValueId();
  };
  switch (stmt.kind) {
  case StmtKind::Block:
  case StmtKind::TargetSwitch: {
    const auto contents = [&] {
      stmt.kind == StmtKind::Block ? scope(stmt.children) : targetSwitch(stmt.children);
      return ValueId();
    };
    if (!broken.contains(id)) {
      contents();
      return;
    }
    const ir::InstId region = out.control(ir::Op::Region, {}, 1);
    breaks[id] = {region, deferred.size()};
    inside(region, 0, contents);
    return close(region);
  }
  case StmtKind::Declare:
    if (program[stmt.decl].kind == DeclKind::Global)
      return initializeOnce(stmt);
    if (stmt.value)
      mark(ir::Mark::Statement);
    bind(stmt.decl, stmt.value ? value(stmt.value) : ValueId());
    visible.push_back(stmt.decl);
    if (stmt.value)
      mark(ir::Mark::End);
    return;
  case StmtKind::Expression: markedValue(stmt.value); return;
  case StmtKind::If: {
    const ValueId condition = markedValue(stmt.value);
    const ir::InstId choice(function.insts.size());
    choose(condition, types.voidType(), [&] { return child(0); }, [&] { return child(1); });
    function.insts[choice].flags |= flagsFor(stmt.hint);
    return;
  }
  case StmtKind::Loop: return loop(id);
  case StmtKind::Switch: return switchOn(id);
  case StmtKind::Case: return;
  case StmtKind::Break:
  case StmtKind::Continue:
    mark(ir::Mark::Statement);
    return jump(stmt.kind == StmtKind::Break ? breaks[stmt.target] : continues[stmt.target]);
  case StmtKind::Return:
    if (stmt.value && types[function.result].kind != ir::TypeKind::Pointer)
      return returnValue(markedValue(stmt.value));
    mark(ir::Mark::Statement);
    if (!stmt.value)
      return returnValue({});
    if (const ValueId address = addressOf(access(stmt.value), Use::WritePart))
      return returnValue(address);
    return unsupported("a 'ref' accessor that returns something without an address");
  case StmtKind::Discard: generic(types.voidType(), ir::Intrinsic::Discard, {}); return;
  case StmtKind::IntrinsicAsm:
    if (!stmt.name)
      return unsupported("'__intrinsic_asm' with operands of its own");
    return returnValue(
        generic(function.result, ir::Intrinsic::Assembly, function.blocks[function.body].parameters, {}, stmt.name));
  case StmtKind::Defer: deferred.push_back(stmt.children[0]); return;
  case StmtKind::Throw: return throwValue(markedValue(stmt.value), body[stmt.value].type);
  case StmtKind::Catch: return tryCatch(stmt);
  }
}

ValueId Lowerer::markedValue(ExprId id) {
  mark(ir::Mark::Statement);
  const ValueId result = value(id);
  mark(ir::Mark::End);
  return result;
}

void Lowerer::initializeOnce(const Stmt& stmt) {
  const TermId global = program.selfTerm(stmt.decl);
  const ValueId flag =
      out.emit(pointerTo(boolType()), {.op = ir::Op::GlobalAddress, .immediates = {1}, .term = global});
  const auto initialize = [&] {
    store(flag, constant(boolType(), 1));
    store(out.emit(pointerTo(body[stmt.value].type), {.op = ir::Op::GlobalAddress, .term = global}), value(stmt.value));
    return ValueId();
  };
  choose(out.load(flag), types.voidType(), [] { return ValueId(); }, initialize);
}

void Lowerer::scope(llvm::ArrayRef<StmtId> statements) {
  const size_t kept = deferred.size();
  const size_t outerLocals = visible.size();
  for (const StmtId id : statements)
    statement(id);
  runDeferred(kept);
  deferred.resize(kept);
  visible.resize(outerLocals);
}

void Lowerer::runDeferred(size_t kept) {
  const std::vector<StmtId> pending = deferred;
  const llvm::SaveAndRestore atPlace(out.place);
  while (deferred.size() > kept && !out.isTerminated()) {
    const StmtId last = deferred.back();
    deferred.pop_back();
    scope({last});
  }
  deferred = pending;
}

void Lowerer::jump(Target target) {
  runDeferred(target.deferred);
  if (out.isTerminated())
    return;
  exited.insert(target.inst);
  out.exit(target.inst);
}

void Lowerer::returnValue(ValueId value) {
  runDeferred(0);
  if (out.isTerminated())
    return;
  if (program[body.decl].kind == DeclKind::Constructor && !value)
    value = read(locals[{}]);
  if (const AccessId returned = locals.lookup(body.decl); returned && !value)
    value = read(returned);
  ir::Inst inst{.op = ir::Op::Return};
  if (value && types[function.result].kind != ir::TypeKind::Void)
    inst.operands = {value};
  out.append(std::move(inst));
}

void Lowerer::unsupported(llvm::StringRef what) {
  generic(types.voidType(), ir::Intrinsic::Unsupported, {}, {}, Name(what));
  out.append({.op = ir::Op::Unreachable});
}

void Lowerer::loop(StmtId id) {
  const Stmt& stmt = body[id];
  const ir::InstId inst = out.control(ir::Op::Loop, {}, 1);
  function.insts[inst].flags =
      (stmt.forceUnroll ? ir::ForceUnroll : 0) | (stmt.testsLast ? ir::TestsLast : 0) | flagsFor(stmt.hint);
  const bool isKnown = stmt.bound && program[stmt.bound].kind == TermKind::Integer;
  function.insts[inst].immediates = {isKnown ? program[stmt.bound].value : 0};
  function.insts[inst].term = stmt.bound;
  const Target end = breaks[id] = {inst, deferred.size()};

  const auto test = [&] {
    // A `for` stops at its step.
    if (stmt.testsLast && stmt.value)
      out.place = body[stmt.value].place;
    if (!stmt.step)
      mark(ir::Mark::Statement);
    out.place = stmt.place;

    const bool isEndless = !stmt.value || (body[stmt.value].kind == ExprKind::Integer && body[stmt.value].value != 0);
    if (isEndless || out.isTerminated())
      return;
    choose(
        value(stmt.value), types.voidType(), [] { return ValueId(); },
        [&] {
          jump(end);
          return ValueId();
        });
  };
  const auto iteration = [&] {
    scope(stmt.children);
    return ValueId();
  };
  inside(inst, 0, [&] {
    if (!stmt.testsLast)
      test();
    if (continued.contains(id)) {
      const ir::InstId region = out.control(ir::Op::Region, {}, 1);
      continues[id] = {region, deferred.size()};
      inside(region, 0, iteration);
      close(region);
    } else {
      iteration();
    }
    out.place = stmt.place;
    if (stmt.step && !out.isTerminated())
      markedValue(stmt.step);
    if (stmt.testsLast)
      test();
    if (!out.isTerminated())
      out.next(inst);
    return ValueId();
  });
  close(inst);
}

/// Each label gets its own copy of the statements that it falls through to.
void Lowerer::switchOn(StmtId id) {
  const Stmt& stmt = body[id];
  llvm::SmallVector<ValueId, 8> operands = {markedValue(stmt.value)};
  llvm::SmallVector<size_t, 8> starts;
  size_t otherwise = stmt.children.size();
  for (const auto [index, child] : llvm::enumerate(stmt.children)) {
    const Stmt& inner = body[child];
    if (inner.kind == StmtKind::Declare && program[inner.decl].kind != DeclKind::Global) {
      // A label may jump past a declaration.
      bind(inner.decl, {});
    } else if (inner.kind == StmtKind::Case && inner.bound) {
      operands.push_back(out.emit(function.typeOf(operands[0]), {.op = ir::Op::Constant, .term = inner.bound}));
      starts.push_back(index);
    } else if (inner.kind == StmtKind::Case) {
      otherwise = index;
    }
  }
  starts.push_back(otherwise);

  const ir::InstId inst = out.control(ir::Op::Switch, operands, starts.size());
  function.insts[inst].flags = flagsFor(stmt.hint);
  breaks[id] = {inst, deferred.size()};
  const auto outerLocals = locals;
  for (const auto [block, start] : llvm::enumerate(starts)) {
    inside(inst, block, [&, first = start] {
      scope(llvm::ArrayRef(stmt.children).drop_front(first));
      return ValueId();
    });
    locals = outerLocals;
  }
  close(inst);
}

void Lowerer::targetSwitch(llvm::ArrayRef<StmtId> cases) {
  const auto run = [&](size_t index) {
    while (index + 1 < cases.size() && body[cases[index]].children.empty())
      ++index;
    statement(cases[index]);
    return ValueId();
  };
  const std::function<ValueId(size_t)> from = [&](size_t index) {
    if (index == cases.size()) {
      const auto* otherwise = llvm::find_if(cases, [&](StmtId id) { return !body[id].name; });
      if (otherwise != cases.end())
        return run(otherwise - cases.begin());
      unsupported("a '__target_switch' without a case for it");
      return ValueId();
    }
    if (!body[cases[index]].name)
      return from(index + 1);
    return choose(
        generic(typeOf(boolType()), ir::Intrinsic::IsTarget, {}, {}, body[cases[index]].name), types.voidType(),
        [&] { return run(index); }, [&] { return from(index + 1); });
  };
  from(0);
}

void Lowerer::tryCatch(const Stmt& stmt) {
  if (stmt.decl)
    bind(stmt.decl, {});
  const ir::InstId whole = out.control(ir::Op::Region, {}, 1);
  inside(whole, 0, [&] {
    const ir::InstId guarded = out.control(ir::Op::Region, {}, 1);
    handlers.push_back({{guarded, deferred.size()}, stmt.decl});
    inside(guarded, 0, [&] {
      scope({stmt.children[0]});
      if (!out.isTerminated())
        jump({whole, deferred.size()});
      return ValueId();
    });
    handlers.pop_back();
    close(guarded);

    const llvm::SaveAndRestore inHandler(visible);
    if (stmt.decl)
      visible.push_back(stmt.decl);
    scope({stmt.children[1]});
    return ValueId();
  });
  close(whole);
}

void Lowerer::throwValue(ValueId error, TermId type) {
  for (const Handler& handler : llvm::reverse(handlers)) {
    if (handler.error && program.typeOf(handler.error) != type)
      continue;
    if (handler.error)
      write(locals[handler.error], error);
    return jump(handler.target);
  }
  if (!threw)
    return unsupported("an error that nothing catches");
  store(threw, constant(boolType(), 1));
  store(thrown, error);
  returnValue(out.zero(function.result));
}

} // namespace patois::lower
