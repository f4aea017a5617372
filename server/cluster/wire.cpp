#include "cluster/wire.hpp"

#include "model/assert.hpp"

namespace ttt::server {
namespace {

using WireRequest = cluster::Request;
using Reply = cluster::Reply;

void put(const ReplyTo& reply_to, cluster::Caller& out) {
  out.set_session(reply_to.session);
  out.set_channel(reply_to.channel);
  out.set_opening(reply_to.opening);
  out.set_shard(reply_to.shard);
  out.set_reserved_bytes(static_cast<std::uint32_t>(reply_to.room));
  out.set_client(reply_to.attempt.client);
  out.set_attempt(reply_to.attempt.number);
  out.set_payer(static_cast<std::uint32_t>(reply_to.payer));
  if (reply_to.request) out.set_request(*reply_to.request);
}

ReplyTo take(const cluster::Caller& in, LinkId link) {
  return {.session = in.session(),
          .channel = in.channel(),
          .opening = in.opening(),
          .shard = static_cast<ShardIndex>(in.shard()),
          .room = static_cast<Room>(in.reserved_bytes()),
          .link = link,
          .attempt = {in.client(), in.attempt()},
          .request = in.has_request() ? RequestNumber(in.request()) : std::nullopt,
          .payer = Payer{in.payer()}};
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
  out.set_bot(request.player.is_bot);
  out.set_open(request.is_open);
  out.set_against(request.against);
  out.set_own_program(request.own_program);
  if (request.player.person != Person())
    out.set_person(std::string(bytes_of(request.player.person)));
}

SeatRequest take(const WireRequest::Seat& in, const ReplyTo& reply_to) {
  return {.kind = static_cast<SeatRequest::Kind>(in.kind()),
          .reply_to = reply_to,
          .peer = {in.network(), in.exempt()},
          .player = {.name = in.name(),
                     .token = digest_from(in.token_digest()).value_or(TokenDigest()),
                     .is_bot = in.bot(),
                     .person = digest_from(in.person()).value_or(Person())},
          .game = in.game(),
          .clock = {in.initial_ms(), in.increment_ms()},
          .invite = Invite{in.invite()},
          .is_listed = in.listed(),
          .is_open = in.open(),
          .against = in.against(),
          .own_program = in.own_program()};
}

void put(const Visit& visit, WireRequest& out) {
  out.set_id(static_cast<std::uint64_t>(visit.id));
  out.mutable_visit()->set_offset(visit.attach.offset);
  out.mutable_visit()->set_bot(visit.attach.is_bot);
  if (visit.attach.token) {
    out.mutable_visit()->set_token_digest(std::string(bytes_of(*visit.attach.token)));
  }
}

void put(const Routed& routed, WireRequest& out) {
  out.set_live_match(static_cast<std::uint64_t>(routed.live_match));
  out.set_is_already_paired(routed.is_already_paired);
  std::visit(Overloaded{[&](const SeatRequest& request) { put(request, *out.mutable_seat()); },
                        [&](const Visit& visit) { put(visit, out); },
                        [&](const Follow& /*follow*/) { out.mutable_follow(); },
                        [](const FindSeat& /*request*/) {
                          TTT_ASSERT(false, "the router turns a FindSeat into a Visit");
                        }},
             routed.opening);
}

void put(const Unfollow& /*unfollow*/, WireRequest& out) {
  out.mutable_unfollow();
}

void put(const Relayed& relayed, WireRequest& out) {
  out.set_id(static_cast<std::uint64_t>(relayed.id));
  std::visit(Overloaded{[&](const Request& request) { out.set_frame(request.frame); },
                        [&](const Fetch& fetch) { out.set_fetch_from(fetch.offset); },
                        [&](const Detach& /*detach*/) { out.mutable_detach(); },
                        [&](const Withdraw& /*withdraw*/) { out.mutable_withdraw(); }},
             relayed.message);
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
  using Result = const ReplyTo&;
  const auto of_viewer = [](const auto& message) -> Result { return message.reply_to; };
  return std::visit(
      Overloaded{
          [](const Routed& routed) -> Result { return reply_to_of(routed.opening); },
          [](const Unfollow& unfollow) -> Result { return unfollow.reply_to; },
          [&](const Relayed& relayed) -> Result { return std::visit(of_viewer, relayed.message); }},
      request);
}

const ReplyTo* reply_to_in(const GatewayMessage& message) {
  return std::visit(
      Overloaded{[](const Broadcast& /*to_all*/) -> const ReplyTo* { return nullptr; },
                 [](const auto& reply) { return &reply.reply_to; }},
      message);
}

cluster::Frame encode(const NodeRequest& request) {
  cluster::Frame frame;
  put(reply_to_of(request), *frame.mutable_request()->mutable_caller());
  std::visit([&](const auto& body) { put(body, *frame.mutable_request()); }, request);
  return frame;
}

std::optional<NodeRequest> decode(const WireRequest& request, LinkId link, Time read_at) {
  const ReplyTo reply_to = take(request.caller(), link);
  const Id id{request.id()};
  const auto routed = [&](Opening opening) {
    return Routed{std::move(opening), MatchId{request.live_match()}, request.is_already_paired()};
  };
  switch (request.body_case()) {
    case WireRequest::kSeat: return routed(take(request.seat(), reply_to));
    case WireRequest::kVisit:
      return routed(Visit{id,
                          {reply_to, digest_from(request.visit().token_digest()),
                           request.visit().offset(), request.visit().bot()}});
    case WireRequest::kFollow: return routed(Follow{reply_to});
    case WireRequest::kUnfollow: return Unfollow{reply_to};
    case WireRequest::kDetach: return Relayed{id, Detach{reply_to}};
    case WireRequest::kWithdraw: return Relayed{id, Withdraw{reply_to}};
    case WireRequest::kFetchFrom: return Relayed{id, Fetch{reply_to, request.fetch_from()}};
    case WireRequest::kFrame: return Relayed{id, Request{reply_to, request.frame(), read_at}};
    case WireRequest::BODY_NOT_SET: break;
  }
  return std::nullopt;
}

cluster::Frame encode(const Return& reply) {
  cluster::Frame frame;
  Reply& out = *frame.mutable_reply();
  if (const ReplyTo* reply_to = reply_to_in(reply.message)) put(*reply_to, *out.mutable_caller());
  std::visit(Overloaded{[&](const Attached& attached) {
                          out.set_id(static_cast<std::uint64_t>(attached.id));
                          put(attached.piece, *out.mutable_piece());
                          out.mutable_attached()->set_spectator(attached.is_spectator);
                          out.mutable_attached()->set_opened(attached.opened);
                        },
                        [&](const Broadcast& broadcast) {
                          out.set_id(static_cast<std::uint64_t>(broadcast.id));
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
                        [&](const StillLoading& loading) {
                          out.set_id(static_cast<std::uint64_t>(loading.match));
                          out.mutable_still_loading();
                        }},
             reply.message);
  return frame;
}

std::optional<Return> decode(const Reply& reply, LinkId link) {
  const ReplyTo reply_to = take(reply.caller(), LinkId::kNone);  // It is one of our own again.
  const Id id{reply.id()};
  Piece piece{reply.piece().offset(), reply.piece().size(), reply.piece().latest(),
              reply.piece().frame()};
  const auto to_asker = [&](GatewayMessage message) {
    return Return{link, {reply_to.shard}, std::move(message)};
  };
  switch (reply.body_case()) {
    case Reply::kAttached:
      return to_asker(Attached{reply_to, id, reply.attached().spectator(),
                               reply.attached().opened(), std::move(piece), link});
    case Reply::kBroadcast: {
      const auto& shards = reply.broadcast().shards();
      return Return{link, {shards.begin(), shards.end()}, Broadcast{id, std::move(piece), link}};
    }
    case Reply::kFetched: return to_asker(Fetched{reply_to, std::move(piece)});
    case Reply::kRepeated: return to_asker(Repeated{reply_to});
    case Reply::kAnswer: return to_asker(Answer{reply_to, reply.answer()});
    case Reply::kRefused: return to_asker(take(reply.refused(), reply_to));
    case Reply::kChargedNs: return to_asker(Charged{reply_to, Cost(reply.charged_ns())});
    case Reply::kStillLoading: return to_asker(StillLoading{reply_to, id, link});
    case Reply::BODY_NOT_SET: break;
  }
  return std::nullopt;
}

}  // namespace ttt::server
