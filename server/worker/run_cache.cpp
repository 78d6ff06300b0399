#include "server/worker/run_cache.h"

#include "compiler/layout/image_formats.h"
#include "runtime/devices/kernel_cache.h"

#include <nlohmann/json.hpp>

namespace patois::worker {

using nlohmann::json;

namespace {

std::string stateOf(FileSystem& files, llvm::StringRef path) {
  const auto file = files.read(path);
  return file ? devices::digestOf({(*file)->text()}) : "absent";
}

/// The binder needs those, and an entry holds no attributes.
bool declaresFormats(const ir::Module& module) {
  const auto hasFormat = [&](ir::TypeId type, const ir::Attributes& attributes) {
    while (module.types[type].kind == ir::TypeKind::Array)
      type = module.types[type].element;
    return layout::imageFormatOf(module.types, type, attributes, false) != 0;
  };
  bool found = false;
  for (uint32_t i = 0; i < module.globals.size(); ++i)
    found |= hasFormat(module.globals[ir::GlobalId(i)].type, module.globals[ir::GlobalId(i)].attributes);
  for (uint32_t i = 0; i < module.types.size(); ++i)
    for (const ir::Field& field : module.types[ir::TypeId(i)].fields)
      found |= hasFormat(field.type, field.attributes);
  return found;
}

json encodeTypes(const ir::TypeTable& types) {
  json all = json::array();
  for (uint32_t i = 0; i < types.size(); ++i) {
    const ir::Type& type = types[ir::TypeId(i)];
    json fields = json::array();
    for (const ir::Field& field : type.fields)
      fields.push_back({field.name.str(), field.type.index, field.id});
    all.push_back({type.kind, type.scalar, type.space, type.resource, type.flavor, type.element.index, type.count,
                   type.name, fields});
  }
  return all;
}

/// In their order, so that each gets the id that it had.
void decodeTypes(const json& all, ir::TypeTable& types) {
  for (const json& each : all) {
    const ir::Type type{.kind = each[0],
                        .scalar = each[1],
                        .space = each[2],
                        .resource = each[3],
                        .flavor = each[4],
                        .element = ir::TypeId(each[5].get<uint32_t>()),
                        .count = each[6],
                        .name = each[7]};
    if (type.kind != ir::TypeKind::Struct && type.kind != ir::TypeKind::Union) {
      types.intern(type);
      continue;
    }
    llvm::SmallVector<ir::Field, 0> fields;
    for (const json& field : each[8])
      fields.push_back({Name(field[0].get<std::string>()), ir::TypeId(field[1].get<uint32_t>()), field[2]});
    const ir::TypeId id = types.declare(type.kind, type.name);
    types.setFields(id, std::move(fields));
    types.setElement(id, type.element);
    types.setPayloadBytes(id, type.count);
  }
}

json encodeInterface(const flat::Interface& kernel) {
  json sites = json::array();
  for (const flat::Site& site : kernel.sites) {
    json arguments = json::array();
    for (const std::optional<Scalar> scalar : site.arguments)
      arguments.push_back(scalar ? json(*scalar) : json());
    sites.push_back({site.kind, site.text, arguments});
  }
  return {kernel.groupSize,         kernel.sharedBytes, kernel.launchBytes,
          kernel.parameterOffsets,  kernel.strings,     kernel.threadBytes,
          kernel.needsPlainThreads, kernel.hasBarriers, sites,
          kernel.hasLargeFunction};
}

flat::Interface decodeInterface(const json& all) {
  flat::Interface kernel{.groupSize = all[0],
                         .sharedBytes = all[1],
                         .launchBytes = all[2],
                         .parameterOffsets = all[3],
                         .strings = all[4],
                         .threadBytes = all[5],
                         .needsPlainThreads = all[6],
                         .hasBarriers = all[7],
                         .hasLargeFunction = all[9]};
  for (const json& each : all[8]) {
    flat::Site& site = kernel.sites.emplace_back(flat::Site{.kind = each[0], .text = each[1]});
    for (const json& scalar : each[2])
      site.arguments.push_back(scalar.is_null() ? std::nullopt : std::optional(scalar.get<Scalar>()));
  }
  return kernel;
}

} // namespace

RunCache::RunCache(Invocation& invocation, devices::Device& device, const LanguageOptions& language)
    : invocation(invocation), device(device), language(language) {
  const Request& request = invocation.request;
  const Request asked{.file = normalPath(request.file),
                      .language = language,
                      .constants = request.constants,
                      .ownConstants = request.ownConstants,
                      .ownConformances = request.ownConformances,
                      .checkpoints = request.checkpoints,
                      .replaysLongLoops = request.replaysLongLoops};
  key = devices::digestOf({device.identity(), encode(asked)});
}

const data::Kernel* RunCache::find() {
  const auto text = devices::findCached(key);
  if (!text)
    return nullptr;
  const json entry = json::from_cbor(*text);
  for (const auto& [path, state] : entry["files"].items())
    if (stateOf(invocation.files, path) != state.get<std::string>())
      return nullptr;
  decodeTypes(entry["types"], parameters.types);
  for (const json& global : entry["globals"])
    parameters.globals.add({.name = global[0], .kind = global[1], .type = ir::TypeId(global[2].get<uint32_t>())});
  auto warnings = llvm::expectedToOptional(decodeLine(entry["warnings"].get<std::string>()));
  const data::Kernel* kernel = warnings ? device.reload(parameters, language, decodeInterface(entry["interface"]),
                                                        entry["code"].get<std::string>())
                                        : nullptr;
  if (kernel)
    invocation.reply = std::get<Reply>(std::move(*warnings));
  return kernel;
}

void RunCache::store(const data::Kernel& kernel) {
  if (kernel.codeKey.empty() || declaresFormats(*kernel.module))
    return;
  json entry = {{"code", kernel.codeKey},
                {"interface", encodeInterface(kernel)},
                {"types", encodeTypes(kernel.module->types)},
                {"warnings", encode(invocation.reply)},
                {"globals", json::array()}};
  for (const std::string& path : invocation.disk.sources.paths)
    entry["files"][path] = stateOf(invocation.files, path);
  for (uint32_t i = 0; i < kernel.module->globals.size(); ++i) {
    const ir::Global& global = kernel.module->globals[ir::GlobalId(i)];
    entry["globals"].push_back({global.name, global.kind, global.type.index});
  }
  std::string bytes;
  json::to_cbor(entry, bytes);
  devices::storeCached(key, bytes);
}

} // namespace patois::worker
