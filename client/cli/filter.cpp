// `ttt` in a pipe: the display goes to stdout, keys come from stdin, and news goes to stderr.
// With --player, the keys come from that player instead.
#include <fmt/format.h>

#include "cli/input.hpp"
#include "cli/output.hpp"
#include "cli/pilot.hpp"
#include "cli/visit.hpp"
#include "lc2/text.hpp"
#include "ttt/names.hpp"

namespace ttt::cli {
namespace {

class Filter final : public Visit {
 public:
  Filter(const Common& common, const Entry& entry) : Visit(common, entry) {
    try {
      if (entry.player) pilot_.emplace(io(), *entry.player);
    } catch (const std::runtime_error& error) {
      on_failed({error.what()});
    }
  }

 private:
  void on_opened(ChannelId id, const v1::Opened& match) override {
    Visit::on_opened(id, match);
    if (pilot_) follow_board();
    report("match", match.match());
    if (!match.invite().empty()) report("invite", match.invite());
    if (match.seat() != v1::SEAT_UNSPECIFIED) report("seat", name_of(match.seat()));
    if (!match.invite().empty() && !link().empty()) report("link", link());
    if (!upload_note().empty()) note(upload_note());
    if (common().door && saved_seat()) report("resume", resume_command());
    if (common().share_as.empty() && saved_seat() && is_upload(match.game())) note(kSourceIsOpen);
    if (common().share_as.empty()) return;
    for (const std::string& command : share_commands()) {
      fmt::print(stderr, "{}\n", lc2::printable(command));
    }
  }

  void on_update(ChannelId id, std::string_view display, const v1::State* latest) override {
    if (is_finished()) return;
    print_display(display);
    if (!display.empty()) trouble_.reset();
    if (latest != nullptr) note_absences(*latest);
    Visit::on_update(id, display, latest);
    if (latest == nullptr) return;
    if (latest->turn() != opened().seat()) planned_keys_.clear();
    if (!latest->has_outcome()) return take_key();
    report_outcome(latest->outcome());
    if (!pilots_fault_.empty()) return fail(pilots_fault_);
    finish(0);
  }

  void on_rules() override {
    if (board() == nullptr)
      return give_up("a player needs a game whose manifest describes its board");
    try {
      pilot_->sit_at(opened().game());
    } catch (const std::runtime_error& error) {
      return give_up(error.what());
    }
    take_key();
  }

  void give_up(std::string why) {
    pilots_fault_ = std::move(why);
    session().resign(channel());
  }

  void take_pilots_key() {
    if (board() == nullptr || !pilots_fault_.empty()) return;
    if (!planned_keys_.empty()) {
      session().press(channel(), planned_keys_.front());
      planned_keys_.erase(0, 1);
      return;
    }
    is_reading_ = true;
    const std::string position = board()->position_for(opened().seat());
    pilot_->think(position, [this, position](const lc2::players::Answer& answer) {
      is_reading_ = false;
      if (!answer.cell) {
        return give_up(fmt::format("the player {}, so it has resigned; it was given: {}",
                                   answer.fault, position.substr(0, position.size() - 1)));
      }
      planned_keys_ = board()->keys_for(*answer.cell);
      take_key();
    });
  }

  void on_refused(ChannelId id, const v1::Error& error) override {
    if (is_finished()) return;
    Visit::on_refused(id, error);
    if (is_finished() || error.code() == v1::ERROR_CODE_MATCH_OVER) return;
    if (std::exchange(trouble_, error.code()) != error.code()) note(error.message());
    if (!error.retry()) planned_keys_.clear();
    take_key();
  }

  void on_reconnecting(const client::Hangup& why) override {
    if (!is_finished()) note(why.reason + "; reconnecting");
    is_reconnecting_ = true;
  }

  void on_connected() override {
    Visit::on_connected();
    if (std::exchange(is_reconnecting_, false) && !is_finished()) note("reconnected");
  }

  void note_absences(const v1::State& latest) const {
    if (opened().has_event() && latest.has_first_move()) return;  // One always arrives first.
    for (const v1::Player& player : latest.players()) {
      const v1::Player* before = find_player(state(), player.seat());
      if (player.forfeit_in_ms() == 0 || (before != nullptr && before->forfeit_in_ms() > 0)) {
        continue;
      }
      note(fmt::format("{} is away, and {} in {} s", name_of(player.seat()),
                       latest.has_first_move() ? "the match ends with no result" : "forfeits",
                       (player.forfeit_in_ms() + 999) / 1000));
    }
  }

  // One byte at a time, so that what the game does not need is left for the next reader.
  void take_key() {
    if (is_reading_ || !session().can_press(channel())) return;
    if (pilot_) return take_pilots_key();
    is_reading_ = true;
    input_.read(1, [this](std::string_view key) {
      is_reading_ = false;
      if (key.empty()) {
        note("the input ended on your turn; to go on, run: " + resume_command());
        return finish(kExitOutOfInput);
      }
      if (lc2::is_space(key.front()) && !common().is_raw) return take_key();
      session().press(channel(), key.front());
    });
  }

  Input input_{io()};
  std::optional<Pilot> pilot_;
  std::string planned_keys_;  // The rest of the pilot's move.
  std::string pilots_fault_;
  std::optional<v1::ErrorCode> trouble_;  // Said once, however often it is retried.
  bool is_reading_ = false;
  bool is_reconnecting_ = false;
};

}  // namespace

Parting run_filter(const Common& common, const Entry& entry) {
  return {Filter(common, entry).run()};
}

}  // namespace ttt::cli
