#include "server/system/start.h"

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#include <llvm/Support/Allocator.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/Signals.h>
#include <llvm/Support/StringSaver.h>
#include <windows.h>
#else
#include <csignal>
#endif

namespace patois::system {

#ifdef _WIN32

namespace {

void prepareProcess() {
  for (const int descriptor : {0, 1, 2})
    _setmode(descriptor, _O_BINARY);
  llvm::sys::DisableSystemDialogsOnCrash();
  SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
  // A driver is never loaded from the current folder, which may be a stranger's project.
  SetDllDirectoryW(L"");
  // libuv starts no program while this is empty, even by its whole path.
  if (GetEnvironmentVariableW(L"PATH", nullptr, 0) <= 1)
    SetEnvironmentVariableW(L"PATH", L";");
}

} // namespace

std::vector<std::string> commandLine(int, char**) {
  std::string line;
  llvm::convertWideToUTF8(GetCommandLineW(), line);

  llvm::BumpPtrAllocator memory;
  llvm::StringSaver saver(memory);
  llvm::SmallVector<const char*> words;
  llvm::cl::TokenizeWindowsCommandLineFull(line, saver, words);
  return {words.begin(), words.end()};
}

void prepareCommand() {
  prepareProcess();
  for (const DWORD stream : {STD_OUTPUT_HANDLE, STD_ERROR_HANDLE})
    if (DWORD mode = 0; GetConsoleMode(GetStdHandle(stream), &mode))
      SetConsoleMode(GetStdHandle(stream), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

llvm::sys::fs::file_t prepareWorker() {
  prepareProcess();
  // Ctrl-C goes to every process of the console. It is for `patois`, which then ends this one.
  SetConsoleCtrlHandler(nullptr, TRUE);
  // A library may ask about standard input as it loads, and would wait for as long as a thread is reading that.
  HANDLE input = GetStdHandle(STD_INPUT_HANDLE);
  SetStdHandle(STD_INPUT_HANDLE, nullptr);
  return input;
}

#else

std::vector<std::string> commandLine(int argc, char** argv) { return {argv, argv + argc}; }

void prepareCommand() {
  // A worker that dies before it has read its request is reported, and must not end this process.
  std::signal(SIGPIPE, SIG_IGN);
}

llvm::sys::fs::file_t prepareWorker() { return llvm::sys::fs::getStdinHandle(); }

#endif

} // namespace patois::system
