// A report as JSON, and back. docs/load-testing.md lists the fields.
#include <bit>
#include <cmath>
#include <nlohmann/json.hpp>

#include <fmt/format.h>

#include "lc2/files.hpp"
#include "lc2/text.hpp"
#include "load/condition.hpp"

namespace ttt::load {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kFormat = 1;

// Calls `visit(name, member)` for each field that is stored as it is.
void visit_settings(auto& plan, const auto& visit) {
  visit("server", plan.servers);
  visit("games", plan.games);
  visit("keys", plan.keys);
  visit("matches", plan.matches);
  visit("spectators", plan.spectators);
  visit("connections", plan.connections);
  visit("threads", plan.threads);
  visit("duration", plan.duration_seconds);
  visit("ramp", plan.ramp_seconds);
  visit("think_ms", plan.think_ms);
  visit("drop_rate", plan.drop_rate);
  visit("rate", plan.moves_per_second);
  visit("hold", plan.hold_seconds);
  visit("seed", plan.seed);
}

// These and the next are absent from a report of version 0.2.
void visit_later_settings(auto& plan, const auto& visit) {
  visit("scenario", plan.scenario);
  visit("warm_up", plan.warm_up_seconds);
  visit("browsers", plan.mix.browsers);
  visit("pairing", plan.mix.pairing);
  visit("clocks", plan.mix.clocks);
  visit("rematches", plan.mix.rematches);
  visit("leavers", plan.mix.leavers);
  visit("remembered", plan.mix.remembered);
  visit("computer", plan.mix.computer);
  visit("level", plan.mix.level);
  visit("visitors", plan.mix.visitors);
  visit("audience", plan.mix.audience);
  visit("entrants", plan.mix.entrants);
}

void visit_later_results(auto& report, const auto& visit) {
  visit("warm_up_games", report.results.warm_up_games);
  visit("late_moves", report.results.late_moves);
  visit("stalls", report.results.stalls);
  visit("stalled_seconds", report.results.stalled_seconds);
  visit("prevented_moves", report.results.prevented_moves);
  visit("transport", report.transport);
  visit("version", report.release);
  visit("server_version", report.results.server_release);
}

void visit_step(auto& step, const auto& visit) {
  visit("matches", step.matches);
  visit("rate", step.rate);
  visit("seconds", step.seconds);
  visit("moves_per_second", step.moves_per_second);
  visit("p50_us", step.p50_us);
  visit("p99_us", step.p99_us);
  visit("server_cores", step.server_cores);
  visit("held", step.has_held);
  visit("why_not", step.why_not);
}

void visit_results(auto& results, const auto& visit) {
  visit("games", results.games);
  visit("moves", results.moves);
  visit("seconds", results.seconds);
  visit("invalid_keys", results.invalid_keys);
  visit("unsent_moves", results.unsent_moves);
  visit("reconnections", results.reconnections);
  visit("retries", results.retries);
  visit("own_cpu", results.own_cpu);
  visit("own_cpu_seconds", results.own_cpu_seconds);
  visit("stolen_cpu", results.stolen_cpu);
  visit("interrupted", results.was_interrupted);
  visit("started_at", results.started_at);
  visit("ended_at", results.ended_at);
  visit("checked_against", results.checked_against);
}

void visit_server(auto& server, const auto& visit) {
  visit("server_cpu_us_per_move", server.cpu_us_per_move);
  visit("server_memory_bytes", server.memory_bytes);
  visit("server_commit_us", server.commit_us);
}

struct Writer {
  void operator()(const char* name, const auto& value) const { json[name] = value; }
  void operator()(const char* name, const std::optional<double>& value) const {
    json[name] = value ? Json(*value) : Json();
  }

  Json& json;
};

// A file may be anyone's, so its text is made safe for a terminal.
struct Reader {
  void operator()(const char* name, auto& value) const { json.at(name).get_to(value); }
  void operator()(const char* name, std::string& value) const {
    value = lc2::printable(json.at(name).get<std::string>());
  }
  void operator()(const char* name, std::optional<double>& value) const {
    if (!json.at(name).is_null()) value = json.at(name).get<double>();
  }

