#include "match/seated_programs.hpp"

#include "match/match_state.hpp"
#include "model/assert.hpp"
#include "model/mix.hpp"
#include "ttt/names.hpp"

namespace ttt::server {
namespace {

constexpr std::size_t kSliceOfDisplay = 2 << 10;

// Long enough for a person to see their own move before the reply.
constexpr Duration kPaceForOpponent{400};
constexpr Duration kPaceForSpectators{1000};
constexpr Duration kHurriedPace{100};

Duration pace_of(v1::Seat seat, const MatchRecord& record, bool is_watched) {
  const bool faces_bot = record.players[opponent_of(seat)]->is_bot;
  if (record.is_hurried && faces_bot) return is_watched ? kHurriedPace : Duration();
  // In an arena, a faster program would play more games and so gain more points.
  const bool is_in_arena = record.event() != Id::kNone && !record.is_hurried;
  if (is_watched || is_in_arena || record.is_between_programs()) return kPaceForSpectators;
  return faces_bot ? Duration() : kPaceForOpponent;
}

// The seat's digest is random and is never sent to anyone, so the seed is as secret as the program.
std::uint64_t seed_of(v1::Seat seat, const MatchRecord& record) {
  return mix(record.players[seat]->token.front() ^ static_cast<std::uint64_t>(record.id));
}

}  // namespace

std::unique_ptr<SeatedPrograms> SeatedPrograms::for_match(const MatchRecord& record,
                                                          UploadedPlayers uploaded) {
  if (!record.is_program(v1::SEAT_X) && !record.is_program(v1::SEAT_O)) return nullptr;
  return std::make_unique<SeatedPrograms>(record, std::move(uploaded));
}

SeatedPrograms::SeatedPrograms(const MatchRecord& record, UploadedPlayers uploaded)
    : uploaded_(std::move(uploaded)), board_(record.game->board) {
  TTT_ASSERT(record.game->can_seat_programs(), "a program sits only at a board");
}

Cost SeatedPrograms::think(v1::Seat seat, const MatchRecord& record, std::string_view display,
                           Context& context) {
  if (!move_ || move_->seat != seat) move_ = Move{seat, context.now};
  if (const std::string_view unread = display.substr(bytes_read_, kSliceOfDisplay);
      !unread.empty()) {
    board_.read(unread);
    bytes_read_ += unread.size();
    return price::of(unread.size(), price::kByteOfBoard);
  }
  if (!move_->thought) {
    const lc2::players::ProgramPtr program = program_of(seat, record, uploaded_);
    const std::string position = board_.position_for(seat);
    if (!program) move_->fault = "is not on this server";
    if (position.find('.') == std::string::npos) move_->fault = "was shown no cell to play";
    if (move_->is_decided()) return price::kMove;
    move_->thought.emplace(*program, position, seed_of(seat, record));
  }

  const lc2::Machine& machine = move_->thought->machine();
  const std::uint64_t effort_before = machine.effort();
  const std::uint64_t instructions_before = machine.instructions();
  const auto answer = move_->thought->run(MatchState::kSliceInstructions);
  context.counters.guest_instructions += machine.instructions() - instructions_before;
  const Cost cost = price::of(machine.effort() - effort_before, price::kInstruction);
  if (!answer) return cost;
  move_->thought.reset();
  move_->fault = answer->fault;
  if (answer->cell) move_->keys = board_.keys_for(*answer->cell);
  return cost + price::of(move_->keys.size(), price::kMove);
}

std::optional<char> SeatedPrograms::next_key() const {
  return move_->keys.empty() ? std::nullopt : std::optional(move_->keys.front());
}

Time SeatedPrograms::key_due_at(const MatchRecord& record, bool is_watched) const {
  if (move_->has_pressed) return move_->began_at;
  return move_->began_at + pace_of(move_->seat, record, is_watched);
}

void SeatedPrograms::note_key(v1::Seat seat) {
  if (!has_decided(seat) || move_->keys.size() <= 1) return move_.reset();
  move_->keys.erase(0, 1);
  move_->has_pressed = true;
}

}  // namespace ttt::server
