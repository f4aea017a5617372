// Seek and Peek: the debugger, on the steps of a match that have been shown.
#include <algorithm>

#include <fmt/format.h>

#include "lc2/assembler.hpp"
#include "lc2/debugger/debugger.hpp"
#include "lc2/text.hpp"
#include "match/inquiry.hpp"

namespace ttt::server {
namespace {

using lc2::debugger::Direction;
using lc2::debugger::Moment;
using lc2::debugger::Motion;
using lc2::debugger::Pause;
using lc2::debugger::Position;

constexpr int kMostBreakpoints = 32;
constexpr std::size_t kWordsPeeked = 32;

class MatchHistory final : public lc2::debugger::History {
 public:
  explicit MatchHistory(const MatchState& match)
      : match_(match), end_(match.instructions_shown()) {}

  Moment checkpoint(Position position) const override {
    const MatchState::Checkpoint* kept = match_.checkpoint_at(position);
    if (kept == nullptr) return {GameMachine(*match_.record()).machine()};
    return {.machine = kept->machine.machine(),
            .calls = kept->machine.calls(),
            .keys_taken = kept->steps_done - 1,
            .bytes_printed = match_.display_end_of_step(kept->steps_done - 1)};
  }

  std::optional<char> key(std::size_t index) const override {
    const auto step = static_cast<std::uint32_t>(index + 1);
    return step < match_.steps_shown() ? std::optional(match_.key_of_step(step)) : std::nullopt;
  }

  Position end() const override { return end_; }

 private:
  const MatchState& match_;
  Position end_;
};

// It goes to a position, and then does the rest.
class Debugging : public Inquiry {
 protected:
  Debugging(const MatchState& match, Position position) : match_(match), history_(match) {
    debugger_.go_to(position);
  }

  std::optional<Pause> move(Cost price_of_instruction, Cost& cost) {
    const std::uint64_t before = debugger_.effort();
    std::string printed;
    const std::optional<Pause> pause = debugger_.work(kSlice / price_of_instruction, printed);
    cost += price::of(debugger_.effort() - before, price_of_instruction) +
            price::of(2 * match_.overhead(), price::kInstruction);
    return pause;
  }

  const MatchState& match_;
  MatchHistory history_;
  lc2::debugger::Debugger debugger_{history_};
};

class Seeking final : public Debugging {
 public:
  Seeking(const v1::Seek& request, const MatchState& match)
      : Debugging(match, request.goal() == v1::Seek::GOAL_WRITER_OF_BYTE ? 0 : request.position()),
        request_(request) {}

  std::optional<v1::ServerFrame> work(Cost& cost) override {
    const std::optional<Pause> pause =
        move(has_set_out_ ? price::kProbedInstruction : price::kInstruction, cost);
    if (!pause) return std::nullopt;
    if (std::exchange(has_set_out_, true))
      return answer(pause->cause == Pause::Cause::kArrived ||
                    pause->cause == Pause::Cause::kBreakpoint);
    if (request_.goal() == v1::Seek::GOAL_CALLER && debugger_.now().calls.depth() == 0)
      return answer(false);
    set_out();
    return std::nullopt;
  }

 private:
  void set_out() {
    switch (request_.goal()) {
      case v1::Seek::GOAL_CALLER: return debugger_.begin(Motion::kFinish, Direction::kBackward);
      case v1::Seek::GOAL_AFTER_CALL: return debugger_.begin(Motion::kNext, Direction::kForward);
      case v1::Seek::GOAL_WRITER_OF_WORD:
        debugger_.breakpoints[0] = {static_cast<lc2::Word>(request_.subject()), true};
        return debugger_.begin(Motion::kContinue, Direction::kBackward);
      case v1::Seek::GOAL_WRITER_OF_BYTE: {
        const auto* kept = match_.checkpoint_before(match_.step_that_printed(request_.subject()));
        return debugger_.go_to_output(request_.subject(),
                                      kept != nullptr ? kept->machine.instructions() : 0);
      }
      default:
        for (int at = 0; at < request_.breakpoints_size(); ++at)
          debugger_.breakpoints[at] = {static_cast<lc2::Word>(request_.breakpoints(at))};
        debugger_.begin(Motion::kContinue, request_.goal() == v1::Seek::GOAL_NEXT_BREAKPOINT
                                               ? Direction::kForward
                                               : Direction::kBackward);
    }
  }

