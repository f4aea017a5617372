// `ttt` on a terminal: playing or watching on one steady screen.
#include <algorithm>
#include <deque>
#include <sstream>

#include <fmt/format.h>

#include "cli/identity.hpp"
#include "cli/output.hpp"
#include "cli/scene.hpp"
#include "cli/terminal.hpp"
#include "cli/visit.hpp"
#include "lc2/text.hpp"
#include "ttt/names.hpp"
#include "view/match_view.hpp"

namespace ttt::cli {
namespace {

using namespace std::chrono_literals;
using client::Clock;

constexpr char kControlR = '\x12';
constexpr char kControlT = '\x14';
constexpr std::string_view kFlowControlKeys = "\x11\x13";  // Meant for the terminal, not the game.
constexpr auto kRedrawPeriod = 100ms;
constexpr auto kNoticeableWait = 300ms;
constexpr auto kLongWait = 10s;  // For an opponent.
constexpr auto kNoticeTime = 3s;
constexpr auto kPauseBetweenMatches = 3s;
constexpr std::size_t kMostKeysTypedAhead = 64;

class Screen final : public Visit {
 public:
  Screen(const Common& common, Entry entry, bool is_following)
      : Visit(common, std::move(entry)), is_following_(is_following) {}

  Parting::Wish wish() const { return wish_; }

  // Gives the terminal back, leaving the last board in its history.
  void sign_off() {
    if (!terminal_) return;
    terminal_.reset();
    if (opened().match().empty() || wish_ == Parting::Wish::kToPlayTheLc2) return;
    for (const std::string& line : display_.view(80, 24)) print_display(line + '\n');
    if (state().has_outcome()) {
      if (saved_seat() && state().rematch().empty()) saved_seat()->remove();
      report("match", opened().match());
      report_outcome(state().outcome());
    } else if (is_seated() && common().share_as.empty()) {
      const bool was_queueing = state().phase() == v1::PHASE_WAITING && opened().invite().empty();
      note(fmt::format("{}; to go on, run: {}",
                       was_queueing ? "nobody is paired with you while you are away"
                                    : "your seat is kept for a while",
                       resume_command()));
    }
  }

 private:
  bool is_seated() const { return opened().seat() != v1::SEAT_UNSPECIFIED; }
  view::MatchView seen() const { return view::view_of(opened(), state(), state_age()); }
  bool is_own_turn() const { return seen().is_your_turn; }
  bool can_offer_rematch() const { return seen().can_offer_rematch && !is_offline_; }

  bool can_call_off() const { return state().phase() == v1::PHASE_WAITING || seen().can_call_off; }

  bool can_play_lc2_instead() const {
    return is_seated() && state().phase() == v1::PHASE_WAITING && opened().invite().empty() &&
           opened().has_rules() && (!rules() || board() != nullptr);
  }

  bool is_asked_for_rematch() const {
    return can_offer_rematch() &&
           find_player(state(), opponent_of(opened().seat()))->wants_rematch();
  }

  // The terminal is taken only once there is something to show, so an early error is a plain line.
  void take_terminal() {
    if (terminal_ || is_finished()) return;
    // Under the board, so that it is still there if the connection is cut.
    if (common().door && is_seated()) note("to come back, run: " + resume_command());
    terminal_.emplace(
        io(),
        Terminal::Handlers{.on_key = [this](const lc2::KeyPress& key) { on_key(key); },
                           .redraw = [this] { redraw(); },
                           .on_interrupt =
                               [this] {
                                 wish_ = Parting::Wish::kToStop;
                                 finish(state().has_outcome() || !is_seated() ? 0
                                                                              : kExitInterrupted);
                               }},
        common().idle_limit());
    tick();
  }

  void tick() {
    if (is_following_ && state().has_outcome() &&
        Clock::now() >= ended_at_ + kPauseBetweenMatches) {
      watch("");
    }
    if (is_attending_event() && state().has_outcome() &&
        Clock::now() >= ended_at_ + kPauseBetweenMatches)
      finish(0);
    redraw();
    timer_.expires_after(kRedrawPeriod);
    timer_.async_wait([this](boost::system::error_code error) {
      if (!error) tick();
    });
  }

  void on_opened(ChannelId id, const v1::Opened& match) override {
    Visit::on_opened(id, match);
    follow_board();
  }

  void on_rules() override { redraw(); }

