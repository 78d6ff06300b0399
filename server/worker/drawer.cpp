#include "server/worker/drawer.h"

#include "compiler/probe/slope.h"
#include "runtime/data/arrays.h"
#include "runtime/data/reports.h"
#include "server/worker/commands.h"
#include "server/worker/partner_source.h"
#include "server/worker/slangc.h"

#include <llvm/ADT/STLExtras.h>

namespace patois::worker {

using llvm::createStringError;
using pipeline::ShaderRequest;

bool Drawer::chooseStages(bool isAlone) {
  pipeline::Compilation* compilation = invocation.load(language);
  if (!compilation)
    return false;
  if (llvm::Error error = compilation->findShaders().moveInto(shaders))
    return refuse(std::move(error));
  if (compilation->hasErrors())
    return false;

  const auto isKernel = [](const ShaderRequest& shader) { return shader.stage == Stage::Compute; };
  if (isAlone) {
    auto chosen = llvm::find_if(shaders, [](const ShaderRequest& shader) { return shader.stage == Stage::Fragment; });
    chosen = chosen == shaders.end() ? llvm::find_if(shaders, isKernel) : chosen;
    if (chosen == shaders.end())
      return refuse(createStringError("the preview needs a fragment shader, or a kernel that writes a texture"));
    shaders = {*chosen};
  } else if (language.entryPoints.empty() && !llvm::all_of(shaders, isKernel)) {
    llvm::erase_if(shaders, isKernel);
  }

  const bool hasMesh = llvm::any_of(
      shaders, [](const ShaderRequest& shader) { return (Stage::Amplification | Stage::Mesh).has(shader.stage); });
  const bool takesVertices = hasTargets() && !hasMesh;
  if (!hasMesh && request.groups != Request().groups)
    return refuse(createStringError("--groups is for mesh shaders"));
  if (!takesVertices && (request.drawing.vertices >= 0 || request.drawing.instances != 1))
    return refuse(createStringError("--vertices and --instances are for stages that take vertices"));
  return true;
}

bool Drawer::addPartners() {
  sema::Program& program = invocation.loaded()->program;
  const PartnerSource partners = partnersFor(program, shaders, request.groups, request.drawing.width);
  hasPayloads = partners.hasPayloads;
  if (partners.entryPoints.empty())
    return true;

  language.entryPoints.clear();
  for (const ShaderRequest& shader : shaders)
    language.entryPoints.push_back({program.print(shader.function), shader.stage});
  llvm::append_range(language.entryPoints, partners.entryPoints);
  invocation.files.setBuffer(request.file, (*invocation.files.read(request.file))->text().str() + partners.text);
  return chooseStages(false);
}

bool Drawer::openDevice() {
  if (request.compiler != "slangc")
    return device || keep(devices::openVulkan());

  const sema::Program& program = invocation.loaded()->program;
  std::vector<EntryPointRequest> entries;
  for (const ShaderRequest& shader : shaders)
    entries.push_back({program[program[shader.function].decl].name.str(), shader.stage});
  return keep(openForSlangc(invocation, "", entries, {}));
}

ir::Module* Drawer::specialize() {
  pipeline::Compilation& compilation = *invocation.loaded();
  bool succeeded = false;
  std::string problem;
  specialize::Specializer& made =
      compilation.specialize({.target = Target::Spirv,
                              .suppliedTypes = written.types,
                              .plan = invocation.plan(true),
                              .isShader = true,
                              .isForDevice = true,
                              .isLaunched = true},
                             [&](specialize::Specializer& attempt) {
                               succeeded = llvm::all_of(shaders, [&](const ShaderRequest& shader) {
                                 return attempt.addShader(shader.function, shader.stage);
                               });
                               if (succeeded && !request.derivativeBy.empty())
                                 problem = llvm::toString(probe::drawSlope(attempt, request.derivativeBy));
                             });

  if (!problem.empty())
    refuse(createStringError(problem));
  return succeeded && problem.empty() && !compilation.hasErrors() ? &made.module : nullptr;
}

bool Drawer::compile(bool isAlone) {
  if (!readInputs() || !chooseStages(isAlone) || !addPartners())
    return false;
  ir::Module* module = specialize();
  kernel = module && openDevice() ? load(*module) : nullptr;
  noteCompiled();
  return kernel != nullptr;
}

bool Drawer::bindBlank(data::Binder& binder, const std::string& path, double value) {
  data::Array array{{request.drawing.height, request.drawing.width}};
  if (value != 0)
    array.numbers.assign(data::productOf(array.shape), value);
  data::Input input = data::inputOf(std::move(array));
  input.name = path;
  input.type = value == 0 ? data::Input::zeros : "";

  llvm::Error error = binder.bind(input, SIZE_MAX, true);
  return !error || refuse(std::move(error));
}

bool Drawer::bindTargets(data::Binder& binder) {
  const bool showsDepth = request.showsDepth || llvm::is_contained(llvm::make_first_range(saves), data::depthName);
  for (const data::Port& port : kernel->descriptors->ports) {
    const bool isDepth = port.kind == data::Port::Depth;
    if ((port.kind == data::Port::Target || (isDepth && showsDepth)) &&
        !bindBlank(binder, "$" + port.parameter.name.str(), isDepth ? request.drawing.farthest() : 0))
      return false;
  }
  return true;
}

bool Drawer::bindAll(data::Binder& binder) {
  std::vector<data::Output>& outputs = binder.image.outputs;
  if (!bindTargets(binder))
    return false;
  fill(binder);

  if (hasPayloads && !bindBlank(binder, payloadsName))
    return false;

  std::vector<uint64_t> pictures;
  for (const std::string& path : hasTargets() ? std::vector<std::string>() : binder.pictures()) {
    if (!bindBlank(binder, path))
      return false;
    pictures.push_back(outputs.back().offset);
  }
  if (!bind(binder))
    return false;

  // One that has been bound again lies elsewhere, and keeps its name.
  size_t targets = 0;
  for (auto output = outputs.begin(); output != outputs.end(); ++output) {
    if (!llvm::is_contained(pictures, output->offset))
      continue;
    if (!llvm::is_contained(llvm::make_first_range(request.saves), output->name))
      output->name = data::targetName(targets);
    std::rotate(outputs.begin() + static_cast<ptrdiff_t>(targets++), output, output + 1);
  }
  return true;
}

bool Drawer::chooseSaved(const data::Image& image) {
  saves = request.saves;
  if (request.outputFile.empty())
    return true;

  auto first = llvm::find_if(image.outputs, [](const data::Output& each) { return each.name == data::targetName(0); });
  if (first == image.outputs.end())
    first = llvm::find_if(image.outputs, [](const data::Output& each) { return each.shape.size() == 2; });
  if (first == image.outputs.end())
    return refuse(createStringError("there is no picture: the stages write no target, and no 'RWTexture2D'"));
  saves.emplace_back(first->name, request.outputFile);
  return true;
}

bool Drawer::draw(data::Image& image) {
  devices::Groups groups = request.groups;
  if (shaders[0].stage == Stage::Compute)
    groups = {static_cast<uint32_t>(llvm::divideCeil(request.drawing.width, kernel->groupSize[0])),
              static_cast<uint32_t>(llvm::divideCeil(request.drawing.height, kernel->groupSize[1])), 1};

  return chooseSaved(image) && save(*kernel, image, false) && launch(image, groups) &&
         report(*kernel, image, data::faultsOf(*kernel, image, false)) && save(*kernel, image, true);
}

Place Drawer::placeOfEntry() {
  const sema::Program& program = invocation.loaded()->program;
  return program[program[shaders[0].function].decl].place;
}

namespace {

class DrawCommand final : public Drawer {
public:
  explicit DrawCommand(Invocation& invocation) : Drawer(invocation) {}

  void run() {
    if (!compile(false))
      return;
    data::Binder binder(*kernel);
    if (!bindAll(binder) || !draw(binder.image))
      return;

    // A table is only what is printed when nothing else is asked for.
    if (!request.outputFile.empty() && request.format == "table")
      llvm::erase_if(binder.image.outputs, [&](const data::Output& each) { return each.name == saves.back().first; });
    print(*kernel, binder.image);
  }
};

} // namespace

void draw(Invocation& invocation) { DrawCommand(invocation).run(); }

} // namespace patois::worker
