#include "admin/admin.hpp"

#include <fmt/chrono.h>

#include "admin/status.hpp"
#include "lc2/times.hpp"
#include "net/networks.hpp"

namespace ttt::server {
namespace {

using namespace std::chrono_literals;

Ruling ban_on(const std::string& network, Serial until) {
  const auto [first, last] = parse_network_range(network);
  return {Ruling::Kind::kBan, first, last, until};
}

std::string describe_ban(const Ruling& ban) {
  const std::string network = format_network_range(ban.first, ban.last);
  if (ban.until == Ruling::kForEver) return network + " for ever";
  return fmt::format("{} until {:%FT%TZ}", network, fmt::gmtime(ban.until / 1'000'000));
}

}  // namespace

void Admin::start() {
  socket_.start([this](const std::vector<std::string>& words) { return carry_out(words); });
}

std::string Admin::carry_out(const std::vector<std::string>& words) const {
  const auto word = [&](std::size_t at) { return at < words.size() ? words[at] : ""; };
  if (word(0) == "status") return describe_status(reach_, word(1) == "json");
  if (word(0) == "bans") return list_bans();
  std::string done;
  if (word(0) == "end") done = end(word(1));
  if (word(0) == "hide") done = hide(word(1));
  if (word(0) == "ban") done = ban(word(1), word(2));
  if (word(0) == "unban") done = unban(word(1));
  if (done.empty()) throw std::invalid_argument("this server does not know that command");
  return done + '\n';
}

std::string Admin::end(const std::string& match) const {
  const Loaded found = find(match);
  if (!found.record)
    throw std::runtime_error("that match is damaged, and is left as it is: " + found.damage);
  if (found.record->outcome) throw std::runtime_error("that match is already over");
  const std::string id = to_string(found.record->id);
  rule(Ruling::on(found.record->id, Ruling::Kind::kEnd));
  reach_.settings.log.warn("the operator ended match {}", id);
  // Its node may be another, and may have to load it first.
  for (const auto deadline = Time::clock::now() + 5s; Time::clock::now() < deadline;
       std::this_thread::sleep_for(20ms)) {
    const RecordPtr record = find(id).record;
    if (record && record->outcome) return "ended " + id;
  }
  return id + " will end as soon as its node can save that";
}

std::string Admin::hide(const std::string& match) const {
  find(match);
  const MatchId id = *parse_match_id(match);
  rule(Ruling::on(id, Ruling::Kind::kHide));
  reach_.settings.log.warn("the operator hid match {}", to_string(id));
  return "hid " + to_string(id);
}

std::string Admin::ban(const std::string& network, const std::string& time) const {
  Ruling ruling = ban_on(network, Ruling::kForEver);
  if (!time.empty()) {
    ruling.until =
        reach_.settings.unix_microseconds() +
        std::chrono::round<std::chrono::microseconds>(lc2::parse_time(time, 1ms, 36500 * 24h))
            .count();
  }
  rule(ruling);
  reach_.settings.log.warn("the operator banned {}", describe_ban(ruling));
  return "banned " + describe_ban(ruling);
}

std::string Admin::unban(const std::string& network) const {
  const Ruling lifted = ban_on(network, 0);
  const std::string name = format_network_range(lifted.first, lifted.last);
  const RulingsPtr all = rulings();
  if (all->find(lifted) == nullptr) {
    throw std::runtime_error("there is no ban on exactly " + name + "; 'bans' lists them");
  }
  rule(lifted);
  reach_.settings.log.warn("the operator unbanned {}", name);
  return "unbanned " + name;
}

std::string Admin::list_bans() const {
  std::string lines;
  const RulingsPtr all = rulings();
  for (const Ruling& each : all->all()) {
    if (each.is_ban_at(reach_.settings.unix_microseconds())) lines += describe_ban(each) + '\n';
  }
  return lines;
}

// It has a record, or else says what the damage is.
Loaded Admin::find(const std::string& match) const {
  const std::optional<MatchId> id = parse_match_id(match);
  Loaded found;
  if (id && reach_.store != nullptr) {
    reach_.store->use([&](Store& store) { found = store.load(*id); });
  } else if (id) {
    found.record = reach_.ask(kLobbyShard, [id](Shard& shard) { return shard.lobby().find(*id); });
  }
  if (!found.record && found.damage.empty()) throw std::runtime_error("there is no such match");
  return found;
}

RulingsPtr Admin::rulings() const {
  return reach_.ask(kLobbyShard, [](Shard& shard) { return shard.rulings(); });
}

void Admin::rule(const Ruling& ruling) const {
  constexpr auto kTimeToReachEveryNode = 500ms;
  const Serial now = reach_.settings.unix_microseconds();
  const auto all = std::make_shared<const Rulings>(rulings()->with(ruling, now));
  if (all->all().size() > Rulings::kMost) {
    throw std::runtime_error(fmt::format(
        "a server keeps at most {} bans and hidden matches; lift some bans", Rulings::kMost));
  }
  if (reach_.store != nullptr) reach_.store->use([&](Store& store) { store.rule(ruling, now); });
  // The store has published it by now, so with one this only waits until it is obeyed.
  for (std::size_t shard = 0; shard < reach_.workers.size(); ++shard) {
    reach_.ask(shard, [all, is_stored = reach_.store != nullptr](Shard& own) {
      if (!is_stored) own.obey(all);
    });
  }
  if (reach_.settings.is_cluster) std::this_thread::sleep_for(kTimeToReachEveryNode);
}

}  // namespace ttt::server
