// What differentiation is told when it follows a uniform to a picture: every struct of reals carries a derivative, and
// a few functions start and end one.
#pragma once

#include "compiler/specialize/specializer.h"

#include <map>

namespace patois::probe {

class SlopeRules final : public autodiff::Instances {
public:
  explicit SlopeRules(specialize::Specializer& specializer) : specializer(specializer), module(specializer.module) {}

  /// Takes a real and gives it back, with a derivative of 1.
  ir::FunctionId seeding(ir::TypeId type) { return ruled(type, Seeding); }
  /// Takes a real scalar or vector, and gives its derivative.
  ir::FunctionId showing(ir::TypeId type) { return ruled(type, Showing); }
  /// Takes two of them, and gives the first with the second for its derivative.
  ir::FunctionId joining(ir::TypeId type) { return ruled(type, Joining); }
  /// All that `showing` has given.
  std::vector<ir::FunctionId> showings() const;
  /// Only these rules make the type differentiable.
  bool isPromoted(ir::TypeId type);
  /// The user gave the function a derivative, or a substitute.
  bool isCustom(ir::FunctionId function);

  const autodiff::Tangent& tangentOf(ir::TypeId type) override;
  ir::TypeId pairOf(ir::TypeId type) override;
  ir::FunctionId customForward(ir::FunctionId function) override;
  ir::FunctionId customBackward(ir::FunctionId function) override { return specializer.customBackward(function); }
  ir::FunctionId primalSubstitute(ir::FunctionId function) override { return specializer.primalSubstitute(function); }
  ir::FunctionId libraryFunction(llvm::StringRef name, llvm::ArrayRef<ir::TypeId> arguments) override {
    return specializer.libraryFunction(name, arguments);
  }
  bool define(ir::FunctionId function) override { return specializer.define(function); }

private:
  enum Kind : uint8_t { Seeding, Showing, Joining };

  ir::FunctionId ruled(ir::TypeId type, Kind kind);
  autodiff::Tangent promote(ir::TypeId type);

  specialize::Specializer& specializer;
  ir::Module& module;
  std::map<ir::TypeId, autodiff::Tangent> tangents;
  std::map<ir::TypeId, ir::TypeId> pairs;
  std::map<std::pair<ir::TypeId, Kind>, ir::FunctionId> functions;
  std::map<ir::FunctionId, ir::FunctionId> rules;
};

} // namespace patois::probe
