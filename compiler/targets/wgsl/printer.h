// WGSL's spelling of types, memory, operations and entry points.
#pragma once

#include "compiler/targets/text/printer.h"
#include "compiler/targets/wgsl/print.h"

#include <set>

namespace patois::wgsl {

using ir::TypeId;
using ir::ValueId;
using text::Expr;

class Printer final : public text::Printer {
public:
  Printer(const shader::Shader& shader, Options options, Diagnostics& diagnostics);

private:
  using Path = llvm::SmallVector<int64_t, 2>;

  // types.cpp
  std::string typeName(TypeId type) override { return typeAt(type, {}, {}); }
  /// Of that part of a global. What atomic operations reach has atomic types, and a real is held as its bits.
  std::string typeAt(TypeId type, ir::GlobalId global, Path path);
  std::string structAt(TypeId type, ir::GlobalId global, const Path& path);
  std::string scalarName(Scalar scalar);
  std::string resourceName(ir::GlobalId global);
  bool holdsAtomics(ir::GlobalId global, const Path& path) const;
  /// These are held as words: with `bool` in workgroup memory, wgpu on NVIDIA's driver has given wrong values.
  bool holdsSharedBools(ir::GlobalId global, TypeId type) const;
  layout::Extent extentOf(TypeId type) const;
  /// Its elements lie further apart than WGSL would put them, so each is wrapped in a struct.
  bool isPadded(TypeId array) const;
  std::string subscript(TypeId array, const std::string& index) override;

  // print.cpp
  std::string declaration(const std::string& name, TypeId type, const std::string& value, bool isVariable) override;
  std::string parameter(ValueId value, const std::string& name) override;
  std::string signature(const std::string& name, llvm::ArrayRef<std::string> parameters, TypeId result) override;
  std::string argument(ValueId value) override;
  std::string loopHead() const override { return "loop"; }
  void entryPoint(size_t index) override;
  std::string attributesOf(const text::Port& port, bool isInterpolated);
  std::string declarations() override;
  std::string declarationOf(ir::GlobalId global, const std::string& name);

  // operations.cpp
  Expr constant(Scalar scalar, int64_t bits) override;
  Expr zero(TypeId type) override { return {typeName(type) + "()", true, true}; }
  Expr construct(TypeId type, llvm::ArrayRef<ValueId> parts) override;
  Expr load(const Expr& place, TypeId type) override;
  void store(const Expr& place, TypeId type, const Expr& value) override;
  Expr partOf(const Expr& place, TypeId type, uint32_t index);
  Expr bufferCount(const ir::Inst& inst) override;
  bool needsNames(const ir::Inst& inst) const override;
  Expr arithmetic(const ir::Inst& inst) override;
  Expr atomic(const ir::Inst& inst) override;
  Expr wave(const ir::Inst& inst) override;
  void barrier(int64_t options) override;
  std::string shapeName(Scalar scalar, const ir::Type& shape);

  // textures.cpp
  Expr texture(const ir::Inst& inst) override;
  Expr sample(const ir::Inst& inst);
  std::string coordinates(const ir::Inst& inst, ValueId location);

  Options options;
  /// By global: the parts that atomic operations reach.
  std::map<ir::GlobalId, std::set<Path>> atomics;
  std::set<ir::GlobalId> readTextures;
  /// The inputs that are an entry point's parameters, and no variables.
  std::set<ir::GlobalId> parameters;
  std::map<std::tuple<TypeId, ir::GlobalId, Path>, std::string> structNames;
  std::set<std::string> directives;
};

} // namespace patois::wgsl
