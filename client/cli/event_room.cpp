// `ttt event join` and `ttt event watch`: following an event's standings, and waiting there for the
// next match.
#include <fmt/format.h>

#include "cli/event_scene.hpp"
#include "cli/events.hpp"
#include "cli/identity.hpp"
#include "cli/output.hpp"
#include "cli/pilot.hpp"
#include "cli/terminal.hpp"
#include "cli/visit.hpp"
#include "lc2/text.hpp"
#include "view/match_view.hpp"

namespace ttt::cli {
namespace {

using namespace std::chrono_literals;

// What lasts from one wait to the next.
struct Attendance {
  std::string event;
  v1::Attend request;
  bool is_playing = false;
  bool has_screen = false;
  bool has_joined = false;
  std::string last_match;
};

class Room final : public Errand {
 public:
  Room(const Common& common, Attendance& attendance) : Errand(common), attendance_(attendance) {
    v1::ClientFrame opening;
    opening.mutable_watch()->set_match(attendance.event);
    channel_ = session().open(std::move(opening));
    if (!attendance.request.me().empty()) session().attend(channel_, attendance.request);
  }

  bool has_match() const {
    return attendance_.is_playing && !place_.match().empty() &&
           place_.match() != attendance_.last_match;
  }
  const v1::Place& place() const { return place_; }

  // Gives the terminal back, leaving the standings in its history.
  void sign_off() {
    const bool had_terminal = terminal_.has_value();
    terminal_.reset();
    if (has_match()) return;
    if (had_terminal) print_result(to_columns(table_of_standings(event_)));
    if (attendance_.is_playing && place_.has_standing() && !place_.removed())
      note(describe_place(place_.standing(), event_));
  }

 private:
  bool is_over() const { return event_.phase() == v1::PHASE_FINISHED; }

  void on_connected() override {
    require_revision("events");
    link_trouble_.clear();
  }

  void on_reconnecting(const client::Hangup& why) override {
    link_trouble_ = view::as_sentence(why.reason) + " Reconnecting...";
    if (!terminal_) note(why.reason + "; reconnecting");
  }

  void on_refused(ChannelId channel, const v1::Error& error) override {
    if (error.retry()) return;  // An event is worth waiting for, however long its node is away.
    if (!terminal_ || error.scope() != v1::SCOPE_REQUEST) return Errand::on_refused(channel, error);
    notice_ = view::as_sentence(error.message());
  }

  void on_opened(ChannelId /*channel*/, const v1::Opened& opened) override {
    attendance_.event = opened.match();
    servers_epoch_ = client::Clock::now() - opened.now_unix_ms() * 1ms;
  }

  void on_update(ChannelId /*channel*/, std::string_view /*display*/,
                 const v1::State* state) override {
    if (state == nullptr || is_finished()) return;
    event_ = state->event();
    if (!attendance_.has_screen && !attendance_.is_playing) print_standings();
    // The rank that was last given may be out of date.
    if (is_over() && has_place_ && !std::exchange(has_asked_at_end_, true)) {
      has_place_ = false;
      return wish(v1::Attend::WISH_UNSPECIFIED);
    }
    carry_on();
  }

  void on_answer(ChannelId /*channel*/, const v1::ServerFrame& answer) override {
    if (is_finished() || (std::exchange(is_organising_, false) && !answer.place().has_standing()))
      return;
    const bool was_paused = place_.standing().paused();
    place_ = answer.place();
    has_place_ = true;
    if (!attendance_.is_playing) return carry_on();
    if (place_.removed()) return fail("the organiser has removed you from this event");
    if (place_.displaced()) {
      return fail(
          attendance_.request.bot()
              ? "a bot of the same name has taken this one's place; give each its own --name"
              : "you have joined this event somewhere else, so your matches open there");
    }
    if (!std::exchange(attendance_.has_joined, true) && !attendance_.has_screen)
      report("joined", attendance_.event);
    if (place_.standing().paused() && !was_paused && !attendance_.has_screen) {
      // A program that missed a match was only cut off, and is plainly here now.
      if (attendance_.request.bot()) return wish(v1::Attend::WISH_ENTER);
      note("you did not make a first move, so you are paused; join again to return");
    }
    carry_on();
  }

  void carry_on() {
    if (!has_place_ && !attendance_.request.me().empty()) return;
    if (has_match() || (is_over() && !attendance_.has_screen)) return finish(0);
    if (attendance_.has_screen && !terminal_) take_terminal();
    redraw();
  }

  void print_standings() {
    const std::string table = to_columns(table_of_standings(event_));
    if (table != printed_) print_result((printed_.empty() ? "" : "\n") + table);
    printed_ = table;
  }

  void wish(v1::Attend::Wish wish) {
    v1::Attend request = attendance_.request;
    request.set_wish(wish);
    session().attend(channel_, std::move(request));
  }

  void organise(v1::Organise::Action action) {
    v1::ClientFrame order;
    order.mutable_organise()->set_me(attendance_.request.me());
    order.mutable_organise()->set_action(action);
    is_organising_ = true;
    session().ask(channel_, std::move(order));
  }

  void take_terminal() {
    const auto leave = [this] {
      finish(attendance_.is_playing && !is_over() ? kExitInterrupted : 0);
    };
    terminal_.emplace(
        io(),
        Terminal::Handlers{.on_key = [this](const lc2::KeyPress& key) { on_key(key); },
                           .redraw = [this] { redraw(); },
                           .on_interrupt = leave},
        common().idle_limit());
    tick();
  }

  void tick() {
    redraw();
    timer_.expires_after(250ms);
    timer_.async_wait([this](boost::system::error_code error) {
      if (!error) tick();
    });
  }

