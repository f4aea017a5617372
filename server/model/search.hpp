// Finding matches by part of a name, or by their game.
//
// An index holds each match's terms: a number for its game, and one for every run of one to three
// bytes in its names, once letter case and accents are taken out. A match that a search accepts has
// all of the search's terms. A few other matches may have them too, so what an index finds is
// checked.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/record.hpp"

namespace ttt::server {

// Whether a name would show as nothing at all.
bool is_blank(std::string_view name);

// Terms are stored, so changing how they are made needs a new format.
class SearchTerms {
 public:
  SearchTerms() = default;
  explicit SearchTerms(const MatchRecord& record);

  std::string to_text() const;    // Decimal numbers, with spaces between.
  std::uint64_t to_bits() const;  // Each term sets one bit, which many other terms share.

 private:
  friend class Search;

  void add_game(std::string_view folded_name);
  void add_runs(std::string_view folded_text, std::size_t length);

  std::vector<std::uint32_t> numbers_;
};

class Search {
 public:
  Search() = default;
  // An empty text accepts any name, and an empty game any game.
  Search(std::string_view text, std::string_view game);

  bool accepts_all() const { return text_.empty() && game_.empty(); }
  bool accepts(const MatchRecord& record) const;
  SearchTerms terms() const;

 private:
  std::string text_;
  std::string game_;
};

}  // namespace ttt::server