  void ask_for_rivalry(const v1::State& latest) {
    const v1::Player* own = find_player(latest, opened().seat());
    if (own == nullptr || !own->has_tag() || latest.players_size() < 2) return;
    if (std::exchange(rivalry_match_, opened().match()) == opened().match()) return;
    rivalry_.Clear();
    v1::ClientFrame question;
    question.mutable_read_record()->set_me(secret_);
    question.mutable_read_record()->set_match(opened().match());
    if (!secret_.empty()) session().ask(0, std::move(question));
  }

  void on_answer(ChannelId id, const v1::ServerFrame& answer) override {
    if (answer.has_record()) rivalry_ = answer.record();
    Visit::on_answer(id, answer);
  }

  void on_connected() override {
    Visit::on_connected();
    link_trouble_.clear();
    if (is_following_) take_terminal();
  }

  void on_reconnecting(const client::Hangup& why) override {
    link_trouble_ = view::as_sentence(why.reason) + " Reconnecting...";
    if (!stalled_at_) stalled_at_ = Clock::now();
  }

  void on_failed(const client::Hangup& why) override {
    if (!state().has_outcome() || is_following_) return Visit::on_failed(why);
    is_offline_ = true;  // The result stays on show.
  }

  void on_update(ChannelId id, std::string_view display, const v1::State* latest) override {
    display_.write(display);
    if (latest == nullptr) return Visit::on_update(id, display, latest);
    state_at_ = Clock::now();
    if (session().can_press(id) || latest->turn() != opened().seat()) settle_key();
    if (!sending_) stalled_at_.reset();
    if (terminal_ && deserves_the_bell(*latest)) Terminal::ring();
    if (!state().has_outcome()) ended_at_ = state_at_;
    if (!display.empty() || latest->phase() != state().phase()) notice_until_ = {};
    if (latest->has_outcome()) is_confirming_ = false;
    // Help must not hide a move or a result.
    if (terminal_ && (latest->phase() != state().phase() || latest->turn() != state().turn()))
      shows_help_ = false;
    Visit::on_update(id, display, latest);
    ask_for_rivalry(*latest);
    // A player who quits with no opponent has nothing to stay for.
    const bool has_quit =
        latest->outcome().reason() == v1::REASON_QUIT && latest->players_size() == 1;
    if (has_quit && is_seated()) return finish(0);
    if (latest->players_size() == 2) wish_ = Parting::Wish::kNone;  // Someone came just in time.
    if (!latest->rematch().empty() && (is_seated() || was_live_)) {
      return go_to_rematch(latest->rematch());
    }
    was_live_ |= !latest->has_outcome();
    press_typed_keys();
    take_terminal();
    redraw();
  }

  void on_refused(ChannelId id, const v1::Error& error) override {
    using enum view::RefusalView::Effect;
    if (id == 0) return;  // The match can do without the record.
    const auto [effect, text] = view::view_of(error, state());
    if (effect == kDeadEnd) return Visit::on_refused(id, error);
    is_offline_ |= effect == kDetached;
    if (effect != kNotice) return;
    if (!error.retry()) settle_key();
    show_notice(text);
    press_typed_keys();
    take_terminal();
  }

  // They are printed before the terminal is taken, and so would not be seen until the end.
  void on_warnings(ChannelId id, const v1::Warnings& warnings) override {
    if (!terminal_) Visit::on_warnings(id, warnings);
    warnings_.clear();
    std::istringstream lines(warnings.text());
    for (std::string line; std::getline(lines, line);) {
      if (line.find(": warning: ") != std::string::npos) warnings_.push_back(line);
    }
    shows_help_ = !warnings_.empty();
  }

  // The player may be in another window.
  bool deserves_the_bell(const v1::State& latest) const {
    const v1::Player* other = find_player(latest, opponent_of(opened().seat()));
    if (!is_seated() || other == nullptr) return false;
    const v1::Player* before = find_player(state(), other->seat());
    return (latest.turn() == opened().seat() && !is_own_turn()) || before == nullptr ||
           (other->wants_rematch() && !before->wants_rematch());
  }

  void watch(const std::string& match) {
    v1::ClientFrame request;
    request.mutable_watch()->set_match(match);
    is_offline_ = false;
    display_ = {};
    move_to(std::move(request));
  }

  void go_to_rematch(const std::string& match) {
    if (!is_seated()) return watch(match);
    v1::ClientFrame request;
    request.mutable_resume()->set_token(saved_seat()->fields.token());
    request.mutable_resume()->set_match(match);
    display_ = {};
    move_to(std::move(request));
  }

