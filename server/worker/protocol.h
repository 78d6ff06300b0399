// What crosses the pipe between `patois` and `patois-worker`, which stands beside it and serves one request.
//
// The worker takes no arguments. It reads one line, an encoded Request, from standard input, and writes lines to
// standard output: any number of progress reports, then one reply. A worker that ends without a reply has crashed, in
// the phase of its last report. It stops when its input ends, so it never outlives `patois`. That cancels it, too.
//
// After a `Debug` request, further lines go both ways. Each is `debugPrefix`, a message of the Debug Adapter Protocol,
// and a closing brace. A `launch` has the member `request`: the encoded `Run` or `Call` that is to be debugged.
//
// After a `Preview` request such lines go both ways too. Each that comes asks for a frame, and is answered by one that
// describes it (see preview.cpp). The reply comes only after a failure.
#pragma once

#include "analysis/base/diagnostic.h"
#include "analysis/base/options.h"
#include "compiler/driver/target_names.h"
#include "runtime/devices/drawing.h"

#include <llvm/Support/Error.h>

#include <array>
#include <variant>

namespace patois::worker {

constexpr const char* executableName = "patois-worker";

constexpr llvm::StringLiteral debugPrefix = "{\"debug\":";

enum class Command : uint8_t { Run, Checkpoints, Compile, Call, Gradcheck, Test, Devices, Check, Debug, Draw, Preview };

/// How `call` and `gradcheck` call one function.
struct FunctionInputs {
  /// Names, with values as `--bind` takes them.
  std::vector<std::pair<std::string, std::string>> bindings;
  /// The names of primal memory, and of the memory that holds its gradient.
  std::vector<std::pair<std::string, std::string>> pairs;
  /// Zeros when they are not given.
  std::array<uint32_t, 3> threads{};
  std::array<uint32_t, 3> groupSize{};
};

struct Request {
  Command command = Command::Run;
  /// The Slang file. `language.entryPoints` names the kernel.
  std::string file;
  /// Further inputs: sources, which are part of its module, and compiled modules, which are linked with it.
  std::vector<std::string> linked;
  LanguageOptions language;
  /// The values of `extern` constants, as expressions, by name.
  std::map<std::string, std::string> constants;
  /// The names of constants, and the conformances, that were given for this file and not for a whole project. It is an
  /// error if the program has no use for one.
  std::vector<std::string> ownConstants;
  std::vector<std::string> ownConformances;
  /// Text that stands in for what is on disk, by absolute path.
  std::map<std::string, std::string> unsaved;
  /// Run: table, typed, hex or json. Checkpoints: text or json. Compile and Check: the target.
  std::string format;
  /// The plan of backward derivatives: dense, sparse, store or recompute. Empty for the device's own.
  std::string checkpoints;

  // Run.
  std::string device = "cpu";
  std::array<uint32_t, 3> groups{1, 1, 1};
  /// `--bind NAME=VALUE`, with the value as it was typed.
  std::vector<std::pair<std::string, std::string>> bindings;
  uint32_t repeat = 1;
  /// An index out of bounds is a failure.
  bool strict = false;
  /// Run and Call: on the interpreter, with its checks.
  bool sanitizes = false;
  /// A loop that outruns its `[MaxIters]` does what it does in compiled code, and is no failure.
  bool replaysLongLoops = false;
  /// Also give the work of each line.
  bool profiles = false;
  /// On the CPU: 1 runs a thread at a time, and 0 as many side by side as suit the host.
  uint32_t lanes = 0;

  /// `--save NAME=PATH`.
  std::vector<std::pair<std::string, std::string>> saves;

  /// The seed of the values for what nothing binds. Negative for none.
  int64_t fill = -1;

  // Draw and Preview, which also take what Run does. `outputFile` gets the first target.
  devices::Drawing drawing;
  bool showsDepth = false;
  /// The path of a uniform's scalar, when the picture's derivative by it is wanted in place of the picture.
  std::string derivativeBy;

  // Run, of a job file.
  /// stream or graph.
  std::string backend = "stream";
  /// The files for the task graph and for the timeline, if they are wanted.
  std::string dot;
  std::string trace;
  /// Find what is wrong with the job, and run nothing.
  bool onlyChecks = false;

  // Test: a run whose output is held against the file's FileCheck lines of this prefix, or else against another file.
  std::string checkPrefix;
  std::string expectedFile;

  // Compile. The worker writes these files; without the first, the code is the reply's output, as text.
  std::string outputFile;
  std::string reflectionFile;
  std::string dependencyFile;
  std::string hostHeaderFile;
  bool reportsCheckpoints = false;

  // Checkpoints, Call and Gradcheck.
  /// When there are any, the only ones.
  std::vector<std::string> functions;
  /// Which of the module's definitions with the one name is meant, from 1 in source order; 0 for any.
  uint32_t overload = 0;
  /// Generic instances that the settings add to the file's functions.
  std::vector<std::string> instances;
  /// As they were typed.
  std::vector<std::string> arguments;
  bool gradient = false;
  uint32_t seed = 0;
  /// With `bindings`, the `FunctionInputs` of the functions that are named.
  std::vector<std::pair<std::string, std::string>> pairs;
  std::array<uint32_t, 3> threads{};
  std::array<uint32_t, 3> groupSize{};
  /// What the settings keep, by function.
  std::map<std::string, FunctionInputs> keptInputs;
  /// Whose code is run or reported on: patois, or slangc, which is then that program and has that long to answer.
  std::string compiler = "patois";
  std::string slangc = "slangc";
  uint32_t slangcSeconds = 120;
  /// The project's, as `slangc` spells it: what its checkpoint report is made for.
  std::string slangcTarget = "spirv";
  /// The most bytes at the peak, by a pattern of function names. Each function past one is an error.
  std::vector<std::pair<std::string, uint64_t>> budgets;
};

using driver::moduleTarget;
using driver::noTarget;

inline bool isJobFile(llvm::StringRef path) { return path.ends_with_insensitive(".json"); }

/// The diagnostics that budgets give.
constexpr uint32_t overBudgetCode = 93010;
constexpr uint32_t budgetUncheckedCode = 93011;

/// What a job's `log` task last saw.
struct LoggedValue {
  std::string name;
  uint64_t step = 0;
  double value = 0;
};

struct Progress {
  /// "compiling" or "running".
  std::string phase;
  /// Of a job that is running.
  uint32_t percent = 0;
  std::vector<LoggedValue> logged;
};

/// The status of a test whose device is absent.
constexpr int skippedStatus = 77;

struct Reply {
  /// The command's exit status.
  int status = 0;
  /// For standard output, in the format asked for.
  std::string output;
  /// What the kernel printed.
  std::string log;
  /// A failure that has no place in the source, as one sentence. Empty otherwise.
  std::string failure;
  /// With their ranges, which point into `files` once decoded.
  Diagnostics diagnostics;
  std::vector<std::shared_ptr<const SourceFile>> files;
};

/// Each gives one line of JSON, without its end.
std::string encode(const Request& request);
std::string encode(const Progress& progress);
std::string encode(const Reply& reply);

llvm::Expected<Request> decodeRequest(llvm::StringRef text);
llvm::Expected<std::variant<Progress, Reply>> decodeLine(llvm::StringRef line);

} // namespace patois::worker
