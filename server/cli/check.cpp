// `patois check`.
#include "analysis/base/disk_files.h"
#include "analysis/ide/view.h"
#include "server/cli/baseline.h"
#include "server/cli/commands.h"
#include "server/cli/file_progress.h"
#include "server/cli/report.h"
#include "server/process/worker_process.h"
#include "server/system/start.h"

#include <llvm/ADT/StringSet.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Threading.h>
#include <llvm/Support/thread.h>

#include <atomic>

namespace patois::cli {
namespace {

/// One file under one configuration.
struct Subject {
  project::Project* project = nullptr;
  std::string path;
  std::string configuration;
  /// Named on the command line, not found in a folder.
  bool isNamed = false;
  std::error_code error;
  std::vector<Report> reports;
  std::vector<std::string> includes;
  /// Another file of its module, which has the reports of all.
  const Subject* checkedWith = nullptr;
};

bool isError(const Report& report) { return report.severity == Severity::Error; }

class ProjectChecker {
public:
  explicit ProjectChecker(const SourceArguments& source) : source(source) {}

  bool add(const std::string& given) {
    const std::string path = normalPath(given);
    const std::string root = projectRootOf(path);
    auto& project = projects[root];
    if (!project && !(project = openProject(root, files, source)))
      return false;
    const bool isFolder = llvm::sys::fs::is_directory(path);
    auto [paths, closed] = isFolder ? project::listShaderFiles(path) : project::Listing{{path}};
    for (const auto& [folder, error] : closed)
      if (!project->settings().exclude.matches(project->relativePath(folder)))
        subjects.push_back({.project = project.get(), .path = folder, .error = error});

    llvm::erase_if(paths, [&](const std::string& file) {
      return isFolder &&
             (!file.ends_with(".slang") || project->settings().exclude.matches(project->relativePath(file)));
    });
    if (paths.empty() && closed.empty()) {
      fail("there is no .slang file in '" + given + "'");
      return false;
    }
    for (const std::string& configuration : configurationsOf(*project))
      for (const std::string& file : paths)
        subjects.push_back({project.get(), file, configuration, !isFolder});
    return true;
  }

  void run() {
    const size_t cores = llvm::hardware_concurrency().compute_thread_count();
    std::vector<llvm::thread> threads;
    for (size_t i = 0; i < std::min(cores, subjects.size()); ++i)
      threads.emplace_back(system::analysisStackSize, [this] { work(); });
    for (llvm::thread& thread : threads)
      thread.join();
    progress.erase();

    for (Subject& subject : subjects) {
      included.insert(subject.includes.begin(), subject.includes.end());
      if (subject.checkedWith)
        subject.reports = subject.checkedWith->reports;
    }
  }

  std::vector<std::string> pathsWithErrors() const {
    std::vector<std::string> paths;
    for (const Subject& subject : subjects)
      if (llvm::any_of(subject.reports, isError) && !isCheckedElsewhere(subject) &&
          !llvm::is_contained(paths, subject.path))
        paths.push_back(subject.path);
    return paths;
  }

  /// Asks the worker for the plans of each sound file whose project has budgets. False when that could not be done.
  bool checkBudgets(const worker::Request& model) {
    bool succeeded = true;
    for (Subject& subject : subjects) {
      if (subject.project->settings().budgets.empty() || subject.error || llvm::any_of(subject.reports, isError))
        continue;
      worker::Request request = model;
      request.file = subject.path;
      worker::Reply reply;
      if (llvm::Error error = subject.project->prepare(request, subject.configuration)) {
        reply.failure = llvm::toString(std::move(error));
      } else {
        process::WorkerProcess::start(request, {.done = [&](worker::Reply given) { reply = std::move(given); }});
        system::runLoop();
      }
      llvm::erase_if(reply.diagnostics, [](const Diagnostic& each) {
        return each.code != worker::overBudgetCode && each.code != worker::budgetUncheckedCode;
      });
      llvm::append_range(subject.reports, locate(reply.diagnostics));
      if (!reply.failure.empty()) {
        fail("cannot check the budgets of '" + subject.path + "': " + reply.failure);
        succeeded = false;
      }
    }
    return succeeded;
  }

  bool reportUnreadable() const {
    llvm::StringSet<> unreadable;
    for (const Subject& subject : subjects)
      if (subject.error && unreadable.insert(subject.path).second)
        fail("cannot read '" + subject.path + "': " + subject.error.message());
    return !unreadable.empty();
  }

  /// Each diagnostic once, in source order, however many modules and configurations gave it.
  std::vector<Report> merge() {
    std::map<std::tuple<std::string, uint32_t, uint32_t, std::string, std::string>, Report> merged;
    for (Subject& subject : subjects) {
      if (isCheckedElsewhere(subject))
        continue;
      for (const Report& report : subject.reports) {
        auto& seenUnder =
            merged
                .try_emplace({report.file, report.begin.line, report.begin.column, report.code, report.message}, report)
                .first->second.configurations;
        if (!llvm::is_contained(seenUnder, subject.configuration))
          seenUnder.push_back(subject.configuration);
      }
    }
    llvm::StringSet<> configurations;
    for (const Subject& subject : subjects)
      configurations.insert(subject.configuration);
    std::vector<Report> reports;
    for (auto& [key, report] : merged) {
      if (report.configurations.size() == configurations.size())
        report.configurations.clear();
      llvm::erase(report.configurations, "");
      reports.push_back(std::move(report));
    }
    return reports;
  }

private:
  /// A file that others `#include` has been checked where it is used, and may make no sense alone.
  bool isCheckedElsewhere(const Subject& subject) const { return !subject.isNamed && included.contains(subject.path); }

