// The three names of a match. A match ID lets anyone watch, an invite gives the free seat once, and
// a token gives a seat back. Each is random, so none can be derived from another.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace ttt::server {

enum class MatchId : std::uint64_t { kNone };
enum class Invite : std::uint32_t { kNone };

// Only a digest of a token is kept, so a copy of the store seats nobody.
using TokenDigest = std::array<std::uint64_t, 2>;

MatchId match_id_from(std::uint64_t random_bits);
Invite invite_from(std::uint64_t random_bits);
TokenDigest digest_of(std::string_view token);

std::string_view bytes_of(const TokenDigest& digest);
std::optional<TokenDigest> digest_from(std::string_view bytes);  // Nothing, if the size is wrong.

std::string to_string(MatchId id);
std::string to_string(Invite invite);

// Both forgive letter case, spaces and punctuation, and O for 0, or I or L for 1.
std::optional<MatchId> parse_match_id(std::string_view text);
std::optional<Invite> parse_invite(std::string_view text);

}  // namespace ttt::server