  void on_key(const lc2::KeyPress& press) {
    if (std::exchange(shows_help_, false)) return;
    if (press.kind == lc2::KeyPress::Kind::kPaste)
      return show_notice("What is pasted is not played.");
    if (press.character == kControlT && !opened().match().empty()) {
      shows_help_ = true;
      return;
    }
    if (press.kind != lc2::KeyPress::Kind::kCharacter) return point(press);
    if (kFlowControlKeys.find(press.character) != std::string_view::npos) return;
    const char letter = lc2::to_lower(press.character);
    notice_until_ = {};
    if (is_seated() && !state().has_outcome()) return on_players_key(press.character);
    if (letter == 'q' && is_attending_event()) wish_ = Parting::Wish::kToStop;
    if (letter == 'q' || (letter == '\n' && is_attending_event())) return finish(0);
    if (letter == 'r' && can_offer_rematch()) {
      saved_seat()->save();
      return session().offer_rematch(channel());
    }
    if (!is_seated() && !state().has_outcome()) show_notice("You are watching, not playing.");
  }

  void point(const lc2::KeyPress& press) {
    using enum lc2::KeyPress::Kind;
    if (!is_seated() || state().phase() != v1::PHASE_PLAYING || is_confirming_) return;
    if (press.kind >= kLeft && press.kind <= kDown)
      cursor_ = square_beyond(squares_, cursor_, press.kind);
    const std::optional<std::string> clicked =
        press.kind == kClick ? square_clicked(squares_, press) : std::nullopt;
    if (clicked) play_square(*clicked);
  }

  // The second click of a double click is not a second move.
  void play_square(std::string_view keys) {
    if (sending_ && is_own_turn()) return;
    for (const char key : keys) on_players_key(key);
  }

  // A server of version 0.1 does not say which they are.
  bool gives_up(char key) const {
    const std::string keys = opened().has_quit_keys() ? opened().quit_keys() : "qQ";
    return state().players_size() == 2 && keys.find(key) != std::string::npos;
  }

  void on_players_key(char key) {
    if (cursor_ && (key == '\n' || key == ' ')) {
      const std::string keys = *std::exchange(cursor_, std::nullopt);
      return play_square(keys);
    }
    const bool is_waiting = state().phase() == v1::PHASE_WAITING;
    const char letter = lc2::to_lower(key);
    if (std::exchange(is_confirming_, false)) {
      if (letter != 'y') return;
      session().resign(channel());
      show_notice("Resigning...");
    } else if (can_call_off() && (letter == 'q' || key == kControlR)) {
      if (!is_attending_event()) wish_ = Parting::Wish::kToStop;
      session().call_off(channel());
    } else if (can_play_lc2_instead() && letter == 'l') {
      wish_ = Parting::Wish::kToPlayTheLc2;
      session().call_off(channel());
    } else if (key == kControlR || gives_up(key) || (letter == 'q' && !is_own_turn())) {
      is_confirming_ = true;
    } else if (!is_own_turn()) {
      show_notice(is_waiting ? "The match starts when your opponent arrives."
                             : "It is not your turn.");
    } else if (typed_.size() < kMostKeysTypedAhead && !(sending_ && is_waiting_long())) {
      // Behind a stalled key, it would be played blind.
      typed_.push_back(key);
      press_typed_keys();
    }
  }

  // Keys typed before the last was answered go through only if the seat keeps the keyboard.
  void press_typed_keys() {
    if (!is_own_turn()) typed_.clear();
    if (typed_.empty() || !session().can_press(channel())) return;
    session().press(channel(), typed_.front());
    sending_ = typed_.front();
    cursor_.reset();
    if (!stalled_at_) stalled_at_ = Clock::now();
    typed_.pop_front();
  }

  void settle_key() {
    if (std::exchange(sending_, std::nullopt)) stalled_at_.reset();
  }

  bool is_waiting_long() const {
    return stalled_at_ && Clock::now() - *stalled_at_ >= kNoticeableWait;
  }

  void show_notice(std::string text) {
    notice_ = std::move(text);
    notice_until_ = Clock::now() + kNoticeTime;
  }

  std::string status() const {
    if (is_confirming_) return "Resign? Press y to give up, or any other key to play on.";
    if (Clock::now() < notice_until_) return notice_;
    if (sending_ && is_waiting_long()) return "Sending your move... " + link_trouble_;
    if (!link_trouble_.empty() && !state().has_outcome()) return link_trouble_;
    const view::MatchView view = seen();
    if (can_play_lc2_instead() && Clock::now() >= began_at_ + kLongWait)
      return view.status + " Nobody has come yet; press l to play the LC-2 instead.";
    return view.prospect.empty() || is_offline_ ? view.status : view.status + ' ' + view.prospect;
  }

