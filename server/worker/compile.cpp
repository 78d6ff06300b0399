// `patois compile`: a target's code, and the files that go with it.
#include "runtime/binaries/compile.h"

#include "analysis/base/replace_file.h"
#include "compiler/driver/modules.h"
#include "compiler/report/checkpoints.h"
#include "compiler/report/host_header.h"
#include "server/worker/commands.h"
#include "server/worker/derivative_kernel.h"
namespace patois::worker {
namespace {

using driver::Compiled;

/// In the syntax that Make and Ninja share. Backslashes count only before what must be escaped, and are doubled there.
std::string escaped(llvm::StringRef path) {
  std::string text;
  size_t backslashes = 0;
  for (const char letter : path) {
    if (letter == '$')
      text += '$';
    else if (letter == ' ' || letter == '#' || letter == ':')
      text.append(backslashes + 1, '\\');
    text += letter;
    backslashes = letter == '\\' ? backslashes + 1 : 0;
  }
  return text;
}

llvm::Expected<std::string> dependenciesOf(Invocation& invocation) {
  const std::string& output = invocation.request.outputFile;
  std::string rule = escaped(output.empty() ? "-" : output) + ":";
  for (const std::string& path : invocation.files.pathsRead())
    rule += " " + escaped(path);
  if (rule.find_first_of("\t\r\n") != std::string::npos)
    return llvm::createStringError("-depfile cannot name a file that has a tab or a line end in its path");
  return rule + "\n";
}

/// Each file is replaced whole, and the code last, so that a build tool never takes a failure for a success.
void write(Invocation& invocation, const Compiled& compiled, const std::string& hostHeader = "") {
  const Request& request = invocation.request;
  std::string dependencies;
  if (!request.dependencyFile.empty())
    if (llvm::Error error = dependenciesOf(invocation).moveInto(dependencies))
      return invocation.refuse(std::move(error));

  for (const auto& [path, text] : {std::pair(&request.reflectionFile, &compiled.reflection),
                                   {&request.hostHeaderFile, &hostHeader},
                                   {&request.dependencyFile, &dependencies},
                                   {&request.outputFile, &compiled.code}})
    if (llvm::Error error = path->empty() ? llvm::Error::success() : replaceFile(*path, *text))
      return invocation.refuse(std::move(error));
  if (request.outputFile.empty())
    invocation.reply.output = compiled.code;
}

void compileWithoutCode(Invocation& invocation) {
  const Request& request = invocation.request;
  if (!request.reflectionFile.empty() || !request.hostHeaderFile.empty() || !request.functions.empty() ||
      request.reportsCheckpoints)
    return invocation.refuse(
        "-reflection-json, -host-header, --function and the checkpoint report need a target that is code");
  if (const pipeline::Compilation* compilation = invocation.load(request.language))
    write(invocation, {request.format == moduleTarget ? driver::printModule(*compilation) : ""});
}

} // namespace

void compile(Invocation& invocation) {
  const Request& request = invocation.request;
  if (request.format == moduleTarget || request.format == noTarget)
    return compileWithoutCode(invocation);
  llvm::Expected<driver::Format> format = driver::findFormat(request.format);
  // Only a file gets the binary form.
  if (format && request.outputFile.empty() && !format->asText.empty())
    format = driver::findFormat(format->asText);
  if (!format)
    return invocation.refuse(format.takeError());
  if (!request.hostHeaderFile.empty() && !format->printShader)
    return invocation.refuse("-host-header needs a target for shaders, such as spirv, hlsl or wgsl");
  if (format->needsDxc && request.outputFile.empty())
    return invocation.refuse("DXIL is binary: name a file with -o");
  pipeline::Compilation* compilation =
      request.functions.empty() ? invocation.load(request.language) : loadWithDerivativeKernel(invocation);
  if (!compilation)
    return;
  const specialize::Options options{.target = format->target, .plan = invocation.plan(format->target != Target::Cpu)};
  llvm::Expected<Compiled> compiled =
      binaries::compile(*compilation, {*format, options.plan, !request.reflectionFile.empty()});
  if (!compiled)
    return invocation.refuse(compiled.takeError());
  if (compilation->hasErrors())
    return;
  if (request.reportsCheckpoints) {
    llvm::Expected<report::CheckpointReport> found =
        report::reportCheckpoints(compilation->program, compilation->module, {}, request.instances, options);
    if (!found)
      return invocation.refuse(found.takeError());
    invocation.reply.log = report::toText(*found);
  }
  std::string hostHeader;
  if (!request.hostHeaderFile.empty())
    if (llvm::Error error =
            report::hostHeaderOf(compilation->program, compilation->module, format->target).moveInto(hostHeader))
      return invocation.refuse(std::move(error));
  write(invocation, *compiled, hostHeader);
}

} // namespace patois::worker