  const Json& json;
};

auto if_present(const Json& json) {
  return [&json](const char* name, auto& value) {
    if (json.contains(name)) Reader{json}(name, value);
  };
}

Json percentiles_of(const Latencies& latencies) {
  Json json{{"count", latencies.count()}};
  for (const auto& [name, fraction] : kPercentiles) {
    json[name] =
        latencies.count() == 0 ? Json() : Json(std::llround(latencies.quantile_us(fraction)));
  }
  return json;
}

Json histogram_of(const Latencies& latencies) {
  Json bins = Json::array();
  for (const auto& [upper_us, count] : latencies.bins())
    bins.push_back({std::round(upper_us * 1000) / 1000, count});
  return bins;
}

Json figures_as_json(const Report& report) {
  const Results& results = report.results;
  Json json{{"games", 0},
            {"moves", 0},
            {"errors", results.error_count()},
            {"moves_per_second", results.moves_per_second()},
            {"latency_us", percentiles_of(results.of_moves())},
            {"errors_by_cause", Json::object()}};
  for (const char* later : {"count", "p95"}) json["latency_us"].erase(later);
  for (const auto& [cause, failure] : results.errors)
    json["errors_by_cause"][cause] = failure.count;
  visit_results(results, Writer{json});
  visit_later_results(report, Writer{json});
  if (report.server) {
    visit_server(*report.server, Writer{json});
    Writer{json}("server_cores", report.server->cores);
  }
  if (report.search) {
    const std::optional<double>& answer = report.search->answer;
    Json& field = json[report.search->name_of_answer()];
    if (answer) field = std::llround(*answer);
  }
  return json;
}

Json settings_as_json(const Plan& plan) {
  Json json;
  visit_settings(plan, Writer{json});
  visit_later_settings(plan, Writer{json});
  return json;
}

void write_latencies(const Results& results, Json& json) {
  json["latencies_us"] = Json::object();
  json["histogram"] = histogram_of(results.of_moves());
  for (const auto& [timing, name] : kTimings) {
    const Latencies& each = results.latencies[timing];
    if (each.count() == 0) continue;
    json["latencies_us"][name] = percentiles_of(each);
    if (timing != Timing::kMove) json["other_histograms"][name] = histogram_of(each);
  }
}

void read_latencies(const Json& json, Results& results) {
  if (const Json& max = json.at("latency_us").at("max"); !max.is_null())
    results.latencies[Timing::kMove].add(json.at("histogram").get<Latencies::Bins>(),
                                         max.get<double>());
  const Json others = json.value("other_histograms", Json::object());
  for (const auto& [timing, name] : kTimings) {
    if (!others.contains(name)) continue;
    results.latencies[timing].add(others.at(name).get<Latencies::Bins>(),
                                  json.at("latencies_us").at(name).at("max").get<double>());
  }
}

void write_samples(const Report& report, Json& json) {
  json["samples"] = json["matches_by_sample"] = json["errors_by_sample"] = Json::array();
  for (const Sample& each : report.results.samples) {
    json["samples"].push_back(
        {each.seconds, each.moves_per_second, each.p50_us, each.p99_us, each.max_us});
    json["matches_by_sample"].push_back(each.matches);
    json["errors_by_sample"].push_back(each.errors);
  }
  if (!report.server) return;
  json["server_samples"] = Json::array();
  for (const ServerFigures::Sample& each : report.server->samples)
    json["server_samples"].push_back(std::bit_cast<std::array<double, 3>>(each));
}

void read_samples(const Json& json, Report& report) {
  std::vector<Sample>& samples = report.results.samples;
  for (const Json& row : json.at("samples")) {
    const std::size_t at = samples.size();
    samples.push_back({row.at(0), row.at(1), row.at(2), row.at(3), row.at(4)});
    if (!json.contains("matches_by_sample")) continue;
    samples.back().matches = json.at("matches_by_sample").at(at);
    samples.back().errors = json.at("errors_by_sample").at(at);
  }
  if (!report.server) return;
  for (const Json& row : json.value("server_samples", Json::array()))
    report.server->samples.push_back({row.at(0), row.at(1), row.at(2)});
}

void write_search(const Search& search, Json& json) {
  json["gave_out"] = search.gave_out ? Json(search.gave_out->kind) : Json();
  json["gave_out_detail"] = search.gave_out ? Json(search.gave_out->detail) : Json();
  json["steps"] = Json::array();
  for (const Search::Step& step : search.steps)
    visit_step(step, Writer{json["steps"].emplace_back()});
}

std::optional<Search> read_search(const Json& json) {
  Search search{json.contains("max_rate") ? Search::Goal::kRate : Search::Goal::kMatches};
  if (!json.contains(search.name_of_answer())) return std::nullopt;
  Reader{json}(search.name_of_answer(), search.answer);
  for (const Json& step : json.value("steps", Json::array()))
    visit_step(search.steps.emplace_back(), Reader{step});
  return search;
}

void check_plan(const Plan& plan) {
  const auto is_within = [](double value, double most) { return value >= 0 && value <= most; };
  if (plan.matches == 0 || plan.games.empty() || !is_within(plan.mix.computer, 1) ||
      !is_within(plan.mix.visitors, kMostForEachMatch) ||
      !is_within(plan.mix.audience, kMostForEachMatch)) {
    throw std::invalid_argument("its settings are impossible");
  }
}

Report from_json(const Json& json) {
  Report report;
  Results& results = report.results;
  visit_settings(report.plan, Reader{json.at("settings")});
  visit_later_settings(report.plan, if_present(json.at("settings")));
  check_plan(report.plan);
  for (std::string& game : report.plan.games) game = lc2::printable(game);
  visit_results(results, Reader{json});
  visit_later_results(report, if_present(json));
  if (results.late_moves > results.moves) throw std::invalid_argument("late_moves is impossible");
  for (const std::string& basis : results.checked_against) {
    if (basis != "model" && basis != "program" && basis != "viewers") {
      throw std::invalid_argument("checked_against has an unknown value");
    }
  }
  if (json.contains("server_memory_bytes")) {
    visit_server(report.server.emplace(), Reader{json});
    if_present(json)("server_cores", report.server->cores);
  }
  report.search = read_search(json);
  report.merged_runs = json.value("merged_runs", std::set<Period>());
  read_latencies(json, results);
  read_samples(json, report);
  for (const auto& [cause, count] : json.at("errors_by_cause").items()) {
    results.errors[lc2::printable(cause)] = {
        count.get<std::uint64_t>(),
        lc2::printable(json.at("first_errors").at(cause).get<std::string>())};
  }
  for (const Json& each : json.at("limits_hit"))
    results.limits_hit.insert(lc2::printable(each.get<std::string>()));
  for (const Json& each : json.at("requirements"))
    report.conditions.push_back(each.at("condition"));
  judge(report);  // Throws if one is not a condition.
  return report;
}

}  // namespace

