#include "simulation/simulation.hpp"

#include <list>

#include "lc2/classic_model.hpp"
#include "model/assert.hpp"
#include "simulation/asker.hpp"
#include "simulation/contest.hpp"
#include "simulation/readers.hpp"

namespace ttt::simulation {
namespace {

using namespace std::chrono_literals;
using namespace server;

// One connection. Either end can be gone without the other knowing.
struct Wire {
  std::optional<FakeSocket> socket;
  Node* node = nullptr;
  Bot* bot = nullptr;
  std::string to_server;
  std::string to_client;
  bool is_cut = false;
};

class World {
 public:
  World(std::uint64_t seed, Setting setting, Counts& counts)
      : dice_(seed), servers_(dice_, setting, counts), counts_(counts) {
    using enum Bot::Role;
    for (const Bot::Role role :
         {kHost, kChallenger, kJoin, kJoin, kPlay, kPlay, kPlay, kWatch, kFollow, kScoreboard}) {
      bots_.emplace_back(role, std::string(16, static_cast<char>('a' + bots_.size())), dice_,
                         rumours_);
    }
    for (const v1::Seat seat : kSeats)
      bots_.emplace_back(kEntrant, Bot::token_of_entrant(seat), dice_, rumours_);
    if (!has_event_) return;
    for (const Bot::Role role : {kOrganiser, kContestant, kContestant})
      bots_.emplace_back(role, std::string(16, static_cast<char>('a' + bots_.size())), dice_,
                         rumours_);
  }

  void run() {
    const std::size_t calm = 2 + dice_.below(20);
    for (std::size_t round = dice_.below(300); round > 0; --round) {
      if (dice_.one_in(calm)) cause_trouble();
      take_turns(Duration(dice_.one_in(50) ? 1000 : dice_.below(40)));
    }
    dice_.is_hostile = false;
    servers_.calm_down();
    run_until_quiet();
    for (const Bot& bot : bots_) {
      bot.require_up_to_date(
          [this](const std::string& tally) { return readers_.stored_count(tally); });
    }
    asker_->require_answers();
    readers_.audit(false);
    if (has_event_) contest_.audit_standings();

    asker_.reset();
    wires_.clear();
    bots_.clear();
    for (int round = 0; round < 10; ++round) take_turns(1s);
    const Counters left = servers_.counters();
    require(left.connections + left.channels + left.spectators == 0,
            "no connection or channel leaks");
    require(left.timers == 0, "no timer leaks");
    require(left.match_bytes == 0 && left.matches_in_memory == left.damaged_matches,
            "no match leaks");
    require(left.damaged_matches == rumours_.damaged.size(),
            "each damaged match is set aside once");
    for (Node& node : servers_.nodes()) {
      const Lobby& lobby = node.server().shard(kLobbyShard).lobby();
      require(lobby.is_empty() || !lobby.damaged().empty(), "nothing leaks in the lobby");
    }

    servers_.repair();  // They were left as they were, so they now end like any other.
    for (Node& node : servers_.nodes()) {
      restart(node);  // Finds any match whose creation was reported lost.
      run_until_quiet();
    }
    require(servers_.store().read_index().live.empty(), "every stored match ends");
    for (const auto& [match, evidence] : rumours_.matches) audit(match, evidence, true);
    readers_.audit(true);
  }

 private:
  void run_until_quiet() {
    int quiet_rounds = 0;
    int unpaired_rounds = 0;
    for (int round = 0; quiet_rounds < 40; ++round) {
      require(round < 3000, "every match ends once faults stop");
      take_turns(150ms);
      const bool is_quiet =
          servers_.counters().live_matches == 0 && (!has_event_ || rumours_.final_standings);
      quiet_rounds = is_quiet ? quiet_rounds + 1 : 0;
      unpaired_rounds =
          std::ranges::count_if(bots_, &Bot::is_asking_to_be_paired) > 1 ? unpaired_rounds + 1 : 0;
      require(unpaired_rounds < 55, "two who wait to be paired are");
    }
  }

  void take_turns(Duration time) {
    servers_.pass(time);
    for (Bot& bot : bots_) {
      if (dice_.is_delayed()) continue;
      bot.act();
      if (std::ranges::count(wires_, &bot, &Wire::bot) == 0) connect(bot);
    }
    if (asker_) asker_->act();
    readers_.act();
    for (Wire& wire : wires_) carry(wire);
    wires_.remove_if([](const Wire& wire) { return !wire.socket && wire.bot == nullptr; });
    for (int pass = dice_.is_hostile ? 2 : 4; pass > 0; --pass) servers_.take_turns();
    for (auto& [match, evidence] : rumours_.matches) {
      if (std::exchange(evidence.has_news, false)) audit(match, evidence, false);
    }
    if (dice_.is_hostile) readers_.audit(false);
    contest_.audit();
  }

  void connect(Bot& bot) {
    Wire& wire = wires_.emplace_back();
    wire.bot = &bot;
    wire.node = &servers_.pick();
    wire.socket.emplace(wire.node->gateway(dice_.below(3)),
                        Peer{.network = dice_.below(2), .is_exempt = dice_.one_in(2)});
    bot.session().connected(servers_.now());
  }

