// One of a client's seats or spectators. It passes requests to its match or actor, and shows the
// client what comes back. While the client's queue is full, the channel misses updates. Afterwards
// it fetches what it missed, starting from its offset.
#pragma once

#include "gateway/quotas.hpp"
#include "messages/request_kinds.hpp"

namespace ttt::server {

class Session;

class Channel : public ListHook<struct OfSession>,
                public ListHook<struct OfViewers>,
                public ListHook<struct Behind> {
 public:
  Channel(Session& session, const ReplyTo& reply_to) : session_(session), reply_to_(reply_to) {}

  void open(const v1::ClientFrame& frame, Peer peer);
  void open(const v1::ClientFrame& host, Peer peer, std::vector<SourceFile> upload);
  void ask(const v1::ClientFrame& frame, const RequestKind& kind, std::string_view bytes);
  // Reserves room for the answer, and leaves the sending to the caller.
  Request request_for(const v1::ClientFrame& frame, const RequestKind& kind,
                      std::string_view bytes);
  void fetch_missed();
  void leave();

  void attach(const Attached& attached);
  void show_live(const Piece& piece);
  void show(const Piece& piece);
  void show_state_again();
  void mark_answered();
  // A follower is a spectator who asked to watch any match. Returns true if this channel is a
  // follower and the refusal should be kept from it, as when the chosen match is damaged and
  // another is tried.
  bool passes_over(const Refused& refused);

  bool is_open() const { return id_ != Id::kNone; }
  Session& session() const { return session_; }
  const ReplyTo& reply_to() const { return reply_to_; }
  Id id() const { return id_; }
  LinkId via() const { return via_; }

 private:
  enum class Phase : std::uint8_t {
    kOpening,
    kFollowing,  // Opening, once some match starts.
    kLive,       // Gets each step as it happens.
    kBehind,     // Has missed something, and waits for room in the queue.
    kFetching,
  };

  std::optional<Refusal> objection_to_move(const v1::ClientFrame& frame) const;
  bool is_new_move(const v1::ClientFrame& frame);
  void send_opening(Opening opening);
  void fall_behind();
  void stop_following();

  Session& session_;
  Id id_ = Id::kNone;  // Of its match or actor.
  ReplyTo reply_to_;
  LinkId via_ = LinkId::kNone;  // Set if the match or actor is on another node.
  std::uint32_t offset_ = 0;    // How much of the display it has been sent.
  std::uint32_t unanswered_key_ = 0;
  bool has_unanswered_resign_ = false;
  bool has_unanswered_rematch_ = false;
  bool is_spectator_ = false;
  bool is_follower_ = false;
  Phase phase_ = Phase::kOpening;
};

template <typename Tag>
using ChannelList = ListOf<Channel, Tag>;

}  // namespace ttt::server
