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

struct Reader {
  void operator()(const char* name, auto& value) const { json.at(name).get_to(value); }
  void operator()(const char* name, std::optional<double>& value) const {
    if (!json.at(name).is_null()) value = json.at(name).get<double>();
  }

  const Json& json;
};

Json figures_as_json(const Report& report) {
  const Results& results = report.results;
  const auto at = [&](double fraction) {
    return results.moves == 0 ? Json()
                              : Json(std::llround(results.latencies.quantile_us(fraction)));
  };
  Json json{
      {"games", 0},
      {"moves", 0},
      {"errors", results.error_count()},
      {"moves_per_second", results.moves_per_second()},
      {"latency_us", {{"p50", at(0.5)}, {"p99", at(0.99)}, {"p999", at(0.999)}, {"max", at(1)}}},
      {"errors_by_cause", Json::object()}};
  for (const auto& [cause, failure] : results.errors)
    json["errors_by_cause"][cause] = failure.count;
  visit_results(results, Writer{json});
  if (report.server) visit_server(*report.server, Writer{json});
  if (report.has_sought_rate) Writer{json}("max_rate", report.max_rate);
  return json;
}

Report from_json(const Json& json) {
  Report report;
  Results& results = report.results;
  visit_settings(report.plan, Reader{json.at("settings")});
  visit_results(results, Reader{json});
  for (const std::string& basis : results.checked_against) {
    if (basis != "model" && basis != "program" && basis != "viewers") {
      throw std::invalid_argument("checked_against has an unknown value");
    }
  }
  if (json.contains("server_memory_bytes")) visit_server(report.server.emplace(), Reader{json});
  report.has_sought_rate = json.contains("max_rate");
  if (report.has_sought_rate) Reader{json}("max_rate", report.max_rate);
  report.merged_runs = json.value("merged_runs", std::set<Period>());
  if (const Json& max = json.at("latency_us").at("max"); !max.is_null()) {
    results.latencies.add(json.at("histogram").get<Latencies::Bins>(), max.get<double>());
  }
  for (const auto& [cause, count] : json.at("errors_by_cause").items()) {
    results.errors[lc2::printable(cause)] = {
        count.get<std::uint64_t>(),
        lc2::printable(json.at("first_errors").at(cause).get<std::string>())};
  }
  for (const Json& each : json.at("limits_hit"))
    results.limits_hit.insert(lc2::printable(each.get<std::string>()));
  for (const Json& each : json.at("samples")) {
    results.samples.push_back(std::bit_cast<Sample>(each.get<std::array<double, 5>>()));
  }
  for (const Json& each : json.at("requirements"))
    report.conditions.push_back(each.at("condition"));
  judge(report);  // Throws if one is not a condition.
  return report;
}

}  // namespace

std::map<std::string, std::optional<double>> figures_of(const Report& report) {
  Json json = figures_as_json(report);
  json.update(Json(json["latency_us"]));
  std::map<std::string, std::optional<double>> figures;
  for (const auto& [name, value] : json.items()) {
    if (value.is_null()) figures[name] = std::nullopt;
    if (value.is_number()) figures[name] = value.get<double>();
  }
  return figures;
}

std::map<std::string, std::string> settings_of(const Report& report) {
  Json json;
  visit_settings(report.plan, Writer{json});
  std::map<std::string, std::string> settings;
  for (const auto& [name, value] : json.items()) settings[name] = lc2::printable(value.dump());
  return settings;
}

std::string to_json(const Report& report) {
  const Results& results = report.results;
  Json json = figures_as_json(report);
  json["was_bottleneck"] = results.was_bottleneck();
  json["warnings"] = warnings_for(results);
  json["requirements"] = Json::array();
  for (const Verdict& verdict : judge(report)) {
    json["requirements"].push_back({{"condition", verdict.condition},
                                    {"actual", verdict.actual ? Json(*verdict.actual) : Json()},
                                    {"met", verdict.is_met}});
  }
  visit_settings(report.plan, Writer{json["settings"]});
  json["first_errors"] = Json::object();
  for (const auto& [cause, failure] : results.errors)
    json["first_errors"][cause] = failure.first_message;
  json["limits_hit"] = results.limits_hit;
  json["histogram"] = Json::array();
  for (const auto& [upper_us, count] : results.latencies.bins()) {
    json["histogram"].push_back({std::round(upper_us * 1000) / 1000, count});
  }
  json["samples"] = Json::array();
  for (const Sample& sample : results.samples)
    json["samples"].push_back(std::bit_cast<std::array<double, 5>>(sample));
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
