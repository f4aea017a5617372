// An inquiry is one request from the machine view, which is the debugger for a match. Matches keep
// no trace of their instructions, so an inquiry replays its match from a checkpoint. It does so in
// short slices, so that other matches are not held up.
#pragma once

#include <memory>
#include <optional>
#include <variant>

#include "match/match_state.hpp"
#include "model/price.hpp"

namespace ttt::server {

class Inquiry {
 public:
  // About as long as one slice of a running match.
  static constexpr Cost kSlice{100'000};

  virtual ~Inquiry() = default;

  // Does one slice of work, and adds its price to `cost`. Returns the answer once it is complete.
  virtual std::optional<v1::ServerFrame> work(Cost& cost) = 0;
};

// The match must outlive the inquiry. An inquiry holds little memory until its first slice.
using InquiryOrRefusal = std::variant<std::unique_ptr<Inquiry>, Refusal>;
InquiryOrRefusal inquire(const v1::Inspect& request, const MatchState& match);
InquiryOrRefusal inquire(const v1::Seek& request, const MatchState& match);
InquiryOrRefusal inquire(const v1::Peek& request, const MatchState& match);

}  // namespace ttt::server