  std::vector<std::string> keys() const {
    if (!is_seated()) return {"q stop watching"};
    if (state().has_outcome() && is_attending_event())
      return {"Enter next match", "q leave the event"};
    if (state().has_outcome() && can_offer_rematch()) return {"r rematch", "q leave"};
    if (state().has_outcome()) return {"q leave"};
    const std::string leave = "Ctrl-C leave for now";
    if (can_play_lc2_instead()) return {"q call it off", "l play the LC-2", leave};
    if (can_call_off()) return {"q call it off", leave};
    if (cursor_) return {"Enter takes the square", leave};
    if (state().players_size() == 1) return {leave};
    if (squares_.empty()) return {"Ctrl-R resign", leave};
    const bool has_nine = board() == nullptr || board()->cells().size() == 9;
    return {has_nine ? "1-9, arrows or a click" : "Keys, arrows or a click",
            gives_up('q') ? "q resign" : "Ctrl-R resign", leave};
  }

  // The server's clocks are unknown while it is out of reach, so they stand still.
  std::chrono::milliseconds state_age() const {
    return std::chrono::duration_cast<std::chrono::milliseconds>(
        std::max(stalled_at_.value_or(Clock::now()), state_at_) - state_at_);
  }

  bool is_before_first_move() const {
    const auto has_not_moved = [&](const v1::Player& each) {
      return each.next_key() == 1 && (!is_seated() || each.seat() == opened().seat());
    };
    return !state().has_outcome() && std::ranges::any_of(state().players(), has_not_moved);
  }

  void redraw() {
    if (!terminal_) return;
    const bool can_move = is_own_turn() && !sending_;
    Scene scene{.opened = opened(),
                .state = state(),
                .state_age = state_age(),
                .display = display_,
                .status = status(),
                .is_urgent = (can_move || is_asked_for_rematch()) && link_trouble_.empty(),
                .warnings = warnings_,
                .keys = keys(),
                .shows_help = shows_help_,
                .marked = sending_ ? std::string{*sending_} : cursor_,
                .board = board(),
                .rules = rules() ? lc2::printable(rules()->text()) : "",
                .is_new = is_before_first_move(),
                .rivalry = view::describe_rivalry(rivalry_, opened(), state())};
    if (!opened().match().empty()) {
      scene.keys.emplace_back("Ctrl-T help");
      if (is_seated() || shows_help_) scene.commands = share_commands();
      if (!upload_note().empty()) scene.commands.push_back(view::as_sentence(upload_note()));
    }
    const std::string frame = draw(scene, Terminal::look(), &squares_);
    const char* title = is_asked_for_rematch() ? "A rematch? - ttt" : "ttt";
    terminal_->show(frame, can_move ? "Your move - ttt" : title,
                    is_own_turn() && !squares_.empty() && !shows_help_);
  }

  std::optional<Terminal> terminal_;
  boost::asio::steady_timer timer_{io()};
  DisplayPane display_;
  std::deque<char> typed_;
  std::vector<Square> squares_;
  std::optional<std::string> cursor_;
  std::optional<char> sending_;
  std::optional<Clock::time_point> stalled_at_;  // When that key went, or the link did.
  std::string secret_ = secret_if_any(common());
  std::string rivalry_match_;  // The match for which `rivalry_` was asked.
  v1::Record rivalry_;
  std::string link_trouble_;
  std::vector<std::string> warnings_;
  std::string notice_;
  Clock::time_point notice_until_;
  Clock::time_point state_at_;
  Clock::time_point began_at_ = Clock::now();
  Clock::time_point ended_at_;
  Parting::Wish wish_ = Parting::Wish::kNone;
  bool is_following_;
  bool was_live_ = false;
  bool is_confirming_ = false;
  bool shows_help_ = false;
  bool is_offline_ = false;
};

}  // namespace

Parting run_screen(const Common& common, Entry entry) {
  const bool is_following = entry.request.has_watch() && entry.request.watch().match().empty();
  Screen screen(common, std::move(entry), is_following);
  try {
    const int exit_code = screen.run();
    screen.sign_off();
    return {exit_code, screen.wish()};
  } catch (const IdleTooLong&) {
    screen.sign_off();
    throw;
  }
}

}  // namespace ttt::cli
