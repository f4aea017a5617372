// Checks on the fields that several kinds of request have. Each gives a refusal, or nothing.
#pragma once

#include <optional>

#include "model/limits.hpp"
#include "model/record.hpp"
#include "model/refusal.hpp"

namespace ttt::server {

std::optional<Refusal> objection_to_token(std::string_view token);
std::optional<Refusal> objection_to_secret(std::string_view secret);
std::optional<Refusal> objection_to_name(const std::string& name, const Limits& limits);
std::optional<Refusal> objection_to_clock(const v1::Clock& clock);

// A name of only spaces or invisible characters is no name, and clients show it as "anonymous".
std::string shown_name(const std::string& name);
TimeControl time_control_of(const v1::Clock& clock);

}  // namespace ttt::server
