#include "runtime/devices/partners.h"

#include "analysis/ir/builder.h"
#include "compiler/targets/spirv/print.h"

namespace patois::devices {
namespace {

using shader::Storage;

/// A shader in the legal form, with one entry point.
class Partner {
public:
  explicit Partner(Stage stage)
      : function(shader.module.functions.add({.name = "main", .result = shader.module.types.voidType()})),
        out(shader.module.types, shader.module.functions[function]) {
    shader.module.entryPoints.push_back({.function = function, .stage = stage});
    shader.modes.emplace_back();
    shader.used.emplace_back();
    out.block = out.function.body = out.newBlock();
  }

  ir::TypeId typeOf(const Link& link) {
    const ir::TypeId vector =
        link.components == 1 ? out.types.scalar(link.scalar) : out.types.vector(link.scalar, link.components);
    return link.vectors == 0 ? vector : out.types.array(vector, link.vectors);
  }

  /// Gives its address.
  ir::ValueId declare(ir::TypeId type, shader::Variable variable) {
    const ir::GlobalId global = shader.module.globals.add({"varying", ir::GlobalKind::Shared, type});
    shader.variables.push_back(std::move(variable));
    shader.used[0].push_back(global);
    return out.emit(out.types.pointer(type), ir::Op::GlobalAddress, {}, {global.index});
  }

  void write(ir::ValueId value, shader::Variable variable) {
    out.store(declare(out.function.typeOf(value), std::move(variable)), value);
  }

  std::vector<uint32_t> finish() {
    out.append({.op = ir::Op::Return});
    Diagnostics none;
    return spirv::print(shader, {}, spirv::NoPlaces(), none);
  }

private:
  shader::Shader shader;
  ir::FunctionId function;

public:
  ir::Builder out;
};

} // namespace

std::vector<uint32_t> vertexPartner(llvm::ArrayRef<Link> inputs) {
  Partner partner(Stage::Vertex);
  for (const Link& link : inputs) {
    const ir::ValueId value =
        partner.out.load(partner.declare(partner.typeOf(link), {.storage = Storage::Input, .location = link.location}));
    const bool isPosition = &link == &inputs.back();
    partner.write(value,
                  {.storage = Storage::Output, .builtin = isPosition ? "Position" : "", .location = link.location});
  }
  return partner.finish();
}

std::vector<uint32_t> fragmentPartner(llvm::ArrayRef<Link> inputs) {
  Partner partner(Stage::Fragment);
  ir::Builder& out = partner.out;
  uint32_t target = 0;
  const ir::ValueId white = out.emit(out.types.vector(Scalar::Float, 4), ir::Op::Splat, {out.real(Scalar::Float, 1)});
  partner.write(white, {.storage = Storage::Output, .location = target++});

  for (const Link& link : inputs) {
    const shader::Variable input{
        .storage = Storage::Input, .location = link.location, .interpolation = {.isFlat = !isReal(link.scalar)}};
    const ir::ValueId value = out.load(partner.declare(partner.typeOf(link), input));
    for (uint32_t i = 0; i < link.locations(); ++i)
      partner.write(link.vectors == 0 ? value : out.extract(value, i),
                    {.storage = Storage::Output, .location = target++});
  }
  return partner.finish();
}

} // namespace patois::devices
