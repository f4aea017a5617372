#include <string>
#include <vector>

#include "fuzz/fuzzer.hpp"
#include "net/proxy_header.hpp"
#include "net/visitor.hpp"
#include "ttt/framing.hpp"
#include "ttt/web_socket.hpp"

namespace {

std::vector<std::string> frames_in(std::string_view bytes, std::size_t piece) {
  ttt::FrameReader reader(ttt::kMaxClientFrameBytes);
  std::vector<std::string> frames;
  for (std::size_t at = 0; at < bytes.size() && !reader.is_overlong(); at += piece) {
    reader.feed(bytes.substr(at, piece));
    while (const auto frame = reader.next()) frames.emplace_back(*frame);
  }
  return frames;
}

std::vector<std::string> messages_in(std::string_view bytes, std::size_t piece) {
  constexpr std::size_t kLongest = 300;
  ttt::web_socket::Reader reader(static_cast<ttt::web_socket::Sender>(bytes.size() % 2), kLongest);
  std::vector<std::string> messages;
  for (std::size_t at = 0; at < bytes.size(); at += piece) {
    reader.feed(bytes.substr(at, piece));
    while (const auto message = reader.next()) {
      require(message->payload.size() <= kLongest, "a message is bounded");
      messages.emplace_back(message->payload);
    }
  }
  return messages;
}

}  // namespace

void fuzz(std::string_view input) {
  require(frames_in(input, 1 + input.size() % 7) == frames_in(input, input.size()),
          "how bytes are split changes no frame");
  require(messages_in(input, 1 + input.size() % 7) == messages_in(input, input.size()),
          "how bytes are split changes no message");
  const auto header = ttt::server::parse_proxy_header(input);
  require(header.missing_bytes <= 4096, "a PROXY header is bounded");

  using namespace ttt::server;
  static const Trust trust{Networks({"loopback"}), Networks({"loopback"}), Networks({"loopback"})};
  const Visitor visitor = trust.identify(*parse_ip("127.0.0.1"), input);
  require(!visitor.peer.is_exempt && !visitor.may_read_metrics, "nobody forwarded is local");
  try {
    const auto range = parse_network_range(std::string(input));
    require(range.first <= range.second &&
                parse_network_range(format_network_range(range.first, range.second)).first ==
                    range.first,
            "a ban reads back as it is written");
  } catch (const std::invalid_argument&) {
    return;
  }
}
