// Connections with other nodes. They come to the same port as clients, and may be on any thread, so
// the gateway carries their bytes to the relay and back.
#include "match/gateway.hpp"

namespace ttt::server {
namespace {

// It carries many clients' traffic, each within its own bound. Past this the other node is stuck.
constexpr std::uint32_t kMostPipeBytes = 256 << 20;

}  // namespace

void Gateway::begin_pipe(Session& session, NodeId dialled) {
  session.phase_ = Session::Phase::kPipe;
  session.max_queued_bytes_ = kMostPipeBytes;
  session.over_limit_.reset();
  context_.outbox.to_relay(PipeOpened{{context_.shard, session.id_}, dialled});
}

void Gateway::read_pipe(Session& session, std::string_view bytes) {
  if (bytes.empty()) return;
  const bool is_first = !std::exchange(session.has_sent_binding_, true);
  context_.outbox.to_relay(PipeRead{
      {context_.shard, session.id_}, std::string(bytes), is_first ? session.link_.binding() : ""});
}

void Gateway::close_pipe(Session& session) {
  session.phase_ = Session::Phase::kDead;
  session.link_.wake();
  context_.outbox.to_relay(PipeRead{{context_.shard, session.id_}});
}

void Gateway::handle(const PipeWrite& write) {
  const auto found = sessions_.find(write.pipe.session);
  if (found == sessions_.end() || found->second->phase_ != Session::Phase::kPipe) return;
  Session& session = *found->second;
  if (write.bytes.empty() || session.is_full()) return close_pipe(session);
  if (session.output_.empty()) session.link_.wake();
  session.output_ += write.bytes;
}

void Gateway::handle(const LinkLost& lost) {
  std::vector<Caller> stranded;
  for (const auto& [key, channel] : channels_) {
    if (channel->via == lost.link) stranded.push_back(channel->caller);
  }
  for (const Caller& caller : stranded) {
    handle(Refused{caller, v1::SCOPE_CHANNEL, {v1::ERROR_CODE_MATCH_MOVING}});
  }
}

}  // namespace ttt::server
