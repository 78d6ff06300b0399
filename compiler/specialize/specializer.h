// Makes concrete IR: one function for each instance of a declaration that is asked for, and for what those reach.
#pragma once

#include "analysis/ir/builder.h"
#include "compiler/autodiff/autodiff.h"
#include "compiler/specialize/type_map.h"

namespace patois::specialize {

struct Options {
  Target target = Target::Cpu;
  /// Interface values may hold any conforming type, as when a host calls functions that take them.
  bool areInterfacesOpen = false;
  /// Types that the host puts behind interfaces, besides those of `-conformance`.
  std::vector<std::string> suppliedTypes;
  autodiff::PlanOptions plan;
  /// For a shader target: attributes are kept, and specialisation constants are parameters.
  bool isShader = false;
  /// The code is for that target, and not only for a report on it, so what the target refuses is an error.
  bool isForDevice = false;
  /// patois itself launches the code, on a device that may lack what is optional.
  bool isLaunched = false;
  /// What the user's functions tell the interpreter, in the marks of `analysis/ir/marks.h`.
  DebugLevel marks = DebugLevel::None;
};

/// Generic IR, made once for each body.
struct GenericCode {
  ir::TypeTable types;
  std::map<DeclId, ir::Function> functions;
};

class Specializer final : public autodiff::Instances {
public:
  Specializer(sema::Program& program, ModuleId main, const Options& options, GenericCode& generic,
              Implementations& implementations);

  /// Declares the instance. The callee has no generic parameters left, and may be a Forward or Backward term.
  /// `parameterTypes`, if given, are those of its body's parameters: what an unsized array or a function value is.
  ir::FunctionId functionFor(TermId callee, llvm::ArrayRef<ir::TypeId> parameterTypes = {});
  /// Defines the function and all that it reaches. False after an error.
  bool defineReachable(ir::FunctionId root);
  /// Adds the module's shader parameters and a compute entry point, with all that it reaches. False after an error.
  bool addEntryPoint(TermId function);
  /// The same for a shader of any stage, under `Options::isShader`.
  bool addShader(TermId function, Stage stage);
  /// Adds the entry point and its parameters, but no code. Gives the arguments for the shader.
  llvm::SmallVector<ir::ValueId, 4> declareShader(TermId function, Stage stage);
  /// Adds only the global parameters, in the order in which they take their bindings.
  void declareShaderParameters();
  /// Runs the initializers of the `static` variables that have been reached, as an entry point must.
  void initializeGlobals(ir::Builder& out);
  /// Of a function that `functionFor` declared.
  TermId termOf(ir::FunctionId function) const { return instances.at(function).term; }

  const autodiff::Tangent& tangentOf(ir::TypeId type) override;
  ir::TypeId pairOf(ir::TypeId type) override;
  ir::FunctionId customForward(ir::FunctionId function) override {
    return custom(function, &sema::CustomDerivatives::forward);
  }
  ir::FunctionId customBackward(ir::FunctionId function) override {
    return custom(function, &sema::CustomDerivatives::backward);
  }
  ir::FunctionId primalSubstitute(ir::FunctionId function) override {
    return custom(function, &sema::CustomDerivatives::primalSubstitute);
  }
  ir::FunctionId libraryFunction(llvm::StringRef name, llvm::ArrayRef<ir::TypeId> arguments) override;
  bool define(ir::FunctionId function) override;

  sema::Program& program;
  const Options options;
  ir::Module module;
  /// With places, not yet `finish`ed.
  Diagnostics diagnostics;
  TypeMap types;
  autodiff::Differentiator differentiator;

private:
  friend class Instantiator;

  struct Instance {
    TermId term;
    llvm::SmallVector<ir::TypeId, 0> parameterTypes;
    /// The place in the user's code that first asked for it.
    Place origin;
    /// Of a requirement that is less differentiable than its implementation: the latter, which it calls.
    TermId forwardsTo;
    bool hasFailed = false;
  };

  ir::FunctionId declare(Instance instance);
  /// With a parameter for each element of a pack, and none for `void`.
  Signature flatSignature(TermId callee);
  ir::FunctionId custom(ir::FunctionId function, TermId sema::CustomDerivatives::* which);
  autodiff::Tangent computeTangent(ir::TypeId id);
  /// Null after an error.
  const ir::Function* genericCodeOf(TermId callee);
  /// Says nothing once an import has an error, which is then the likely cause.
  void unsupported(const std::string& what);
  /// Reports the errors that the declaration has absorbed. `check` sees only those that reach the main module.
  void checkImported(DeclId decl);
  bool hasCapability(llvm::StringRef name) const;

  // support.cpp
  /// Reports the attributes of the declaration that the target refuses.
  void checkAttributes(DeclId decl, bool isEntryPoint = false);
  /// Also those of its parameters, its locals and the type that it is part of.
  void checkFunctionAttributes(DeclId function);
  void checkEntryPoint(TermId function, Stage stage);

  // entry_point.cpp
  bool isConstant(DeclId global) const;
  bool isSpecializationConstant(DeclId global) const;
  bool isInitializedInPlace(DeclId global);
  ir::GlobalId initializationFlagFor(TermId term);
  ir::GlobalId globalFor(TermId term);
  void declareParameters(ModuleId id, llvm::DenseSet<ModuleId>& seen);
  ir::ValueId entryArgument(ir::Builder& out, DeclId decl, TermId type, bool isField);
  void initialize(ir::Builder& out, ir::GlobalId global, llvm::DenseSet<ir::GlobalId>& done);

  // lengths.cpp
  /// Adds a static with that `length`, whose initializer computes it. False if nothing can.
  bool declareLength(TermId term);
  ir::ValueId evaluateLength(ir::Builder& out, TermId id);

  // shader_entry.cpp
  void readGroupSize(TermId function, ir::EntryPoint& entry);
  void initializeReached(ir::Builder& out, ir::FunctionId root);

  ModuleId main;
  GenericCode& generic;
  /// The latest place outside the standard library.
  Place origin;
  std::map<std::pair<TermId, std::vector<ir::TypeId>>, ir::FunctionId> functions;
  std::map<ir::FunctionId, Instance> instances;
  llvm::DenseMap<ir::FunctionId, ir::FunctionId> primals;
  llvm::DenseSet<ir::FunctionId> reached;
  llvm::DenseSet<DeclId> checked;
  bool hasBrokenImport = false;
  /// Static assertions that are false, in code that may yet turn out dead. They explain any other error.
  Diagnostics failedAssertions;
  std::map<ir::TypeId, autodiff::Tangent> tangents;
  llvm::DenseMap<TermId, ir::GlobalId> globals;
  llvm::DenseMap<TermId, ir::GlobalId> initializationFlags;
  llvm::DenseMap<ir::GlobalId, ir::FunctionId> initializers;
};

/// Which types stand behind an interface shows only as code is specialised, so this starts over until none is new.
class Specialization {
public:
  Specialization(sema::Program& program, ModuleId main, Options options);

  /// Calls `request` on a new Specializer for each attempt, and gives the last.
  Specializer& run(llvm::function_ref<void(Specializer&)> request);

private:
  sema::Program& program;
  ModuleId main;
  Options options;
  GenericCode generic;
  Implementations implementations;
  std::unique_ptr<Specializer> specializer;
};

} // namespace patois::specialize
