#include "settings/options.hpp"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

#include <fmt/format.h>

#include "lc2/command_line.hpp"
#include "lc2/config_file.hpp"
#include "lc2/times.hpp"
#include "net/networks.hpp"
#include "net/page.hpp"
#include "postgres/postgres.hpp"
#include "ttt/address.hpp"

namespace ttt::server {
namespace {

using namespace std::chrono_literals;

constexpr int kMostThreads = kMostShards;

std::uint32_t usable_cores() {
  cpu_set_t cores{};
  sched_getaffinity(0, sizeof cores, &cores);
  return std::clamp(CPU_COUNT(&cores), 1, kMostThreads);
}

class Flags {
 public:
  explicit Flags(CLI::App& app) : app_(app) {}

  void group(std::string name) { group_ = std::move(name); }

  CLI::Option* text(const std::string& name, auto& value, const char* type, const char* help) {
    return finish(app_.add_option("--" + name, value, help)->capture_default_str()->type_name(type),
                  name);
  }

  // Done instead of serving, so it is no setting: left in a file, it would keep a service down.
  void task(const std::string& name, std::string& file, const char* help) {
    app_.add_option("--" + name, file, help)->type_name("FILE")->group(group_)->configurable(false);
  }

  void networks(const std::string& name, std::vector<std::string>& value, const char* help) {
    text(name, value, "CIDR,...|none", help)
        ->delimiter(',')
        ->default_str(value.front())
        ->check(lc2::parsed_by([](const std::string& each) { return Networks({each}); }));
  }

  void toggle(const std::string& name, bool& value, const char* help) {
    finish(app_.add_flag("--" + name, value, help), name);
  }

  CLI::Option* count(const std::string& name, std::uint32_t& value, const char* help,
                     std::uint32_t min = 1, std::uint32_t max = 1'000'000'000) {
    return text(name, value, "N", help)->transform(lc2::whole_number(min, max));
  }

  void time(const std::string& name, Duration& value, const char* help, Duration min = 10ms,
            Duration max = 7 * 24h) {
    const auto parse = [=](const std::string& each) {
      return std::chrono::round<Duration>(lc2::parse_time(each, min, max));
    };
    const auto store = [parse, &value](const std::string& each) { value = parse(each); };
    finish(app_.add_option_function<std::string>("--" + name, store, help), name)
        ->type_name("TIME")
        ->default_str(lc2::format_time(value))
        ->check(lc2::parsed_by(parse));
  }

 private:
  CLI::Option* finish(CLI::Option* option, std::string name) const {
    for (char& letter : name) {
      letter = letter == '-' ? '_' : static_cast<char>(std::toupper(letter));
    }
    return option->envname("TTT_" + name)->group(group_);
  }

