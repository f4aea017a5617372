// The three names of a match. A match ID lets anyone watch, an invite gives the free seat once, and
// a token gives a seat back. Each is random, so none can be derived from another.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace ttt::server {

// Names anything that lives on one node and can be watched: a match, or an actor. The top four bits
// are the kind of actor, or 0 for a match. Channels, links and the router treat all IDs alike.
enum class Id : std::uint64_t { kNone };
using MatchId = Id;
enum class ActorKind : std::uint8_t { kNone, kEvent };  // Up to 15. These numbers are stored.

inline constexpr int kRandomIdBits = 60;

inline ActorKind kind_of(Id id) {
  return static_cast<ActorKind>(static_cast<std::uint64_t>(id) >> kRandomIdBits);
}
inline bool is_actor(Id id) {
  return kind_of(id) != ActorKind::kNone;
}

inline bool is_event(Id id) {
  return kind_of(id) == ActorKind::kEvent;
}

enum class Invite : std::uint32_t { kNone };

// Only a digest of a token is kept, so a copy of the store seats nobody.
using TokenDigest = std::array<std::uint64_t, 2>;

// The digest of the secret by which someone is remembered. It is all zeros for anyone who is not.
using Person = TokenDigest;

// A short public label, which tells apart people who have the same name.
enum class Tag : std::uint32_t { kNone };

MatchId match_id_from(std::uint64_t random_bits);
Id actor_id_from(ActorKind kind, std::uint64_t random_bits);
Invite invite_from(std::uint64_t random_bits);
Tag tag_from(std::uint64_t random_bits);  // Never kNone.
TokenDigest digest_of(std::string_view token);

std::string_view bytes_of(const TokenDigest& digest);
std::optional<TokenDigest> digest_from(std::string_view bytes);  // Nothing, if the size is wrong.

std::string to_string(Id id);  // Twelve digits. An actor's has its kind in front.
std::string to_string(Invite invite);
std::string to_string(Tag tag);

// These forgive letter case, spaces and punctuation, and O for 0, or I or L for 1.
std::optional<MatchId> parse_match_id(std::string_view text);
std::optional<Id> parse_id(std::string_view text);
std::optional<Invite> parse_invite(std::string_view text);
std::optional<Tag> parse_tag(std::string_view text);

// A code that a person can type, of 80 random bits, such as 7K2M-Q9XD-40TB-WN5C.
struct HandoverCode {
  std::array<std::uint64_t, 2> halves;
};

HandoverCode handover_code_from(std::uint64_t random_bits, std::uint64_t more_random_bits);
std::string to_string(const HandoverCode& code);
std::optional<HandoverCode> parse_handover_code(std::string_view text);

}  // namespace ttt::server
