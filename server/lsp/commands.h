// The server's own requests that the worker serves. Each is also a command, for clients without a plug-in.
#pragma once

#include "server/lsp/translator.h"
#include "server/worker/protocol.h"

namespace patois::lsp {

struct WorkerCommand {
  worker::Command command;
  /// After `patois/` for the request, and after `patois.` for the command.
  llvm::StringLiteral name;
  /// Of its progress.
  const char* title;
};

constexpr std::array<WorkerCommand, 5> workerCommands{{
    {worker::Command::Checkpoints, "checkpoints", "Planning checkpoints"},
    {worker::Command::Run, "run", "Running"},
    {worker::Command::Gradcheck, "gradcheck", "Checking gradients"},
    {worker::Command::Call, "call", "Calling"},
    {worker::Command::Compile, "compile", "Generating code"},
}};

/// A result as the text of a message.
std::string summaryOf(const json& result);

/// `1 byte`, `2 bytes`.
std::string bytesText(const json& count);

} // namespace patois::lsp
