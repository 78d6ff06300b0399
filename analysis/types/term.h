// The interned term model: types, symbolic integers, packs and references to generic declarations.
// Terms are kept in normal form, so two are the same exactly when their ids are.
#pragma once

#include "analysis/types/decl.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/Support/Allocator.h>

namespace patois {

enum class TermKind : uint8_t {
  /// Absorbs follow-on errors: it converts to and from everything.
  Error,
  /// `decl` with one argument for each of its `generics`. A struct or enum type (scalars, vectors and arrays too); a
  /// function, property, field or global; an associated type or constant that cannot be resolved yet.
  ///
  /// An interface's last generic parameter is `This`. Without that argument the term is the type of interface values;
  /// with it, it is the witness that `This` conforms, and the interface's members take the same arguments.
  Named,
  /// A generic parameter, `decl`. One declared with `each` stands for its whole pack.
  Parameter,
  /// `value`; also a bool or an enum's case.
  Integer,
  /// A symbolic integer or a pack query: `value` is a TermOp.
  Operation,
  /// The elements.
  Pack,
  /// The pack of args[0] with each Each replaced in turn.
  Expand,
  /// One element of the pack args[0].
  Each,
  /// `IA & IB`.
  Conjunction,
  /// args: the result, then the parameters. `value` holds each one's Passing in three bits.
  FunctionType,
  /// The unknown type inside one value of the interface type args[0]. `value` tells openings apart; that of a
  /// local variable is -1 minus its DeclId.
  Opened,
  /// `fwd_diff` and `bwd_diff` of the callee args[0].
  Forward,
  Backward,
};

enum class TermOp : uint8_t {
  Add,
  Subtract,
  Multiply,
  Divide,
  Remainder,
  ShiftLeft,
  ShiftRight,
  BitAnd,
  BitOr,
  BitXor,
  Less,
  Greater,
  LessEqual,
  GreaterEqual,
  Equal,
  NotEqual,
  And,
  Or,
  Select, // (condition, then, else)
  Cast,   // (type, value)
  SizeOf,
  AlignOf,
  CountOf,
  Is, // (type, type or interface)
  First,
  Last,
  TrimFirst,
  TrimLast,
  // These make one pack of sizes from others.
  ShapeConcat,  // (shape, shape, axis)
  ShapePermute, // (shape, order)
  ShapeSwap,    // (shape, axis, axis)
  ShapeReduce,  // (shape, axis)
};

struct Term {
  TermKind kind = TermKind::Error;
  /// Whether a Parameter, an Opened, an Error occurs anywhere in it.
  bool hasParameters = false;
  bool hasOpened = false;
  bool hasError = false;
  uint16_t depth = 0;
  /// How many terms it takes to spell it out, or the most that this holds.
  uint16_t parts = 1;
  DeclId decl;
  int64_t value = 0;
  llvm::ArrayRef<TermId> args;
};

class TermTable {
public:
  TermTable();

  static constexpr TermId error{0};

  const Term& operator[](TermId id) const { return terms[id]; }

  /// Interns the term as given. Normal forms are the checker's business.
  TermId get(TermKind kind, DeclId decl, int64_t value, llvm::ArrayRef<TermId> args);
  TermId named(DeclId decl, llvm::ArrayRef<TermId> args = {}) { return get(TermKind::Named, decl, 0, args); }
  TermId parameter(DeclId decl) { return get(TermKind::Parameter, decl, 0, {}); }
  TermId integer(int64_t value) { return get(TermKind::Integer, {}, value, {}); }
  TermId compound(TermKind kind, llvm::ArrayRef<TermId> args, int64_t value = 0) { return get(kind, {}, value, args); }

  bool contains(TermId whole, TermId part) const;

private:
  Store<TermId, Term> terms;
  /// A term whose hash is taken has the next one that is free.
  llvm::DenseMap<uint32_t, TermId> byHash;
  llvm::BumpPtrAllocator arena;
};

} // namespace patois