  v1::ServerFrame answer(bool has_stopped) const {
    const Moment& now = debugger_.now();
    v1::ServerFrame frame;
    v1::Found& found = *frame.mutable_found();
    if (!has_stopped || now.position() >= history_.end()) return frame;  // That one has yet to run.
    found.set_is_found(true);
    found.set_step(static_cast<std::uint32_t>(now.keys_taken));
    found.set_first(static_cast<std::uint32_t>(now.position() - now.last_key_at));
    return frame;
  }

  v1::Seek request_;
  bool has_set_out_ = false;
};

class Peeking final : public Debugging {
 public:
  Peeking(const MatchState& match, Position position, std::optional<lc2::Word> first)
      : Debugging(match, position), first_(first) {}

  std::optional<v1::ServerFrame> work(Cost& cost) override {
    if (!move(price::kInstruction, cost)) return std::nullopt;
    const Game& game = *match_.record()->game;
    const lc2::Machine& machine = debugger_.now().machine;
    lc2::Word address = first_ ? *first_ : first_changed(game.source.programs.back(), machine);
    v1::ServerFrame frame;
    for (const lc2::Word value : machine.peek(address, kWordsPeeked)) {
      v1::Memory::Word& word = *frame.mutable_memory()->add_words();
      word.set_address(address);
      word.set_value(value);
      if (const auto label = game.labels.find(address++); label != game.labels.end())
        word.set_label(label->second);
    }
    return frame;
  }

 private:
  static lc2::Word first_changed(const lc2::Program& program, const lc2::Machine& machine) {
    const std::vector<lc2::Word> now = machine.peek(program.origin, program.words.size());
    const auto changed = std::ranges::mismatch(now, program.words).in1;
    return static_cast<lc2::Word>(program.origin +
                                  (changed == now.end() ? 0 : changed - now.begin()));
  }

  std::optional<lc2::Word> first_;
};

std::optional<lc2::Word> label_or_number(std::string_view where, const Game& game) {
  if (const auto number = lc2::parse_number(where))
    return std::in_range<lc2::Word>(*number) ? std::optional(static_cast<lc2::Word>(*number))
                                             : std::nullopt;
  const lc2::Symbols& symbols = game.source.programs.back().symbols;
  auto label = symbols.find(where);
  if (label == symbols.end()) {
    const auto lower = [](char letter) { return lc2::to_lower(letter); };
    label = std::ranges::find_if(symbols, [&](const auto& each) {
      return std::ranges::equal(each.first, where, {}, lower, lower);
    });
  }
  return label == symbols.end() ? std::nullopt : std::optional(label->second);
}

// Also takes an offset, as in BOARD+1.
std::optional<lc2::Word> address_named(std::string_view where, const Game& game) {
  std::string text(where);
  std::erase(text, ' ');
  const std::size_t sign = text.find_last_of("+-");
  if (sign == std::string::npos) return label_or_number(text, game);
  const std::optional<lc2::Word> base = label_or_number(text.substr(0, sign), game);
  const std::optional<std::int64_t> offset = lc2::parse_number(text.substr(sign + 1));
  if (!base || !offset || !std::in_range<lc2::Word>(*offset)) return std::nullopt;
  return static_cast<lc2::Word>(text[sign] == '+' ? *base + *offset : *base - *offset);
}

}  // namespace

InquiryOrRefusal inquire(const v1::Seek& request, const MatchState& match) {
  const auto refusal = [](std::string why) {
    return Refusal{v1::ERROR_CODE_BAD_REQUEST, std::move(why)};
  };
  if (request.goal() == v1::Seek::GOAL_UNSPECIFIED || !v1::Seek::Goal_IsValid(request.goal()))
    return refusal("this server does not know that goal");
  if (request.breakpoints_size() > kMostBreakpoints)
    return refusal(fmt::format("there may be at most {} breakpoints", kMostBreakpoints));
  if (request.goal() == v1::Seek::GOAL_WRITER_OF_BYTE &&
      request.subject() >= match.display().size())
    return refusal("the display is not so long yet");
  return std::make_unique<Seeking>(request, match);
}

InquiryOrRefusal inquire(const v1::Peek& request, const MatchState& match) {
  const std::optional<lc2::Word> first = address_named(request.where(), *match.record()->game);
  if (!first && !request.where().empty())
    return Refusal{v1::ERROR_CODE_BAD_REQUEST,
                   "that is neither a label of this program nor an address, such as x3000"};
  return std::make_unique<Peeking>(match, request.position(), first);
}

}  // namespace ttt::server
