// The client's side of the protocol, with no I/O: requests in, bytes out, and events for an
// Observer. It outlasts any one link. After a reconnection it opens its channels again and repeats
// what was not answered, so that the observer never misses or repeats a byte or a key.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

#include <boost/container/flat_map.hpp>
#include <boost/unordered/unordered_flat_map.hpp>

#include "ttt/framing.hpp"
#include "ttt/v1/ttt.pb.h"

namespace ttt::client {

using Clock = std::chrono::steady_clock;
using ChannelId = std::uint32_t;

// Each of these may call the session's requests.
class Observer {
 public:
  virtual ~Observer() = default;

  // Once, however often the channel is opened again; but a player who reconnects while waiting to
  // be paired may be given another match of the same game. If its opening differs, the display
  // goes on with a form feed and that opening.
  virtual void on_opened(ChannelId /*channel*/, const v1::Opened& /*opened*/) {}
  // `state` is null while more history is to come.
  virtual void on_update(ChannelId /*channel*/, std::string_view /*display*/,
                         const v1::State* /*state*/) {}
  // With `retry` set, the session tries again by itself. Otherwise what it ended is over.
  virtual void on_refused(ChannelId /*channel*/, const v1::Error& /*error*/) {}
  virtual void on_list(const v1::MatchList& /*list*/) {}
  virtual void on_games(const v1::GameList& /*games*/) {}
  virtual void on_steps(ChannelId /*channel*/, const v1::StepList& /*steps*/) {}
  // An answer to `ask`, or any Place.
  virtual void on_answer(ChannelId /*channel*/, const v1::ServerFrame& /*answer*/) {}
  virtual void on_warnings(ChannelId /*channel*/, const v1::Warnings& /*warnings*/) {}
};

// Why a link must be closed.
struct Hangup {
  std::string reason;
  bool is_final = false;                            // Another link would fare no better.
  v1::ErrorCode code = v1::ERROR_CODE_UNSPECIFIED;  // If the server gave one.
  std::error_code cause;                            // If the system did.
};

struct UploadFile {
  std::string name;
  std::string bytes;
};

class Session {
 public:
  // `on_output` is called when output appears. It must not call back at once. `id` is random, and
  // lets the server tell this client's links from another's.
  Session(Observer& observer, std::function<void()> on_output, std::uint32_t id = 0);

  // `request` holds a Play, Host, Join, Resume or Watch.
  ChannelId open(v1::ClientFrame request);
  void leave(ChannelId id);
  // What goes with any Host or Organise that names "upload/NAME": the program, and then its other
  // files.
  void set_upload(std::vector<UploadFile> files) { upload_ = std::move(files); }

  // The channel's seat holds the keyboard, and its last key has been answered.
  bool can_press(ChannelId id) const;
  void press(ChannelId id, char key);  // Does nothing unless `can_press`.
  void resign(ChannelId id);
  void call_off(ChannelId id);  // Ends the match with no result, or is refused if it is too late.
  void offer_rematch(ChannelId id);
  void list_steps(ChannelId id, std::uint32_t first);
  // Any other question, such as ReadProgram. It replaces the channel's last question. Channel 0 is
  // for those that need no open channel.
  void ask(ChannelId id, v1::ClientFrame question);
  // On an event's channel. It is sent again whenever the channel is reopened, until the next call.
  void attend(ChannelId id, v1::Attend request);
  // One of these at a time.
  void list(v1::List request);
  void list(v1::ListGames request);

  // For the link.
  void connected(Clock::time_point now);
  void disconnected();
  std::optional<Hangup> received(std::string_view bytes, Clock::time_point now);
  std::optional<Hangup> tick(Clock::time_point now);
  Clock::time_point next_tick() const;
  std::string take_output(Clock::time_point now);
  bool is_welcomed() const { return is_welcomed_; }
  const v1::Welcome& welcome() const { return welcome_; }

 private:
  // The requests that have not been answered, each with its number. A new request replaces the last
  // of its kind.
  using Unanswered = boost::container::flat_map<v1::ClientFrame::BodyCase, v1::ClientFrame>;

  struct Channel {
    std::unique_ptr<v1::ClientFrame> request;  // Until it is opened, or for Play until paired.
    std::string token;
    std::string match;
    std::string shown_in_queue;  // The display, while waiting to be paired.
    std::uint64_t offset = 0;
    std::uint32_t next_key = 1;
    v1::Seat seat = v1::SEAT_UNSPECIFIED;
    bool is_open = false;     // On this link.
    bool is_current = false;  // It has had the state on this link, so requests can go out.
    bool holds_keyboard = false;
    bool is_astray = false;  // The server has it at another match, until it is opened again.
    std::uint32_t opening_request = 0;
    Unanswered unanswered;
  };

  Channel* find(ChannelId id);
  std::uint32_t next_request();
  void send_frame(const v1::ClientFrame& frame);
  void send(ChannelId id, std::uint32_t request, const auto& fill);
  void send_request(const v1::ClientFrame& request);
  void send_opening(ChannelId id, const Channel& channel);
  void ask_until_answered(ChannelId id, v1::ClientFrame request);
  void ask_once(ChannelId id, v1::ClientFrame request);
  void send_unanswered(ChannelId id);
  void send_upload(ChannelId id);
  void take_answer(const v1::ServerFrame& frame);
  void retry();
  std::optional<Hangup> take_frame(const v1::ServerFrame& frame);
  void take_welcome(const v1::Welcome& welcome);
  void take_opened(ChannelId id, const v1::Opened& opened);
  std::optional<Hangup> take_update(ChannelId id, const v1::Update& update);

  void take_state(ChannelId id, Channel& channel, const v1::State& state);
  void take_refusal(const v1::ServerFrame& frame);
  Unanswered* unanswered_on(ChannelId id);
  bool settle(const v1::ServerFrame& answer);

  Observer& observer_;
  std::function<void()> on_output_;
  boost::unordered_flat_map<ChannelId, Channel> channels_;
  ChannelId last_channel_ = 0;
  std::uint32_t last_request_ = 0;
  Unanswered lists_;  // On channel 0.
  std::vector<UploadFile> upload_;
  v1::Hello hello_;
  v1::Welcome welcome_;
  std::vector<ChannelId> to_retry_;  // 0 stands for the list.
  FrameReader reader_{kMaxServerFrameBytes};
  v1::ServerFrame frame_;
  std::string output_;
  std::chrono::milliseconds heartbeat_{};
  std::chrono::milliseconds deadline_{};
  Clock::time_point heard_at_;
  Clock::time_point sent_at_;
  Clock::time_point retry_at_;

  bool is_welcomed_ = false;
  bool was_ever_welcomed_ = false;
};

}  // namespace ttt::client
