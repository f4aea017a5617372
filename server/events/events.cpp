#include "events/events.hpp"

#include <fmt/format.h>

#include "lc2/text.hpp"
#include "model/checks.hpp"
#include "model/rulings.hpp"
#include "ttt/framing.hpp"

namespace ttt::server {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t kLongestTitle = 60;
constexpr std::uint32_t kMostEventsListed = 100;

std::string game_in(const v1::CreateEvent& request) {
  return request.game().empty() ? std::string(kDefaultGame) : request.game();
}

items::EventTerms terms_for(const v1::CreateEvent& request, Payer payer, Serial now) {
  const TimeControl clock = time_control_of(request.clock());
  items::EventTerms terms;
  terms.set_organiser(std::string(bytes_of(digest_of(request.me()))));
  terms.set_payer(static_cast<std::uint32_t>(payer));
  terms.set_request_token(std::string(bytes_of(digest_of(request.me() + request.token()))));
  terms.set_title(shown_name(request.title()));
  terms.set_game(game_in(request));
  terms.set_initial_ms(clock.initial_ms);
  terms.set_increment_ms(clock.increment_ms);
  terms.set_arena_ms(request.arena_ms());
  terms.set_is_private(request.private_());
  terms.set_created_at(now);
  terms.set_ends_at(now + Event::kLongestWaitToStart / 1us);
  return terms;
}

}  // namespace

Events::Events(Context& context, Actors& actors, Lobby& lobby, Tags& tags)
    : context_(context), actors_(actors), lobby_(lobby) {
  actors.add_kind(ActorKind::kEvent, [this, &tags](Id id) {
    std::erase_if(in_memory_, [](const auto& each) { return each.second.expired(); });
    auto event = std::make_shared<Event>(context_, lobby_, tags, id);
    in_memory_[id] = event;
    return event;
  });
}

void Events::handle(const Request& request) {
  v1::ClientFrame& frame = context_.request_frame;
  parse_frame(request.frame, frame);  // The gateway has, so it cannot fail.
  if (frame.has_list_events()) return list(request.reply_to);
  if (const std::optional<Refusal> refusal = create(frame.create_event(), request.reply_to))
    context_.outbox.refuse_request(request.reply_to, *refusal);
}

std::optional<Refusal> Events::create(const v1::CreateEvent& request, const ReplyTo& asker) {
  if (auto objection = objection_to(request)) return objection;
  const items::EventTerms terms =
      terms_for(request, asker.payer, context_.settings.unix_microseconds());
  const std::string& token = terms.request_token();
  if (being_stored_.contains(token)) return Refusal{v1::ERROR_CODE_BUSY};
  for (const auto& [id, each] : in_memory_) {
    const std::shared_ptr<Event> event = each.lock();
    if (!event || event->terms().request_token() != token) continue;
    answer_with(*event, asker);
    return std::nullopt;
  }
  if (auto objection = objection_to_another(asker.payer)) return objection;

  std::optional<Refusal> refusal =
      actors_.create(ActorKind::kEvent, {Item::of("", terms)}, [this, asker, token](Id id) {
        being_stored_.erase(token);
        answer_with(*in_memory_.at(id).lock(), asker);
        context_.settings.log.info("event {} created", to_string(id));
      });
  if (!refusal) being_stored_.insert(token);
  return refusal;
}

std::optional<Refusal> Events::objection_to(const v1::CreateEvent& request) const {
  if (context_.limits.events == 0)
    return Refusal{v1::ERROR_CODE_TOO_MANY_EVENTS,
                   "this server has no events; its operator can allow them with --max-events"};
  if (auto objection = objection_to_secret(request.me())) return objection;
  if (auto objection = objection_to_token(request.token())) return objection;
  if (auto objection = objection_to_clock(request.clock())) return objection;
  if (lc2::count_characters(request.title()) > kLongestTitle)
    return bad_request(fmt::format("a title may have at most {} characters", kLongestTitle));
  if (const Duration length(request.arena_ms());
      length > Event::kLongest || (length > 0s && length < 1s))
    return bad_request("an arena may run for between a second and a day");
  const auto game = lobby_.games().find(game_in(request));
  if (game == lobby_.games().end()) return lobby_.unknown_game();
  if (game->second->seats.size() < 2) return bad_request("an event needs a game for two players");
  return std::nullopt;
}

std::optional<Refusal> Events::objection_to_another(Payer payer) const {
  std::uint32_t in_all = 0;
  std::uint32_t own = 0;
  for (const auto& [id, each] : in_memory_) {
    const std::shared_ptr<Event> event = each.lock();
    if (!event || event->is_finished() || event->terms().created_at() == 0) continue;
    ++in_all;
    if (is_address(payer) && Payer{event->terms().payer()} == payer) ++own;
  }
  if (in_all >= context_.limits.events) {
    return Refusal{v1::ERROR_CODE_TOO_MANY_EVENTS,
                   "the server is at its limit of events; try again later, or its operator can "
                   "raise --max-events"};
  }
  if (own >= context_.limits.events_per_address) {
    return Refusal{v1::ERROR_CODE_TOO_MANY_EVENTS,
                   "your address is at its limit of unfinished events; end one, or the server's "
                   "operator can raise --max-events-per-address"};
  }
  return std::nullopt;
}

void Events::answer_with(const Event& event, const ReplyTo& asker) const {
  v1::ServerFrame frame;
  *frame.mutable_event() = event.summary();
  context_.outbox.answer(asker, frame);
}

void Events::list(const ReplyTo& asker) const {
  const auto make_list = [shared = context_.shared](std::span<const Item> listings) {
    v1::ServerFrame frame;
    v1::EventList& list = *frame.mutable_event_list();
    for (const Item& item : listings) {
      const std::optional<items::EventListing> listing = item.as<items::EventListing>();
      v1::Event event;
      if (listing && !is_hidden(*shared, item.parent) && event.ParseFromString(listing->event()))
        *list.add_events() = std::move(event);
    }
    return frame;
  };
  // The keys begin with 0 or 1; see Event::update_listing.
  context_.outbox.to_store(
      AskItems{asker, ItemsInRange{kind_name<items::EventListing>(), "0", "2", kMostEventsListed},
               make_list});
}

}  // namespace ttt::server
