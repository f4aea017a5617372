#include "store/store.hpp"

#include <fmt/format.h>

#include "model/assert.hpp"

namespace ttt::server {
namespace {

std::optional<Location> locate(SharedStore& store, const SeatRequest& request) {
  using enum SeatRequest::Kind;
  if (request.kind == kWatch) return store.find(request.invite);
  std::optional<Location> wanted;
  if (request.kind == kJoin) wanted = store.find(request.invite);
  if (request.kind == kPlay)
    wanted = store.find_queued(queue_of(request.game, request.clock, request.player.is_bot));

  // The request may be a repeat. This is asked last, in case the seat was given in between.
  const std::optional<Location> held = store.find(request.player.token);
  const bool is_held =
      held && (held->is_live || held->node != NodeId::kNone) && !(held->is_queued && wanted);
  return is_held ? held : wanted;
}

std::optional<Location> locate(SharedStore& store, const Opening& opening) {
  if (const auto* visit = std::get_if<Visit>(&opening)) return store.find(visit->id);
  if (const auto* request = std::get_if<FindSeat>(&opening)) return store.find(request->token);
  return locate(store, std::get<SeatRequest>(opening));
}

Loaded load_with_items(Store& store, MatchId match) {
  Loaded loaded = store.load(match);
  if (loaded.record && loaded.record->uploaded_players() > 0) {
    const std::vector<Item> items =
        store.read_items(ItemsOfParent{match, kind_name<items::PlayerProgram>()});
    const std::optional<UploadedPlayers> uploaded = players_from(items, *loaded.record);
    if (!uploaded) return {.damage = "the program of one of its players is missing or damaged"};
    loaded.uploaded = *uploaded;
  }
  if (!loaded.record || !loaded.record->outcome || !loaded.record->has_opponents()) return loaded;
  for (const Item& item : store.read_items(item_with_key<items::Rematch>(key_of(match)))) {
    loaded.rematch = Id{item.as<items::Rematch>().value_or(items::Rematch()).match()};
  }
  return loaded;
}

}  // namespace

void check_format(std::size_t format, std::size_t newest_format) {
  if (format <= newest_format) return;
  throw StoreError(
      fmt::format("it has format {}, and this server knows only up to {}; run a newer server",
                  format, newest_format));
}

std::string queue_of(std::string_view game, TimeControl clock, bool of_bots) {
  return fmt::format("{}{}+{} {}", of_bots ? "bots " : "", clock.initial_ms, clock.increment_ms,
                     game);
}

std::optional<std::string> queue_of(const MatchRecord& record) {
  if (!record.waits_for_anyone()) return std::nullopt;
  if (!record.waits_to_be_paired()) return "open " + to_string(record.id);
  return queue_of(record.game->source.name, record.clock, record.pairs_bots);
}

StartingState read_starting_state(Store& store) {
  StartingState state{.shared = store.read_items(ItemsInScope{Item::Scope::kShared})};
  if (auto* cluster = dynamic_cast<SharedStore*>(&store)) {
    state.format = cluster->format();
    return state;
  }
  Store::Index index = store.read_index();
  state.live_matches = std::move(index.live);
  state.damaged = std::move(index.damaged);
  state.last_serial = index.last_serial;
  for (const Item& item : store.read_items(ItemsInScope{Item::Scope::kOwned})) {
    state.actors.push_back(item.parent);
  }
  return state;
}

std::optional<std::string> answer_from(Store& store, StoreMessage& message, Outbox& answers) try {
  std::visit(
      Overloaded{
          [](Save& /*save*/) { TTT_ASSERT(false, "only a commit answers a Save"); },
          [&](Load& load) { answers.report(load, load_with_items(store, load.match)); },
          [&](ReadItems& read) { answers.continue_with(read.then, store.read_items(read.query)); },
          [&](AskItems& ask) { answers.report(ask, store.read_items(ask.query)); },
          [&](ListQuery& query) {
            PageMaker page(query);
            store.list(page);
            page.answer(answers);
          },
          [&](Locate& request) {
            const auto found = locate(dynamic_cast<SharedStore&>(store), request.opening);
            answers.to_router(Located{std::move(request.opening), found});
          },
          [&](Sweep& sweep) {
            answers.to_first_shard(dynamic_cast<SharedStore&>(store).sweep(sweep));
          }},
      message);
  return std::nullopt;
} catch (const StoreError& error) {
  answer_with_failure(message, answers);
  return error.what();
}

void answer_with_failure(StoreMessage& message, Outbox& answers) {
  const Refusal refusal{v1::ERROR_CODE_STORE_UNAVAILABLE};
  std::visit(Overloaded{[&](Save& save) { answers.report(save, {Saved::Fate::kUnknown}); },
                        [&](Load& load) { answers.report(load, {.has_failed = true}); },
                        [&](ReadItems& read) { answers.continue_with(read.then, std::nullopt); },
                        [&](AskItems& ask) { answers.refuse_request(ask.reply_to, refusal); },
                        [&](ListQuery& query) { answers.refuse_request(query.reply_to, refusal); },
                        [&](Locate& request) {
                          answers.refuse_channel(reply_to_of(request.opening), refusal);
                        },
                        [&](Sweep& /*sweep*/) { answers.to_first_shard(Swept{}); }},
             message);
}

}  // namespace ttt::server
