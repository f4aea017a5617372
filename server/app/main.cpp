// ttt-server: hosts tic-tac-toe matches, each on an emulated LC-2 computer.
#include <sys/resource.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>

#include <fmt/format.h>
#include <openssl/rand.h>

#include "app/log_writer.hpp"
#include "app/server.hpp"
#include "games/catalogue.hpp"
#include "games/game_folder.hpp"
#include "lc2/files.hpp"
#include "lc2/text.hpp"
#include "postgres/postgres_import.hpp"
#include "postgres/postgres_store.hpp"
#include "sqlite/sqlite_file.hpp"
#include "sqlite/sqlite_store.hpp"
#include "ttt/protobuf.hpp"

namespace ttt::server {
namespace {

// Drawn in bulk, since each call to OpenSSL costs about as much as a move.
std::uint64_t random_bits() {
  thread_local std::array<std::uint64_t, 64> pool{};
  thread_local std::size_t left = 0;
  if (left == 0) {
    if (RAND_bytes(reinterpret_cast<unsigned char*>(pool.data()), sizeof pool) != 1) {
      throw std::runtime_error("OpenSSL has no random numbers");
    }
    left = pool.size();
  }
  return pool[--left];
}

Serial unix_microseconds() {
  return std::chrono::duration_cast<std::chrono::microseconds>(
             std::chrono::system_clock::now().time_since_epoch())
      .count();
}

// The allocator and the libraries all abort when memory runs out, some of them silently. Every move
// that was shown is in the store, so stopping here loses none.
void explain_abort(int /*signal*/) {
  if (errno != ENOMEM) return;
  constexpr std::string_view kWhy =
      "ttt-server: stopping, because it has run out of memory; give it more, or lower "
      "--max-matches, --max-connections or --max-mib-per-address\n";
  [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, kWhy.data(), kWhy.size());
  std::_Exit(EXIT_FAILURE);
}

std::string store_path(const Options& options) {
  return options.store.empty() ? (lc2::state_directory() / "server.db").native() : options.store;
}

void announce(const Server& server) {
  fmt::print("listening tcp {}\n", to_string(server.tcp_address()));
  if (const auto http = server.http_address()) fmt::print("listening http {}\n", to_string(*http));
  std::fflush(stdout);
}

void serve(const Options& options, const std::string& path) {
  Settings settings{.limits = options.limits,
                    .games = bundled_catalogue(options.limits.budgets),
                    .release = TTT_VERSION,
                    .shard_count = static_cast<ShardIndex>(options.threads),
                    .has_store = options.store != "none",
                    .is_cluster = options.is_cluster(),
                    .takes_uploads = options.uploads,
                    .log = make_log(options.log_level, options.log_format),
                    .random_bits = random_bits,
                    .unix_microseconds = unix_microseconds,
                    .stopwatch = Time::clock::now};
  if (!options.games.empty()) {
    settings.games =
        load_games(options.games, options.limits.budgets, settings.games, settings.log);
  }
  std::unique_ptr<Store> store;
  ReadThread::Open open_reader;
  if (settings.is_cluster) {
    open_reader = [url = postgres::Url(path), games = settings.games] {
      return open_postgres_reader(url, games);
    };
  } else if (settings.has_store) {
    store = open_sqlite_store(path, settings.games,
                              options.retention > Duration() ? &settings.log : nullptr);
    open_reader = [path, games = settings.games] { return open_sqlite_reader(path, games); };
  }
  Server server(options, std::move(settings), std::move(store), std::move(open_reader));
  announce(server);
  server.run();
}

void run(Options options) {
  // A closed log or a file at its size limit is an error to handle, not a reason to die.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  std::signal(SIGABRT, explain_abort);
  std::set_new_handler(std::abort);
  silence_protobuf();

  options.store = store_path(options);
  const std::string& path = options.store;
  const std::string store = options.is_cluster() ? "the PostgreSQL store" : "the store " + path;
  std::string task = "open " + store;
  try {
    if (!options.import.empty()) {
      task = fmt::format("copy {} into {}", options.import, store);
      const auto [copied, already_there, left_behind] = import_into(
          postgres::Url(path),
          [&](const StoreVisitor& visitor) { read_whole_sqlite_store(options.import, visitor); });
      fmt::print("copied {} matches; {} were there already\n", copied, already_there);
      for (const auto& [match, why] : left_behind) {
        fmt::print(stderr, "ttt-server: left match {} behind: {}\n", to_string(match),
                   lc2::printable(why));
      }
    } else if (!options.backup.empty()) {
      task = "back up " + store;
      setpriority(PRIO_PROCESS, 0, PRIO_MAX);  // A running server's moves go first.
      back_up_sqlite(path, options.backup);
    } else {
      serve(options, path);
    }
  } catch (const StoreError& error) {
    throw std::runtime_error(fmt::format("cannot {}: {}", task, error.what()));
  }
}

}  // namespace
}  // namespace ttt::server

int main(int argc, char** argv) try {
  const auto options = ttt::server::read_options(argc, argv);
  if (const int* exit_code = std::get_if<int>(&options)) return *exit_code;
  ttt::server::run(std::get<ttt::server::Options>(options));
  return EXIT_SUCCESS;
} catch (const std::exception& error) {
  std::fprintf(stderr, "ttt-server: %s\n", lc2::printable(error.what()).c_str());
  return EXIT_FAILURE;
}
