#include "server/worker/linking.h"

#include "analysis/base/conformance.h"
#include "analysis/base/module_file.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace patois::worker {

using llvm::createStringError;

namespace {

/// Ends the file with `keyword "other";`.
llvm::Error appendLink(DiskFiles& files, const std::string& path, llvm::StringRef keyword, llvm::StringRef other) {
  const auto file = files.read(path);
  if (!file)
    return createStringError("cannot read '" + path + "': " + file.getError().message());
  const std::string name = normalPath(other);
  if (name.find_first_of("\"\r\n") != std::string::npos)
    return createStringError("'" + name + "' cannot be one of several inputs: its path has a quote or a line end");
  files.setBuffer(path, ((*file)->text() + "\n" + keyword + " \"" + name + "\";").str());
  return llvm::Error::success();
}

struct LinkTimeConstant {
  DeclId declaration;
  bool isExported = false;
};

/// Outermost first, and last its own.
llvm::SmallVector<std::string> namesAround(const sema::Program& program, DeclId id) {
  llvm::SmallVector<std::string> names;
  for (; id && program[id].name; id = program[id].parent)
    names.insert(names.begin(), program[id].name.str());
  return names;
}

/// Those of the module and all that it imports, by their names with dots.
std::map<std::string, LinkTimeConstant> constantsOf(pipeline::Compilation& compilation) {
  sema::Program& program = compilation.program;
  std::map<std::string, LinkTimeConstant> constants;
  llvm::SetVector<ModuleId> modules;
  modules.insert(compilation.module);
  for (size_t i = 0; i < modules.size(); ++i) {
    const sema::Module module = program.module(modules[i]);
    modules.insert(module.imports.begin(), module.imports.end());
    for (const DeclId id : module.declarations) {
      const Decl& decl = program[id];
      if (decl.kind != DeclKind::Global || (!decl.has(Trait::Extern) && !decl.has(Trait::Export)))
        continue;
      LinkTimeConstant& constant = constants[llvm::join(namesAround(program, id), ".")];
      constant.declaration = id;
      constant.isExported |= decl.has(Trait::Export);
    }
  }
  return constants;
}

std::string withDots(llvm::StringRef name) { return llvm::join(llvm::to_vector(llvm::split(name, "::")), "."); }

llvm::Error checkConstant(const std::string& name, const std::map<std::string, LinkTimeConstant>& constants) {
  const auto found = constants.find(withDots(name));
  if (found != constants.end())
    return found->second.isExported ? createStringError("-constant " + name + ": an 'export' gives it a value already")
                                    : llvm::Error::success();

  std::vector<std::string> open;
  for (const auto& [other, constant] : constants)
    if (!constant.isExported)
      open.push_back(other);
  return createStringError("-constant " + name + ": the program has no such 'extern' constant" +
                           (open.empty() ? "" : "; it has " + llvm::join(open, ", ")));
}

std::string definitionOf(sema::Program& program, DeclId id, llvm::StringRef value) {
  llvm::SmallVector<std::string> names = namesAround(program, id);
  const std::string type = program.print(program.typeOf(id));
  std::string text = llvm::formatv("export static const {0} {1} = {2};", type, names.pop_back_val(), value);
  for (const std::string& space : llvm::reverse(names))
    text = llvm::formatv("namespace {0} {{ {1} }", space, text);
  return text;
}

} // namespace

llvm::Error joinInputs(const Request& request, DiskFiles& files) {
  for (const std::string& path : request.linked) {
    const bool isCompiled = isModuleFile(path);
    const auto isSlang = [](llvm::StringRef name) { return name.ends_with(".slang"); };
    if (!isCompiled && (!isSlang(path) || !isSlang(request.file)))
      return createStringError("several sources can be compiled together only if they are all .slang files");
    if (const auto file = files.read(path); !file)
      return createStringError("cannot read '" + path + "': " + file.getError().message());

    // A new module finds its own imports by their names, wherever it is used.
    if (isCompiled && request.format == moduleTarget)
      continue;
    if (llvm::Error error = isCompiled ? appendLink(files, request.file, "import", path)
                                       : appendLink(files, path, "implementing", request.file))
      return error;
  }
  return llvm::Error::success();
}

llvm::Expected<std::string> exportsFor(const Request& request, pipeline::Compilation& compilation) {
  if (request.constants.empty())
    return "";
  std::map<std::string, LinkTimeConstant> constants = constantsOf(compilation);
  // A mistake in the code may be what hides it.
  for (const std::string& name : request.ownConstants)
    if (llvm::Error error = compilation.hasErrors() ? llvm::Error::success() : checkConstant(name, constants))
      return error;

  std::string text;
  for (const auto& [name, value] : request.constants)
    if (const auto found = constants.find(withDots(name));
        found != constants.end() && !std::exchange(found->second.isExported, true))
      text += "\n" + definitionOf(compilation.program, found->second.declaration, value);
  return text;
}

llvm::Error checkConformances(const Request& request, pipeline::Compilation& compilation) {
  sema::Program& program = compilation.program;
  std::map<std::pair<TermId, uint32_t>, TermId> owners;
  for (const std::string& text : request.ownConformances) {
    const auto refuse = [&](const llvm::Twine& why) { return createStringError("-conformance " + text + ": " + why); };
    const ConformanceRequest asked(text);
    if (!asked.isWellFormed)
      return refuse("it takes TYPE:INTERFACE[=ID]");
    const auto types = program.resolveName(compilation.module, asked.type);
    const auto interfaces = program.resolveName(compilation.module, asked.interface);
    if (types.empty() || interfaces.empty())
      return refuse("the program has no '" + (types.empty() ? asked.type : asked.interface) + "'");
    if (!program[interfaces[0]].hasParameters && !program.conforms(types[0], interfaces[0]))
      return refuse("'" + asked.type + "' does not conform to '" + asked.interface + "'");

    if (!asked.id)
      continue;
    if (const TermId owner = owners.try_emplace({interfaces[0], *asked.id}, types[0]).first->second; owner != types[0])
      return refuse("'" + program.print(owner) + "' has that id already");
  }
  return llvm::Error::success();
}

} // namespace patois::worker
