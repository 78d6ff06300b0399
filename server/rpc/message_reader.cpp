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

/// JavaScript's strings may hold half of a surrogate pair, and no JSON parser takes one. Each becomes the replacement
/// character, which is as wide in both encodings.
std::string withoutLoneSurrogates(Text body) {
  constexpr size_t escapeLength = 6;
  const auto unitAt = [&](size_t at) {
    unsigned unit = 0;
    return body.substr(at).starts_with("\\u") && !body.substr(at + 2, 4).getAsInteger(16, unit) ? unit : 0;
  };
  const auto isHigh = [](unsigned unit) { return unit >= 0xD800 && unit < 0xDC00; };
  const auto isLow = [](unsigned unit) { return unit >= 0xDC00 && unit < 0xE000; };

  std::string text = body.str();
  for (size_t i = 0; i + 2 < body.size(); ++i) {
    const unsigned unit = unitAt(i);
    if (isHigh(unit) && isLow(unitAt(i + escapeLength)))
      i += escapeLength;
    else if (isHigh(unit) || isLow(unit))
      text.replace(i, escapeLength, "\\uFFFD");
    else if (body[i] == '\xED' && static_cast<unsigned char>(body[i + 1]) >= 0xA0)
      text.replace(i, 3, "\xEF\xBF\xBD");
    i += body[i] == '\\';
  }
  return text;
}

void parse(Text body, MessageReader::Deliver deliver, MessageReader::Refuse refuse) {
  if (!isWithinLimits(body))
    return refuse(ParseError, "a message may have 4 million values, nested 256 deep");
  json message = json::parse(body.begin(), body.end(), nullptr, false);
  if (message.is_discarded())
    message = json::parse(withoutLoneSurrogates(body), nullptr, false);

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
