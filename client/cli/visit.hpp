// What the commands have in common. An Errand is one connection, run until there is an exit code.
// A Visit is an errand at a match: it keeps the match's state, and the seat's file, up to date.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/commands.hpp"
#include "ttt/board.hpp"
#include "ttt/client/connection.hpp"

namespace ttt::cli {

using client::ChannelId;

inline constexpr std::string_view kSourceIsOpen =
    "Anyone who can watch can read the program's source.";

// As in " --server host:7306 --tls".
std::string options_to_reach(const std::string& servers, const Common& common);

class Errand : public client::ConnectionObserver {
 public:
  explicit Errand(const Common& common);

  // Throws std::runtime_error if it fails.
  int run();

 protected:
  // For an errand that goes on after it has finished or failed once.
  void run_again();
  void finish(int exit_code);
  void fail(std::string message);
  bool is_finished() const { return io_.stopped(); }

  // A trouble that the server calls passing is waited out, but not for long: nobody is shown the
  // wait. The time starts afresh after `note_progress`.
  void on_refused(ChannelId channel, const v1::Error& error) override;
  void on_reconnecting(const client::Hangup& why) override;
  void on_failed(const client::Hangup& why) override;
  void on_warnings(ChannelId channel, const v1::Warnings& warnings) override;
  void note_progress();
  // Fails if the server is of version 0.2 or earlier. `what` is what needs a later one.
  void require_revision(std::string_view what);

  boost::asio::io_context& io() { return io_; }
  client::Session& session() { return connection_.session(); }
  const client::Session& session() const { return connection_.session(); }
  const Common& common() const { return common_; }
  const Address& server() const { return connection_.server(); }
  std::string page_url() const;  // For links that others can use. Empty if there is none.
  // What others would run to do that at this server.
  std::string command_for(const std::string& words) const;

 private:
  std::optional<std::string> page_reached() const;  // Its URL, if the server was given as one.
  void wait_out(const std::string& trouble);

  const Common& common_;
  boost::asio::io_context io_{1};
  client::Dialer dialer_;
  client::Connection connection_{io_, dialer_, *this};
  boost::asio::steady_timer patience_{io_};
  bool is_waiting_out_ = false;
  int exit_code_ = 0;
  std::optional<std::string> failure_;
};

class Visit : public Errand {
 public:
  Visit(const Common& common, Entry entry);

 protected:
  // Leaves the present match for another.
  void move_to(v1::ClientFrame request);

  // Fetches the game's rules, and follows its board. Call it when the channel has been opened.
  void follow_board();
  virtual void on_rules() {}
  const std::optional<v1::Rules>& rules() const { return rules_; }  // Nothing until they are known.
  const BoardReader* board() const { return board_ ? &*board_ : nullptr; }

  void on_connected() override;
  void on_answer(ChannelId channel, const v1::ServerFrame& answer) override;
  void on_opened(ChannelId channel, const v1::Opened& opened) override;
  void on_update(ChannelId channel, std::string_view display, const v1::State* state) override;
  void on_refused(ChannelId channel, const v1::Error& error) override;
  void on_failed(const client::Hangup& why) override;

  // What others run to join or watch.
  std::vector<std::string> share_commands() const;
  // The same for a browser: to join while there is an invite, else to watch. Empty with no page.
  std::string link() const;
  const std::string& upload_note() const { return upload_note_; }
  // What this player runs to come back.
  std::string resume_command() const;

  // Whether another match of an event is to follow this one.
  bool is_attending_event() const { return !way_back_.empty(); }

  ChannelId channel() const { return channel_; }
  const v1::Opened& opened() const { return opened_; }
  const v1::State& state() const { return state_; }
  std::optional<SavedSeat>& saved_seat() { return seat_; }

 private:
  ChannelId channel_ = 0;
  v1::Opened opened_;
  v1::State state_;
  std::optional<SavedSeat> seat_;
  std::string upload_note_;
  std::string way_back_;
  std::optional<v1::Rules> rules_;
  std::optional<BoardReader> board_;
  std::optional<std::string> unread_;  // The display so far, while the rules are on their way.
  bool needs_bots_;
  bool may_hold_seat_;  // The saved token could be worth something.
};

}  // namespace ttt::cli
