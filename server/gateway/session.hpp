// One client's connection as the protocol sees it: its greeting, its rate, its queue of output, and
// where each of its frames goes.
#pragma once

#include <optional>

#include "gateway/channel.hpp"
#include "gateway/upload_buffer.hpp"
#include "messages/endpoint.hpp"
#include "ttt/framing.hpp"

namespace ttt::server {

class Gateway;

inline RequestNumber number_of(const v1::ClientFrame& frame) {
  return frame.has_request() ? RequestNumber(frame.request()) : std::nullopt;
}

class Session final : public Endpoint, private Waiter {
 public:
  Session(Gateway& gateway, Transport& transport, std::uint32_t id, Peer peer,
          std::optional<v1::ErrorCode> over_limit);

  Endpoint& received(std::string_view bytes) override;
  void sent(std::size_t bytes) override;
  void close(const Refusal& why) override { close(why, std::nullopt); }
  void closed() override;
  bool is_charged() const override { return quota_ != nullptr; }
  bool must_wait() override { return quota_ && quota_->must_wait(*this); }
  bool is_waiting() const override { return is_linked(); }
  void charge(Cost cost) override;
  bool is_only_watching() const override {
    return spectators_ > 0 && spectators_ == channel_count_;
  }

  bool is_overdrawn() const { return quota_ && quota_->is_overdrawn(); }
  void count_spectators(int more);

  // Reserves room in the queue for a request's answer, which `answered` hands back.
  ReplyTo expect_answer(ReplyTo reply_to, RequestNumber request, Room room);
  void answered(const ReplyTo& reply_to);
  void send(std::uint32_t channel, std::string_view body, RequestNumber request = std::nullopt);
  void refuse(const v1::ClientFrame& frame, v1::Scope scope, const Refusal& refusal);
  void refuse(const Refused& refused);

  void remove(Channel& channel);
  bool remove_some_channels(std::uint32_t most);  // Returns whether that was all.
  void catch_up_later(Channel& channel) { behind_.push_back(channel); }
  // Uses whatever room the queue has: for requests first, and then for catching up.
  void carry_on();
  void check_deadlines();
  void check_ban();

  Context& context() const;
  std::uint32_t id() const { return id_; }
  Peer peer() const { return peer_; }

 private:
  enum class Speaker : std::uint8_t { kUnknown, kClient, kNode };

  void serve() override;
  void take_frame(std::string_view bytes);
  bool is_banned() const;
  void send_pong(std::uint32_t channel, RequestNumber request);
  bool is_within_rate();
  void greet(const v1::ClientFrame& frame);
  void take_piece(const v1::Upload& upload);
  void open_channel(const v1::ClientFrame& frame);
  std::optional<Refusal> objection_to_upload();
  std::vector<SourceFile> take_upload();
  void enter_upload(Request request);
  Request on_no_channel(const v1::ClientFrame& frame, const RequestKind& kind,
                        std::string_view bytes);
  void close(const Refusal& why, RequestNumber request);
  void remove_channels();

  Speaker speaker_ = Speaker::kUnknown;
  std::uint16_t questions_ = 0;  // Unanswered, and counted by its quota.
  std::uint32_t id_;
  Gateway& gateway_;
  QuotaPtr quota_;
  Peer peer_;
  Attempt attempt_;
  FrameReader reader_{kMaxClientFrameBytes};
  std::unique_ptr<UploadBuffer> upload_;
  ChannelList<OfSession> channels_;
  ChannelList<Behind> behind_;
  Time opened_at_;
  Time progress_at_;
  Bucket frames_;
  std::uint32_t channel_count_ = 0;
  std::uint32_t spectators_ = 0;
  // Set if the connection arrived when a limit on connections had been reached. Such a connection
  // may only resume a seat.
  std::optional<v1::ErrorCode> over_limit_;
};

}  // namespace ttt::server
