#include <string>
#include <vector>

#include "fuzz/fuzzer.hpp"
#include "net/proxy_header.hpp"
#include "ttt/framing.hpp"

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

}  // namespace

void fuzz(std::string_view input) {
  require(frames_in(input, 1 + input.size() % 7) == frames_in(input, input.size()),
          "how bytes are split changes no frame");
  const auto header = ttt::server::parse_proxy_header(input);
  require(header.missing_bytes <= 4096, "a PROXY header is bounded");
}
