// The steps that `run`, `draw` and the preview share, from their inputs to their outputs.
#pragma once

#include "runtime/data/binder.h"
#include "runtime/data/outputs.h"
#include "server/worker/invocation.h"

#include <chrono>

namespace patois::worker {

/// Each step gives false or null after a failure, which the reply then holds.
class Launcher {
public:
  virtual ~Launcher() = default;

protected:
  explicit Launcher(Invocation& invocation)
      : invocation(invocation), request(invocation.request), reply(invocation.reply), language(request.language),
        saves(request.saves) {}

  bool refuse(llvm::Error error);
  bool readInputs();
  bool keep(llvm::Expected<std::unique_ptr<devices::Device>> opened);
  const data::Kernel* load(ir::Module& module);
  void noteCompiled();

  void fill(data::Binder& binder) const;
  /// The file's inputs, and then the request's.
  bool bind(data::Binder& binder);
  /// Without `writes`, only finds what would be refused.
  bool save(const data::Kernel& kernel, const data::Image& image, bool writes);
  bool launch(data::Image& image, devices::Groups groups);
  bool report(const data::Kernel& kernel, const data::Image& image, Diagnostics faults);
  /// All but what the request saves.
  void print(const data::Kernel& kernel, data::Image& image);

  /// Where a crash is reported. The file is then loaded.
  virtual Place placeOfEntry() = 0;

  Invocation& invocation;
  const Request& request;
  Reply& reply;
  LanguageOptions language;
  /// Outputs and their files.
  std::vector<std::pair<std::string, std::string>> saves;
  /// By the file's `//TEST_INPUT` lines, and by `--bind`.
  data::TestInputs written;
  std::vector<data::Input> given;
  std::unique_ptr<devices::Device> device;
  data::Timing timing;

private:
  std::chrono::steady_clock::time_point started = std::chrono::steady_clock::now();
};

} // namespace patois::worker
