#include "ttt/client/session.hpp"

#include <algorithm>

#include "ttt/names.hpp"

namespace ttt::client {
namespace {

using namespace std::chrono_literals;
using Frame = v1::ClientFrame;

constexpr auto kWelcomeTime = 5s;
constexpr auto kRetryDelay = 500ms;
constexpr auto kMovingDelay = 100ms;  // Another node takes a match over in about that time.

const std::string& token_in(const Frame& request) {
  if (request.has_play()) return request.play().token();
  if (request.has_host()) return request.host().token();
  return request.has_join() ? request.join().token() : request.resume().token();
}

bool is_about_connections(const v1::Error& error) {
  return error.code() == v1::ERROR_CODE_TOO_MANY_CONNECTIONS ||
         error.code() == v1::ERROR_CODE_TOO_MANY_CONNECTIONS_FROM_ADDRESS;
}

// A game with a seed may open differently in the match that a waiting player is moved to.
bool opens_differently(std::string& opening, const v1::Update& update) {
  if (update.offset() != 0) return false;
  const std::string before = std::exchange(opening, update.display());
  return !before.starts_with(opening) && !opening.starts_with(before);
}

// A server of version 0.1 repeats no request's number, so its answers are known by their kind.
bool looks_like_answer(const v1::ServerFrame& answer, const Frame& request) {
  if (answer.has_error()) {
    const std::uint32_t key_number = answer.error().key_number();
    if (key_number != 0) return key_number == request.key().number();
    return request.has_rematch() || request.has_list() || request.has_list_games();
  }
  if (answer.has_step_list()) {
    return request.has_list_steps() && request.list_steps().first() == answer.step_list().first();
  }
  return answer.has_trace() ? request.has_inspect()
                            : answer.has_match_list() || answer.has_game_list();
}

Hangup not_our_protocol() {
  return {"what answered does not speak the ttt protocol; check the port", true};
}

}  // namespace

Session::Session(Observer& observer, std::function<void()> on_output, std::uint32_t id)
    : observer_(observer), on_output_(std::move(on_output)) {
  hello_.set_version(kProtocolVersion);
  hello_.set_client(id);
}

void Session::send_frame(const Frame& frame) {
  if (output_.empty()) on_output_();
  append_frame(output_, frame);
}

// Until the Welcome nothing is sent: whatever is still wanted then goes out with it.
void Session::send(ChannelId id, std::uint32_t request, const auto& fill) {
  if (!is_welcomed_) return;
  Frame frame;
  fill(frame);
  frame.set_channel(id);
  if (request != 0) frame.set_request(request);
  send_frame(frame);
}

ChannelId Session::open(Frame request) {
  const ChannelId id = ++last_channel_;
  Channel& channel = channels_[id];
  channel.opening_request = next_request();
  channel.token = token_in(request);
  channel.offset = request.has_watch() ? request.watch().offset() : request.resume().offset();
  channel.request = std::make_unique<Frame>(std::move(request));
  send_opening(id, channel);
  return id;
}

void Session::leave(ChannelId id) {
  if (channels_.erase(id) > 0) send(id, 0, [](Frame& frame) { frame.mutable_leave(); });
}

bool Session::can_press(ChannelId id) const {
  const auto found = channels_.find(id);
  return found != channels_.end() && found->second.holds_keyboard &&
         !found->second.unanswered.contains(Frame::kKey);
}

void Session::press(ChannelId id, char key) {
  if (!can_press(id)) return;
  Frame request;
  request.mutable_key()->set_number(find(id)->next_key);
  request.mutable_key()->set_key(static_cast<unsigned char>(key));
  ask_until_answered(id, std::move(request));
}

void Session::resign(ChannelId id) {
  Frame request;
  request.mutable_resign();
  ask_once(id, std::move(request));
}

void Session::call_off(ChannelId id) {
  Frame request;
  request.mutable_resign()->set_only_if_waiting(true);
  ask_once(id, std::move(request));
}

void Session::offer_rematch(ChannelId id) {
  Frame request;
  request.mutable_rematch();
  ask_once(id, std::move(request));
}

void Session::list_steps(ChannelId id, std::uint32_t first) {
  Frame request;
  request.mutable_list_steps()->set_first(first);
  ask_until_answered(id, std::move(request));
}

void Session::ask(ChannelId id, Frame question) {
  Unanswered* unanswered = unanswered_on(id);
  if (unanswered == nullptr) return;
  // Attend, and the kinds up to ListSteps, have functions of their own.
  for (auto each = unanswered->upper_bound(Frame::kListSteps); each != unanswered->end();)
    each = each->first == Frame::kAttend ? std::next(each) : unanswered->erase(each);
  ask_until_answered(id, std::move(question));
}

void Session::attend(ChannelId id, v1::Attend request) {
  Frame frame;
  *frame.mutable_attend() = std::move(request);
  ask_until_answered(id, std::move(frame));
}

void Session::list(v1::List request) {
  Frame frame;
  *frame.mutable_list() = std::move(request);
  lists_.clear();
  ask_until_answered(0, std::move(frame));
}

void Session::list(v1::ListGames request) {
  Frame frame;
  *frame.mutable_list_games() = std::move(request);
  lists_.clear();
  ask_until_answered(0, std::move(frame));
}

void Session::ask_until_answered(ChannelId id, Frame request) {
  Unanswered* unanswered = unanswered_on(id);
  if (unanswered == nullptr) return;
  request.set_channel(id);
  request.set_request(next_request());
  if (is_welcomed_ && (id == 0 || find(id)->is_current)) send_request(request);
  const Frame::BodyCase kind = request.body_case();
  (*unanswered)[kind] = std::move(request);
}

// Does nothing if one of its kind is still unanswered.
void Session::ask_once(ChannelId id, Frame request) {
  const Unanswered* unanswered = unanswered_on(id);
  if (unanswered != nullptr && !unanswered->contains(request.body_case())) {
    ask_until_answered(id, std::move(request));
  }
}

Session::Unanswered* Session::unanswered_on(ChannelId id) {
  if (id == 0) return &lists_;
  Channel* channel = find(id);
  return channel != nullptr ? &channel->unanswered : nullptr;
}

// Forgets the request that this answers or refuses. Returns false if none was waiting for it.
bool Session::settle(const v1::ServerFrame& answer) {
  Unanswered* unanswered = unanswered_on(answer.channel());
  if (unanswered == nullptr) return false;
  const auto found = std::find_if(unanswered->begin(), unanswered->end(), [&](const auto& entry) {
    const Frame& request = entry.second;
    return answer.has_request() ? answer.request() == request.request()
                                : looks_like_answer(answer, request);
  });
  if (found == unanswered->end()) return false;
  if (!found->second.has_attend() || answer.has_error()) {
    unanswered->erase(found);
  } else if (v1::Attend& standing = *found->second.mutable_attend();
             standing.wish() == v1::Attend::WISH_ENTER) {
    standing.set_wish(v1::Attend::WISH_NEXT);  // A reconnection must not end a pause.
  }
  return true;
}

// Never 0, which stands for none.
std::uint32_t Session::next_request() {
  return last_request_ = last_request_ % UINT32_MAX + 1;
}

Session::Channel* Session::find(ChannelId id) {
  const auto found = channels_.find(id);
  return found == channels_.end() ? nullptr : &found->second;
}

void Session::send_upload(ChannelId id) {
  constexpr std::size_t kPieceBytes = 800;
  std::size_t bytes_sent = 0;
  for (const UploadFile& file : upload_) {
    // Once it is too large, the server needs no more to say so.
    for (std::size_t at = 0; at <= file.bytes.size() && bytes_sent <= welcome_.max_upload_bytes();
         at += kPieceBytes) {
      send(id, 0, [&](Frame& frame) {
        v1::Upload& upload = *frame.mutable_upload();
        upload.set_file(file.name);
        upload.set_piece(file.bytes.substr(at, kPieceBytes));
        upload.set_first(at == 0 && &file == upload_.data());
        bytes_sent += upload.piece().size();
      });
    }
  }
}

void Session::send_request(const Frame& request) {
  if (needs_upload(request.organise()) && welcome_.has_max_upload_bytes())
    send_upload(request.channel());
  send_frame(request);
}

void Session::send_opening(ChannelId id, const Channel& channel) {
  if (channel.request && needs_upload(channel.request->host()) && welcome_.has_max_upload_bytes())
    send_upload(id);
  send(id, channel.opening_request, [&](Frame& frame) {
    if (channel.request) {
      frame = *channel.request;
    } else if (channel.token.empty()) {
      frame.mutable_watch()->set_match(channel.match);
      frame.mutable_watch()->set_offset(channel.offset);
    } else {
      frame.mutable_resume()->set_token(channel.token);
      frame.mutable_resume()->set_match(channel.match);
      frame.mutable_resume()->set_offset(channel.offset);
    }
  });
}

void Session::send_unanswered(ChannelId id) {
  if (!is_welcomed_ || (id != 0 && !find(id)->is_current)) return;
  for (const auto& [kind, request] : *unanswered_on(id)) send_request(request);
}

void Session::connected(Clock::time_point now) {
  heard_at_ = sent_at_ = now;
  const bool is_resuming = std::ranges::any_of(channels_, [](const auto& entry) {
    const Channel& channel = entry.second;
    return channel.request ? channel.request->has_resume() : !channel.token.empty();
  });
  hello_.set_resuming(is_resuming);
  hello_.set_attempt(hello_.attempt() + 1);
  Frame frame;
  *frame.mutable_hello() = hello_;
  send_frame(frame);
}

void Session::take_welcome(const v1::Welcome& welcome) {
  welcome_ = welcome;
  heartbeat_ = std::max(10ms, std::chrono::milliseconds(welcome.heartbeat_ms()));
  deadline_ = std::max(2 * heartbeat_, std::chrono::milliseconds(welcome.deadline_ms()));
  if (std::exchange(is_welcomed_, true)) return;
  was_ever_welcomed_ = true;
  for (const auto& [id, channel] : channels_) send_opening(id, channel);
  send_unanswered(0);
}

void Session::disconnected() {
  is_welcomed_ = false;
  reader_ = FrameReader(kMaxServerFrameBytes);
  output_.clear();
  to_retry_.clear();
  for (auto& [id, channel] : channels_) channel.is_open = channel.is_current = false;
}

std::string Session::take_output(Clock::time_point now) {
  if (!output_.empty()) sent_at_ = now;
  return std::exchange(output_, {});
}

Clock::time_point Session::next_tick() const {
  if (!is_welcomed_) return heard_at_ + kWelcomeTime;
  const Clock::time_point ping_at = sent_at_ + heartbeat_;
  return std::min({heard_at_ + deadline_, ping_at, to_retry_.empty() ? ping_at : retry_at_});
}

std::optional<Hangup> Session::tick(Clock::time_point now) {
  if (now >= heard_at_ + (is_welcomed_ ? deadline_ : kWelcomeTime)) {
    return Hangup{"the server does not answer"};
  }
  if (!is_welcomed_) return std::nullopt;
  if (now >= retry_at_) retry();
  if (now >= sent_at_ + heartbeat_) {
    sent_at_ = now;
    send(0, 0, [](Frame& frame) { frame.mutable_ping(); });
  }
  return std::nullopt;
}

void Session::retry() {
  std::ranges::sort(to_retry_);
  to_retry_.erase(std::unique(to_retry_.begin(), to_retry_.end()), to_retry_.end());
  for (const ChannelId id : std::exchange(to_retry_, {})) {
    const Channel* channel = find(id);
    if (id == 0 || (channel != nullptr && channel->is_open)) {
      send_unanswered(id);
    } else if (channel != nullptr) {
      send_opening(id, *channel);
    }
  }
}

std::optional<Hangup> Session::received(std::string_view bytes, Clock::time_point now) {
  heard_at_ = now;
  reader_.feed(bytes);
  while (const auto bytes_of_frame = reader_.next()) {
    if (!parse_frame(*bytes_of_frame, frame_)) return not_our_protocol();
    if (auto hangup = take_frame(frame_)) return hangup;
  }
  return reader_.is_overlong() ? std::optional(not_our_protocol()) : std::nullopt;
}

std::optional<Hangup> Session::take_frame(const v1::ServerFrame& frame) {
  const ChannelId id = frame.channel();
  switch (frame.body_case()) {
    case v1::ServerFrame::kWelcome: take_welcome(frame.welcome()); break;
    case v1::ServerFrame::kOpened: take_opened(id, frame.opened()); break;
    case v1::ServerFrame::kUpdate: return take_update(id, frame.update());
    case v1::ServerFrame::kError: {
      const v1::Error& error = frame.error();
      if (error.scope() == v1::SCOPE_CONNECTION) {
        // A full server is a reason not to begin, but none to give up a match.
        return Hangup{error.message(),
                      !error.retry() && !(was_ever_welcomed_ && is_about_connections(error)),
                      error.code()};
      }
      take_refusal(frame);
      break;
    }
    case v1::ServerFrame::kPong: break;
    case v1::ServerFrame::kWarnings: observer_.on_warnings(id, frame.warnings()); break;
    default: take_answer(frame);
  }
  return std::nullopt;
}

void Session::take_answer(const v1::ServerFrame& frame) {
  const bool is_unasked_place =
      frame.has_place() && !frame.has_request() && find(frame.channel()) != nullptr;
  if (!is_unasked_place && !settle(frame)) return;
  switch (frame.body_case()) {
    case v1::ServerFrame::kMatchList: return observer_.on_list(frame.match_list());
    case v1::ServerFrame::kGameList: return observer_.on_games(frame.game_list());
    case v1::ServerFrame::kStepList: return observer_.on_steps(frame.channel(), frame.step_list());
    default: return observer_.on_answer(frame.channel(), frame);
  }
}

void Session::take_opened(ChannelId id, const v1::Opened& opened) {
  Channel* channel = find(id);
  if (channel == nullptr) return;
  // A repeated request to watch any match may have found another.
  channel->is_astray =
      channel->token.empty() && !channel->match.empty() && channel->match != opened.match();
  if (channel->is_astray) return send_opening(id, *channel);
  channel->is_open = true;
  if (channel->request && !channel->request->has_play()) channel->request.reset();
  if (channel->match == opened.match()) return;
  channel->match = opened.match();
  channel->seat = opened.seat();
  observer_.on_opened(id, opened);
}

std::optional<Hangup> Session::take_update(ChannelId id, const v1::Update& update) {
  Channel* channel = find(id);
  if (channel == nullptr || channel->is_astray) return std::nullopt;
  if (channel->request && channel->request->has_play() &&
      opens_differently(channel->shown_in_queue, update)) {
    channel->offset = 0;
    observer_.on_update(id, "\f", nullptr);
    return take_update(id, update);  // The observer may have left the channel.
  }
  if (update.offset() > channel->offset) {
    return Hangup{"the server skipped part of the display", true};
  }
  // A request that was repeated is answered again, from where it asked.
  std::string_view display = update.display();
  if (update.offset() + display.size() < channel->offset) return std::nullopt;
  display.remove_prefix(channel->offset - update.offset());
  channel->offset += display.size();

  channel->holds_keyboard = false;
  if (update.has_state()) take_state(id, *channel, update.state());
  observer_.on_update(id, display, update.has_state() ? &update.state() : nullptr);
  return std::nullopt;
}

void Session::take_state(ChannelId id, Channel& channel, const v1::State& state) {
  const bool is_over = state.phase() == v1::PHASE_FINISHED;
  if (const v1::Player* own = find_player(state, channel.seat)) {
    if (is_over || own->next_key() != channel.next_key) channel.unanswered.erase(Frame::kKey);
    channel.next_key = own->next_key();
    channel.holds_keyboard = state.turn() == channel.seat;
  }
  if (state.phase() != v1::PHASE_WAITING) channel.request.reset();
  if (is_over) channel.unanswered.erase(Frame::kResign);
  if (!state.rematch().empty()) channel.unanswered.erase(Frame::kRematch);
  if (!std::exchange(channel.is_current, true)) send_unanswered(id);
}

void Session::take_refusal(const v1::ServerFrame& frame) {
  const ChannelId id = frame.channel();
  const v1::Error& error = frame.error();
  Channel* channel = find(id);
  if (id != 0 && channel == nullptr) return;
  // A request that crossed the closing of its channel goes out again when that is reopened.
  if (error.code() == v1::ERROR_CODE_UNKNOWN_CHANNEL) return;
  const bool ends_channel = channel != nullptr && error.scope() == v1::SCOPE_CHANNEL;
  if (error.retry()) {
    if (ends_channel) channel->is_open = channel->is_current = false;
    const bool is_moving = error.code() == v1::ERROR_CODE_MATCH_MOVING;
    if (to_retry_.empty()) retry_at_ = heard_at_ + (is_moving ? kMovingDelay : kRetryDelay);
    to_retry_.push_back(id);
  } else if (ends_channel) {
    channels_.erase(id);
  } else {
    settle(frame);
  }
  observer_.on_refused(id, error);
}

}  // namespace ttt::client