  CLI::App& app_;
  std::string group_ = "Options";
};

void add_general(Flags& flags, Options& options) {
  flags
      .text("listen", options.listen, "HOST:PORT", "Where players connect; port 0 picks a free one")
      ->check(lc2::parsed_by([](const std::string& text) { return parse_address(text); }));
  flags
      .text("http", options.http, "HOST:PORT|off",
            "Where the page, /healthz, /readyz and /metrics are")
      ->check(lc2::parsed_by([](const std::string& text) { return parse_address(text); }));
  flags
      .text("public-url", options.public_url, "URL", "The page's address, as invite links give it")
      ->check(lc2::parsed_by(parse_public_url));
  flags.text("store", options.store, "FILE|postgresql://...|none",
             "A SQLite file, by default ttt/server.db under XDG_STATE_HOME; or a database that "
             "nodes share");
  flags
      .text("advertise", options.advertise, "HOST:PORT",
            "Where other nodes reach this one; by default --listen")
      ->check(lc2::parsed_by([](const std::string& text) { return parse_address(text); }));
  flags.time("lease", options.limits.lease, "How long a silent node keeps its matches", 1s, 1h);
  flags.text("games", options.games, "DIR",
             "Also host each LC-2 program in DIR, under its file's stem. SIGHUP reloads it");
  flags.toggle("uploads", options.uploads, "Let players host matches on programs of their own");
  flags
      .count("threads", options.threads,
             "Threads for connections and matches; by default one a core", 1, kMostThreads)
      ->default_str("");
  flags.time("retention", options.retention,
             "Remove matches this long after they end; 0 keeps them", 0s, 36500 * 24h);
  flags.task("backup", options.backup,
             "Copy the store, even a running server's, to a new FILE and exit");
  flags.task("import", options.import, "Copy a SQLite store into the PostgreSQL one, and exit");
  flags.text("tls-cert", options.tls_cert, "FILE",
             "A PEM certificate chain; turns TLS on. SIGHUP reloads it");
  flags.text("tls-key", options.tls_key, "FILE", "Its PEM key");
  flags.toggle("proxy-protocol", options.proxy_protocol,
               "Take each peer's address from a PROXY header");
  flags.networks("trusted-proxy", options.trusted_proxies,
                 "Peers whose X-Forwarded-For is believed");
  flags.text("admin", options.admin, "SOCKET",
             "Make a Unix socket for 'ttt admin', which only its owner can use");
  flags.networks("exempt", options.exempt, "Peers free of per-address, channel and rate limits");
  flags.networks("metrics-from", options.metrics_from, "Who may read /metrics");
  flags.text("log-level", options.log_level, "LEVEL", "The least that is logged")
      ->transform(
          CLI::IsMember({"trace", "debug", "info", "warn", "warning", "error", "critical", "off"},
                        CLI::ignore_case));
  flags.text("log-format", options.log_format, "FORMAT", "How the log on stderr is written")
      ->transform(CLI::IsMember({"text", "json"}, CLI::ignore_case));
  flags.time("drain-delay", options.drain_delay,
             "After SIGTERM, fail /readyz but go on serving this long", 0s);
  flags.time("drain-time", options.drain_time, "Then exit within this long");
}

void add_limits(Flags& flags, Limits& limits) {
  flags.group("Limits");
  flags.count("max-connections", limits.connections, "Connections in all");
  flags.count("max-connections-per-address", limits.connections_per_address,
              "Connections from one address or IPv6 /64");
  flags.count("max-channels", limits.channels, "Channels on one connection");
  flags.count("max-frames-per-second", limits.frames_per_second, "Frames from one connection");
  flags.count("max-queued-bytes", limits.queued_bytes, "Bytes waiting for one connection", 1024);
  flags.count("max-matches", limits.matches, "Live matches in all");
  flags.count("max-matches-per-address", limits.matches_per_address,
              "Live matches begun from one address");
  flags.time("max-work-per-address", limits.work_per_address,
             "Processor time for one address in each second; past it, it is slowed", 1ms, 1h);
  flags.count("max-mib-per-address", limits.mib_per_address,
              "Memory that one address's matches may hold");
  flags.count("max-spectators", limits.spectators, "Spectators of one match", 0);
  flags.count("max-events", limits.events, "Unfinished events in all; 0 turns events off", 0);
  flags.count("max-events-per-address", limits.events_per_address,
              "Unfinished events made from one address");
  flags.count("max-wrong-invites", limits.wrong_invites_per_minute,
              "Wrong invites a minute from one address");
  flags.count("max-name-length", limits.name_length, "Characters in a name", 0, 40);
  flags.count("max-keys", limits.keys_per_seat, "Keys from one seat before it forfeits");
  flags.count("max-step-instructions", limits.budgets.step_instructions,
              "Instructions that a guest may run for one key");
  flags.count("max-step-bytes", limits.budgets.step_display_bytes,
              "Bytes that a guest may print for one key", 1, 60'000);
  flags.count("max-display-bytes", limits.budgets.match_display_bytes,
              "Bytes that a guest may print in all");
  flags.count("max-upload-bytes", limits.upload_bytes, "Bytes in the files of one upload", 1,
              256 << 10);
  flags.count("max-upload-mib-per-address", limits.upload_mib_per_address,
              "Uploads that one address may have stored in a day");
  flags.count("max-recent-matches", limits.recent_matches, "Finished matches kept in memory", 0);
  flags.time("recent-time", limits.recent_time, "How long they are kept there", 0s);
  flags.time("grace", limits.grace, "How long a player may stay away");
  flags.time("idle-time", limits.idle_time, "How long a player may hold the keyboard");
  flags.time("waiting-time", limits.waiting_time, "How long an unused invite lasts");
  flags.time("handshake-time", limits.handshake_time, "How long a new connection may stay silent");
  flags.time("heartbeat", limits.heartbeat,
             "The heartbeat interval, 500ms in a cluster; a link is dead after three");
}

// Other programs use TTT_ names too, so only a near miss is worth a word.
void warn_of_misspelt_variables(CLI::App& app) {
  std::vector<std::string> names;
  for (const CLI::Option* option : app.get_options()) names.push_back(option->get_envname());
  const std::vector<std::string_view> known(names.begin(), names.end());
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view name(*entry, std::strcspn(*entry, "="));
    const auto meant = name.starts_with("TTT_") && name != "TTT_SERVER"
                           ? lc2::closest_word(name, known)
                           : std::nullopt;
    if (meant && meant != name) {
      fmt::print(stderr, "ttt-server: ignoring {}; did you mean {}?\n", lc2::printable(name),
                 *meant);
    }
  }
}

const char* conflict_in(const Options& options) {
  if (options.tls_cert.empty() != options.tls_key.empty()) {
    return "--tls-cert and --tls-key go together";
  }
  if (!options.import.empty() &&
      (!options.is_cluster() || postgres::Url::is_meant(options.import))) {
    return "--import takes a SQLite file, and needs --store postgresql://...";
  }
  if (!options.backup.empty() && options.is_cluster()) {
    return "--backup is for SQLite; back PostgreSQL up with pg_dump";
  }
  if (!options.backup.empty() && options.store == "none") {
    return "with --store none there is nothing to back up";
  }
  return nullptr;
}

}  // namespace

bool Options::is_cluster() const {
  return postgres::Url::is_meant(store);
}

std::variant<Options, int> read_options(int argc, char** argv) {
  CLI::App app("Hosts tic-tac-toe matches, each on an emulated LC-2 computer.", "ttt-server");
  app.footer(
      R"(A flag beats its environment variable, which beats the --config file. The file's keys are the
flags' names, as in: max-matches = 5000

Examples:
  ttt-server
  ttt-server --listen 0.0.0.0:7306 --tls-cert chain.pem --tls-key key.pem
  ttt-server --listen 127.0.0.1:0 --store none --http off
  TTT_STORE=postgresql://ttt@db.example.org/ttt ttt-server --listen 0.0.0.0:7306)");

  Options options{.threads = usable_cores()};
  std::string config_file;
  Flags flags(app);
  flags.text("config", config_file, "FILE.toml", "Read settings from a file");
  add_general(flags, options);
  add_limits(flags, options.limits);

  if (const auto exit_code = lc2::parse_command_line(app, argc, argv)) return *exit_code;
  warn_of_misspelt_variables(app);
  if (!config_file.empty()) lc2::apply_config_file(config_file, app);
  if (const char* conflict = conflict_in(options)) {
    fmt::print(stderr, "ttt-server: {}\n", conflict);
    return lc2::kExitUsage;
  }
  // Clients must notice a silent node soon enough to be playing at another within two seconds. The
  // server has no such hurry.
  if (options.is_cluster() && app.count("--heartbeat") == 0) {
    options.limits.heartbeat = 500ms;
    options.limits.least_silence = 6s;
  }
  return options;
}

}  // namespace ttt::server
