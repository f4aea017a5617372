#include "cluster/version_0_1.hpp"

#include "model/refusal.hpp"
#include "ttt/framing.hpp"

namespace ttt::server {

bool to_version_0_1(cluster::Request& request) {
  v1::ClientFrame frame;
  if (!request.has_frame() || !parse_frame(request.frame(), frame)) return true;
  if (frame.has_key()) {
    request.mutable_press()->set_number(frame.key().number());
    request.mutable_press()->set_key(frame.key().key());
  } else if (frame.has_inspect()) {
    request.mutable_inspect()->set_step(frame.inspect().step());
    request.mutable_inspect()->set_first(frame.inspect().first());
  }
  if (frame.has_resign()) request.mutable_resign();
  if (frame.has_rematch()) request.mutable_offer_rematch();
  if (frame.has_list_steps()) request.set_fetch_steps_from(frame.list_steps().first());
  return !request.has_frame();
}

void from_version_0_1(cluster::Request& request) {
  v1::ClientFrame frame;
  if (request.has_press()) {
    frame.mutable_key()->set_number(request.press().number());
    frame.mutable_key()->set_key(request.press().key());
  } else if (request.has_inspect()) {
    frame.mutable_inspect()->set_step(request.inspect().step());
    frame.mutable_inspect()->set_first(request.inspect().first());
  }
  if (request.has_resign()) frame.mutable_resign();
  if (request.has_offer_rematch()) frame.mutable_rematch();
  if (request.has_fetch_steps_from())
    frame.mutable_list_steps()->set_first(request.fetch_steps_from());
  if (frame.body_case() != v1::ClientFrame::BODY_NOT_SET)
    request.set_frame(frame.SerializeAsString());
}

void to_version_0_1(cluster::Reply& reply) {
  v1::ServerFrame frame;
  if (!reply.has_refused() || !parse_frame(reply.refused().frame(), frame)) return;
  cluster::Reply::Refused& out = *reply.mutable_refused();
  out.set_message(frame.error().message());
  out.set_key_number(frame.error().key_number());
  out.set_match(
      static_cast<std::uint64_t>(parse_match_id(frame.error().match()).value_or(MatchId::kNone)));
}

void from_version_0_1(cluster::Reply& reply) {
  if (!reply.has_refused()) return;
  const cluster::Reply::Refused& in = reply.refused();
  reply.mutable_refused()->set_frame(error_frame(
      {static_cast<v1::ErrorCode>(in.code()), in.message(), in.key_number(), MatchId{in.match()}},
      static_cast<v1::Scope>(in.scope())));
}

}  // namespace ttt::server
