#include "compiler/driver/linking.h"

#include "analysis/base/conformance.h"
#include "analysis/base/module_file.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace patois::driver {

using llvm::createStringError;

namespace {

llvm::Expected<std::string> ownPathOf(FileSystem& files, const std::string& path) {
  const auto file = files.read(path);
  if (!file)
    return createStringError("cannot read '" + path + "': " + file.getError().message());
  return (*file)->path();
}

/// Ends the file with `keyword "other";`.
llvm::Error appendLink(const Append& append, const std::string& path, llvm::StringRef keyword,
                       const std::string& other) {
  if (other.find_first_of("\"\r\n") != std::string::npos)
    return createStringError("'" + other + "' cannot be one of several inputs: its path has a quote or a line end");
  append(path, ("\n" + keyword + " \"" + other + "\";").str());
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

void Inputs::addOwn(llvm::ArrayRef<CompilerFlag> flags) {
  for (const auto& [name, value] : constantsIn(flags)) {
    constants[name] = value;
    ownConstants.push_back(name);
  }
  for (const auto& [name, value] : flags)
    if (name == "-conformance")
      ownConformances.push_back(value);
}

llvm::Error joinInputs(const Inputs& inputs, FileSystem& files, const Append& append) {
  for (const std::string& path : inputs.linked) {
    const bool isCompiled = isModuleFile(path);
    const auto isSlang = [](llvm::StringRef name) { return name.ends_with(".slang"); };
    if (!isCompiled && (!isSlang(path) || !isSlang(inputs.file)))
      return createStringError("several sources can be compiled together only if they are all .slang files");

    std::string other;
    std::string first;
    if (llvm::Error error = ownPathOf(files, path).moveInto(other))
      return error;
    if (llvm::Error error = ownPathOf(files, inputs.file).moveInto(first))
      return error;
    if (isCompiled && inputs.makesModule)
      continue;
    if (llvm::Error error =
            isCompiled ? appendLink(append, first, "import", other) : appendLink(append, other, "implementing", first))
      return error;
  }
  return llvm::Error::success();
}

llvm::Expected<std::string> exportsFor(const Inputs& inputs, pipeline::Compilation& compilation) {
  if (inputs.constants.empty())
    return "";
  std::map<std::string, LinkTimeConstant> constants = constantsOf(compilation);
  // A mistake in the code may be what hides it.
  for (const std::string& name : inputs.ownConstants)
    if (llvm::Error error = compilation.hasErrors() ? llvm::Error::success() : checkConstant(name, constants))
      return error;

  std::string text;
  for (const auto& [name, value] : inputs.constants)
    if (const auto found = constants.find(withDots(name));
        found != constants.end() && !std::exchange(found->second.isExported, true))
      text += "\n" + definitionOf(compilation.program, found->second.declaration, value);
  return text;
}

llvm::Error checkConformances(const Inputs& inputs, pipeline::Compilation& compilation) {
  sema::Program& program = compilation.program;
  std::map<std::pair<TermId, uint32_t>, TermId> owners;
  for (const std::string& text : inputs.ownConformances) {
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

} // namespace patois::driver
