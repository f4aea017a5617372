#include "admin/admin.hpp"

#include <fmt/chrono.h>

#include "admin/status.hpp"
#include "lc2/times.hpp"
#include "model/rulings.hpp"
#include "net/networks.hpp"

namespace ttt::server {
namespace {

using namespace std::chrono_literals;

constexpr auto kStorePatience = 5s;

Ban ban_on(const std::string& network) {
  const auto [first, last] = parse_network_range(network);
  return {first, last};
}

std::string describe_ban(const Ban& ban) {
  const std::string network = format_network_range(ban.first, ban.last);
  if (ban.until == kForEver) return network + " for ever";
  return fmt::format("{} until {:%FT%TZ}", network, fmt::gmtime(ban.until / 1'000'000));
}

// Has the first shard call `start`, with a function to give the answer to. Returns nothing if no
// answer comes in time, as when the store hangs or the node loses its lease.
template <typename Answered>
std::optional<Answered> await_store(const Admin::Reach& reach, const auto& start) {
  const auto answer = std::make_shared<std::promise<Answered>>();
  reach.ask(kLobbyShard, [answer, start](Shard& shard) {
    if (shard.is_suspended()) throw std::runtime_error("this node has no lease in the database");
    start(shard, [answer](const Answered& value) { answer->set_value(value); });
  });
  std::future<Answered> result = answer->get_future();
  if (result.wait_for(kStorePatience) != std::future_status::ready) return std::nullopt;
  return result.get();
}

}  // namespace

void Admin::start() {
  socket_.start([this](const std::vector<std::string>& words) { return carry_out(words); });
}

std::string Admin::carry_out(const std::vector<std::string>& words) const {
  const auto word = [&](std::size_t at) { return at < words.size() ? words[at] : ""; };
  if (word(0) == "status") return describe_status(reach_, word(1) == "json");
  if (word(0) == "bans") return list_bans();
  const Id named = parse_id(word(1)).value_or(Id::kNone);
  if (word(0) == "end") return is_event(named) ? end_event(named) : end(word(1));
  if (word(0) == "hide") return is_event(named) ? hide_event(named) : hide(word(1));
  if (word(0) == "ban") return ban(word(1), word(2));
  if (word(0) == "unban") return unban(word(1));
  throw std::invalid_argument("this server does not know that command");
}

std::string Admin::end(const std::string& match) const {
  const MatchId id = existing(match);
  const Loaded found = load(id);
  if (!found.record)
    throw std::runtime_error("that match is damaged, and is left as it is: " + found.damage);
  if (found.record->outcome) throw std::runtime_error("that match is already over");
  share({ruling_to_end(id)}, "");
  reach_.settings.log.warn("the operator ended match {}", to_string(id));
  // Its node may have to load it first.
  return await_end(id, [&] {
    const RecordPtr record = load(id).record;
    return record && record->outcome;
  });
}

std::string Admin::end_event(Id event) const {
  if (!is_live(event)) throw std::runtime_error("that event is already over");
  share({ruling_to_end(event)}, "");
  reach_.settings.log.warn("the operator ended event {}", to_string(event));
  return await_end(event, [&] { return !is_live(event); });
}

std::string Admin::await_end(Id id, const std::function<bool()>& has_ended) const {
  for (const auto deadline = Time::clock::now() + kStorePatience; Time::clock::now() < deadline;
       std::this_thread::sleep_for(20ms)) {
    if (has_ended()) return share({ruling_to_end(id).removal()}, "ended " + to_string(id));
  }
  return to_string(id) + " will end as soon as its node can save that\n";
}

std::string Admin::hide_event(Id event) const {
  is_live(event);  // Throws if there is no such event.
  std::string done = share({ruling_to_hide(event)}, "hid " + to_string(event));
  reach_.settings.log.warn("the operator hid event {}", to_string(event));
  return done;
}

bool Admin::is_live(Id event) const {
  using Items = std::optional<std::vector<Item>>;
  const Items head =
      await_store<Items>(reach_, [event](Shard& shard, const auto& answer) {
        shard.outbox().to_store(ReadItems{item_with_key<items::Actor>(key_of(event)), answer});
      }).value_or(std::nullopt);
  if (!head) throw std::runtime_error("the store cannot be read just now");
  if (head->empty()) throw std::runtime_error("there is no such event");
  return head->front().scope == Item::Scope::kOwned;
}

std::string Admin::hide(const std::string& match) const {
  const MatchId id = existing(match);
  std::vector<Item> rulings;
  std::string done;
  for (const MatchId each : series_of(id)) {
    rulings.push_back(ruling_to_hide(each));
    done += fmt::format("{}hid {}", done.empty() ? "" : "\n", to_string(each));
  }
  done = share(rulings, done);
  for (const Item& each : rulings)
    reach_.settings.log.warn("the operator hid match {}", to_string(each.parent));
  return done;
}

std::string Admin::ban(const std::string& network, const std::string& time) const {
  Ban ban = ban_on(network);
  if (!time.empty()) {
    ban.until = reach_.settings.unix_microseconds() + std::chrono::round<std::chrono::microseconds>(
                                                          lc2::parse_time(time, 1ms, 36500 * 24h))
                                                          .count();
  }
  std::string done = share({ruling_to_ban(ban)}, "banned " + describe_ban(ban));
  reach_.settings.log.warn("the operator banned {}", describe_ban(ban));
  return done;
}

std::string Admin::unban(const std::string& network) const {
  const Ban ban = ban_on(network);
  const Item ruling = ruling_to_ban(ban);
  const std::string name = format_network_range(ban.first, ban.last);
  if (reach_.shared()->find(ruling.kind, ruling.key) == nullptr) {
    throw std::runtime_error("there is no ban on exactly " + name + "; 'bans' lists them");
  }
  std::string done = share({ruling.removal()}, "unbanned " + name);
  reach_.settings.log.warn("the operator unbanned {}", name);
  return done;
}

std::string Admin::list_bans() const {
  std::string lines;
  for (const Ban& each : bans_in(*reach_.shared(), reach_.settings.unix_microseconds())) {
    lines += describe_ban(each) + '\n';
  }
  return lines;
}

std::string Admin::share(std::vector<Item> items, const std::string& done) const {
  const std::optional<bool> is_stored =
      await_store<bool>(reach_, [items = std::move(items)](Shard& shard, const auto& answer) {
        if (shard.write_shared(items, answer)) return;
        throw std::runtime_error(
            fmt::format("a server keeps at most {} bans and hidden matches; lift some bans",
                        SharedItems::kMost));
      });
  // The change is already in each thread's queue, so this waits until every thread has obeyed.
  for (std::size_t shard = 0; shard < reach_.workers.size(); ++shard)
    reach_.ask(shard, [](Shard&) {});
  if (is_stored.value_or(false)) return done + '\n';
  return done +
         "\nThis holds on this server now, but is not yet stored, because the store is failing. It "
         "will be stored when the store works again, unless the server stops first.\n";
}

Loaded Admin::load(MatchId match) const {
  if (!reach_.settings.has_store) {
    return {.record = reach_.ask(kLobbyShard,
                                 [match](Shard& shard) { return shard.lobby().find(match); })};
  }
  const std::optional<Loaded> loaded = await_store<Loaded>(
      reach_,
      [match](Shard& shard, const auto& answer) { shard.outbox().to_store(Load{match, answer}); });
  if (!loaded || loaded->has_failed) throw std::runtime_error("the store cannot be read just now");
  return *loaded;
}

// The match may be damaged.
MatchId Admin::existing(const std::string& match) const {
  const std::optional<MatchId> id = parse_match_id(match);
  const Loaded found = id ? load(*id) : Loaded();
  if (!found.record && found.damage.empty()) throw std::runtime_error("there is no such match");
  return *id;
}

// The match itself, and then every match that rematches connect it with.
std::vector<MatchId> Admin::series_of(MatchId match) const {
  constexpr std::size_t kLongestSeries = 1000;
  std::vector<MatchId> series{match};
  for (std::size_t at = 0; at < std::min(series.size(), kLongestSeries); ++at) {
    const Loaded found = load(series[at]);
    if (!found.record) continue;
    // Older versions stored no link to a rematch, but the lobby may know of one.
    const RecordPtr latest = reach_.ask(kLobbyShard, [record = found.record](Shard& shard) {
      return shard.lobby().latest_of_series(*record);
    });
    for (const MatchId other :
         {found.record->rematch_of, found.rematch, latest ? latest->id : MatchId::kNone}) {
      if (other != MatchId::kNone && std::ranges::count(series, other) == 0)
        series.push_back(other);
    }
  }
  // Retention may have removed the earliest.
  std::erase_if(series, [&](MatchId each) { return each != match && !load(each).record; });
  return series;
}

}  // namespace ttt::server
