#include "model/search.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <cstdlib>

#include <boost/algorithm/string/replace.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <boost/crc.hpp>
#include <fmt/ranges.h>

#include "lc2/text.hpp"
#include "model/mix.hpp"

namespace ttt::server {
namespace {

constexpr std::size_t kLongestRun = 3;
constexpr std::uint32_t kFirstGameTerm = 1 << 8 * kLongestRun;

using Spelling = std::pair<const char*, const char*>;

// Unicode does not count these as a letter with an accent, but a plain keyboard has to.
constexpr auto kPlainLetters = std::to_array<Spelling>({{"æ", "ae"},
                                                        {"ð", "d"},
                                                        {"đ", "d"},
                                                        {"ħ", "h"},
                                                        {"ı", "i"},
                                                        {"ł", "l"},
                                                        {"ø", "o"},
                                                        {"œ", "oe"},
                                                        {"þ", "th"},
                                                        {"ə", "e"}});
// The other way in which German and Nordic names are typed without their letters.
constexpr auto kSpeltOut =
    std::to_array<Spelling>({{"ä", "ae"}, {"ö", "oe"}, {"ü", "ue"}, {"å", "aa"}, {"ø", "oe"}});

bool is_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](char byte) { return byte >= ' ' && byte <= '~'; });
}

utf8proc_int32_t katakana_to_hiragana(utf8proc_int32_t letter, void* /*unused*/) {
  constexpr utf8proc_int32_t kFirst = U'ァ';
  constexpr utf8proc_int32_t kLast = U'ヶ';
  constexpr utf8proc_int32_t kFirstHiragana = U'ぁ';
  return letter >= kFirst && letter <= kLast ? letter - kFirst + kFirstHiragana : letter;
}

// Takes out letter case, invisible characters, and the differences between ways of writing a
// letter.
std::string normalised(std::string_view text, int more_options) {
  const std::string valid = lc2::printable(text);
  const auto options = static_cast<utf8proc_option_t>(
      UTF8PROC_NULLTERM | UTF8PROC_STABLE | UTF8PROC_COMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD |
      UTF8PROC_IGNORE | more_options);
  utf8proc_uint8_t* bytes = nullptr;
  utf8proc_map_custom(reinterpret_cast<const utf8proc_uint8_t*>(valid.c_str()), 0, &bytes, options,
                      katakana_to_hiragana, nullptr);
  const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> owner(bytes, std::free);
  return bytes != nullptr ? reinterpret_cast<const char*>(bytes) : "";
}

std::string respelt(std::string text, std::span<const Spelling> spellings) {
  for (const auto& [letter, plain] : spellings) boost::replace_all(text, letter, plain);
  return text;
}

// As the plainest keyboard would type it: "Müller" becomes "muller".
std::string folded(std::string_view text) {
  if (is_ascii(text)) return lc2::to_lower(text);
  return respelt(normalised(normalised(text, 0), UTF8PROC_STRIPMARK | UTF8PROC_LUMP),
                 kPlainLetters);
}

// Every way of typing a name: "Müller" gives "muller" and "mueller".
std::vector<std::string> spellings_of(std::string_view name) {
  if (is_ascii(name)) return {folded(name)};
  return {folded(name), folded(respelt(normalised(name, 0), kSpeltOut))};
}

}  // namespace

bool is_blank(std::string_view name) {
  std::string visible = is_ascii(name) ? std::string(name) : normalised(name, UTF8PROC_LUMP);
  boost::replace_all(visible, "\u2800", "");  // The empty Braille pattern.
  return visible.find_first_not_of(' ') == std::string::npos;
}

SearchTerms::SearchTerms(const MatchRecord& record) {
  add_game(folded(record.game->source.name));
  for (const v1::Seat seat : kSeats) {
    if (!record.players[seat]) continue;
    for (const std::string& name : spellings_of(record.players[seat]->name)) {
      for (std::size_t length = 1; length <= kLongestRun; ++length) add_runs(name, length);
    }
  }
  std::ranges::sort(numbers_);
  numbers_.erase(std::unique(numbers_.begin(), numbers_.end()), numbers_.end());
}

void SearchTerms::add_game(std::string_view folded_name) {
  boost::crc_16_type crc;
  crc.process_bytes(folded_name.data(), folded_name.size());
  numbers_.push_back(kFirstGameTerm + crc.checksum());
}

void SearchTerms::add_runs(std::string_view folded_text, std::size_t length) {
  for (; !folded_text.empty() && folded_text.size() >= length; folded_text.remove_prefix(1)) {
    std::uint32_t run = 0;
    for (const unsigned char byte : folded_text.substr(0, length)) run = run << 8 | byte;
    numbers_.push_back(run);
  }
}

std::string SearchTerms::to_text() const {
  return fmt::to_string(fmt::join(numbers_, " "));
}

std::uint64_t SearchTerms::to_bits() const {
  std::uint64_t bits = 0;
  for (const std::uint32_t each : numbers_) bits |= std::uint64_t{1} << mix(each) % 64;
  return bits;
}

Search::Search(std::string_view text, std::string_view game)
    : text_(boost::trim_copy(folded(text))), game_(folded(game)) {}

bool Search::accepts(const MatchRecord& record) const {
  const auto has_text = [&](const std::string& name) {
    return name.find(text_) != std::string::npos;
  };
  const auto is_named = [&](v1::Seat seat) {
    return record.players[seat] &&
           std::ranges::any_of(spellings_of(record.players[seat]->name), has_text);
  };
  return (text_.empty() || std::ranges::any_of(kSeats, is_named)) &&
         (game_.empty() || folded(record.game->source.name) == game_);
}

SearchTerms Search::terms() const {
  SearchTerms terms;
  if (!game_.empty()) terms.add_game(game_);
  terms.add_runs(text_, std::min(text_.size(), kLongestRun));
  return terms;
}

}  // namespace ttt::server
