// The server's own requests that are also commands, for clients without a plug-in.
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

/// The requests about a document that are commands too. Those that give an edit then have the client apply it.
constexpr std::array<llvm::StringLiteral, 4> documentCommands{"chooseIncluder", "refactor", "applyEdit",
                                                              "writeHostHeader"};

/// A result as the text of a message.
std::string summaryOf(const json& result);

/// `1 byte`, `2 bytes`.
std::string bytesText(const json& count);

} // namespace patois::lsp