std::map<std::string, std::optional<double>> figures_of(const Report& report) {
  Json json{{"max_rate", nullptr}, {"max_matches", nullptr}};
  json.update(figures_as_json(report));
  for (const auto& [timing, thing] : kTimings) {
    const Json percentiles = percentiles_of(report.results.latencies[timing]);
    for (const auto& [name, value] : percentiles.items()) {
      json[fmt::format("{}.{}", thing, name)] = value;
      if (timing == Timing::kMove && name != "count") json[name] = value;
    }
  }
  std::map<std::string, std::optional<double>> figures;
  for (const auto& [name, value] : json.items()) {
    if (value.is_null()) figures[name] = std::nullopt;
    if (value.is_number()) figures[name] = value.get<double>();
  }
  return figures;
}

std::map<std::string, std::string> settings_of(const Report& report) {
  const Json json = settings_as_json(report.plan);
  std::map<std::string, std::string> settings;
  for (const auto& [name, value] : json.items()) settings[name] = lc2::printable(value.dump());
  return settings;
}

std::string to_json(const Report& report) {
  const Results& results = report.results;
  Json json = figures_as_json(report);
  json["was_bottleneck"] = results.was_bottleneck();
  json["warnings"] = warnings_for(report);
  json["verdict"] = verdict_on(report);
  json["shared_sockets"] = report.plan.shares_sockets();
  json["requirements"] = Json::array();
  for (const Verdict& verdict : judge(report)) {
    json["requirements"].push_back({{"condition", verdict.condition},
                                    {"actual", verdict.actual ? Json(*verdict.actual) : Json()},
                                    {"met", verdict.is_met}});
  }
  json["settings"] = settings_as_json(report.plan);
  json["first_errors"] = Json::object();
  for (const auto& [cause, failure] : results.errors)
    json["first_errors"][cause] = failure.first_message;
  json["limits_hit"] = results.limits_hit;
  if (report.search) write_search(*report.search, json);
  write_latencies(results, json);
  write_samples(report, json);
  if (!report.merged_runs.empty()) json["merged_runs"] = report.merged_runs;
  json["format"] = kFormat;
  return json.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

Report read_report(const std::string& file) {
  const std::string text = lc2::read_text(file);
  try {
    const Json json = Json::parse(text);
    if (json.contains("latency_us") && !json.contains("format")) {
      throw std::invalid_argument("it is from version 0.1, which kept no histogram");
    }
    if (json.at("format").get<int>() > kFormat)
      throw std::invalid_argument("it is from a newer ttt-load");
    return from_json(json);
  } catch (const std::exception& error) {
    const std::string_view cause = error.what();
    throw std::runtime_error(
        fmt::format("{} is not a report of 'ttt-load --json': {}", file,
                    cause.substr(cause.starts_with('[') ? cause.find("] ") + 2 : 0, 200)));
  }
}

}  // namespace ttt::load
