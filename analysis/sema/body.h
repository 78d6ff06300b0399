// The typed body. It records every conversion, callee and default, so neither lowering nor the editor looks anything
// up again. Its terms are written in the generic parameters of its own declaration.
#pragma once

#include "analysis/base/diagnostic.h"
#include "analysis/language/attributes.h"
#include "analysis/syntax/tree.h"
#include "analysis/types/term.h"

namespace patois::sema {

using ExprId = Id<struct ExprTag>;
using StmtId = Id<struct StmtTag>;

enum class ExprKind : uint8_t {
  Error,

  Integer, // value; of an integer, bool or enum type
  Real,    // value: a double's bits
  String,  // name
  /// term: an integer that specialisation makes known (a value parameter, `sizeof`, `T is U`). Of pack type for a pack.
  Constant,
  /// All bits zero, of any type: also `none`, `nullptr` and an interface value that holds nothing.
  Zero,
  /// What `{}` gives for a type that is still generic: `Program::defaultValueOf` once it is known.
  Default,

  // These name storage. With `isMutable` they may be assigned or passed as `out`; else they may be temporaries.
  Local,   // decl: a Local or a Parameter
  This,    //
  Global,  // term. An interface's constant requirement goes through `Program::implementationOf`.
  Field,   // (base); term: the field; value: its index in `Program::fieldsOf`. A tuple's element has no term.
  Element, // (array, vector or matrix; index)
  /// (scalar, vector, matrix or tuple); `indices`: the components, a matrix's as row * 4 + column.
  Swizzle,
  Dereference, // (pointer or Builtin::Block)
  /// ([this,] index...); term: a property or subscript, for `Program::accessorOf`. `set` takes the new value last.
  Accessor,

  /// ([this,] argument...), one for each parameter of `Program::signatureOf(term)`. The callee may be a requirement
  /// (see `Program::implementationOf`), a Forward or Backward term, or a variable or parameter, which stands for its
  /// initializer. An `out` or `inout` argument is storage, possibly under a Convert that also applies backwards.
  Call,
  /// (callee of a FunctionType, argument...)
  IndirectCall,
  /// term: a function, as a value of a FunctionType.
  FunctionValue,
  /// op; (operand...) of one scalar, vector, matrix, enum or pointer type, or a generic one that will be. Never
  /// short-circuits, and never an increment. Pointer + integer is the exception to the one type.
  Operator,
  ShortCircuit, // op: And or Or; (bool, bool)
  /// (condition, then, else). A scalar condition evaluates one side, unless `value` is 1; any other selects
  /// elementwise.
  Conditional,
  /// (operand) between scalars, vectors, matrices, enums and pointers: converts elements, and splats, truncates or
  /// reshapes as the two types demand once they are concrete. Also from a sized array to an unsized one.
  Convert,
  /// (element...): a struct's fields, an array's or tuple's elements, a vector's scalars, a matrix's rows. A vector
  /// also takes shorter vectors. An array's missing elements are zero. An operand of pack type gives its elements.
  Aggregate,
  AddressOf, // (storage)

  Assign, // (storage, value)
  /// (storage, new value): `+=` and `++`. The storage is evaluated once; Current, in the new value, is what it held.
  /// value: 1 when the result is the old value.
  Modify,
  Current,
  /// (initial value, expression...); decl: a hidden Local. The result is the last expression's.
  Let,
  Sequence, // (expression...); the result is the last one's, or nothing when the type is void

  /// (value) to an interface type. The operand's type may be concrete, generic, Opened or another interface.
  ToInterface,
  /// (interface value) as its Opened type; storage stays storage. A callee that mentions that type is dispatched.
  Open,
  /// (interface value, or a value of a generic type); term: the type tested for. To bool.
  Is,
  /// (the same); term likewise. To Optional<term>.
  As,

  NoDiff, // (operand): its calls are not differentiated, and its value has no derivative
  Try,    // (call)

  Pack,   // (element...); an operand of pack type gives its elements
  Expand, // (pattern): evaluated for each element of the packs under its Each; term: one such pack of types or values
  Each,   // (pack or tuple)
  PackQuery, // (pack or tuple); value: TermOp First, Last, TrimFirst or TrimLast

