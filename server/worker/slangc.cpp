#include "server/worker/slangc.h"

#include "analysis/base/replace_file.h"
#include "analysis/language/capabilities.h"
#include "server/worker/outside_program.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Program.h>

namespace patois::worker {

namespace {

namespace fs = llvm::sys::fs;
using llvm::createStringError;

constexpr size_t mostMessageBytes = 2000;

std::vector<std::string> flagsFor(const LanguageOptions& options) {
  std::vector<std::string> flags{options.rowMajorMatrices ? "-matrix-layout-row-major" : "-matrix-layout-column-major"};
  const auto add = [&](const char* flag, const std::string& value) { flags.insert(flags.end(), {flag, value}); };
  for (const std::string& folder : options.includeFolders)
    add("-I", folder);
  for (const auto& [name, value] : options.defines)
    add("-D", llvm::join_items("=", name, value));
  for (const std::string& conformance : options.conformances)
    add("-conformance", conformance);
  for (const Capability capability : options.capabilities)
    add("-capability", nameOf(capability).str());
  if (options.version != LanguageVersion::Legacy)
    add("-std", std::to_string(static_cast<int>(options.version)));
  for (const auto& [isSet, flag] : {std::pair{options.allowGlsl, "-allow-glsl"},
                                    {options.unscopedEnums, "-unscoped-enum"},
                                    {options.experimentalFeatures, "-experimental-feature"},
                                    {options.zeroInitialize, "-zero-initialize"},
                                    {options.target.debugLevel != DebugLevel::None, "-g"},
                                    {options.target.bufferLayout == BufferLayout::Scalar, "-fvk-use-scalar-layout"},
                                    {options.target.bufferLayout == BufferLayout::Dx, "-fvk-use-dx-layout"},
                                    {options.target.bufferLayout == BufferLayout::Gl, "-fvk-use-gl-layout"},
                                    {options.target.bufferLayout == BufferLayout::C, "-fvk-use-c-layout"},
                                    {options.target.invertsY, "-fvk-invert-y"},
                                    {options.target.usesDxPositionW, "-fvk-use-dx-position-w"},
                                    {!options.shortCircuits, "-disable-short-circuit"},
                                    {options.msvcBitFields, "-msvc-style-bitfield-packing"}})
    if (isSet)
      flags.emplace_back(flag);
  return flags;
}

std::string contentsOf(const std::string& path) {
  const auto file = llvm::MemoryBuffer::getFile(path);
  return file ? (*file)->getBuffer().str() : "";
}

std::string commandLine(llvm::ArrayRef<llvm::StringRef> words) {
  std::string text;
  llvm::raw_string_ostream out(text);
  for (const llvm::StringRef word : words)
    llvm::sys::printArg(out << ' ', word, false);
  return text;
}

} // namespace

llvm::Expected<SlangcOutput> runSlangc(Invocation& invocation, llvm::StringRef appended,
                                       llvm::ArrayRef<std::string> arguments,
                                       llvm::function_ref<bool(llvm::StringRef)> suffice) {
  const Request& request = invocation.request;
  const auto source = invocation.files.read(request.file);
  llvm::SmallString<128> folder;
  if (const std::error_code error = source ? fs::createUniqueDirectory("patois-slangc", folder) : source.getError())
    return createStringError("cannot prepare a file for slangc: " + error.message());
  auto cleanup = llvm::make_scope_exit([&] { [[maybe_unused]] const auto ignored = fs::remove_directories(folder); });
  const std::string& original = (*source)->path();
  // Under the file's own name, which is its module's.
  const std::string copy = (folder + llvm::sys::path::get_separator() + llvm::sys::path::filename(original)).str();
  const std::string codePath = copy + ".out";
  const std::string messagePath = copy + ".log";
  if (llvm::Error error = replaceFile(copy, ((*source)->text() + appended).str()))
    return error;

  const std::vector<std::string> flags = flagsFor(request.language);
  std::vector<llvm::StringRef> words{request.slangc, copy,    "-I", llvm::sys::path::parent_path(original),
                                     "-o",           codePath};
  llvm::append_range(words, llvm::concat<const std::string>(flags, arguments));
  const Ending ending = runOutsideProgram(words, messagePath, request.slangcSeconds);
  SlangcOutput output{contentsOf(codePath),
                      llvm::join(llvm::to_vector(llvm::split(contentsOf(messagePath), copy)), original)};
  const bool hasSucceeded = ending.status == 0 && !output.code.empty();
  if (ending.kind == Ending::Exited && (hasSucceeded || (suffice && suffice(output.messages))))
    return output;

  const std::string what = ending.kind == Ending::NeverStarted ? "cannot be started; " + ending.cause
                           : ending.kind == Ending::TimedOut
                               ? "did not end within " + std::to_string(request.slangcSeconds) + " seconds"
                           : ending.kind == Ending::Crashed ? "crashed (" + ending.cause + ")"
                           : ending.status != 0             ? "failed with " + ending.cause
                                                            : "wrote no code";
  // The copy is kept, so that the command can be run again.
  if (ending.kind != Ending::NeverStarted)
    cleanup.release();
  return createStringError("slangc " + what + "\n " + commandLine(words) + (output.messages.empty() ? "" : "\n") +
                           llvm::StringRef(output.messages).take_back(mostMessageBytes).rtrim());
}

} // namespace patois::worker
