#include "gateway/channel.hpp"

#include "gateway/openings.hpp"
#include "gateway/session.hpp"
#include "model/assert.hpp"
#include "ttt/names.hpp"

namespace ttt::server {

void Channel::open(const v1::ClientFrame& frame, Peer peer) {
  is_follower_ = is_following(frame);
  if (is_follower_) phase_ = Phase::kFollowing;
  send_opening(opening_for(
      frame, session_.expect_answer(reply_to_, number_of(frame), kind_of(frame).room), peer));
}

void Channel::open(const v1::ClientFrame& host, Peer peer, std::vector<SourceFile> upload) {
  auto request = std::get<SeatRequest>(opening_for(
      host, session_.expect_answer(reply_to_, number_of(host), kind_of(host).room), peer));
  if (is_upload(request.game)) request.is_listed &= host.host().public_();
  session_.context().outbox.to_assembler({std::move(request), std::move(upload)});
}

// A follower asked for any match. Each node picks one, and a pick may turn out to be no good.
bool Channel::passes_over(const Refused& refused) {
  if (!is_follower_ || refused.scope != v1::SCOPE_CHANNEL) return false;
  if (is_open()) return refused.code != v1::ERROR_CODE_MATCH_MOVING;
  if (refused.code != v1::ERROR_CODE_MATCH_DAMAGED) return false;
  send_opening(Follow{refused.reply_to});
  return true;
}

void Channel::send_opening(Opening opening) {
  Context& context = session_.context();
  if (context.settings.is_cluster) return context.outbox.to_router(std::move(opening));
  context.outbox.open_here(std::move(opening));
}

void Channel::ask(const v1::ClientFrame& frame, const RequestKind& kind, std::string_view bytes) {
  if (kind.route == Route::kMove) {
    if (std::optional<Refusal> objection = objection_to_move(frame)) {
      objection->key_number = frame.key().number();
      return session_.refuse(frame, v1::SCOPE_REQUEST, *objection);
    }
    if (!is_new_move(frame)) return;
  }
  session_.context().outbox.from_viewer(id_, request_for(frame, kind, bytes), via_);
}

Request Channel::request_for(const v1::ClientFrame& frame, const RequestKind& kind,
                             std::string_view bytes) {
  return {session_.expect_answer(reply_to_, number_of(frame), kind.room), std::string(bytes),
          session_.context().settings.stopwatch()};
}

std::optional<Refusal> Channel::objection_to_move(const v1::ClientFrame& frame) const {
  if (is_spectator_) return Refusal{v1::ERROR_CODE_NOT_SEATED};
  if (!frame.has_key()) return std::nullopt;
  const v1::Key& key = frame.key();
  if (key.key() > 0xFF) return Refusal{v1::ERROR_CODE_BAD_REQUEST, "a key is one byte, 0 to 255"};
  if (key.number() == 0 || (unanswered_key_ != 0 && key.number() > unanswered_key_)) {
    return Refusal{v1::ERROR_CODE_KEY_OUT_OF_ORDER};
  }
  return std::nullopt;
}

// A move reserves no room in the queue, so nothing else would stop a flood of moves from piling up
// between threads. Until a move is answered, another of the same kind is dropped.
bool Channel::is_new_move(const v1::ClientFrame& frame) {
  if (frame.has_resign()) return !std::exchange(has_unanswered_resign_, true);
  if (frame.has_rematch()) return !std::exchange(has_unanswered_rematch_, true);
  if (unanswered_key_ != 0) return false;
  unanswered_key_ = frame.key().number();
  return true;
}

void Channel::mark_answered() {
  unanswered_key_ = 0;
  has_unanswered_resign_ = has_unanswered_rematch_ = false;
}

void Channel::fetch_missed() {
  phase_ = Phase::kFetching;
  session_.charge(price::kFetch);
  session_.context().outbox.from_viewer(
      id_, Fetch{session_.expect_answer(reply_to_, {}, Room::kForHistory), offset_}, via_);
}

void Channel::leave() {
  stop_following();
  if (!is_open()) return;
  session_.context().outbox.from_viewer(id_, Detach{reply_to_, is_spectator_}, via_);
  if (is_spectator_) session_.count_spectators(-1);
}

void Channel::stop_following() {
  if (phase_ != Phase::kFollowing) return;
  Context& context = session_.context();
  if (context.settings.is_cluster) return context.outbox.to_router(Unfollow{reply_to_});
  context.outbox.to_lobby(Unfollow{reply_to_});
}

void Channel::attach(const Attached& attached) {
  TTT_ASSERT(!is_open(), "a channel is at one match");
  stop_following();
  via_ = attached.via;
  id_ = attached.id;
  is_spectator_ = attached.is_spectator;
  offset_ = attached.piece.offset;
  if (is_spectator_) session_.count_spectators(+1);
  session_.send(reply_to_.channel, attached.opened, attached.reply_to.request);
  show(attached.piece);
}

void Channel::show_live(const Piece& piece) {
  mark_answered();
  if (phase_ != Phase::kLive || session_.is_closing()) return;
  if (is_spectator_ && session_.is_overdrawn() && session_.must_wait()) return fall_behind();
  show(piece);
}

void Channel::show(const Piece& piece) {
  if (session_.is_full()) return fall_behind();
  session_.send(reply_to_.channel, piece.body);
  offset_ = piece.offset + piece.size;
  phase_ = Phase::kLive;
  if (!piece.is_latest) fall_behind();
}

// Catching up ends with the state.
void Channel::show_state_again() {
  mark_answered();
  if (phase_ == Phase::kLive) fall_behind();
}

void Channel::fall_behind() {
  phase_ = Phase::kBehind;
  session_.catch_up_later(*this);
}

}  // namespace ttt::server