  void on_key(const lc2::KeyPress& press) {
    const char letter =
        press.kind == lc2::KeyPress::Kind::kCharacter ? lc2::to_lower(press.character) : '\0';
    notice_.clear();
    if (std::exchange(is_confirming_end_, false)) {
      if (letter == 'y') organise(v1::Organise::ACTION_END);
    } else if (letter == 'q') {
      finish(0);
    } else if (letter == 'p' && attendance_.is_playing) {
      wish(place_.standing().paused() ? v1::Attend::WISH_ENTER : v1::Attend::WISH_PAUSE);
    } else if (letter == 's' && place_.organiser()) {
      organise(v1::Organise::ACTION_START);
    } else if (letter == 'e' && place_.organiser()) {
      is_confirming_end_ = !is_over();
    }
  }

  std::string status() const {
    if (is_confirming_end_) return "End the event for everyone? Press y to end it.";
    if (!notice_.empty()) return notice_;
    if (!link_trouble_.empty() && !is_over()) return link_trouble_;
    if (is_over())
      return "The event is over. " +
             (place_.standing().rank() > 0 ? describe_place(place_.standing(), event_) : "");
    if (!event_.trouble().empty())
      return view::as_sentence("no match can start: " + event_.trouble());
    if (!attendance_.is_playing) return "";
    if (place_.standing().paused()) return "You are paused. Press p to play again.";
    return event_.phase() == v1::PHASE_WAITING
               ? "You are in. Your first match opens when the event starts."
               : "Waiting for your next match...";
  }

  std::vector<std::string> keys() const {
    std::vector<std::string> keys;
    if (place_.organiser() && event_.phase() == v1::PHASE_WAITING) keys.emplace_back("s start");
    if (attendance_.is_playing && !is_over())
      keys.emplace_back(place_.standing().paused() ? "p play" : "p pause");
    if (place_.organiser() && !is_over()) keys.emplace_back("e end");
    keys.emplace_back("q leave");
    return keys;
  }

  void redraw() {
    if (!terminal_) return;
    const auto time_left = servers_epoch_ + event_.ends_unix_ms() * 1ms - client::Clock::now();
    EventScene scene{event_,   place_, std::chrono::ceil<std::chrono::milliseconds>(time_left),
                     status(), {},     keys()};
    if (const std::string page = page_url(); !page.empty())
      scene.commands.push_back("Browser:  " + page + "#/event/" + attendance_.event);
    if (!is_over())
      scene.commands.push_back("To enter: " + command_for("event join " + attendance_.event));
    terminal_->show(draw(scene, Terminal::look()), "ttt");
  }

  Attendance& attendance_;
  ChannelId channel_ = 0;
  v1::Event event_;
  v1::Place place_;
  std::optional<Terminal> terminal_;
  boost::asio::steady_timer timer_{io()};
  client::Clock::time_point servers_epoch_;  // When the server's clock read 0, by our own.
  std::string printed_;
  std::string notice_;
  std::string link_trouble_;
  bool has_place_ = false;
  bool has_asked_at_end_ = false;
  bool is_organising_ = false;
  bool is_confirming_end_ = false;
};

// Returns the exit code, and the player's place if they have been given a match.
std::pair<int, std::optional<v1::Place>> wait_in_room(const Common& common,
                                                      Attendance& attendance) {
  Room room(common, attendance);
  const int exit_code = room.run();
  room.sign_off();
  return {exit_code, room.has_match() ? std::optional(room.place()) : std::nullopt};
}

std::string way_back_for(const Arguments& arguments) {
  const Common& common = arguments.common;
  const std::string join = "event join " + lc2::shell_word(arguments.subject);
  if (common.door)
    return fmt::format("{} use {} {}", common.door->command, common.door->secret, join);
  return lc2::shell_word(common.program) + ' ' + join +
         options_to_reach(common.servers_or_default(), common);
}

}  // namespace

int watch_event(const Arguments& arguments) {
  Attendance attendance{.event = arguments.subject, .has_screen = is_interactive()};
  if (attendance.has_screen) attendance.request.set_me(secret_if_any(arguments.common));
  return wait_in_room(arguments.common, attendance).first;
}

int attend_event(const Arguments& arguments) {
  Common common = arguments.common;
  std::optional<lc2::players::NamedPlayer> player;
  if (!arguments.player.empty()) {
    boost::asio::io_context unused;
    Pilot(unused,
          player.emplace(arguments.player));  // Throws now, and not in a match, if it cannot start.
  }
  Attendance attendance{
      .event = arguments.subject, .is_playing = true, .has_screen = is_interactive() && !player};
  attendance.request.set_me(Identity(common).establish());
  attendance.request.set_name(lc2::printable(arguments.name));
  attendance.request.set_bot(player.has_value());
  attendance.request.set_wish(v1::Attend::WISH_ENTER);
  const std::string way_back = way_back_for(arguments);
  if (common.door) note("to come back, run (keep it secret): " + way_back);

  for (;;) {
    const auto [exit_code, place] = wait_in_room(common, attendance);
    if (!place) return exit_code;
    common.is_returning = true;
    attendance.request.set_wish(v1::Attend::WISH_NEXT);
    attendance.last_match = place->match();

    Entry entry{.player = player, .way_back = way_back};
    entry.request.mutable_resume()->set_match(place->match());
    entry.request.mutable_resume()->set_token(place->token());
    const Parting parting =
        attendance.has_screen ? run_screen(common, std::move(entry)) : run_filter(common, entry);
    if (parting.exit_code != 0 || parting.wish == Parting::Wish::kToStop) return parting.exit_code;
  }
}

}  // namespace ttt::cli
