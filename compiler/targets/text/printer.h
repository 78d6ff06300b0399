// What the printers of WGSL and HLSL share: the legal form's functions as statements and expressions of a language
// like C. A value that is used once, and soon, is written where it is used.
#pragma once

#include "analysis/ir/resources.h"
#include "compiler/targets/shader/shader.h"
#include "compiler/targets/text/names.h"

#include <llvm/ADT/DenseSet.h>

namespace patois::text {

using ir::TypeId;
using ir::ValueId;

/// A value, or for a pointer the variable that it points to.
struct Expr {
  std::string text;
  /// It needs no parentheses as an operand.
  bool isAtom = true;
  /// The target would work it out while it compiles.
  bool isConstant = false;
  /// Of a pointer or a resource: its global, and for each step from there, a field or else 0.
  ir::GlobalId global;
  llvm::SmallVector<int64_t, 2> path;

  std::string operand() const { return isAtom ? text : "(" + text + ")"; }
};

/// A scalar or vector of a stage's input or output, which takes one location.
struct Port {
  ir::GlobalId global;
  TypeId type;
  /// From the global.
  std::string suffix;
  uint32_t index = 0;
};

class Printer {
public:
  virtual ~Printer() = default;
  std::string print();

protected:
  Printer(const shader::Shader& shader, Target target, llvm::StringRef reservedWords, Diagnostics& diagnostics);

  // What each language spells its own way.
  virtual std::string typeName(TypeId type) = 0;
  /// Without a value, it is a variable.
  virtual std::string declaration(const std::string& name, TypeId type, const std::string& value, bool isVariable) = 0;
  virtual std::string parameter(ValueId value, const std::string& name) = 0;
  virtual std::string signature(const std::string& name, llvm::ArrayRef<std::string> parameters, TypeId result) = 0;
  virtual Expr constant(Scalar scalar, int64_t bits) = 0;
  virtual Expr zero(TypeId type) = 0;
  virtual Expr construct(TypeId type, llvm::ArrayRef<ValueId> parts) = 0;
  /// What follows an array to name an element.
  virtual std::string subscript(TypeId array, const std::string& index) = 0;
  virtual Expr address(const ir::Inst& inst);
  virtual Expr load(const Expr& place, TypeId type) = 0;
  virtual void store(const Expr& place, TypeId type, const Expr& value) = 0;
  virtual std::string argument(ValueId value) { return expr(value).text; }
  /// These five give the empty text when the intrinsic has no result, and has been written.
  virtual Expr arithmetic(const ir::Inst& inst) = 0;
  virtual Expr atomic(const ir::Inst& inst) = 0;
  virtual Expr wave(const ir::Inst& inst) = 0;
  virtual Expr texture(const ir::Inst& inst) = 0;
  virtual Expr bufferCount(const ir::Inst& inst) = 0;
  /// `options`: a sum of `ir::BarrierOption`s.
  virtual void barrier(int64_t options) = 0;
  /// Its operands are written more than once, or it must be a statement.
  virtual bool needsNames(const ir::Inst& inst) const = 0;
  virtual std::string loopHead() const = 0;
  /// Whether its body is a function apart, which `entryPoint` calls.
  virtual bool hasOwnBody(size_t entry) { return !portsOf(entry, shader::Storage::Output).empty(); }
  /// The library's `spirv_asm`.
  virtual Expr instruction(const ir::Inst& /*inst*/) {
    unsupported("'spirv_asm'");
    return {"0"};
  }
  /// Writes the function by which the host knows the entry point; or gives its head, when the body may stand in it.
  virtual void entryPoint(size_t index) = 0;
  /// All that precedes the functions, once those are written.
  virtual std::string declarations() = 0;

  void line(const llvm::Twine& text);
  void open(const llvm::Twine& head);
  void close();
  void unsupported(const llvm::Twine& what);
  /// Every thread comes to what is being written.
  bool isUniformHere() const;
  /// Declares a variable that nothing else has the name of.
  std::string variable(llvm::StringRef wish, TypeId type, const std::string& value = "");
  void body(ir::FunctionId id);

  const Expr& expr(ValueId value) const { return exprs.at(value); }
  const ir::Type& shapeOf(ValueId value) const { return types[function->typeOf(value)]; }
  int64_t constantOf(ValueId value) const;
  std::string list(llvm::ArrayRef<ValueId> values) const;
  Expr call(const llvm::Twine& name, llvm::ArrayRef<ValueId> values) const {
    return {(name + "(" + list(values) + ")").str()};
  }
  /// For the operators that both languages take from C; none for other intrinsics.
  std::optional<Expr> operatorOf(const ir::Inst& inst) const;
  const std::vector<std::string>& fieldNames(TypeId structure);
  /// What follows an aggregate to name a field or element.
  std::string step(TypeId whole, int64_t index);
  /// Of the entry point's inputs or outputs.
  std::vector<Port> portsOf(size_t entry, shader::Storage storage);
  /// Of a value of that type, which is the global or one of its elements.
  std::vector<Port> portsIn(ir::GlobalId global, TypeId type);
  /// The shortest that reads back the same, with a point or an exponent.
  static std::string digitsOf(double value, Scalar scalar);

  const shader::Shader& shader;
  const ir::Module& module;
  const ir::TypeTable& types;
  Names names;
  /// The globals that any entry point uses, ascending, and their names.
  std::map<ir::GlobalId, std::string> globals;
  /// Those that a function other than an entry point uses.
  llvm::DenseSet<ir::GlobalId> usedByCallees;
  llvm::DenseMap<ir::FunctionId, std::string> functionNames;
  /// By entry point.
  std::vector<std::string> entryNames;
  const ir::Function* function = nullptr;
  std::map<ValueId, Expr> exprs;
  Place place;
  /// When set, statements follow a `#line`.
  const PlaceResolver* lines = nullptr;
  /// As under `-fp-mode precise`.
  bool areAllPrecise = false;
  /// The definitions of types, each after those that it uses.
  std::string typeDefinitions;

private:
  void printFunction(ir::FunctionId id);
  void chooseInlined(ir::BlockId block, const llvm::DenseMap<ValueId, unsigned>& uses);
  bool hasEffect(const ir::Inst& inst) const;
  bool isPrecise(const ir::Inst& inst) const;
  /// The attribute that stands before a control statement.
  std::string hintOf(const ir::Inst& inst) const;
  Expr operation(const ir::Inst& inst);
  Expr intrinsic(const ir::Inst& inst);
  /// `__intrinsic_asm`.
  Expr assembly(const ir::Inst& inst);
  void statement(const ir::Inst& inst);
  void markLine();
  /// `isLast`: the end of the block is that of the innermost loop's body.
  void block(ir::BlockId id, bool isLast);
  void control(ir::InstId id, bool isLast);
  void choice(ir::InstId id, bool isLast);
  void jump(const ir::Inst& inst, bool isLast);
  void assign(llvm::ArrayRef<ValueId> variables, llvm::ArrayRef<ValueId> values);
  void declare(ValueId value, const std::string& initial = "");

  Target target;
  Diagnostics& diagnostics;
  std::string out;
  unsigned depth = 0;
  bool mayHaveReturned = false;
  llvm::DenseSet<ValueId> inlined;
  std::map<TypeId, std::vector<std::string>> fields;
};

} // namespace patois::text
