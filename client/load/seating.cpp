#include "load/seating.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace ttt::load {
namespace {

constexpr const char* kName = "load";

// No game comes near to using it up.
v1::Clock generous_clock(const Plan& plan) {
  constexpr double kMinute = 60'000;
  v1::Clock clock;
  clock.set_initial_ms(
      static_cast<std::uint32_t>(std::clamp(200 * plan.think_ms, 10 * kMinute, 600 * kMinute)));
  clock.set_increment_ms(2'000);
  return clock;
}

// A table whose players are people, who may be remembered, and who come and go.
class PeoplesTable : public Table {
 protected:
  using Table::Table;

  struct Person {
    std::string secret;  // Empty unless they are remembered.
    std::string token;
    std::string match;
  };

  // In a large plain run, tables save memory by having none.
  std::vector<Person> people_;

  void meet_people(std::size_t count) {
    const bool are_new = people_.empty();
    people_.resize(count);
    for (std::size_t at = 0; at < count; ++at) {
      if (!are_new && !by_chance(shared_.plan.mix.leavers)) continue;
      if (!are_new) shared_.lines.replace(viewers_[at]);
      people_[at].secret = by_chance(shared_.plan.mix.remembered) ? make_secret() : "";
    }
  }

  // Fills in what Host, Join and Play have in common.
  void introduce(std::size_t player, auto& request) {
    request.set_token(client::make_token());
    request.set_name(kName);
    if (people_.empty()) return;
    people_[player].token = request.token();
    people_[player].match.clear();
    request.set_me(people_[player].secret);
  }

  // As the page and the terminal do, when a match begins.
  void on_started() override {
    for (std::size_t at = 0; at < people_.size(); ++at) {
      client::Session& session = shared_.lines.session_of(viewers_[at]);
      if (people_[at].secret.empty() || session.welcome().revision() == 0) continue;
      v1::ClientFrame question;
      question.mutable_read_rules();
      session.ask(viewers_[at].channel, question);
      question.mutable_read_record()->set_me(people_[at].secret);
      question.mutable_read_record()->set_match(people_[at].match);
      session.ask(0, question);
    }
  }
};

class Friends final : public PeoplesTable {
 public:
  Friends(Shared& shared, std::size_t index)
      : PeoplesTable(shared, index, Opponent::kOurs, shared.plan.spectators_of(index)) {}

 private:
  enum class Way : std::uint8_t { kInvite, kPairing, kRematch };

  void ask_for_seats(bool was_played_out) override {
    const Mix& mix = shared_.plan.mix;
    await_seats();
    if (was_played_out && viewers_[1].seat != v1::SEAT_UNSPECIFIED && by_chance(mix.rematches))
      return offer_rematch();
    if (mix.pairing + mix.rematches + mix.leavers + mix.remembered > 0) meet_people(2);
    way_ = by_chance(mix.pairing) ? Way::kPairing : Way::kInvite;
    has_asked_for_second_ = false;
    if (way_ == Way::kPairing) return ask_to_be_paired(0);
    v1::ClientFrame request;
    introduce(0, *request.mutable_host());
    request.mutable_host()->set_game(game_);
    if (by_chance(mix.clocks))
      *request.mutable_host()->mutable_clock() = generous_clock(shared_.plan);
    open(viewers_[0], std::move(request));
  }

  // The server pairs only those who ask for the same clock. With a clock of their own, these two
  // meet each other, and never another table's player or a real one.
  void ask_to_be_paired(std::size_t player) {
    constexpr std::uint32_t kClocksToChooseFrom = 40'000'000;
    v1::ClientFrame request;
    introduce(player, *request.mutable_play());
    request.mutable_play()->set_game(game_);
    const std::size_t own = std::hash<std::string>()(people_[0].token);
    v1::Clock& clock = *request.mutable_play()->mutable_clock() = generous_clock(shared_.plan);
    clock.set_initial_ms(clock.initial_ms() +
                         static_cast<std::uint32_t>(own % kClocksToChooseFrom));
    clock.set_increment_ms(clock.increment_ms() +
                           static_cast<std::uint32_t>(own / kClocksToChooseFrom % 10'000));
    open(viewers_[player], std::move(request));
  }

  void on_seated(Viewer& player, const v1::Opened& opened) override {
    if (!people_.empty()) people_[&player - viewers_.data()].match = opened.match();
    const bool is_first = !std::exchange(has_asked_for_second_, true);
    if (way_ == Way::kPairing) {
      if (is_first) people_[1].match.clear();
      // In a cluster, the two may wait at different matches for a moment.
      if (people_[0].match == people_[1].match) bring_spectators(opened.match(), 2);
      if (is_first) ask_to_be_paired(1);
    } else if (is_first) {
      const bool has_two_seats = way_ == Way::kRematch || !opened.invite().empty();
      if (has_two_seats && way_ == Way::kInvite) join(opened.invite());
      bring_spectators(opened.match(), has_two_seats ? 2 : 1);
    }
  }

  void join(const std::string& invite) {
    v1::ClientFrame request;
    introduce(1, *request.mutable_join());
    request.mutable_join()->set_invite(invite);
    open(viewers_[1], std::move(request));
  }

  void offer_rematch() {
    way_ = Way::kRematch;
    has_asked_for_second_ = false;
    for (Viewer& player : std::span(viewers_).first(2)) {
      player.stage = Viewer::Stage::kOfferingRematch;
      shared_.lines.session_of(player).offer_rematch(player.channel);
    }
  }

  void on_rematch(Viewer& player, const std::string& match) override {
    v1::ClientFrame request;
    request.mutable_resume()->set_match(match);
    request.mutable_resume()->set_token(people_[&player - viewers_.data()].token);
    open(player, std::move(request));
  }

  Way way_ = Way::kInvite;
  bool has_asked_for_second_ = false;
};

class Challenger final : public PeoplesTable {
 public:
  Challenger(Shared& shared, std::size_t index)
      : PeoplesTable(shared, index, Opponent::kProgram, shared.plan.spectators_of(index)) {}

 private:
  void ask_for_seats(bool /*was_played_out*/) override {
    await_seats();
    meet_people(1);
    v1::ClientFrame request;
    introduce(0, *request.mutable_host());
    request.mutable_host()->set_game(game_);
    request.mutable_host()->set_against(shared_.plan.mix.level);
    open(viewers_[0], std::move(request));
  }

  void on_seated(Viewer& /*player*/, const v1::Opened& opened) override {
    people_[0].match = opened.match();
    bring_spectators(opened.match(), 1);
  }
};

// One side of each of its matches. The event chooses the other, which is another entrant.
class Entrant final : public Table {
 public:
  Entrant(Shared& shared, std::size_t index) : Table(shared, index, Opponent::kAnotherTable, 0) {
    attendance_.set_me(make_secret());
    attendance_.set_name(kName);
    attendance_.set_wish(v1::Attend::WISH_ENTER);
  }

 private:
  void ask_for_seats(bool /*was_played_out*/) override {
    if (at_event_.channel == 0) {
      v1::ClientFrame watch;
      watch.mutable_watch()->set_match(shared_.plan.event);
      shared_.lines.open(at_event_, std::move(watch));
    } else {
      attend();
    }
  }

  void on_event() override { attend(); }

  void attend() { shared_.lines.session_of(at_event_).attend(at_event_.channel, attendance_); }

  void on_place(const v1::Place& place) override {
    if (place.match().empty() || is_in_game() ||
        std::exchange(match_, place.match()) == place.match())
      return;
    await_seats();
    v1::ClientFrame request;
    request.mutable_resume()->set_match(match_);
    request.mutable_resume()->set_token(place.token());
    open(viewers_[0], std::move(request));
  }

  Viewer at_event_{.table = this, .line = viewers_[0].line, .stage = Viewer::Stage::kAtEvent};
  v1::Attend attendance_;
  std::string match_;
};

}  // namespace

std::string make_secret() {
  const std::string token = client::make_token();
  return fmt::format("{:02x}",
                     fmt::join(std::vector<unsigned char>(token.begin(), token.end()), ""));
}

std::unique_ptr<Table> make_table(Table::Shared& shared, std::size_t index) {
  if (is_among(shared.plan.mix.computer, index)) return std::make_unique<Challenger>(shared, index);
  return std::make_unique<Friends>(shared, index);
}

std::unique_ptr<Table> make_entrant(Table::Shared& shared, std::size_t index) {
  return std::make_unique<Entrant>(shared, index);
}

}  // namespace ttt::load
