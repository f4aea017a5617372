#include "store/store.hpp"

#include <fmt/format.h>

namespace ttt::server {
namespace {

std::optional<Whereabouts> locate(SharedStore& store, const SeatRequest& request) {
  using enum SeatRequest::Kind;
  if (request.kind == kWatch) return store.find(request.invite);
  std::optional<Whereabouts> wanted;
  if (request.kind == kJoin) wanted = store.find(request.invite);
  if (request.kind == kPlay) wanted = store.find_queued(queue_of(request.game, request.clock));

  // The request may be a repeat. This is asked last, in case the seat was given in between.
  const std::optional<Whereabouts> held = store.find(request.player.token);
  const bool is_held =
      held && (held->is_live || held->node != NodeId::kNone) && !(held->is_queued && wanted);
  return is_held ? held : wanted;
}

std::optional<Whereabouts> locate(SharedStore& store, const Opening& opening) {
  if (const auto* visit = std::get_if<Visit>(&opening)) return store.find(visit->match);
  if (const auto* request = std::get_if<FindSeat>(&opening)) return store.find(request->token);
  return locate(store, std::get<SeatRequest>(opening));
}

}  // namespace

void check_format(std::size_t format, std::size_t newest_format) {
  if (format <= newest_format) return;
  throw StoreError(
      fmt::format("it has format {}, and this server knows only up to {}; run a newer server",
                  format, newest_format));
}

std::string queue_of(std::string_view game, TimeControl clock) {
  return fmt::format("{}+{} {}", clock.initial_ms, clock.increment_ms, game);
}

std::optional<std::string> queue_of(const MatchRecord& record) {
  if (!record.waits_to_be_paired()) return std::nullopt;
  return queue_of(record.game->source.name, record.clock);
}

std::optional<std::string> answer_from(Store& store, StoreMessage& message, Outbox& answers) try {
  if (const auto* load = std::get_if<Load>(&message)) {
    answers.to_match(load->match, store.load(load->match));
  } else if (const auto* query = std::get_if<ListQuery>(&message)) {
    PageMaker page(*query);
    store.list(page);
    page.answer(answers);
  } else if (auto* request = std::get_if<Locate>(&message)) {
    const auto found = locate(dynamic_cast<SharedStore&>(store), request->opening);
    answers.to_router(Located{std::move(request->opening), found});
  } else {
    answers.for_shard(kLobbyShard)
        .emplace_back(dynamic_cast<SharedStore&>(store).sweep(std::get<Sweep>(message)));
  }
  return std::nullopt;
} catch (const StoreError& error) {
  answer_with_failure(message, answers);
  return error.what();
}

void answer_with_failure(const StoreMessage& message, Outbox& answers) {
  const Refusal refusal{v1::ERROR_CODE_STORE_UNAVAILABLE};
  if (const auto* load = std::get_if<Load>(&message)) {
    answers.to_match(load->match, Loaded{.has_failed = true});
  } else if (const auto* query = std::get_if<ListQuery>(&message)) {
    answers.refuse_request(query->reply_to, refusal);
  } else if (const auto* request = std::get_if<Locate>(&message)) {
    answers.refuse_channel(reply_to_of(request->opening), refusal);
  } else {
    answers.for_shard(kLobbyShard).emplace_back(Swept{});
  }
}

}  // namespace ttt::server
