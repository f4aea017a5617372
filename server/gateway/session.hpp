// One client's connection as the protocol sees it: its greeting, its rate, its queue of output, and
// where each of its frames goes.
#pragma once

#include <optional>

#include "gateway/channel.hpp"
#include "messages/endpoint.hpp"
#include "ttt/framing.hpp"

namespace ttt::server {

class Gateway;

inline RequestNumber number_of(const v1::ClientFrame& frame) {
  return frame.has_request() ? RequestNumber(frame.request()) : std::nullopt;
}

class Session final : public Endpoint {
 public:
  Session(Gateway& gateway, Transport& transport, std::uint32_t id, Peer peer,
          std::optional<v1::ErrorCode> over_limit);

  Endpoint& received(std::string_view bytes) override;
  void sent(std::size_t bytes) override;
  void close(const Refusal& why) override { close(why, std::nullopt); }
  void closed() override;

  // Holds room in the queue, until `answered`.
  ReplyTo expect_answer(ReplyTo reply_to, RequestNumber request, std::uint16_t bytes);
  void answered(const ReplyTo& reply_to);
  void send(std::uint32_t channel, std::string_view body, RequestNumber request = std::nullopt);
  void refuse(const v1::ClientFrame& frame, v1::Scope scope, const Refusal& refusal);
  void refuse(const Refused& refused);

  void remove(Channel& channel);
  void catch_up_later(Channel& channel) { behind_.push_back(channel); }
  // Uses whatever room the queue has: for requests first, and then for catching up.
  void carry_on();
  void check_deadlines();

  Context& context() const;
  std::uint32_t id() const { return id_; }

 private:
  enum class Speaker : std::uint8_t { kUnknown, kClient, kNode };

  void take_frame(std::string_view bytes);
  bool is_within_rate();
  void greet(const v1::ClientFrame& frame);
  void open_channel(const v1::ClientFrame& frame);
  void route(const v1::ClientFrame& frame, std::string_view bytes);
  void close(const Refusal& why, RequestNumber request);
  void remove_channels();

  Speaker speaker_ = Speaker::kUnknown;
  std::uint32_t id_;
  Gateway& gateway_;
  Peer peer_;
  Attempt attempt_;
  FrameReader reader_{kMaxClientFrameBytes};
  ChannelList<OfSession> channels_;
  ChannelList<Behind> behind_;
  Time opened_at_;
  Time progress_at_;
  Time second_ends_at_;
  std::uint32_t channel_count_ = 0;
  std::uint32_t frames_this_second_ = 0;
  // Set if it came over a limit of connections, and so is let in only to resume a seat.
  std::optional<v1::ErrorCode> over_limit_;
};

}  // namespace ttt::server
