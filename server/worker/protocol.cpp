#include "server/worker/protocol.h"

#include "runtime/data/json_numbers.h"

#include <llvm/ADT/STLExtras.h>
#include <nlohmann/json.hpp>

using nlohmann::json;

template <>
struct nlohmann::adl_serializer<std::optional<patois::Severity>> {
  static void to_json(json& out, const std::optional<patois::Severity>& level) { out = level ? json(*level) : json(); }
  static void from_json(const json& in, std::optional<patois::Severity>& level) {
    level = in.is_null() ? std::nullopt : std::optional(in.get<patois::Severity>());
  }
};

namespace patois {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(EntryPointRequest, name, stage)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Profile, stage, version)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RegisterShift, registerClass, shift, space)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TargetOptions, bufferLayout, shifts, globalsBinding, bindlessSet, invertsY,
                                   usesDxPositionW, keepsEntryPointName, leavesImageFormatsUnknown, debugLevel,
                                   lineDirectives, floatingPoint, denormals)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LanguageOptions, includeFolders, defines, version, entryPoints, profile,
                                   capabilities, conformances, rowMajorMatrices, allowGlsl, unscopedEnums,
                                   experimentalFeatures, zeroInitialize, shortCircuits, msvcBitFields, optimizes,
                                   warningLevels, warningsAsErrors, target)
} // namespace patois

namespace patois::devices {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Drawing, width, height, vertices, instances, topology, depthTest)
} // namespace patois::devices

namespace patois::worker {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FunctionInputs, bindings, pairs, threads, groupSize)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Request, command, file, language, constants, unsaved, format, device, groups,
                                   bindings, repeat, strict, lanes, saves, backend, dot, trace, onlyChecks, checkPrefix,
                                   expectedFile, functions, overload, checkpoints, instances, arguments, gradient, seed,
                                   pairs, threads, groupSize, keptInputs, compiler, slangc, slangcSeconds, slangcTarget,
                                   budgets, outputFile, reflectionFile, dependencyFile, hostHeaderFile,
                                   reportsCheckpoints, linked, ownConstants, ownConformances, replaysLongLoops,
                                   sanitizes, fill, drawing, showsDepth, derivativeBy, profiles)

namespace {

std::string lineOf(const json& value) { return value.dump(-1, ' ', false, json::error_handler_t::replace); }

json encodeRange(FileRange range, std::vector<const SourceFile*>& files) {
  if (!range.file)
    return nullptr;
  if (!llvm::is_contained(files, range.file))
    files.push_back(range.file);
  return {llvm::find(files, range.file) - files.begin(), range.begin, range.end};
}

FileRange decodeRange(const json& range, const Reply& reply) {
  if (range.is_null())
    return {};
  return {reply.files.at(range.at(0).get<size_t>()).get(), range.at(1), range.at(2)};
}

Progress decodeProgress(const json& in) {
  Progress progress{in.at("progress"), in.at("percent")};
  for (const json& each : in.value("logged", json::array()))
    progress.logged.push_back({each.at(0), each.at(1), data::numberIn(each.at(2)).value_or(0)});
  return progress;
}

Reply decodeReply(const json& in) {
  Reply reply{.status = in.at("status"), .output = in.at("output"), .log = in.at("log"), .failure = in.at("failure")};
  for (const json& file : in.at("files"))
    reply.files.push_back(std::make_shared<SourceFile>(file.at("path"), file.at("text")));
  for (const json& item : in.at("diagnostics")) {
    Diagnostic diagnostic{.code = item.at("code"),
                          .severity = item.at("severity"),
                          .range = decodeRange(item.at("range"), reply),
                          .message = item.at("message")};
    for (const json& note : item.at("notes"))
      diagnostic.notes.push_back({.range = decodeRange(note.at("range"), reply), .message = note.at("message")});
    reply.diagnostics.push_back(std::move(diagnostic));
  }
  return reply;
}

} // namespace

std::string encode(const Request& request) { return lineOf(request); }

std::string encode(const Progress& progress) {
  json logged = json::array();
  for (const LoggedValue& each : progress.logged)
    logged.push_back({each.name, each.step, json(data::jsonOf(each.value))});
  return lineOf({{"progress", progress.phase}, {"percent", progress.percent}, {"logged", logged}});
}

std::string encode(const Reply& reply) {
  std::vector<const SourceFile*> files;
  json out = {{"status", reply.status},   {"output", reply.output},       {"log", reply.log},
              {"failure", reply.failure}, {"diagnostics", json::array()}, {"files", json::array()}};
  for (const Diagnostic& diagnostic : reply.diagnostics) {
    json notes = json::array();
    for (const Note& note : diagnostic.notes)
      notes.push_back({{"range", encodeRange(note.range, files)}, {"message", note.message}});
    out["diagnostics"].push_back({{"code", diagnostic.code},
                                  {"severity", diagnostic.severity},
                                  {"range", encodeRange(diagnostic.range, files)},
                                  {"message", diagnostic.message},
                                  {"notes", notes}});
  }
  for (const SourceFile* file : files)
    out["files"].push_back({{"path", file->path()}, {"text", file->text().str()}});
  return lineOf(out);
}

llvm::Expected<Request> decodeRequest(llvm::StringRef text) {
  try {
    return json::parse(text.begin(), text.end()).get<Request>();
  } catch (const json::exception& error) {
    return llvm::createStringError(llvm::Twine("the request is malformed: ") + error.what());
  }
}

llvm::Expected<std::variant<Progress, Reply>> decodeLine(llvm::StringRef line) {
  try {
    const json in = json::parse(line.begin(), line.end());
    if (in.contains("progress"))
      return decodeProgress(in);
    return decodeReply(in);
  } catch (const std::exception& error) {
    return llvm::createStringError(llvm::Twine("the worker's answer is malformed: ") + error.what());
  }
}

} // namespace patois::worker
