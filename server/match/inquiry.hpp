// One request of the machine view. Matches keep no trace, so each plays its match again from a
// checkpoint, a slice at a time.
#pragma once

#include <memory>
#include <optional>
#include <variant>

#include "match/match_state.hpp"
#include "model/price.hpp"

namespace ttt::server {

class Inquiry {
 public:
  // About as long as a match's own.
  static constexpr Cost kSlice{100'000};

  virtual ~Inquiry() = default;

  // Adds what the slice cost, and gives the answer once that is complete.
  virtual std::optional<v1::ServerFrame> work(Cost& cost) = 0;
};

// The match must outlive it. It holds little until its first slice.
using InquiryOrRefusal = std::variant<std::unique_ptr<Inquiry>, Refusal>;
InquiryOrRefusal inquire(const v1::Inspect& request, const MatchState& match);
InquiryOrRefusal inquire(const v1::Seek& request, const MatchState& match);
InquiryOrRefusal inquire(const v1::Peek& request, const MatchState& match);

}  // namespace ttt::server
