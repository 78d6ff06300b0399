// The state of lowering one body, shared by the files that do it.
#pragma once

#include "analysis/ir/builder.h"
#include "analysis/ir/marks.h"
#include "analysis/lower/drops.h"
#include "analysis/lower/lower.h"

#include <llvm/ADT/DenseSet.h>

namespace patois::lower {

using ir::ValueId;
using sema::Expr;
using sema::ExprId;
using sema::ExprKind;
using sema::Stmt;
using sema::StmtId;
using AccessId = Id<struct AccessTag>;

/// Storage whose operands have been evaluated, ready to be read or written any number of times.
struct Access {
  enum Kind : uint8_t {
    Value,     // values: [it]
    Pointer,   // values: [it]
    Part,      // bases: [the whole]; values: [the index], or else the expression's `value` is the field
    Swizzle,   // bases: [the whole]
    Accessor,  // bases: [this], if any; values: the indices
    Converted, // bases: [the operand]
    Detached,  // bases: [the operand]
    Pack,      // bases: the elements
    Expansion, //
  };
  Kind kind = Value;
  TermId type;
  const Expr* expr = nullptr;
  llvm::SmallVector<ValueId, 2> values;
  llvm::SmallVector<AccessId, 1> bases;
};

/// The variable that a function returns if it ends without a `return`. The checker gives it no declaration.
constexpr llvm::StringLiteral returnValueName = "__return_val";

enum class Use : uint8_t { Read, Write, WritePart };

class Lowerer {
public:
  Lowerer(sema::Program& program, const sema::Body& body, ir::TypeTable& types, DebugLevel marks = DebugLevel::None)
      : program(program), body(body), types(types), marks(marks), out(types, function) {}

  ir::Function run();

private:
  /// Where a jump goes, and how many deferred statements stay pending there.
  struct Target {
    ir::InstId inst;
    size_t deferred = 0;
  };
  struct Handler {
    Target target;
    /// None when it catches everything.
    DeclId error;
  };
  struct Argument {
    AccessId access;
    ValueId value;
  };

  // lower.cpp
  void findVariables();
  void markVariable(ExprId storage);
  void bind(DeclId local, ValueId value);
  ir::TypeId typeOf(TermId term);
  ir::TypeId pointerTo(TermId term) { return types.pointer(typeOf(term)); }
  TermId boolType() { return program.scalarType(Scalar::Bool); }
  ValueId constant(TermId type, int64_t value) { return out.emit(typeOf(type), ir::Op::Constant, {}, {value}); }
  ValueId generic(ir::TypeId type, ir::Intrinsic which, llvm::ArrayRef<ValueId> operands, TermId term = {},
                  Name text = {});
  /// The value without its derivative.
  ValueId drop(ValueId value, Drop reason);
  ValueId variable(TermId type, Name name = {});
  void store(ValueId pointer, ValueId value);
  void inside(ir::InstId control, size_t block, llvm::function_ref<ValueId()> contents);
  ValueId choose(ValueId condition, ir::TypeId type, llvm::function_ref<ValueId()> then,
                 llvm::function_ref<ValueId()> otherwise);
  void close(ir::InstId control);

  // marks.cpp
  /// Whether the local is kept in memory, so that a debugger can change it.
  bool isSettable(DeclId local, TermId type);
  void mark(ir::Mark::Kind kind);
  /// What a local without an initial value starts with: none, unless there are marks.
  ValueId unsetValue(TermId type);

  // statements.cpp
  void statement(StmtId id);
  void scope(llvm::ArrayRef<StmtId> statements);
  void initializeOnce(const Stmt& stmt);
  /// The value of the expression, which is a step of its own for a debugger.
  ValueId markedValue(ExprId id);
  void loop(StmtId id);
  void switchOn(StmtId id);
  void targetSwitch(llvm::ArrayRef<StmtId> cases);
  void tryCatch(const Stmt& stmt);
  void runDeferred(size_t kept);
  void jump(Target target);
  void returnValue(ValueId value);
  void throwValue(ValueId error, TermId type);
  void unsupported(llvm::StringRef what);

  // expressions.cpp
  ValueId value(ExprId id);
  ValueId compute(const Expr& expr, ExprId id);
  llvm::SmallVector<ValueId, 4> values(llvm::ArrayRef<ExprId> operands);
  ValueId operation(const Expr& expr);
  ValueId convert(ValueId value, TermId type);
  void openLocals(TermId term);
  ValueId expand(const Expr& expr, llvm::function_ref<ValueId()> pattern, bool hasResult);
  ValueId call(const Expr& expr);
  ValueId invoke(TermId callee, const Signature& signature, llvm::MutableArrayRef<Argument> arguments,
                 ValueId pointer = {});
  ValueId callAccessor(TermId accessor, const Access& storage, ValueId newValue = {});

  // storage.cpp
  AccessId access(ExprId id);
  ValueId read(AccessId id);
  void write(AccessId id, ValueId value);
  /// None for storage that has no address, or that is better reached another way.
  ValueId addressOf(AccessId id, Use use);
  ValueId spirvAsm(const Expr& block, ir::TypeId type);
  ValueId readSwizzle(const Access& swizzle);
  void writeSwizzle(const Access& swizzle, ValueId value);
  TermId partOf(TermId type, size_t index);
  /// The indices that lead to a component of a swizzle's operand.
  llvm::SmallVector<uint8_t, 2> pathTo(TermId type, uint8_t component);

  sema::Program& program;
  const sema::Body& body;
  ir::TypeTable& types;
  DebugLevel marks;
  ir::Function function;
  ir::Builder out;

  /// Locals that need an address; the others are plain values. `this` is under none, and the returned variable
  /// under the function.
  llvm::DenseSet<DeclId> variables;
  llvm::DenseMap<DeclId, AccessId> locals;
  /// Those that the user can name here, outermost first.
  std::vector<DeclId> visible;
  Store<AccessId, Access> accesses;
  llvm::DenseSet<StmtId> broken;
  llvm::DenseSet<StmtId> continued;
  llvm::DenseMap<StmtId, Target> breaks;
  llvm::DenseMap<StmtId, Target> continues;
  llvm::DenseSet<ir::InstId> exited;
  std::vector<StmtId> deferred;
  std::vector<Handler> handlers;
  /// Of a function that throws: its two hidden parameters.
  ValueId threw;
  ValueId thrown;
  /// The storage of the innermost Modify, and what it held if that has been read.
  Argument current;
  bool isUnderNoDiff = false;
};

} // namespace patois::lower
