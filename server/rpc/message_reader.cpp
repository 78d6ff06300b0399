#include "server/rpc/message_reader.h"

#include <nlohmann/json.hpp>

namespace patois::rpc {
namespace {

using nlohmann::json;
using Text = llvm::StringRef;

constexpr size_t largestMessage = size_t{64} << 20;
constexpr size_t longestHeader = 1024;
constexpr int deepestMessage = 256;
constexpr size_t mostValues = 4'000'000;

/// Before parsing, since a small value takes fifty times its bytes. The parser's own hook takes quadratic time.
bool isWithinLimits(Text body) {
  int depth = 0;
  size_t values = 0;
  bool isQuoted = false;
  for (size_t i = 0; i < body.size() && depth <= deepestMessage; ++i) {
    const char c = body[i];
    isQuoted ^= c == '"';
    i += isQuoted && c == '\\';
    if (isQuoted)
      continue;
    depth += (c == '[' || c == '{') - (c == ']' || c == '}');
    values += c == ',' || c == '[' || c == '{';
  }
  return depth <= deepestMessage && values <= mostValues;
}

void parse(Text body, MessageReader::Deliver deliver, MessageReader::Refuse refuse) {
  if (!isWithinLimits(body))
    return refuse(ParseError, "a message may have 4 million values, nested 256 deep");
  json message = json::parse(body.begin(), body.end(), nullptr, false);
  if (message.is_discarded())
    refuse(ParseError, "the message is not valid JSON");
  else if (!message.is_object())
    refuse(InvalidRequest, "a message must be a JSON object");
  else
    deliver(std::move(message));
}

} // namespace

void MessageReader::read(Text bytes, Deliver deliver, Refuse refuse) {
  unread += bytes;
  Text rest = unread;
  while (true) {
    const size_t dropped = std::min(unwanted, rest.size());
    unwanted -= dropped;
    rest = rest.drop_front(dropped);
    const size_t end = rest.find("\r\n\r\n");
    if (end == Text::npos) {
      rest = rest.take_back(longestHeader + 3);
      break;
    }
    const Text header = rest.take_front(end).take_back(longestHeader);
    const Text key = "content-length:";
    const Text body = rest.drop_front(end + 4);
    size_t length = 0;
    if (Text value = header.substr(header.rfind_insensitive(key)).substr(key.size()).ltrim();
        value.consumeInteger(10, length))
      refuse(ParseError, "a message needs a Content-Length");
    else if (length > largestMessage)
      refuse(ParseError, "a message may have 64 MB");
    else if (body.size() < length)
      break;
    else
      parse(body.take_front(length), deliver, refuse);
    unwanted = length;
    rest = body;
  }
  unread.erase(0, unread.size() - rest.size());
}

} // namespace patois::rpc
