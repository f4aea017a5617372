#include "simulation/simulation.hpp"

#include <deque>
#include <list>

#include <spdlog/logger.h>

#include "lc2/classic_model.hpp"
#include "server/fake_server.hpp"
#include "simulation/bot.hpp"

namespace ttt::simulation {
namespace {

using namespace std::chrono_literals;
using namespace server;
using Disk = FakeServer::Disk;

// One connection. Either end can be gone without the other knowing.
struct Wire {
  std::optional<FakeSocket> socket;
  Bot* bot = nullptr;
  std::string to_server;
  std::string to_client;
  bool is_cut = false;
};

class World {
 public:
  World(std::uint64_t seed, Planted planted, Counts& counts)
      : dice_(seed), server_(seed), planted_(planted), counts_(counts) {
    server_.settings.log->set_level(spdlog::level::off);
    server_.settings.shard_count = static_cast<ShardIndex>(1 + dice_.below(3));
    server_.settings.limits = {.queued_bytes = dice_.one_in(2) ? 1024U : 65536U,
                               .recent_matches = static_cast<std::uint32_t>(dice_.below(4)),
                               .handshake_time = 2s,
                               .heartbeat = 1s,
                               .grace = 6s,
                               .idle_time = 24h,  // So that a stuck match is found, not ended.
                               .waiting_time = 10s,
                               .recent_time = 2s};
    restart_server();
    using enum Bot::Role;
    for (const Bot::Role role : {kHost, kJoin, kJoin, kPlay, kPlay, kPlay, kWatch, kFollow}) {
      bots_.emplace_back(role, std::string(16, static_cast<char>('a' + bots_.size())), dice_,
                         rumours_);
    }
  }

  void run() {
    const std::size_t calm = 2 + dice_.below(20);
    for (std::size_t round = dice_.below(300); round > 0; --round) {
      if (dice_.one_in(calm)) cause_trouble();
      take_turns(Duration(dice_.one_in(50) ? 1000 : dice_.below(40)));
    }
    is_hostile_ = false;
    disk_ = Disk::kWorks;
    run_until_quiet();
    for (const Bot& bot : bots_) bot.require_up_to_date();

    wires_.clear();
    bots_.clear();
    for (int round = 0; round < 10; ++round) take_turns(1s);
    const Tally left = server_.tally();
    require(
        left.connections + left.channels + left.spectators + left.matches_in_memory + left.timers ==
                0 &&
            server_.shard(kLobbyShard).lobby().is_empty(),
        "nothing leaks");

    restart_server();  // Finds any match whose creation was reported lost.
    run_until_quiet();
    require(server_.store.read_index().live.empty(), "every stored match ends");
    for (const auto& [match, evidence] : rumours_.matches) audit(match, evidence, true);
  }

 private:
  void run_until_quiet() {
    int quiet_rounds = 0;
    for (int round = 0; quiet_rounds < 40; ++round) {
      require(round < 3000, "every match ends once faults stop");
      take_turns(150ms);
      quiet_rounds = server_.tally().live_matches == 0 ? quiet_rounds + 1 : 0;
    }
  }

  // While faults last, anything may be put off to a later round.
  bool is_delayed() { return is_hostile_ && dice_.one_in(3); }
  std::size_t piece_size() {
    return is_hostile_ && dice_.one_in(4) ? 1 + dice_.below(100) : std::string::npos;
  }

  void take_turns(Duration time) {
    server_.set_time(server_.now() + time);
    server_.tick();
    for (Bot& bot : bots_) {
      if (is_delayed()) continue;
      bot.act();
      if (std::ranges::count(wires_, &bot, &Wire::bot) == 0) connect(bot);
    }
    for (Wire& wire : wires_) carry(wire);
    wires_.remove_if([](const Wire& wire) { return !wire.socket && wire.bot == nullptr; });
    for (int pass = is_hostile_ ? 2 : 4; pass > 0; --pass) {
      run_shards();
      run_store();
    }
    for (auto& [match, evidence] : rumours_.matches) {
      if (std::exchange(evidence.has_news, false)) audit(match, evidence, false);
    }
  }

  void connect(Bot& bot) {
    Wire& wire = wires_.emplace_back();
    wire.bot = &bot;
    wire.socket.emplace(server_.shard(dice_.below(3)).gateway(), Peer{.is_exempt = true});
    bot.session().connected(server_.now());
  }

  static void lose_client(Wire& wire) {
    if (wire.bot != nullptr) std::exchange(wire.bot, nullptr)->session().disconnected();
  }

  void carry(Wire& wire) {
    if (wire.bot != nullptr) {
      send_from_client(wire);
      const std::size_t size =
          wire.is_cut || is_delayed() ? 0 : std::min(piece_size(), wire.to_client.size());
      auto hangup =
          size > 0 ? wire.bot->session().received(wire.to_client.substr(0, size), server_.now())
                   : std::nullopt;
      wire.to_client.erase(0, size);
      if (!hangup) hangup = wire.bot->session().tick(server_.now());
      require(!hangup || !hangup->is_final, "no client gives up");
      if (hangup || (!wire.socket && !wire.is_cut && wire.to_client.empty())) lose_client(wire);
    }
    if (!wire.socket || is_delayed()) return;
    const Session& session = wire.socket->session();
    if (!wire.is_cut && !wire.to_server.empty() && !session.is_full()) {
      const std::size_t size = piece_size();
      wire.socket->receive(wire.to_server.substr(0, size));
      wire.to_server.erase(0, size);
    }
    wire.to_client += wire.socket->take_output(piece_size());
    const bool has_client_closed = wire.bot == nullptr && !wire.is_cut && wire.to_server.empty();
    if (has_client_closed || session.is_closing()) wire.socket.reset();
  }

