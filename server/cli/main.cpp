// The command line of `patois`.
#include "analysis/base/disk_files.h"
#include "analysis/base/module_file.h"
#include "runtime/devices/names.h"
#include "server/cli/commands.h"
#include "server/cli/dap.h"
#include "server/cli/describe.h"
#include "server/cli/explain.h"
#include "server/cli/slangc.h"
#include "server/cli/wildcards.h"
#include "server/lsp/serve.h"
#include "server/system/start.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/InitLLVM.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/PrettyStackTrace.h>

namespace patois::cli {
namespace {

struct Arguments {
  SourceArguments source;
  CheckArguments check;
  FormatArguments format;
  worker::Request request;
  std::vector<std::string> bindings;
  std::vector<std::string> saves;
  std::vector<std::string> pairs;
  std::vector<std::string> tests;
  std::string output;
  std::string function;
  std::string size = "512x512";
  std::string shell;
  std::string code;
};

CLI::App* addSourceCommand(CLI::App& app, Arguments& arguments, const char* name, const char* description) {
  CLI::App* command = app.add_subcommand(name, description);
  command->add_option("--config", arguments.source.configuration, "A named configuration of patois.json");
  return command;
}

CLI::App* addWorkerCommand(CLI::App& app, Arguments& arguments, worker::Command kind, const char* name,
                           const char* description) {
  CLI::App* command = addSourceCommand(app, arguments, name, description);
  command->add_option("FILE", arguments.request.file, "A Slang file")->required();
  command
      ->add_option("--checkpoints", arguments.request.checkpoints,
                   "What backward derivatives store; default: dense on the CPU, sparse on a GPU")
      ->check(CLI::IsMember({"dense", "sparse", "store", "recompute"}));
  return command->callback([&arguments, kind] { arguments.request.command = kind; });
}

void addFormatOption(CLI::App& command, std::string& format, std::vector<std::string> formats = {"text", "json"}) {
  command.add_option("--format", format, "Default: text")->check(CLI::IsMember(std::move(formats)));
}

void addCompilerOptions(CLI::App& command, worker::Request& request) {
  command.add_option("--compiler", request.compiler, "Whose code: ours (the default), or that of your own slangc")
      ->check(CLI::IsMember({"patois", "slangc"}));
  command.add_option("--compiler-timeout", request.slangcSeconds, "The seconds that slangc may take; default: 120")
      ->check(CLI::PositiveNumber);
}

void addHostDeviceOption(CLI::App& command, worker::Request& request, const char* description) {
  command.add_option("--device", request.device, description)->check(CLI::IsMember({"cpu", "interpreter"}));
}

void addSanitizeFlag(CLI::App& command, worker::Request& request) {
  command.add_flag("--sanitize", request.sanitizes,
                   "Interpret, and fail on a bad index, a race, a NaN in an output, a missing value or barrier");
}

/// One to three numbers. Those left out are 1.
CLI::Option* addSizes(CLI::App& command, const char* name, std::array<uint32_t, 3>& sizes, const char* description) {
  const auto set = [&sizes](const std::vector<uint32_t>& given) { llvm::copy(given, (sizes = {1, 1, 1}).begin()); };
  return command.add_option_function<std::vector<uint32_t>>(name, set, description)
      ->delimiter(',')
      ->expected(1, 3)
      ->allow_extra_args(false)
      ->type_name("X[,Y,Z]");
}

/// The options of `call` and `gradcheck` that make a function's inputs.
std::vector<CLI::Option*> addInputOptions(CLI::App& command, Arguments& arguments) {
  command.add_option("--seed", arguments.request.seed, "Chooses other random values");
  return {
      command
          .add_option("--bind", arguments.bindings,
                      "Set an input to JSON, a .npy file, zeros:SHAPE, random:SHAPE or a system value")
          ->type_name("NAME=VALUE")
          ->allow_extra_args(false),
      command.add_option("--pair", arguments.pairs, "Name the buffer that holds the gradient of another")
          ->type_name("PRIMAL=GRADIENT")
          ->allow_extra_args(false),
      addSizes(command, "--threads", arguments.request.threads, "The threads that make the call together; default: 1")
          ->check(CLI::PositiveNumber),
      addSizes(command, "--group-size", arguments.request.groupSize, "Default: all the threads, if they fit one group")
          ->check(CLI::PositiveNumber)};
}

void declareCheck(CLI::App& app, Arguments& arguments) {
  CLI::App* check = addSourceCommand(app, arguments, "check", "Report errors and warnings");
  check->add_option("PATH", arguments.check.paths, "Files or folders; the project when none is given");
  addFormatOption(*check, arguments.check.format, {"text", "json", "sarif", "github"});
  check->add_flag("--fix", arguments.check.fix, "Apply the fixes that have no alternative, then check again");
  check->add_option("--baseline", arguments.check.baseline, "Leave out the diagnostics that this file holds");
  check->add_option("--write-baseline", arguments.check.newBaseline, "Write today's diagnostics to this file")
      ->excludes("--baseline");
  check->add_option("--target", arguments.source.target, "Also report what the entry points cannot do there")
      ->check(CLI::IsMember({"spirv", "wgsl", "hlsl", "glsl", "metal", "cuda", "cpp"}));
  addCompilerOptions(*check, arguments.check.budgets);
}

void declareFormat(CLI::App& app, Arguments& arguments) {
  CLI::App* format = addSourceCommand(app, arguments, "fmt", "Format files in place");
  format->add_option("PATH", arguments.format.paths, "Files or folders; the project when none is given");
  format->add_flag("--check", arguments.format.onlyChecks, "Change nothing; list what is not formatted, and fail");
}

void declareCheckpoints(CLI::App& app, Arguments& arguments) {
  worker::Request& request = arguments.request;
  CLI::App* report = addWorkerCommand(app, arguments, worker::Command::Checkpoints, "checkpoints",
                                      "Report what each backward derivative stores");
  report->add_option("--function", request.functions, "A function or generic instance to report on")
      ->allow_extra_args(false);
  addFormatOption(*report, request.format, {"text", "json", "html"});
  report
      ->add_option("--device", request.device,
                   "Plan for this device; cuda adds the kernel's registers and local memory")
      ->check(CLI::IsMember(std::vector<std::string>(devices::names.begin(), devices::names.end())));
  report->add_option("-o", arguments.output, "The file to write; default: standard output");
  addCompilerOptions(*report, request);
}

void declareCall(CLI::App& app, Arguments& arguments) {
  worker::Request& request = arguments.request;
  CLI::App* call =
      addWorkerCommand(app, arguments, worker::Command::Call, "call", "Run one function on values or arrays");
  call->add_option("FUNCTION", arguments.function, "A function or generic instance")->required();
  // An option of CLI11 would take a list in brackets apart.
  call->allow_extras()->footer(
      "After FUNCTION comes one argument for each parameter: a number, a list such as [1,2.5], or a .npy file.");
  addInputOptions(*call, arguments);
  addCompilerOptions(*call, request);
  addHostDeviceOption(*call, request, "Default: cpu");
  addSanitizeFlag(*call, request);
  call->add_flag("--grad", request.gradient, "Also print the gradient of each output");
  addFormatOption(*call, request.format);
}

void declareGradcheck(CLI::App& app, Arguments& arguments) {
  worker::Request& request = arguments.request;
  CLI::App* gradcheck = addWorkerCommand(app, arguments, worker::Command::Gradcheck, "gradcheck",
                                         "Hold derivatives against finite differences");
  CLI::Option* only = gradcheck->add_option("--function", request.functions, "A function or generic instance to check")
                          ->allow_extra_args(false);
  gradcheck->add_option("--at", request.arguments, "The next argument of the point to check at, as for 'call'")
      ->allow_extra_args(false)
      ->needs(only);
  for (CLI::Option* input : addInputOptions(*gradcheck, arguments))
    input->needs(only);
  addCompilerOptions(*gradcheck, request);
  addHostDeviceOption(*gradcheck, request, "Default: cpu");
  addFormatOption(*gradcheck, request.format);
}

/// The options that `run` and `draw` share.
void addDataOptions(CLI::App& command, Arguments& arguments) {
  worker::Request& request = arguments.request;
  command.add_option("--print", request.format, "Default: table")
      ->check(CLI::IsMember({"table", "typed", "hex", "json"}));
  command.add_option("--save", arguments.saves, "Write an output to a .npy, .png or .hdr file")
      ->type_name("NAME=PATH")
      ->allow_extra_args(false);
  command
      .add_option("--bind", arguments.bindings,
                  "Set a parameter to JSON, a .npy, .png, .hdr or .obj file, or zeros:SHAPE")
      ->type_name("NAME=VALUE")
      ->allow_extra_args(false);
  command.add_option("--repeat", request.repeat, "Launch this many times, and report the median time")
      ->check(CLI::Range(1, 1'000'000));
  command.add_option("--fill", request.fill, "Give values from this seed to whatever nothing else binds")
      ->check(CLI::Range(int64_t{0}, int64_t{UINT32_MAX}))
      ->type_name("SEED");
}

void declareRun(CLI::App& app, Arguments& arguments) {
  worker::Request& request = arguments.request;
  CLI::App* run = addWorkerCommand(app, arguments, worker::Command::Run, "run",
                                   "Compile and run a compute kernel, or a job file of several");
  run->add_option("--device", request.device, "cpu (the default), cuda, vulkan, webgpu or interpreter");
  addCompilerOptions(*run, request);
  addSizes(*run, "--groups", request.groups, "Thread groups to launch; default: 1,1,1");
  addDataOptions(*run, arguments);
  run->add_option("--dot", request.dot, "For a job file: write its task graph, for Graphviz")->type_name("FILE");
  run->add_option("--trace", request.trace, "For a job file: write a timeline, for Perfetto")->type_name("FILE");
  run->add_option("--lanes", request.lanes, "Threads in one SIMD vector on the CPU; 1 runs them one at a time");
  run->add_option("--backend", request.backend,
                  "For a job file: issue tasks as they come (the default), or replay a graph")
      ->check(CLI::IsMember({"stream", "graph"}));
  run->add_flag("--strict", request.strict, "Fail on an index out of bounds");
  addSanitizeFlag(*run, request);
  run->add_flag("--profile", request.profiles, "Also print the work of each line: forwards, replayed and backwards");
  run->add_flag("--replay-long-loops", request.replaysLongLoops,
                "Let a loop outrun its [MaxIters], as it can in compiled code");
}

void declareDraw(CLI::App& app, Arguments& arguments) {
  worker::Request& request = arguments.request;
  devices::Drawing& drawing = request.drawing;
  CLI::App* draw = addWorkerCommand(app, arguments, worker::Command::Draw, "draw",
                                    "Run a graphics or ray tracing pipeline on Vulkan");
  draw->add_option("--size", arguments.size, "Of the targets; default: 512x512")->type_name("WxH");
  draw->add_option("-o", request.outputFile, "The .png, .hdr or .npy file for the first target");
  addDataOptions(*draw, arguments);
  addCompilerOptions(*draw, request);

  draw->add_option("--vertices", drawing.vertices, "How many to draw; default: all that are bound, or one primitive")
      ->check(CLI::Range(int64_t{0}, int64_t{INT32_MAX}));
  draw->add_option("--instances", drawing.instances, "Default: 1");
  draw->add_option("--topology", drawing.topology, "Default: what the stages take, or triangles")
      ->check(CLI::IsMember(std::vector<std::string>(devices::topologyNames.begin(), devices::topologyNames.end())));
  addSizes(*draw, "--groups", request.groups, "Of a mesh or amplification shader; default: 1,1,1");
  draw->add_option("--depth", drawing.depthTest, "The depth test, and that the depth is an output; default: lessEqual")
      ->check(CLI::IsMember({"never", "less", "equal", "lessEqual", "greater", "notEqual", "greaterEqual", "always"}));
  draw->add_option("--derivative", request.derivativeBy, "Draw the picture's derivative by this scalar of a uniform")
      ->type_name("NAME");
  draw->add_option("--device", request.device, "Only vulkan draws")->check(CLI::IsMember({"vulkan"}));
}

void declareTest(CLI::App& app, Arguments& arguments) {
  CLI::App* test = addSourceCommand(app, arguments, "test", "Run the //TEST lines of Slang test files");
  test->add_option("PATH", arguments.tests, "Files or folders")->required();
  addHostDeviceOption(*test, arguments.request, "What runs the lines for -cpu; default: cpu");
  addFormatOption(*test, arguments.request.format);
}

void declareDevices(CLI::App& app, Arguments& arguments) {
  CLI::App* devices =
      app.add_subcommand("devices", "List the devices that kernels can run on, and say why the rest cannot");
  devices->footer("")->callback([&arguments] { arguments.request.command = worker::Command::Devices; });
  addFormatOption(*devices, arguments.request.format);
}

void declareCompile(CLI::App& app, Arguments& arguments) {
  worker::Request& request = arguments.request;
  CLI::App* compile = addWorkerCommand(app, arguments, worker::Command::Compile, "compile", "Write code for a target");
  compile->add_option("MORE", request.linked, "Further sources of the same module, and compiled modules to link");
  compile->add_option("--target", request.format,
                      "spirv, spirv-asm, wgsl, hlsl, dxil, glsl, opengl, glsl-es, metal, cuda, ptx, llvm, ir, "
                      "slang-module or none; default: by the ending of -o");
  compile->add_option("-o", request.outputFile, "The file to write; default: standard output, as text");
  compile->add_option("--function", request.functions, "Compile a kernel that runs this function's backward derivative")
      ->expected(1);
  compile->add_option("--reflection-json", request.reflectionFile, "Write the parameters' layout to this file");
  compile->add_option("--host-header", request.hostHeaderFile,
                      "Write the structs in the parameters to this file, in C++");
  compile->add_option("--depfile", request.dependencyFile,
                      "Write the files that were read to this one, for Make or Ninja");
  compile->add_flag("--report-checkpoint-intermediates", request.reportsCheckpoints,
                    "Also print the checkpoint report");
  compile->footer("These options may have one dash, as slangc spells them.\n\n" + describeCompilerFlags());
}

void declareCommands(CLI::App& app, Arguments& arguments) {
  app.add_subcommand("lsp", "The language server, on standard input and output")
      ->footer("")
      ->add_flag("--stdio")
      ->description("The only transport; accepted because editors pass it");
  addSourceCommand(app, arguments, "dap", "The debug adapter, on standard input and output");
  declareCheck(app, arguments);
  app.add_subcommand("explain", "Say what a diagnostic or lint means, with a wrong and a mended example")
      ->footer("")
      ->add_option("CODE", arguments.code, "Such as E30015 or lost-gradient; without one, all are listed");
  declareFormat(app, arguments);
  declareCheckpoints(app, arguments);
  declareCall(app, arguments);
  declareGradcheck(app, arguments);
  declareRun(app, arguments);
  declareDraw(app, arguments);
  declareTest(app, arguments);
  declareDevices(app, arguments);
  declareCompile(app, arguments);
  app.add_subcommand("completions", "Print the completion script for a shell")
      ->footer("")
      ->add_option("SHELL", arguments.shell, "bash, zsh, fish or powershell")
      ->required()
      ->check(CLI::IsMember({"bash", "zsh", "fish", "powershell"}));
  app.add_subcommand("manual", "Print the manual page, for 'man -l -'")->footer("");
}

/// The first source is the request's file, and each of the others is linked once.
void orderInputs(worker::Request& request) {
  request.linked.insert(request.linked.begin(), request.file);
  std::vector<std::string> inputs;
  for (const std::string& path :
       request.command == worker::Command::Compile ? expandWildcards(request.linked) : request.linked)
    if (llvm::none_of(inputs, [&](const std::string& other) { return normalPath(other) == normalPath(path); }))
      inputs.push_back(path);
  if (const auto source = llvm::find_if_not(inputs, isModuleFile); source != inputs.end())
    std::rotate(inputs.begin(), source, source + 1);
  request.file = inputs.front();
  request.linked.assign(inputs.begin() + 1, inputs.end());
}

llvm::Error completeDraw(const CLI::App& draw, Arguments& arguments) {
  worker::Request& request = arguments.request;
  devices::Drawing& drawing = request.drawing;
  const auto [width, height] = llvm::StringRef(arguments.size).split('x');
  if (width.getAsInteger(10, drawing.width) || height.getAsInteger(10, drawing.height) ||
      std::min(drawing.width, drawing.height) == 0 ||
      std::max(drawing.width, drawing.height) > devices::largestTargetSide)
    return llvm::createStringError("--size takes WIDTHxHEIGHT, each from 1 to " +
                                   llvm::Twine(devices::largestTargetSide) + ", not '" + arguments.size + "'");
  if (!request.derivativeBy.empty() && request.compiler == "slangc")
    return llvm::createStringError("--derivative cannot be drawn with the code of slangc");

  request.device = "vulkan";
  request.showsDepth = draw.count("--depth") != 0;
  request.format = request.format.empty() ? "table" : request.format;
  return llvm::Error::success();
}

/// Fills in what the options do not give the worker's request as it stands.
llvm::Error completeRequest(CLI::App& app, Arguments& arguments) {
  worker::Request& request = arguments.request;
  for (const auto& [usage, words, pairs] :
       {std::tuple("--bind takes NAME=VALUE", &arguments.bindings, &request.bindings),
        std::tuple("--save takes NAME=PATH", &arguments.saves, &request.saves),
        std::tuple("--pair takes PRIMAL=GRADIENT", &arguments.pairs, &request.pairs)})
    for (const llvm::StringRef word : *words) {
      if (!word.contains('='))
        return llvm::createStringError(llvm::Twine(usage) + ", not '" + word + "'");
      pairs->emplace_back(word.split('=').first, word.split('=').second);
    }
  if (request.command == worker::Command::Call) {
    request.functions = {arguments.function};
    request.arguments = app.get_subcommand("call")->remaining();
  }
  if (request.command == worker::Command::Draw)
    if (llvm::Error error = completeDraw(*app.get_subcommand("draw"), arguments))
      return error;
  if (request.sanitizes && app.get_subcommands()[0]->count("--device") != 0 && request.device != "interpreter")
    return llvm::createStringError("--sanitize runs on the interpreter, not on '" + request.device + "'");
  if (request.sanitizes)
    request.device = "interpreter";
  if (request.device == "interpreter" && request.compiler == "slangc")
    return llvm::createStringError("the interpreter cannot run the code of slangc");
  if (request.outputFile == "-")
    request.outputFile.clear();
  orderInputs(request);
  // A module suits every target.
  if (isModuleFile(request.outputFile))
    request.format = worker::moduleTarget;
  if (request.format == worker::noTarget && !request.outputFile.empty())
    return llvm::createStringError("the target 'none' has nothing to write to '" + request.outputFile + "'");
  if (!request.format.empty())
    return llvm::Error::success();
  request.format = request.command == worker::Command::Compile
                       ? llvm::sys::path::extension(request.outputFile).ltrim('.')
                   : request.command == worker::Command::Run ? "table"
                                                             : "text";
  return request.format.empty() ? llvm::createStringError("name a target with -target; see 'patois compile --help'")
                                : llvm::Error::success();
}

int runCommand(std::vector<std::string> words, bool isSlangc) {
  CLI::App app("A language server, checker and compiler for the Slang shading language.", "patois");
  // `/shaders/a.slang` is a path on Windows too.
  app.allow_windows_style_options(false);
  app.set_version_flag("--version", "patois " PATOIS_VERSION);
  app.footer(describeCompilerFlags())->require_subcommand(0, 1);
  Arguments arguments{.source = {.isOutsideProjects = isSlangc}};
  declareCommands(app, arguments);

  for (std::string& word : words)
    if (llvm::is_contained(
            {"-target", "-reflection-json", "-host-header", "-depfile", "-report-checkpoint-intermediates"}, word))
      word.insert(0, "-");
  auto flags = takeCompilerFlags(words);
  if (!flags)
    return fail(llvm::toString(flags.takeError()));
  LanguageOptions trial;
  if (llvm::Error error = applyCompilerFlags(*flags, "", trial))
    return fail(llvm::toString(std::move(error)));
  arguments.source.flags = std::move(*flags);
  try {
    std::ranges::reverse(words);
    app.parse(words);
  } catch (const CLI::ParseError& error) {
    return error.get_exit_code() == 0 ? app.exit(error) : fail(llvm::Twine(error.what()) + "; see 'patois --help'");
  }

  if (app.get_subcommands().empty()) {
    llvm::errs() << app.help();
    return BadUsage;
  }
  if (app.got_subcommand("completions") || app.got_subcommand("manual")) {
    arguments.shell.empty() ? printManual(app, llvm::outs()) : printCompletions(app, arguments.shell, llvm::outs());
    return Success;
  }
  for (std::vector<std::string>* paths : {&arguments.check.paths, &arguments.format.paths, &arguments.tests})
    *paths = expandWildcards(*paths);
  if (app.got_subcommand("lsp"))
    return lsp::serve(std::move(arguments.source.flags));
  if (app.got_subcommand("dap"))
    return serveDebugAdapter(arguments.source);
  if (app.got_subcommand("test"))
    return test(arguments.tests, arguments.source, arguments.request.format == "json", arguments.request.device);
  if (app.got_subcommand("check"))
    return check(arguments.check, arguments.source);
  if (app.got_subcommand("explain"))
    return explain(arguments.code);
  if (app.got_subcommand("fmt"))
    return formatFiles(arguments.format, arguments.source);
  if (llvm::Error error = completeRequest(app, arguments))
    return fail(llvm::toString(std::move(error)));
  return delegate(std::move(arguments.request), arguments.source, arguments.output);
}

int runProgram(llvm::ArrayRef<std::string> commandLine) {
  const std::vector<std::string> words = commandLine.drop_front();
  if (!isNamedSlangc(commandLine.front()))
    return runCommand(words, false);
  const auto translated = translateSlangc(words);
  return translated ? runCommand(*translated, true) : Success;
}

/// Output that was lost is a failure, unless its reader had seen enough, as `head` has.
int finishOutput(int status) {
  llvm::outs().flush();
  if (const std::error_code error = llvm::outs().error(); error && error != std::errc::broken_pipe)
    status = fail("cannot write the output: " + error.message());
  llvm::outs().clear_error();
  llvm::errs().clear_error();
  return status;
}

} // namespace
} // namespace patois::cli

int main(int argc, char** argv) {
  const llvm::InitLLVM llvm(argc, argv, /*InstallPipeSignalExitHandler=*/false);
  llvm::setBugReportMsg("patois crashed. Please report this, with the command and its input.\n");
  patois::system::prepareCommand();
  return patois::cli::finishOutput(patois::cli::runProgram(patois::system::commandLine(argc, argv)));
}
