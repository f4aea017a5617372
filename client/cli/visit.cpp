#include "cli/visit.hpp"

#include <fmt/format.h>

#include "cli/output.hpp"
#include "lc2/text.hpp"
#include "ttt/client/servers.hpp"
#include "ttt/names.hpp"
#include "ttt/url.hpp"

namespace ttt::cli {
namespace {

using lc2::shell_word;

std::chrono::seconds patience_of(const Common& common) {
  constexpr std::uint32_t kMostSeconds = 10;
  return std::chrono::seconds(std::min(common.retry_seconds, kMostSeconds));
}

client::Dialer make_dialer(const Common& common) {
  client::Dialer dialer = client::dialer_for(common.servers_or_default());
  dialer.give_up_after = std::chrono::seconds(common.retry_seconds);
  dialer.patience_at_first = patience_of(common);
  dialer.is_returning = common.is_returning;
  if (common.tls) dialer.use_tls(common.ca_file);
  if (common.door) dialer.forwarded_for = common.door->visitor;
  return dialer;
}

}  // namespace

std::string options_to_reach(const std::string& servers, const Common& common) {
  std::string options = " --server " + shell_word(servers);
  if (common.tls) options += " --tls";
  if (common.tls && !common.ca_file.empty()) options += " --ca " + shell_word(common.ca_file);
  return options;
}

Errand::Errand(const Common& common) : common_(common), dialer_(make_dialer(common)) {}

std::optional<std::string> Errand::page_reached() const {
  const client::Page* page = connection_.page();
  if (page == nullptr) return std::nullopt;
  return fmt::format("{}://{}{}", dialer_.tls ? "https" : "http", page->authority, page->path);
}

std::string Errand::page_url() const {
  const v1::Welcome& welcome = session().welcome();
  std::string page = common_.share_as.empty() && !common_.door
                         ? page_reached().value_or(welcome.page_url())
                         : welcome.page_url();
  const Address reached = common_.share_as.empty() ? server() : parse_address(common_.share_as);
  // A page that is served only on another machine's loopback is of no use from here.
  if (const auto url = parse_url(page);
      url && is_loopback(url->address.host) && (common_.door || !is_loopback(reached.host))) {
    return "";
  }
  if (!page.empty() || welcome.page_port() == 0 || common_.door) return page;
  return fmt::format("{}://{}/", common_.tls ? "https" : "http",
                     to_string({reached.host, static_cast<std::uint16_t>(welcome.page_port())}));
}

std::string Errand::command_for(const std::string& words) const {
  if (common_.door) return common_.door->command + ' ' + words;
  const std::string servers =
      common_.share_as.empty() ? page_reached().value_or(to_string(server())) : common_.share_as;
  return shell_word(common_.program) + ' ' + words + options_to_reach(servers, common_);
}

void Errand::require_revision(std::string_view what) {
  if (session().welcome().revision() > 0) return;
  on_failed({fmt::format("this server is too old for {}; its operator can upgrade it", what)});
}

void Errand::run_again() {
  io_.restart();
  failure_.reset();
  run();
}

int Errand::run() {
  io_.run();
  if (failure_) throw std::runtime_error(*failure_);
  return exit_code_;
}

void Errand::finish(int exit_code) {
  if (!is_finished()) exit_code_ = exit_code;
  io_.stop();
}

void Errand::fail(std::string message) {
  if (!is_finished()) failure_ = std::move(message);
  io_.stop();
}

void Errand::on_failed(const client::Hangup& why) {
  fail(why.cause && !common_.door
           ? why.reason +
                 "; start a server with 'ttt-server' or './dev play', or name one with --server"
           : why.reason);
}

void Errand::on_refused(ChannelId /*channel*/, const v1::Error& error) {
  if (error.retry()) return wait_out(error.message());
  if (error.code() != v1::ERROR_CODE_BAD_PROGRAM || error.message().find('\n') == std::string::npos)
    return fail(error.message());
  print_messages(error.message());
  fail("the server could not assemble the program");
}

void Errand::on_reconnecting(const client::Hangup& why) {
  if (why.code == v1::ERROR_CODE_STORE_UNAVAILABLE) wait_out(why.reason);
}

void Errand::wait_out(const std::string& trouble) {
  if (std::exchange(is_waiting_out_, true)) return;
  patience_.expires_after(patience_of(common_));
  patience_.async_wait([this, trouble](boost::system::error_code error) {
    if (!error && is_waiting_out_) fail(trouble);
  });
}

void Errand::note_progress() {
  is_waiting_out_ = false;
}

Visit::Visit(const Common& common, Entry entry)
    : Errand(common),
      seat_(std::move(entry.seat)),
      upload_note_(std::move(entry.upload_note)),
      way_back_(std::move(entry.way_back)),
      needs_bots_(entry.player || entry.request.host().open() ||
                  !entry.request.host().against().empty()),
      may_hold_seat_(entry.request.has_resume()) {
  if (seat_) seat_->save();  // First, so that a lost reply loses nothing.
  session().set_upload(std::move(entry.upload));
  channel_ = session().open(std::move(entry.request));
}

void Visit::move_to(v1::ClientFrame request) {
  session().leave(channel_);
  opened_.Clear();
  state_.Clear();
  rules_.reset();
  board_.reset();
  unread_.reset();
  channel_ = session().open(std::move(request));
}

void Visit::follow_board() {
  if (rules_ || unread_) return;
  if (!opened_.has_rules()) {
    rules_.emplace();
    return on_rules();
  }
  unread_.emplace();
  v1::ClientFrame question;
  question.mutable_read_rules();
  session().ask(channel_, std::move(question));
}

void Visit::on_answer(ChannelId /*channel*/, const v1::ServerFrame& answer) {
  if (!answer.has_rules() || !unread_) return;
  rules_ = answer.rules();
  board_ = reader_for(*rules_);
  if (board_) board_->read(*unread_);
  unread_.reset();
  on_rules();
}

void Visit::on_connected() {
  if (needs_bots_) require_revision("bots and open seats");
}

void Visit::on_opened(ChannelId /*channel*/, const v1::Opened& opened) {
  opened_ = opened;
  if (!seat_) return;
  may_hold_seat_ = true;
  seat_->fields.set_match(opened.match());
  seat_->fields.set_game(opened.game());
  seat_->fields.set_seat(std::string(name_of(opened.seat())));
  seat_->save();
}

void Visit::on_update(ChannelId /*channel*/, std::string_view display, const v1::State* state) {
  if (board_) board_->read(display);
  if (unread_) *unread_ += display;
  if (state == nullptr) return;
  if (seat_ && state->has_outcome() && !state_.has_outcome()) seat_->remove();
  state_ = *state;
}

void Visit::on_refused(ChannelId channel, const v1::Error& error) {
  if (error.retry() || error.scope() != v1::SCOPE_CHANNEL) return;
  if (seat_ && seat_->fields.match().empty()) seat_->remove();
  Errand::on_refused(channel, error);
}

void Errand::on_warnings(ChannelId /*channel*/, const v1::Warnings& warnings) {
  print_messages(warnings.text());
}

void Visit::on_failed(const client::Hangup& why) {
  if (seat_ && !may_hold_seat_) seat_->remove();
  Errand::on_failed(why);
}

std::vector<std::string> Visit::share_commands() const {
  std::vector<std::string> commands;
  const bool is_started = state_.phase() >= v1::PHASE_PLAYING;
  if (!opened_.invite().empty() && !is_started) {
    commands.push_back("To join:  " + command_for("join " + shell_word(opened_.invite())));
  }
  if (common().door && seat_)
    commands.push_back("To come back (keep it secret): " + resume_command());
  commands.push_back("To watch: " + command_for("watch " + shell_word(opened_.match())));
  if (const std::string url = link(); !url.empty()) commands.push_back("Browser:  " + url);
  if (is_upload(opened_.game())) commands.emplace_back(kSourceIsOpen);
  if (!common().share_note.empty() && !is_started) commands.push_back(common().share_note);
  return commands;
}

std::string Visit::link() const {
  const std::string page = page_url();
  if (page.empty()) return "";
  const bool is_inviting = !opened_.invite().empty() && state_.phase() < v1::PHASE_PLAYING;
  return page + (is_inviting ? "#/join/" + opened_.invite() : "#/match/" + opened_.match());
}

std::string Visit::resume_command() const {
  if (!way_back_.empty()) return way_back_;
  if (common().door) return common().door->command + " resume " + seat_->fields.token();
  return fmt::format("{} resume {} --seat {}", shell_word(common().program),
                     shell_word(opened_.match()), name_of(opened_.seat()));
}

}  // namespace ttt::cli
