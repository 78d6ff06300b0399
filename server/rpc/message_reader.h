// Cuts a stream of bytes into JSON-RPC messages.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/StringRef.h>
#include <nlohmann/json_fwd.hpp>

#include <string>

namespace patois::rpc {

enum ErrorCode : int32_t {
  ParseError = -32700,
  InvalidRequest = -32600,
  MethodNotFound = -32601,
  InvalidParams = -32602,
  InternalError = -32603,
  ServerNotInitialized = -32002,
  RequestCancelled = -32800,
  ContentModified = -32801,
  RequestFailed = -32803,
};

class MessageReader {
public:
  using Deliver = llvm::function_ref<void(nlohmann::json)>;
  using Refuse = llvm::function_ref<void(ErrorCode, const char*)>;

  /// Delivers or refuses each message that these bytes complete. What is delivered is an object.
  void read(llvm::StringRef bytes, Deliver deliver, Refuse refuse);

private:
  std::string unread;
  /// What is still to come of a message that was refused for its size.
  size_t unwanted = 0;
};

} // namespace patois::rpc
