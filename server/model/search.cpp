#include "model/search.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <cstdlib>

#include <boost/algorithm/string/trim.hpp>
#include <boost/crc.hpp>
#include <fmt/ranges.h>

#include "lc2/text.hpp"
#include "model/mix.hpp"

namespace ttt::server {
namespace {

constexpr std::size_t kLongestRun = 3;
constexpr std::uint32_t kFirstGameTerm = 1 << 8 * kLongestRun;

// Letter case goes, and so does the difference between two ways of writing one letter.
std::string folded(std::string_view text) {
  const std::string valid = lc2::printable(text);
  const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> result(
      utf8proc_NFKC_Casefold(reinterpret_cast<const utf8proc_uint8_t*>(valid.c_str())), std::free);
  return result ? reinterpret_cast<const char*>(result.get()) : "";
}

}  // namespace

Terms::Terms(const MatchRecord& record) {
  add_game(folded(record.game->source.name));
  for (const v1::Seat seat : kSeats) {
    if (!record.players[seat]) continue;
    const std::string name = folded(record.players[seat]->name);
    for (std::size_t length = 1; length <= kLongestRun; ++length) add_runs(name, length);
  }
  std::ranges::sort(numbers_);
  numbers_.erase(std::unique(numbers_.begin(), numbers_.end()), numbers_.end());
}

void Terms::add_game(std::string_view folded_name) {
  boost::crc_16_type crc;
  crc.process_bytes(folded_name.data(), folded_name.size());
  numbers_.push_back(kFirstGameTerm + crc.checksum());
}

void Terms::add_runs(std::string_view folded_text, std::size_t length) {
  for (; !folded_text.empty() && folded_text.size() >= length; folded_text.remove_prefix(1)) {
    std::uint32_t run = 0;
    for (const unsigned char byte : folded_text.substr(0, length)) run = run << 8 | byte;
    numbers_.push_back(run);
  }
}

std::string Terms::to_text() const {
  return fmt::to_string(fmt::join(numbers_, " "));
}

std::uint64_t Terms::to_bits() const {
  std::uint64_t bits = 0;
  for (const std::uint32_t each : numbers_) bits |= std::uint64_t{1} << mix(each) % 64;
  return bits;
}

Search::Search(std::string_view text, std::string_view game)
    : text_(boost::trim_copy(folded(text))), game_(folded(game)) {}

bool Search::accepts(const MatchRecord& record) const {
  const auto has_text = [&](v1::Seat seat) {
    return record.players[seat] &&
           folded(record.players[seat]->name).find(text_) != std::string::npos;
  };
  return (text_.empty() || std::ranges::any_of(kSeats, has_text)) &&
         (game_.empty() || folded(record.game->source.name) == game_);
}

Terms Search::terms() const {
  Terms terms;
  if (!game_.empty()) terms.add_game(game_);
  terms.add_runs(text_, std::min(text_.size(), kLongestRun));
  return terms;
}

}  // namespace ttt::server