  /// (operand...); name: the block's text, as `ir::Intrinsic::SpirvAsm` takes it. Its type is what its use asks for.
  SpirvAsm,

  /// Checks, but no target of ours can run it. name: what it is, for the message.
  Unsupported,

  // Only while checking: never reachable from a finished body's statements.
  Type,      // term
  Namespace, // decl
  Overloads, // value: an index that the checker keeps
  InitList,  // (element...)
};

struct Expr {
  ExprKind kind = ExprKind::Error;
  syntax::Operator op = syntax::Operator::None;
  bool isMutable = false;
  TermId type = TermTable::error;
  TermId term;
  DeclId decl;
  int64_t value = 0;
  Name name;
  Place place;
  llvm::SmallVector<ExprId, 2> operands;
  llvm::SmallVector<uint8_t, 4> indices;
};

enum class StmtKind : uint8_t {
  Block,      // children. Also the target of a labelled `break`.
  Declare,    // decl: a Local, or a `static` whose initializer reads locals; value: its initial value, if any
  Expression, // value
  If,         // value: the condition; children: [then, else?]
  /// value: the condition, if any; step; children: [body]; bound: `[MaxIters]`, if any. A `for`'s first statement
  /// stands before it in a Block.
  Loop,
  Switch,   // value; children: Case statements and others, in order, with fall-through
  Case,     // bound: the value; none for `default`
  Break,    // target: a Loop, a Switch or a Block
  Continue, // target: a Loop
  Return,   // value, if any. In a constructor it has none, and the result is `this`.
  Discard,
  Defer, // children: [statement]
  Throw, // value
  Catch, // children: [statement, handler]; decl: the error's Local, none when it catches all
  /// children: Blocks whose `name` is a target or a stage, none for `default`; an empty one shares the next one's.
  TargetSwitch,
  IntrinsicAsm, // name: the text
};

struct Stmt {
  StmtKind kind = StmtKind::Block;
  /// Of a Loop: `do ... while`.
  bool testsLast = false;
  /// Of a Loop: `[ForceUnroll]` or `$for`.
  bool forceUnroll = false;
  /// Of a Loop, an If or a Switch: `Unroll`, `DontUnroll`, `Flatten` or `Branch`.
  Attr hint = Attr::Unknown;
  ExprId value;
  ExprId step;
  TermId bound;
  DeclId decl;
  StmtId target;
  Name name;
  Place place;
  llvm::SmallVector<StmtId, 2> children;
};

/// A use of a name, for the editor.
struct Reference {
  /// A Name, Member, Attribute, ForwardDiff or BackwardDiff node, or an overloaded operator's.
  Place place;
  /// What it names, with its generic arguments: a Named, Parameter, Forward or Backward term. Aliases and associated
  /// types are not looked through.
  TermId target;
  /// The type that it stands for, or the type of its value. None for functions and namespaces.
  TermId type;
};

/// What checking one body, or one unit's declarations, found.
struct Findings {
  Diagnostics diagnostics;
  /// A later entry for a place replaces an earlier one.
  std::vector<Reference> references;
};

struct Body {
  /// A function, or a variable or parameter, whose body returns its initial value.
  DeclId decl;
  /// A Block. A constructor's starts by giving `this`, its own local, a value.
  StmtId root;
  Store<ExprId, Expr> exprs;
  Store<StmtId, Stmt> stmts;
  /// Everything declared in it: variables, types, lambdas.
  std::vector<DeclId> locals;
  Findings findings;
  /// An error was reported in it, or it uses something that has one: do not lower it.
  bool hasErrors = false;

  /// Of a `static` local's initializer, which must then run where it is declared.
  bool readsOuterLocals() const {
    for (uint32_t i = 0; i < exprs.size(); ++i)
      if (const Expr& expr = exprs[ExprId(i)]; expr.kind == ExprKind::Local && !llvm::is_contained(locals, expr.decl))
        return true;
    return false;
  }
  const Expr& operator[](ExprId id) const { return exprs[id]; }
  const Stmt& operator[](StmtId id) const { return stmts[id]; }
};

} // namespace patois::sema
