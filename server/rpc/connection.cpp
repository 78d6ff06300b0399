#include "server/rpc/connection.h"

#include <nlohmann/json.hpp>

namespace patois::rpc {

using nlohmann::json;

Connection::Connection(Listener given)
    : listener(std::move(given)),
      streams(system::Streams::open({[this](llvm::StringRef bytes) { receive(bytes); }, listener.ended})) {}

void Connection::receive(llvm::StringRef bytes) {
  reader.read(bytes, listener.message, [this](ErrorCode code, const char* reason) { fail(nullptr, code, reason); });
}

void Connection::reply(const json& id, json result) { send({{"id", id}, {"result", std::move(result)}}); }

void Connection::fail(const json& id, ErrorCode code, const std::string& message) {
  send({{"id", id}, {"error", {{"code", code}, {"message", message}}}});
}

void Connection::notify(const char* method, json params) { send({{"method", method}, {"params", std::move(params)}}); }

void Connection::request(int64_t id, const char* method, json params) {
  json message{{"id", id}, {"method", method}};
  if (!params.is_null())
    message["params"] = std::move(params);
  send(std::move(message));
}

void Connection::send(json message) {
  message["jsonrpc"] = "2.0";
  sendAsItIs(message);
}

void Connection::sendAsItIs(const json& message) {
  const std::string body = message.dump(-1, ' ', false, json::error_handler_t::replace);
  streams->write("Content-Length: " + std::to_string(body.size()) + "\r\n\r\n" + body);
}

} // namespace patois::rpc
