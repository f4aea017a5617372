#include "cluster/wire.hpp"

namespace ttt::server {
namespace {

using Request = cluster::Request;
using Reply = cluster::Reply;

template <typename... Handlers>
struct Overloaded : Handlers... {
  using Handlers::operator()...;
};
template <typename... Handlers>
Overloaded(Handlers...) -> Overloaded<Handlers...>;

const Caller* caller_in_any(const auto& variant) {
  return std::visit(
      [](const auto& body) -> const Caller* {
        if constexpr (requires { body.caller; }) return &body.caller;
        return nullptr;
      },
      variant);
}

void put(const Caller& caller, cluster::Caller& out) {
  out.set_session(caller.session);
  out.set_channel(caller.channel);
  out.set_opening(caller.opening);
  out.set_shard(caller.shard);
  out.set_reserved_bytes(caller.reserved_bytes);
  out.set_client(caller.attempt.client);
  out.set_attempt(caller.attempt.number);
}

Caller take(const cluster::Caller& in, LinkId link) {
  return {in.session(),
          in.channel(),
          in.opening(),
          static_cast<ShardIndex>(in.shard()),
          static_cast<std::uint16_t>(in.reserved_bytes()),
          link,
          {in.client(), in.attempt()}};
}

void put(const SeatRequest& request, Request::Seat& out) {
  out.set_kind(static_cast<Request::Seat::Kind>(request.kind));
  out.set_network(request.peer.network);
  out.set_exempt(request.peer.is_exempt);
  out.set_name(request.player.name);
  out.set_token_digest(std::string(bytes_of(request.player.token)));
  out.set_game(request.game);
  out.set_initial_ms(request.clock.initial_ms);
  out.set_increment_ms(request.clock.increment_ms);
  out.set_invite(static_cast<std::uint32_t>(request.invite));
  out.set_listed(request.is_listed);
}

SeatRequest take(const Request::Seat& in, Caller caller) {
  return {static_cast<SeatRequest::Kind>(in.kind()),
          caller,
          {in.network(), in.exempt()},
          {in.name(), digest_from(in.token_digest()).value_or(TokenDigest())},
          in.game(),
          {in.initial_ms(), in.increment_ms()},
          Invite{in.invite()},
          in.listed()};
}

void put(const Routed& routed, Request& out) {
  put(caller_of(routed.opening), *out.mutable_caller());
  out.set_live_match(static_cast<std::uint64_t>(routed.live_match));
  if (const auto* request = std::get_if<SeatRequest>(&routed.opening)) {
    put(*request, *out.mutable_seat());
  } else if (const auto* visit = std::get_if<Visit>(&routed.opening)) {
    out.set_match(static_cast<std::uint64_t>(visit->match));
    out.mutable_visit()->set_offset(visit->attach.offset);
    if (visit->attach.token) {
      out.mutable_visit()->set_token_digest(std::string(bytes_of(*visit->attach.token)));
    }
  } else {
    out.mutable_follow();  // A FindSeat has become a Visit by now.
  }
}

void put(const Unfollow& unfollow, Request& out) {
  put(unfollow.caller, *out.mutable_caller());
  out.mutable_unfollow();
}

void put(const MatchMessage& message, Request& out) {
  put(*caller_in(message), *out.mutable_caller());
  out.set_match(static_cast<std::uint64_t>(message.match));
  std::visit(Overloaded{[&](const Detach& /*detach*/) { out.mutable_detach(); },
                        [&](const Press& press) {
                          out.mutable_press()->set_number(press.number);
                          out.mutable_press()->set_key(static_cast<unsigned char>(press.key));
                        },
                        [&](const Resign& /*resign*/) { out.mutable_resign(); },
                        [&](const OfferRematch& /*offer*/) { out.mutable_offer_rematch(); },
                        [&](const Fetch& fetch) { out.set_fetch_from(fetch.offset); },
                        [&](const FetchSteps& fetch) { out.set_fetch_steps_from(fetch.first); },
                        [&](const Inspect& inspect) {
                          out.mutable_inspect()->set_step(inspect.step);
                          out.mutable_inspect()->set_first(inspect.first);
                        },
                        [](const auto& /*never_from_a_gateway*/) {}},
             message.body);
}

void put(const Piece& piece, Reply::Piece& out) {
  out.set_offset(piece.offset);
  out.set_size(piece.size);
  out.set_latest(piece.is_latest);
  out.set_frame(piece.body);
}

void put(const Refused& refused, Reply::Refused& out) {
  out.set_scope(refused.scope);
  out.set_code(refused.refusal.code);
  out.set_message(refused.refusal.message);
  out.set_key_number(refused.refusal.key_number);
  out.set_match(static_cast<std::uint64_t>(refused.refusal.match));
}

Refused take(const Reply::Refused& in, Caller caller) {
  const int code = static_cast<int>(in.code());
  return {
      caller,
      in.scope() == v1::SCOPE_CHANNEL ? v1::SCOPE_CHANNEL : v1::SCOPE_REQUEST,
      {v1::ErrorCode_IsValid(code) ? static_cast<v1::ErrorCode>(code) : v1::ERROR_CODE_BAD_REQUEST,
       in.message(), in.key_number(), MatchId{in.match()}}};
}

}  // namespace

const Caller* caller_in(const MatchMessage& message) {
  return caller_in_any(message.body);
}

const Caller* caller_in(const GatewayMessage& message) {
  return caller_in_any(message);
}

cluster::Frame encode(const NodeRequest& request) {
  cluster::Frame frame;
  std::visit([&](const auto& body) { put(body, *frame.mutable_request()); }, request);
  return frame;
}

std::optional<NodeRequest> decode(const Request& request, LinkId link, Time read_at) {
  const Caller caller = take(request.caller(), link);
  const MatchId match{request.match()};
  const auto routed = [&](Opening opening) {
    return Routed{std::move(opening), MatchId{request.live_match()}};
  };
  switch (request.body_case()) {
    case Request::kSeat: return routed(take(request.seat(), caller));
    case Request::kVisit:
      return routed(Visit{
          match, {caller, digest_from(request.visit().token_digest()), request.visit().offset()}});
    case Request::kFollow: return routed(Follow{caller});
    case Request::kUnfollow: return Unfollow{caller};
    case Request::kDetach: return MatchMessage{match, Detach{caller}};
    case Request::kPress:
      return MatchMessage{match, Press{caller, request.press().number(),
                                       static_cast<char>(request.press().key()), read_at}};
    case Request::kResign: return MatchMessage{match, Resign{caller}};
    case Request::kOfferRematch: return MatchMessage{match, OfferRematch{caller}};
    case Request::kFetchFrom: return MatchMessage{match, Fetch{caller, request.fetch_from()}};
    case Request::kFetchStepsFrom:
      return MatchMessage{match, FetchSteps{caller, request.fetch_steps_from()}};
    case Request::kInspect:
      return MatchMessage{match,
                          Inspect{caller, request.inspect().step(), request.inspect().first()}};
    case Request::BODY_NOT_SET: break;
  }
  return std::nullopt;
}

cluster::Frame encode(const Return& reply) {
  cluster::Frame frame;
  Reply& out = *frame.mutable_reply();
  if (const Caller* caller = caller_in(reply.message)) put(*caller, *out.mutable_caller());
  std::visit(Overloaded{[&](const Attached& attached) {
                          out.set_match(static_cast<std::uint64_t>(attached.match));
                          put(attached.piece, *out.mutable_piece());
                          out.mutable_attached()->set_spectator(attached.is_spectator);
                          out.mutable_attached()->set_opened(attached.opened);
                        },
                        [&](const Broadcast& broadcast) {
                          out.set_match(static_cast<std::uint64_t>(broadcast.match));
                          put(broadcast.piece, *out.mutable_piece());
                          out.mutable_broadcast()->mutable_shards()->Assign(reply.shards.begin(),
                                                                            reply.shards.end());
                        },
                        [&](const Fetched& fetched) {
                          put(fetched.piece, *out.mutable_piece());
                          out.mutable_fetched();
                        },
                        [&](const Repeated& /*repeated*/) { out.mutable_repeated(); },
                        [&](const Answer& answer) { out.set_answer(answer.body); },
                        [&](const Refused& refused) { put(refused, *out.mutable_refused()); },
                        [](const auto& /*never_from_a_match*/) {}},
             reply.message);
  return frame;
}

std::optional<Return> decode(const Reply& reply, LinkId link) {
  const Caller caller = take(reply.caller(), LinkId::kNone);  // It is one of our own again.
  const MatchId match{reply.match()};
  Piece piece{reply.piece().offset(), reply.piece().size(), reply.piece().latest(),
              reply.piece().frame()};
  const auto to_caller = [&](GatewayMessage message) {
    return Return{link, {caller.shard}, std::move(message)};
  };
  switch (reply.body_case()) {
    case Reply::kAttached:
      return to_caller(Attached{caller, match, reply.attached().spectator(),
                                reply.attached().opened(), std::move(piece), link});
    case Reply::kBroadcast: {
      const auto& shards = reply.broadcast().shards();
      return Return{link, {shards.begin(), shards.end()}, Broadcast{match, std::move(piece), link}};
    }
    case Reply::kFetched: return to_caller(Fetched{caller, std::move(piece)});
    case Reply::kRepeated: return to_caller(Repeated{caller});
    case Reply::kAnswer: return to_caller(Answer{caller, reply.answer()});
    case Reply::kRefused: return to_caller(take(reply.refused(), caller));
    case Reply::BODY_NOT_SET: break;
  }
  return std::nullopt;
}

}  // namespace ttt::server
