// The commands of `ttt`. Each returns its exit code, or throws with one message.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "cli/saved_seats.hpp"
#include "lc2/players/named_player.hpp"
#include "ttt/client/session.hpp"

namespace ttt::cli {

inline constexpr int kExitOutOfInput = 3;

// Set when this serves a visitor over SSH.
struct Door {
  std::string visitor;  // Their address.
  std::string command;  // How they came, as in "ssh -t play@example.org".
  std::chrono::milliseconds idle_limit;
  std::string secret;  // New for each visit, unless they have given a code.
};

struct Common {
  std::string program = "ttt";  // How to call this one, in commands to paste.
  std::string servers;          // From --server.
  std::string usual_servers;    // From TTT_SERVER.
  std::string share_as;
  std::string share_note;
  std::string ca_file;
  bool tls = false;
  bool is_raw = false;
  bool is_returning = false;  // The server was reached a moment ago, so it is worth waiting for.
  std::uint32_t retry_seconds = 600;
  std::optional<Door> door;

  std::string servers_or_default() const {
    if (!servers.empty()) return servers;
    return usual_servers.empty() ? "127.0.0.1:7306" : usual_servers;
  }
  std::optional<std::chrono::milliseconds> idle_limit() const {
    return door ? std::optional(door->idle_limit) : std::nullopt;
  }
};

// One channel to open, with the seat's file if it is a player's.
struct Entry {
  v1::ClientFrame request;
  std::optional<SavedSeat> seat;
  std::vector<client::UploadFile> upload;
  std::string upload_note;                          // Which manifest goes with it.
  std::optional<lc2::players::NamedPlayer> player;  // It plays the seat, from this computer.
  std::string way_back;  // For a match of an event: the command that returns to that event.
};

// How a visit to a match ended.
struct Parting {
  enum class Wish : std::uint8_t { kNone, kToStop, kToPlayTheLc2 };

  int exit_code = 0;
  Wish wish = Wish::kNone;
};

Parting run_filter(const Common& common, const Entry& entry);
Parting run_screen(const Common& common, Entry entry);

// Picks among the saved seats, and fills in the server from the one picked.
Entry choose_seat(Common& common, const std::string& match, const std::string& seat);

struct ListOptions {
  bool json = false;
  bool csv = false;
  bool mine = false;
  bool live = false;
  bool finished = false;
  std::uint32_t limit = 0;
  std::string page_token;
  std::string search;
  std::string game;
};

// Up to `limit` matches, over as many pages as that takes.
v1::MatchList fetch_matches(const Common& common, const v1::List& request, std::uint32_t limit);
v1::GameList fetch_games(const Common& common);

int run_list(const Common& common, const ListOptions& options);
int run_games(const Common& common, const ListOptions& options);
int run_replay(const Common& common, const v1::Watch& match, const std::string& cast_file);
int run_debug(const Common& common, const v1::Watch& watch,
              const std::vector<std::string>& first_commands);
int run_admin(const std::string& socket, const std::vector<std::string>& words);

// Both stdin and stdout are a terminal that can be drawn on.
bool is_interactive();

}  // namespace ttt::cli