  static void lose_client(Wire& wire) {
    if (wire.bot != nullptr) std::exchange(wire.bot, nullptr)->session().disconnected();
  }

  void carry(Wire& wire) {
    if (wire.bot != nullptr) {
      send_from_client(wire);
      const std::size_t size = wire.is_cut || dice_.is_delayed()
                                   ? 0
                                   : std::min(dice_.piece_size(), wire.to_client.size());
      auto hangup =
          size > 0 ? wire.bot->session().received(wire.to_client.substr(0, size), servers_.now())
                   : std::nullopt;
      wire.to_client.erase(0, size);
      if (!hangup) hangup = wire.bot->session().tick(servers_.now());
      require(!hangup || !hangup->is_final, "no client gives up");
      if (hangup || (!wire.socket && !wire.is_cut && wire.to_client.empty())) lose_client(wire);
    }
    if (!wire.socket || !wire.node->is_running() || dice_.is_delayed()) return;
    const Endpoint& session = wire.socket->endpoint();
    if (!wire.is_cut && !wire.to_server.empty() && !session.is_full()) {
      const std::size_t size = dice_.piece_size();
      wire.socket->receive(wire.to_server.substr(0, size));
      wire.to_server.erase(0, size);
    }
    wire.to_client += wire.socket->take_output(dice_.piece_size());
    const bool has_client_closed = wire.bot == nullptr && !wire.is_cut && wire.to_server.empty();
    if (has_client_closed || session.is_closing()) wire.socket.reset();
  }

  void send_from_client(Wire& wire) {
    FrameReader reader(kMaxClientFrameBytes);
    reader.feed(wire.bot->session().take_output(servers_.now()));
    while (const auto bytes = reader.next()) {
      v1::ClientFrame frame;
      require(parse_frame(*bytes, frame), "the client writes frames");
      append_frame(wire.to_server, frame);
      const bool is_renumbered = planted == Planted::kKeysRenumbered && frame.has_key();
      if (!dice_.is_hostile || !(is_renumbered || dice_.one_in(10))) continue;
      ++counts_.repeats;
      if (is_renumbered) frame.mutable_key()->set_number(frame.key().number() + 1);
      append_frame(wire.to_server, frame);
    }
  }

  void cause_trouble() {
    Wire* wire = wires_.empty()
                     ? nullptr
                     : &*std::next(wires_.begin(), static_cast<int>(dice_.below(wires_.size())));
    const std::size_t kind = dice_.below(10);
    if (kind == 0) {
      ++counts_.crashes;
      restart(servers_.pick());
    } else if (kind < 5) {
      servers_.cause_trouble();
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

  void restart(Node& node) {
    for (Wire& wire : wires_) {
      if (wire.node == &node) wire.socket.reset();
    }
    if (asker_) asker_->hang_up_on(node);
    servers_.restart(node, rumours_);
  }

  // Compares what was shown with what a restart at this moment would find.
  void audit(const std::string& match, const Evidence& evidence, bool is_final) {
    if (!is_final && rumours_.damaged.contains(match)) return;
    const Loaded stored = servers_.store().load(*parse_match_id(match));
    require(stored.record != nullptr, "each shown match survives");
    lc2::rules::ClassicModel model;
    std::string display = lc2::rules::ClassicModel::opening();
    PerSeat<std::uint32_t> numbers;
    for (const LoggedKey& logged : stored.keys) {
      const v1::Seat seat = model.board().mover() == 'X' ? v1::SEAT_X : v1::SEAT_O;
      const auto sent = evidence.keys_sent.find({seat, ++numbers[seat]});
      if (stored.record->is_program(seat)) {
        require(model.board().is_free(logged.key),
                "a program's key fits the board that it follows");
      } else {
        require(sent != evidence.keys_sent.end() && sent->second.contains(logged.key),
                "no key is applied twice");
      }
      display += model.press(logged.key);
    }
    require(display.starts_with(evidence.display), "each shown move survives");
    if (!is_final) return;
    const Outcome& outcome = stored.record->outcome.value();
    require(!evidence.outcome || (evidence.outcome->result() == outcome.result &&
                                  evidence.outcome->reason() == outcome.reason),
            "each shown outcome survives");
    require(!stored.record->is_between_programs() || outcome.reason == v1::REASON_PLAYED,
            "two programs play their match out");
    ++counts_.matches;
    counts_.played_out += outcome.reason == v1::REASON_PLAYED ? 1 : 0;
    counts_.keys += stored.keys.size();
  }

  Dice dice_;
  Servers servers_;
  Counts& counts_;
  Rumours rumours_;
  Readers readers_{dice_, servers_, rumours_, counts_};
  Contest contest_{servers_, rumours_, counts_};
  bool has_event_ = dice_.one_in(3);
  std::optional<Asker> asker_{std::in_place, dice_, servers_, rumours_, counts_};
  std::list<Bot> bots_;
  std::list<Wire> wires_;
};

}  // namespace

std::optional<std::string> simulate(std::uint64_t seed, Setting setting, Counts& counts) try {
  server::on_broken_invariant = [](const std::string& text) { throw std::logic_error(text); };
  World(seed, setting, counts).run();
  return std::nullopt;
} catch (const std::exception& error) {
  return error.what();
}

}  // namespace ttt::simulation
