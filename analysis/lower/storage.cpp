// Reads and writes storage: through its address where it has one, and by reading and writing the whole otherwise.
#include "analysis/lower/lowerer.h"
#include "analysis/sema/bit_fields.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/SaveAndRestore.h>

namespace patois::lower {

using ir::Intrinsic;
using ir::Op;

AccessId Lowerer::access(ExprId id) {
  const Expr& expr = body[id];
  const llvm::SaveAndRestore atPlace(out.place, expr.place ? expr.place : out.place);
  Access result{.type = expr.type, .expr = &expr};
  const auto as = [&](Access::Kind kind, ValueId value = {}) {
    result.kind = kind;
    if (value || kind == Access::Value)
      result.values.push_back(value);
    return accesses.add(result);
  };
  const auto over = [&](Access::Kind kind) {
    result.bases = {access(expr.operands[0])};
    return as(kind, expr.kind == ExprKind::Element ? value(expr.operands[1]) : ValueId());
  };
  switch (expr.kind) {
  case ExprKind::Local:
  case ExprKind::This:
    if (const AccessId local = locals.lookup(expr.kind == ExprKind::This ? DeclId() : expr.decl))
      return local;
    return as(Access::Value,
              generic(typeOf(expr.type), Intrinsic::Unsupported, {}, {}, Name("using another function's variable")));
  case ExprKind::Unsupported:
    if (expr.name == returnValueName)
      return locals[body.decl];
    break;
  case ExprKind::Global:
    openLocals(expr.term);
    return as(Access::Pointer, out.emit(pointerTo(expr.type), {.op = Op::GlobalAddress, .term = expr.term}));
  case ExprKind::Field:
  case ExprKind::Element: return over(Access::Part);
  case ExprKind::Swizzle: return over(Access::Swizzle);
  case ExprKind::Convert:
    // An unsized array is whichever array is passed for it.
    if (program.builtinOf(expr.type) == Builtin::Array && program[program[expr.type].args[1]].value == unsizedLength)
      return access(expr.operands[0]);
    return over(Access::Converted);
  case ExprKind::Expand: return as(Access::Expansion);
  case ExprKind::NoDiff: {
    const llvm::SaveAndRestore underNoDiff(isUnderNoDiff, true);
    return over(Access::Detached);
  }
  case ExprKind::Dereference: {
    const bool isBlock = program.builtinOf(body[expr.operands[0]].type) == Builtin::Block;
    return as(Access::Pointer,
              out.intrinsic(pointerTo(expr.type), isBlock ? Intrinsic::BlockContents : Intrinsic::Convert,
                            {value(expr.operands[0])}));
  }
  case ExprKind::Accessor: {
    TermId accessor;
    for (const char* which : {"get", "ref", "set"})
      accessor = accessor ? accessor : program.accessorOf(expr.term, which);
    const bool hasThis = program.signatureOf(accessor).hasThis;
    if (hasThis)
      result.bases = {access(expr.operands[0])};
    result.values.append(values(llvm::ArrayRef(expr.operands).drop_front(hasThis ? 1 : 0)));
    return as(Access::Accessor);
  }
  case ExprKind::Pack:
    for (const ExprId operand : expr.operands)
      result.bases.push_back(access(operand));
    return as(Access::Pack);
  case ExprKind::Open:
  case ExprKind::Each:
  case ExprKind::PackQuery: {
    const AccessId base = access(expr.operands[0]);
    const ValueId address = addressOf(base, Use::Write);
    const Intrinsic which = expr.kind == ExprKind::Open   ? Intrinsic::Open
                            : expr.kind == ExprKind::Each ? Intrinsic::Each
                                                          : Intrinsic::PackQuery;
    const ValueId value =
        out.emit(address ? pointerTo(expr.type) : typeOf(expr.type), {.op = Op::Intrinsic,
                                                                      .intrinsic = which,
                                                                      .operands = {address ? address : read(base)},
                                                                      .immediates = {expr.value}});
    // An opened value is held as the interface value is, so it can be written back as it stands.
    if (!address && expr.kind == ExprKind::Open && expr.isMutable)
      return base;
    return as(address ? Access::Pointer : Access::Value, value);
  }
  case ExprKind::Let:
  case ExprKind::Sequence:
    if (expr.operands.size() < 2 || !expr.isMutable)
      break;
    for (const auto [index, operand] : llvm::enumerate(llvm::drop_end(expr.operands)))
      if (const ValueId initial = value(operand); index == 0 && expr.kind == ExprKind::Let)
        bind(expr.decl, initial);
    return access(expr.operands.back());
  default: break;
  }
  return as(Access::Value, value(id));
}

ValueId Lowerer::addressOf(AccessId id, Use use) {
  const Access& storage = accesses[id];
  const Use ofWhole = use == Use::Read ? Use::Read : Use::WritePart;
  const llvm::SaveAndRestore atPlace(out.place, storage.expr && storage.expr->place ? storage.expr->place : out.place);
  switch (storage.kind) {
  case Access::Pointer: return storage.values[0];
  case Access::Part: {
    const Decl* field = storage.expr->term ? &program[program[storage.expr->term].decl] : nullptr;
    if (field && field->place && sema::declaredWidth(*field, program.unit(field->place.unit)))
      return {};
    const ValueId whole = addressOf(storage.bases[0], ofWhole);
    if (!whole)
      return {};
    if (storage.values.empty())
      return out.emit(pointerTo(storage.type), {.op = Op::FieldAddress,
                                                .operands = {whole},
                                                .immediates = {storage.expr->value},
                                                .term = storage.expr->term});
    return out.emit(pointerTo(storage.type), Op::ElementAddress, {whole, storage.values[0]});
  }
  case Access::Swizzle: {
    ValueId address = storage.expr->indices.size() == 1 ? addressOf(storage.bases[0], ofWhole) : ValueId();
    TermId type = accesses[storage.bases[0]].type;
    for (const uint8_t index : address ? pathTo(type, storage.expr->indices[0]) : llvm::SmallVector<uint8_t, 2>()) {
      const bool isTuple = program.builtinOf(type) == Builtin::Tuple;
      type = partOf(type, index);
      address = isTuple ? out.emit(pointerTo(type), Op::FieldAddress, {address}, {index})
                        : out.emit(pointerTo(type), Op::ElementAddress,
                                   {address, constant(program.scalarType(Scalar::Int32), index)});
    }
    return address;
  }
  case Access::Accessor: {
    const TermId ref = program.accessorOf(storage.expr->term, "ref");
    if (!ref)
      return {};
    const bool isBuiltIn = static_cast<bool>(sema::intrinsicOf(program, program[ref].decl));
    if (!isBuiltIn && use != Use::WritePart && program.accessorOf(storage.expr->term, use == Use::Read ? "get" : "set"))
      return {};
    return callAccessor(ref, storage);
  }
  default: return {};
  }
}

ValueId Lowerer::read(AccessId id) {
  const Access& storage = accesses[id];
  const llvm::SaveAndRestore atPlace(out.place, storage.expr && storage.expr->place ? storage.expr->place : out.place);
  if (const ValueId address = addressOf(id, Use::Read))
    return out.load(address);
  const ir::TypeId type = typeOf(storage.type);
  switch (storage.kind) {
  case Access::Part:
    if (storage.values.empty())
      return out.emit(type, {.op = Op::Extract,
                             .operands = {read(storage.bases[0])},
                             .immediates = {storage.expr->value},
                             .term = storage.expr->term});
    return out.emit(type, Op::ExtractAt, {read(storage.bases[0]), storage.values[0]});
  case Access::Swizzle: return readSwizzle(storage);
  case Access::Accessor:
    if (const TermId getter = program.accessorOf(storage.expr->term, "get"))
      return callAccessor(getter, storage);
    return generic(type, Intrinsic::Unsupported, {}, {}, Name("reading what has no 'get' accessor"));
  case Access::Converted: return convert(read(storage.bases[0]), storage.type);
  case Access::Detached: return drop(read(storage.bases[0]), Drop::NoDiff);
  case Access::Expansion: return expand(*storage.expr, [&] { return value(storage.expr->operands[0]); }, true);
  case Access::Pack: {
    llvm::SmallVector<ValueId, 4> elements;
    for (const AccessId element : storage.bases)
      elements.push_back(read(element));
    return generic(type, Intrinsic::Pack, elements);
  }
  default: return storage.values[0];
  }
}

void Lowerer::write(AccessId id, ValueId value) {
  const Access& storage = accesses[id];
  if (!value)
    return;
  if (const ValueId address = addressOf(id, Use::Write))
    return store(address, value);
  switch (storage.kind) {
  case Access::Part: {
    const ValueId whole = read(storage.bases[0]);
    const ir::TypeId type = function.typeOf(whole);
    return write(storage.bases[0], storage.values.empty()
                                       ? out.emit(type, {.op = Op::Insert,
                                                         .operands = {whole, value},
                                                         .immediates = {storage.expr->value},
                                                         .term = storage.expr->term})
                                       : out.emit(type, Op::InsertAt, {whole, storage.values[0], value}));
  }
  case Access::Swizzle: return writeSwizzle(storage, value);
  case Access::Accessor:
    if (const TermId setter = program.accessorOf(storage.expr->term, "set"))
      callAccessor(setter, storage, value);
    return;
  case Access::Converted: return write(storage.bases[0], convert(value, accesses[storage.bases[0]].type));
  case Access::Detached: return write(storage.bases[0], drop(value, Drop::NoDiff));
  case Access::Expansion: {
    const ExprId pattern = storage.expr->operands[0];
    expand(
        *storage.expr,
        [&] {
          write(access(pattern), generic(typeOf(body[pattern].type), Intrinsic::Each, {value}));
          return ValueId();
        },
        false);
    return;
  }
  case Access::Pack:
    if (storage.bases.size() == 1 && accesses[storage.bases[0]].type == storage.type)
      return write(storage.bases[0], value);
    for (const auto [index, element] : llvm::enumerate(storage.bases))
      write(element, out.emit(typeOf(accesses[element].type), Op::Extract, {value}, {static_cast<int64_t>(index)}));
    return;
  // A temporary, passed to a `[mutating]` method: the change is lost with it.
  default: return;
  }
}

TermId Lowerer::partOf(TermId type, size_t index) {
  const llvm::ArrayRef<TermId> arguments = program[type].args;
  switch (program.builtinOf(type)) {
  case Builtin::Matrix: return program.libraryTerm("vector", {arguments[0], arguments[2]});
  case Builtin::Tuple: return program[arguments[0]].args[index];
  default: return arguments[0];
  }
}

llvm::SmallVector<uint8_t, 2> Lowerer::pathTo(TermId type, uint8_t component) {
  switch (program.builtinOf(type)) {
  case Builtin::Matrix: return {static_cast<uint8_t>(component / 4), static_cast<uint8_t>(component % 4)};
  case Builtin::Vector:
  case Builtin::Tuple: return {component};
  default: return {};
  }
}

ValueId Lowerer::readSwizzle(const Access& swizzle) {
  const ValueId whole = read(swizzle.bases[0]);
  llvm::SmallVector<ValueId, 4> components;
  for (const uint8_t component : swizzle.expr->indices) {
    ValueId part = whole;
    TermId type = accesses[swizzle.bases[0]].type;
    for (const uint8_t index : pathTo(type, component))
      part = out.emit(typeOf(type = partOf(type, index)), Op::Extract, {part}, {index});
    components.push_back(part);
  }
  return components.size() == 1 ? components[0] : out.emit(typeOf(swizzle.type), Op::Construct, components);
}

/// With an address, only the named components are stored: other threads may be writing the rest.
void Lowerer::writeSwizzle(const Access& swizzle, ValueId value) {
  const TermId wholeType = accesses[swizzle.bases[0]].type;
  const ValueId address = addressOf(swizzle.bases[0], Use::WritePart);
  ValueId whole = address ? ValueId() : read(swizzle.bases[0]);
  const std::function<ValueId(ValueId, TermId, llvm::ArrayRef<uint8_t>, ValueId)> insert =
      [&](ValueId into, TermId type, llvm::ArrayRef<uint8_t> path, ValueId part) {
        if (path.empty())
          return part;
        const TermId inner = partOf(type, path[0]);
        if (path.size() > 1)
          part = insert(out.emit(typeOf(inner), Op::Extract, {into}, {path[0]}), inner, path.drop_front(), part);
        return out.emit(typeOf(type), Op::Insert, {into, part}, {path[0]});
      };

  const llvm::ArrayRef<uint8_t> components = swizzle.expr->indices;
  for (const auto [index, component] : llvm::enumerate(components)) {
    const TermId type = components.size() == 1 ? swizzle.type : partOf(swizzle.type, index);
    const ValueId part =
        components.size() == 1 ? value : out.emit(typeOf(type), Op::Extract, {value}, {static_cast<int64_t>(index)});
    if (!address) {
      whole = insert(whole, wholeType, pathTo(wholeType, component), part);
      continue;
    }
    const Expr single{.kind = ExprKind::Swizzle, .type = type, .indices = {component}};
    const AccessId base = accesses.add({.kind = Access::Pointer, .type = wholeType, .values = {address}});
    store(
        addressOf(accesses.add({.kind = Access::Swizzle, .type = type, .expr = &single, .bases = {base}}), Use::Write),
        part);
  }
  if (!address)
    write(swizzle.bases[0], whole);
}

} // namespace patois::lower