  std::vector<std::string> configurationsOf(const project::Project& project) const {
    const auto names = llvm::make_first_range(project.settings().configurations);
    if (names.empty() || !source.configuration.empty())
      return {source.configuration};
    return {names.begin(), names.end()};
  }

  /// The subject that came first to a module of several files; null when it is this one.
  const Subject* claim(const Subject& subject, const project::Opened& opened) {
    const sema::Program& program = *opened.program;
    std::vector<const SourceFile*> parts;
    for (const UnitId unit : program.module(opened.module).units)
      parts.push_back(&program.unit(unit).file());
    if (parts.size() == 1)
      return nullptr;

    const std::scoped_lock lock(mutex);
    auto& earlier = claims[parts];
    for (const auto& [other, options] : earlier)
      if (other->project == subject.project && options == program.options())
        return other;
    earlier.emplace_back(&subject, program.options());
    return nullptr;
  }

  /// Each thread has programs of its own, over the units that all share.
  void work() {
    project::Programs programs;
    const project::Project* owner = nullptr;
    for (size_t index = next++; index < subjects.size(); index = next++) {
      Subject& subject = subjects[index];
      progress.show(index, subjects.size());
      if (subject.error)
        continue;

      if (std::exchange(owner, subject.project) != subject.project)
        programs.clear();
      for (const auto& program : programs)
        program->trim();

      const auto opened = subject.project->open(subject.path, subject.configuration, &programs);
      subject.error = opened.getError();
      if (!opened)
        continue;
      sema::Program* program = opened->program.get();
      subject.checkedWith = claim(subject, *opened);
      if (subject.checkedWith)
        continue;

      const Diagnostics diagnostics = subject.project->diagnose(*program, opened->module);
      std::vector<preprocess::LineMark> marks;
      for (uint32_t unit = 0; unit < program->unitCount() && !diagnostics.empty(); ++unit)
        llvm::append_range(marks, ide::parsedUnit(*program, UnitId(unit)).text().lineMarks);
      subject.reports = locate(diagnostics, marks);
      for (const UnitId unit : program->module(opened->module).units)
        for (const auto& inclusion : ide::parsedUnit(*program, unit).text().inclusions)
          if (inclusion.target->path() != subject.path)
            subject.includes.push_back(inclusion.target->path());
    }
  }

  const SourceArguments& source;
  DiskFiles files;
  std::map<std::string, std::unique_ptr<project::Project>> projects;
  std::vector<Subject> subjects;
  llvm::StringSet<> included;
  std::atomic<size_t> next = 0;
  FileProgress progress;
  std::mutex mutex;
  std::map<std::vector<const SourceFile*>, std::vector<std::pair<const Subject*, LanguageOptions>>> claims;
};

/// Null, after saying why, when the paths or the settings are wrong.
std::unique_ptr<ProjectChecker> checkPaths(const CheckArguments& arguments, const SourceArguments& source) {
  auto checker = std::make_unique<ProjectChecker>(source);
  for (const std::string& path :
       arguments.paths.empty() ? std::vector{projectRootOf(normalPath("."))} : arguments.paths)
    if (!checker->add(path))
      return nullptr;
  checker->run();
  return checker;
}

} // namespace

int check(const CheckArguments& arguments, const SourceArguments& source) {
  auto checker = checkPaths(arguments, source);
  if (checker && arguments.fix) {
    bool fixed = false;
    llvm::thread(system::analysisStackSize, [&] { fixed = fixFiles(checker->pathsWithErrors(), source); }).join();
    checker = fixed ? checkPaths(arguments, source) : nullptr;
  }
  if (!checker)
    return BadUsage;
  const bool checkedBudgets = checker->checkBudgets(arguments.budgets);
  const bool unreadable = checker->reportUnreadable() || !checkedBudgets;
  std::vector<Report> reports = checker->merge();
  if (!arguments.newBaseline.empty() && !unreadable) {
    llvm::Error error = writeBaseline(arguments.newBaseline, reports);
    return error ? fail(llvm::toString(std::move(error))) : Success;
  }
  if (llvm::Error error =
          arguments.baseline.empty() ? llvm::Error::success() : applyBaseline(arguments.baseline, reports))
    return fail(llvm::toString(std::move(error)));
  const std::string& format = arguments.format;
  (format == "json"     ? printJson
   : format == "sarif"  ? printSarif
   : format == "github" ? printGithub
                        : printText)(reports, llvm::outs());
  return unreadable ? BadUsage : llvm::any_of(reports, isError) ? Failed : Success;
}

} // namespace patois::cli
