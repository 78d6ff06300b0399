#include "server/worker/outside_program.h"

#include "server/system/programs.h"

#include <uv.h>

#include <array>
#include <csignal>
#include <mutex>

namespace patois::worker {
namespace {

std::mutex mutex;
uv_pid_t running = 0;

} // namespace

Ending runOutsideProgram(llvm::ArrayRef<llvm::StringRef> words, const std::string& log, unsigned seconds) {
  const std::optional<std::string> program = system::findProgram(words.front());
  Ending ending{.cause = "put it on PATH, or name it as \"slangc\" in patois.json"};
  if (!program)
    return ending;

  uv_loop_t* const loop = uv_default_loop();
  uv_fs_t request{};
  const uv_file output = uv_fs_open(loop, &request, log.c_str(), UV_FS_O_WRONLY | UV_FS_O_CREAT, 0600, nullptr);
  std::array<uv_stdio_container_t, 3> streams{
      {{UV_IGNORE, {}}, {UV_INHERIT_FD, {.fd = output}}, {UV_INHERIT_FD, {.fd = output}}}};
  std::vector<std::string> owned(words.begin(), words.end());
  std::vector<char*> arguments;
  for (std::string& word : owned)
    arguments.push_back(word.data());
  arguments.push_back(nullptr);

  const auto exited = [](uv_process_t* child, int64_t status, int signal) {
    const system::Exit exit = system::exitOf(status, signal);
    if (auto& own = *static_cast<Ending*>(child->data); own.kind != Ending::TimedOut)
      own = {exit.kind == system::Exit::Returned ? Ending::Exited : Ending::Crashed, status, exit.cause};
    const std::scoped_lock lock(mutex);
    running = 0;
  };
  const uv_process_options_t options{.exit_cb = exited,
                                     .file = program->c_str(),
                                     .args = arguments.data(),
                                     .flags = UV_PROCESS_WINDOWS_HIDE,
                                     .stdio_count = streams.size(),
                                     .stdio = streams.data()};
  uv_process_t child{.data = &ending};
  if (const std::scoped_lock lock(mutex); uv_spawn(loop, &child, &options) == 0)
    running = child.pid;

  uv_timer_t timer{.data = &child};
  uv_timer_init(loop, &timer);
  uv_unref(reinterpret_cast<uv_handle_t*>(&timer));
  uv_update_time(loop);
  const auto expired = [](uv_timer_t* handle) {
    auto* late = static_cast<uv_process_t*>(handle->data);
    static_cast<Ending*>(late->data)->kind = Ending::TimedOut;
    uv_process_kill(late, SIGKILL);
  };
  uv_timer_start(&timer, expired, uint64_t{1000} * seconds, 0);
  uv_run(loop, UV_RUN_DEFAULT);

  uv_close(reinterpret_cast<uv_handle_t*>(&timer), nullptr);
  uv_close(reinterpret_cast<uv_handle_t*>(&child), nullptr);
  uv_run(loop, UV_RUN_DEFAULT);
  uv_fs_close(loop, &request, output, nullptr);
  return ending;
}

void endOutsidePrograms() {
  mutex.lock();
  if (running != 0)
    uv_kill(running, SIGKILL);
}

} // namespace patois::worker
