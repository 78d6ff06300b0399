// HLSL's spelling of types, memory, operations and entry points.
#pragma once

#include "compiler/targets/hlsl/print.h"
#include "compiler/targets/text/printer.h"

namespace patois::hlsl {

using ir::TypeId;
using ir::ValueId;
using text::Expr;

class Printer final : public text::Printer {
public:
  Printer(const shader::Shader& shader, const TargetOptions& options, const PlaceResolver& places,
          Diagnostics& diagnostics);

private:
  // declarations.cpp
  /// An array that is a value is wrapped in a struct, which every compiler can copy and return.
  std::string typeName(TypeId type) override;
  std::string scalarName(Scalar scalar);
  std::string shapeName(Scalar scalar, uint32_t count);
  /// With the brackets of the host's arrays after the name.
  std::string declarator(TypeId type, const std::string& name);
  bool isWrapped(TypeId array) const;
  std::string subscript(TypeId array, const std::string& index) override;
  std::string declaration(const std::string& name, TypeId type, const std::string& value, bool isVariable) override;
  std::string parameter(ValueId value, const std::string& name) override;
  std::string signature(const std::string& name, llvm::ArrayRef<std::string> parameters, TypeId result) override;
  std::string loopHead() const override { return "for (;;)"; }
  std::string declarations() override;
  std::string descriptor(ir::GlobalId global, const std::string& name);
  std::string constantBuffer(ir::GlobalId global, const std::string& name, const std::string& slot);
  const std::string& memberName(ir::GlobalId block, int64_t field);
  bool isBytes(ir::GlobalId global) const;
  /// Of a descriptor, without its array.
  TypeId contentsOf(ir::GlobalId global) const;
  uint32_t channelsOf(ir::GlobalId texture) const;

  // print.cpp
  void entryPoint(size_t index) override;
  std::string portDeclaration(const text::Port& port, const std::string& name, bool isTarget);

  // operations.cpp
  Expr constant(Scalar scalar, int64_t bits) override;
  Expr zero(TypeId type) override;
  Expr construct(TypeId type, llvm::ArrayRef<ValueId> parts) override;
  Expr address(const ir::Inst& inst) override;
  Expr load(const Expr& place, TypeId type) override;
  void store(const Expr& place, TypeId type, const Expr& value) override;
  Expr bufferCount(const ir::Inst& inst) override;
  bool needsNames(const ir::Inst& inst) const override;
  Expr arithmetic(const ir::Inst& inst) override;
  Expr byComponent(const ir::Inst& inst, const char* format);
  Expr bitCast(const ir::Inst& inst);
  Expr atomic(const ir::Inst& inst) override;
  Expr wave(const ir::Inst& inst) override;
  void barrier(int64_t options) override;

  // textures.cpp
  Expr texture(const ir::Inst& inst) override;
  Expr sample(const ir::Inst& inst);
  Expr measure(const ir::Inst& inst);
  Expr widened(const ir::Inst& inst, const std::string& texel);

  std::map<TypeId, std::string> aggregateNames;
  std::map<std::pair<ir::GlobalId, int64_t>, std::string> memberNames;
  /// The inputs that are an entry point's parameters, and no variables.
  llvm::DenseSet<ir::GlobalId> parameters;
};

} // namespace patois::hlsl
