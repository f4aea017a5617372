// One client's connection as the protocol sees it: bytes in, bytes out, and its channels.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <boost/intrusive/list.hpp>

#include "match/messages.hpp"
#include "ttt/framing.hpp"

namespace ttt::server {

class Session;

// What carries a session's bytes.
class Link {
 public:
  // The session has output, wants input again, or is closing. Must not call back at once.
  virtual void wake() = 0;

  // A secret that only the two ends of this TLS connection share, or nothing without TLS.
  virtual std::string binding() { return {}; }

 protected:
  ~Link() = default;
};

template <typename Tag>
using ListHook =
    boost::intrusive::list_base_hook<boost::intrusive::tag<Tag>,
                                     boost::intrusive::link_mode<boost::intrusive::auto_unlink>>;

// A seat or a spectator. It leaves its lists by itself when destroyed.
struct Channel : ListHook<struct OfSession>, ListHook<struct OfMatch>, ListHook<struct Behind> {
  enum class Phase : std::uint8_t {
    kOpening,
    kFollowing,  // Opening, once some match starts.
    kLive,       // Gets each step as it happens.
    kBehind,     // Has missed something, and waits for room in the queue.
    kFetching,
  };

  bool is_open() const { return match != MatchId::kNone; }

  Session* session;
  Caller caller;
  MatchId match = MatchId::kNone;
  LinkId via = LinkId::kNone;  // Set if its match is on another node.
  std::uint32_t offset = 0;    // How much of the display it has been sent.
  // Until answered, a repeat is not passed on, so a flood cannot pile up between threads.
  std::uint32_t unanswered_key = 0;
  bool has_unanswered_resign = false;
  bool has_unanswered_rematch = false;
  bool is_spectator = false;
  Phase phase = Phase::kOpening;
};

template <typename Tag>
using ChannelList = boost::intrusive::list<Channel, boost::intrusive::base_hook<ListHook<Tag>>,
                                           boost::intrusive::constant_time_size<false>>;

class Session {
 public:
  enum class Phase : std::uint8_t {
    kGreeting,
    kOpen,
    kPipe,     // The other end is a node, and the relay reads its bytes.
    kClosing,  // The link should send what is left, then close.
    kDead,     // The link should close now.
  };

  Session(std::uint32_t id, Link& link, Peer peer, std::uint32_t max_queued_bytes, Time now)
      : link_(link),
        peer_(peer),
        opened_at_(now),
        progress_at_(now),
        id_(id),
        max_queued_bytes_(max_queued_bytes) {}

  std::string_view output() const { return output_; }
  Phase phase() const { return phase_; }
  bool is_closing() const { return phase_ >= Phase::kClosing; }

  // A connection whose queue is full is not read from. Room held for answers counts as used.
  bool is_full() const { return output_.size() + reserved_bytes_ >= max_queued_bytes_; }

 private:
  friend class Gateway;

  void send(std::uint32_t channel, std::string_view body) {
    if (output_.empty()) link_.wake();
    append_frame(output_, channel, body);
  }

  Link& link_;
  Peer peer_;
  Attempt attempt_;
  FrameReader reader_{kMaxClientFrameBytes};
  std::string output_;
  ChannelList<OfSession> channels_;
  ChannelList<Behind> behind_;
  Time opened_at_;
  Time progress_at_;
  Time second_ends_at_;
  std::uint32_t id_;
  std::uint32_t max_queued_bytes_;
  std::uint32_t reserved_bytes_ = 0;
  std::uint32_t channel_count_ = 0;
  std::uint32_t frames_this_second_ = 0;
  // Set if it came over a limit of connections, and so is let in only to resume a seat.
  std::optional<v1::ErrorCode> over_limit_;
  Phase phase_ = Phase::kGreeting;
  bool has_sent_binding_ = false;
};

}  // namespace ttt::server
