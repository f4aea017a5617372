#include "cluster/wire.hpp"

namespace ttt::server {
namespace {

using WireRequest = cluster::Request;
using Reply = cluster::Reply;

template <typename... Handlers>
struct Overloaded : Handlers... {
  using Handlers::operator()...;
};
template <typename... Handlers>
Overloaded(Handlers...) -> Overloaded<Handlers...>;

const ReplyTo* reply_to_in_any(const auto& variant) {
  return std::visit(
      [](const auto& body) -> const ReplyTo* {
        if constexpr (requires { body.reply_to; }) return &body.reply_to;
        return nullptr;
      },
      variant);
}

void put(const ReplyTo& reply_to, cluster::Caller& out) {
  out.set_session(reply_to.session);
  out.set_channel(reply_to.channel);
  out.set_opening(reply_to.opening);
  out.set_shard(reply_to.shard);
  out.set_reserved_bytes(reply_to.reserved_bytes);
  out.set_client(reply_to.attempt.client);
  out.set_attempt(reply_to.attempt.number);
  out.set_payer(static_cast<std::uint32_t>(reply_to.payer));
  if (reply_to.request) out.set_request(*reply_to.request);
}

ReplyTo take(const cluster::Caller& in, LinkId link) {
  return {in.session(),
          in.channel(),
          in.opening(),
          static_cast<ShardIndex>(in.shard()),
          static_cast<std::uint16_t>(in.reserved_bytes()),
          link,
          {in.client(), in.attempt()},
          in.has_request() ? RequestNumber(in.request()) : std::nullopt,
          Payer{in.payer()}};
}

void put(const SeatRequest& request, WireRequest::Seat& out) {
  out.set_kind(static_cast<WireRequest::Seat::Kind>(request.kind));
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

SeatRequest take(const WireRequest::Seat& in, const ReplyTo& reply_to) {
  return {static_cast<SeatRequest::Kind>(in.kind()),
          reply_to,
          {in.network(), in.exempt()},
          {in.name(), digest_from(in.token_digest()).value_or(TokenDigest())},
          in.game(),
          {in.initial_ms(), in.increment_ms()},
          Invite{in.invite()},
          in.listed()};
}

void put(const Routed& routed, WireRequest& out) {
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

void put(const Unfollow& /*unfollow*/, WireRequest& out) {
  out.mutable_unfollow();
}

void put(const MatchMessage& message, WireRequest& out) {
  out.set_match(static_cast<std::uint64_t>(message.match));
  if (const auto* request = std::get_if<Request>(&message.body)) {
    out.set_frame(request->frame);
  } else if (const auto* fetch = std::get_if<Fetch>(&message.body)) {
    out.set_fetch_from(fetch->offset);
  } else {
    out.mutable_detach();
  }
}

void put(const Piece& piece, Reply::Piece& out) {
  out.set_offset(piece.offset);
  out.set_size(piece.size);
  out.set_latest(piece.is_latest);
  out.set_frame(piece.body);
}

void put(const Refused& refused, Reply::Refused& out) {
  out.set_scope(refused.scope);
  out.set_code(refused.code);
  out.set_frame(refused.body);
}

Refused take(const Reply::Refused& in, const ReplyTo& reply_to) {
  const int code = static_cast<int>(in.code());
  return {
      reply_to, in.scope() == v1::SCOPE_CHANNEL ? v1::SCOPE_CHANNEL : v1::SCOPE_REQUEST,
      // The code is only counted, so one that is new to this node can pass for another.
      v1::ErrorCode_IsValid(code) ? static_cast<v1::ErrorCode>(code) : v1::ERROR_CODE_BAD_REQUEST,
      in.frame()};
}

}  // namespace

const ReplyTo& reply_to_of(const NodeRequest& request) {
  if (const auto* routed = std::get_if<Routed>(&request)) return reply_to_of(routed->opening);
  if (const auto* unfollow = std::get_if<Unfollow>(&request)) return unfollow->reply_to;
  return *reply_to_in_any(std::get<MatchMessage>(request).body);
}

const ReplyTo* reply_to_in(const GatewayMessage& message) {
  return reply_to_in_any(message);
}

cluster::Frame encode(const NodeRequest& request) {
  cluster::Frame frame;
  put(reply_to_of(request), *frame.mutable_request()->mutable_caller());
  std::visit([&](const auto& body) { put(body, *frame.mutable_request()); }, request);
  return frame;
}

std::optional<NodeRequest> decode(const WireRequest& request, LinkId link, Time read_at) {
  const ReplyTo reply_to = take(request.caller(), link);
  const MatchId match{request.match()};
  const auto routed = [&](Opening opening) {
    return Routed{std::move(opening), MatchId{request.live_match()}};
  };
  switch (request.body_case()) {
    case WireRequest::kSeat: return routed(take(request.seat(), reply_to));
    case WireRequest::kVisit:
      return routed(
          Visit{match,
                {reply_to, digest_from(request.visit().token_digest()), request.visit().offset()}});
    case WireRequest::kFollow: return routed(Follow{reply_to});
    case WireRequest::kUnfollow: return Unfollow{reply_to};
    case WireRequest::kDetach: return MatchMessage{match, Detach{reply_to}};
    case WireRequest::kFetchFrom: return MatchMessage{match, Fetch{reply_to, request.fetch_from()}};
    case WireRequest::kFrame:
      return MatchMessage{match, Request{reply_to, request.frame(), read_at}};
    default: return std::nullopt;
  }
}

cluster::Frame encode(const Return& reply) {
  cluster::Frame frame;
  Reply& out = *frame.mutable_reply();
  if (const ReplyTo* reply_to = reply_to_in(reply.message)) put(*reply_to, *out.mutable_caller());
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
                        [&](const Charged& charged) { out.set_charged_ns(charged.cost.count()); },
                        [](const auto& /*never_from_a_match*/) {}},
             reply.message);
  return frame;
}

std::optional<Return> decode(const Reply& reply, LinkId link) {
  const ReplyTo reply_to = take(reply.caller(), LinkId::kNone);  // It is one of our own again.
  const MatchId match{reply.match()};
  Piece piece{reply.piece().offset(), reply.piece().size(), reply.piece().latest(),
              reply.piece().frame()};
  const auto to_asker = [&](GatewayMessage message) {
    return Return{link, {reply_to.shard}, std::move(message)};
  };
  switch (reply.body_case()) {
    case Reply::kAttached:
      return to_asker(Attached{reply_to, match, reply.attached().spectator(),
                               reply.attached().opened(), std::move(piece), link});
    case Reply::kBroadcast: {
      const auto& shards = reply.broadcast().shards();
      return Return{link, {shards.begin(), shards.end()}, Broadcast{match, std::move(piece), link}};
    }
    case Reply::kFetched: return to_asker(Fetched{reply_to, std::move(piece)});
    case Reply::kRepeated: return to_asker(Repeated{reply_to});
    case Reply::kAnswer: return to_asker(Answer{reply_to, reply.answer()});
    case Reply::kRefused: return to_asker(take(reply.refused(), reply_to));
    case Reply::kChargedNs: return to_asker(Charged{reply_to, Cost(reply.charged_ns())});
    case Reply::BODY_NOT_SET: break;
  }
  return std::nullopt;
}

}  // namespace ttt::server