  void send_from_client(Wire& wire) {
    FrameReader reader(kMaxClientFrameBytes);
    reader.feed(wire.bot->session().take_output(server_.now()));
    while (const auto bytes = reader.next()) {
      v1::ClientFrame frame;
      require(parse_frame(*bytes, frame), "the client writes frames");
      append_frame(wire.to_server, frame);
      if (!is_hostile_ || !dice_.one_in(10)) continue;
      ++counts_.repeats;
      if (planted_ == Planted::kKeysRenumbered && frame.has_key()) {
        frame.mutable_key()->set_number(frame.key().number() + 1);
      }
      append_frame(wire.to_server, frame);
    }
  }

  // Between two shards order is kept, but nothing else is certain.
  void deliver(Outbox& from) {
    for (ShardIndex to = 0; to < server_.settings.shard_count; ++to) {
      if (from.for_shard(to).empty() || is_delayed()) continue;
      std::vector<ShardMessage> messages = std::exchange(from.for_shard(to), {});
      server_.shard(to).deliver(messages);
    }
  }

  void run_shards() {
    for (ShardIndex index = 0; index < server_.settings.shard_count; ++index) {
      Shard& shard = server_.shard(index);
      shard.settle();
      shard.arena().run_one_slice();
      deliver(shard.outbox());
      for (StoreMessage& message : std::exchange(shard.outbox().for_store(), {})) {
        for_store_.push_back(std::move(message));
      }
    }
  }

  void run_store() {
    for (; !for_store_.empty() && disk_ != Disk::kStalls && !is_delayed(); for_store_.pop_front()) {
      const auto* save = std::get_if<Save>(&for_store_.front());
      if (save != nullptr && planted_ == Planted::kReplyBeforeCommit) {
        uncommitted_.push_back(*save);
        answers_.to_match(save->record->id, Saved{true});
        continue;
      }
      counts_.failed_commits += save != nullptr && disk_ != Disk::kWorks ? 1 : 0;
      server_.answer(for_store_.front(), disk_, answers_);
    }
    if (!uncommitted_.empty() && !is_delayed()) {
      server_.store.save(std::exchange(uncommitted_, {}), 0);
    }
    deliver(answers_);
  }

  void cause_trouble() {
    Wire* wire = wires_.empty()
                     ? nullptr
                     : &*std::next(wires_.begin(), static_cast<int>(dice_.below(wires_.size())));
    const std::size_t kind = dice_.below(10);
    if (kind == 0) {
      ++counts_.crashes;
      restart_server();
    } else if (kind < 5) {
      disk_ = disk_ == Disk::kWorks ? static_cast<Disk>(dice_.below(4)) : Disk::kWorks;
    } else if (wire != nullptr && wire->bot != nullptr && kind == 5) {
      ++counts_.client_kills;
      std::exchange(wire->bot, nullptr)->restart();
    } else if (wire != nullptr) {
      ++counts_.drops;
      wire->is_cut = true;
      if (!dice_.one_in(4)) lose_client(*wire);
      if (dice_.one_in(2)) wire->socket.reset();
    }
  }

  void restart_server() {
    for (Wire& wire : wires_) wire.socket.reset();
    for_store_.clear();
    uncommitted_.clear();
    answers_ = Outbox(server_.settings.shard_count);
    server_.start();
  }

  // Compares what was shown with what a restart at this moment would find.
  void audit(const std::string& match, const Evidence& evidence, bool is_final) {
    const Loaded stored = server_.store.load(*parse_match_id(match));
    require(stored.record != nullptr, "each shown match survives");
    lc2::rules::ClassicModel model;
    std::string display = lc2::rules::ClassicModel::opening();
    PerSeat<std::uint32_t> numbers;
    for (const LoggedKey& logged : stored.keys) {
      const v1::Seat seat = model.board().mover() == 'X' ? v1::SEAT_X : v1::SEAT_O;
      const auto sent = evidence.keys_sent.find({seat, ++numbers[seat]});
      require(sent != evidence.keys_sent.end() && sent->second.contains(logged.key),
              "no key is applied twice");
      display += model.press(logged.key);
    }
    require(display.starts_with(evidence.display), "each shown move survives");
    if (!is_final) return;
    const Outcome& outcome = stored.record->outcome.value();
    require(!evidence.outcome || (evidence.outcome->result() == outcome.result &&
                                  evidence.outcome->reason() == outcome.reason),
            "each shown outcome survives");
    ++counts_.matches;
    counts_.played_out += outcome.reason == v1::REASON_PLAYED ? 1 : 0;
    counts_.keys += stored.keys.size();
  }

  Dice dice_;
  FakeServer server_;
  Planted planted_;
  Counts& counts_;
  Rumours rumours_;
  std::list<Bot> bots_;
  std::list<Wire> wires_;
  std::deque<StoreMessage> for_store_;
  std::vector<Save> uncommitted_;
  Outbox answers_{1};
  Disk disk_ = Disk::kWorks;
  bool is_hostile_ = true;
};

}  // namespace

std::optional<std::string> simulate(std::uint64_t seed, Planted planted, Counts& counts) try {
  World(seed, planted, counts).run();
  return std::nullopt;
} catch (const std::exception& error) {
  return error.what();
}

}  // namespace ttt::simulation
