#include "model/ids.hpp"

#include <algorithm>
#include <cstring>
#include <stdexcept>

#include <openssl/evp.h>

#include "lc2/text.hpp"

namespace ttt::server {
namespace {

// Crockford's base 32, which leaves out the letters that people misread.
constexpr std::string_view kLowerDigits = "0123456789abcdefghjkmnpqrstvwxyz";
constexpr std::string_view kUpperDigits = "0123456789ABCDEFGHJKMNPQRSTVWXYZ";
constexpr std::size_t kDigitBits = 5;
constexpr std::size_t kMatchIdDigits = 12;
constexpr std::size_t kInviteDigits = 6;
constexpr std::size_t kTagDigits = 5;
constexpr std::size_t kHalfCodeDigits = 8;

constexpr std::uint64_t keep_digits(std::uint64_t bits, std::size_t digits) {
  return bits >> (64 - digits * kDigitBits);
}

std::string encode(std::uint64_t value, std::size_t size, std::string_view digits) {
  std::string text(size, '0');
  for (std::size_t at = size; at-- > 0; value >>= kDigitBits) {
    text[at] = digits[value % digits.size()];
  }
  return text;
}

std::string letters_in(std::string_view text) {
  std::string letters = lc2::to_lower(text);
  std::erase_if(letters, [](unsigned char each) { return std::isalnum(each) == 0; });
  return letters;
}

template <typename Name>
std::optional<Name> decode(std::string_view text, std::size_t size) {
  const std::string letters = letters_in(text);
  if (letters.size() != size) return std::nullopt;
  std::uint64_t value = 0;
  for (char letter : letters) {
    if (letter == 'o') letter = '0';
    if (letter == 'i' || letter == 'l') letter = '1';
    const std::size_t digit = kLowerDigits.find(letter);
    if (digit == std::string_view::npos || value > UINT64_MAX >> kDigitBits) return std::nullopt;
    value = value << kDigitBits | digit;
  }
  return value == 0 ? std::nullopt : std::optional(static_cast<Name>(value));
}

}  // namespace

MatchId match_id_from(std::uint64_t random_bits) {
  return static_cast<MatchId>(keep_digits(random_bits, kMatchIdDigits));
}

Id actor_id_from(ActorKind kind, std::uint64_t random_bits) {
  return static_cast<Id>(static_cast<std::uint64_t>(kind) << kRandomIdBits |
                         keep_digits(random_bits, kMatchIdDigits));
}

Invite invite_from(std::uint64_t random_bits) {
  return static_cast<Invite>(keep_digits(random_bits, kInviteDigits));
}

Tag tag_from(std::uint64_t random_bits) {
  return static_cast<Tag>(std::max<std::uint64_t>(keep_digits(random_bits, kTagDigits), 1));
}

HandoverCode handover_code_from(std::uint64_t random_bits, std::uint64_t more_random_bits) {
  return {
      {keep_digits(random_bits, kHalfCodeDigits), keep_digits(more_random_bits, kHalfCodeDigits)}};
}

TokenDigest digest_of(std::string_view token) {
  // Fetched once: looking the algorithm up costs more than running it.
  static const EVP_MD* const sha256 = EVP_MD_fetch(nullptr, "SHA256", nullptr);
  std::array<unsigned char, EVP_MAX_MD_SIZE> bytes{};
  if (EVP_Digest(token.data(), token.size(), bytes.data(), nullptr, sha256, nullptr) != 1) {
    throw std::runtime_error("OpenSSL could not compute SHA-256");
  }
  TokenDigest digest{};
  std::memcpy(digest.data(), bytes.data(), sizeof digest);
  return digest;
}

std::string_view bytes_of(const TokenDigest& digest) {
  return {reinterpret_cast<const char*>(digest.data()), sizeof digest};
}

std::optional<TokenDigest> digest_from(std::string_view bytes) {
  TokenDigest digest{};
  if (bytes.size() != sizeof digest) return std::nullopt;
  std::memcpy(digest.data(), bytes.data(), sizeof digest);
  return digest;
}

std::string to_string(Id id) {
  return encode(static_cast<std::uint64_t>(id), kMatchIdDigits + (is_actor(id) ? 1 : 0),
                kLowerDigits);
}

std::string to_string(Invite invite) {
  return encode(static_cast<std::uint64_t>(invite), kInviteDigits, kUpperDigits);
}

std::string to_string(Tag tag) {
  return encode(static_cast<std::uint64_t>(tag), kTagDigits, kLowerDigits);
}

std::string to_string(const HandoverCode& code) {
  const auto grouped = [](std::uint64_t half) {
    return encode(half, kHalfCodeDigits, kUpperDigits).insert(kHalfCodeDigits / 2, "-");
  };
  return grouped(code.halves.front()) + '-' + grouped(code.halves.back());
}

std::optional<MatchId> parse_match_id(std::string_view text) {
  return decode<MatchId>(text, kMatchIdDigits);
}

std::optional<Id> parse_id(std::string_view text) {
  const std::optional<Id> actor = decode<Id>(text, kMatchIdDigits + 1);
  return actor && is_actor(*actor) ? actor : parse_match_id(text);
}

std::optional<Invite> parse_invite(std::string_view text) {
  return decode<Invite>(text, kInviteDigits);
}

std::optional<Tag> parse_tag(std::string_view text) {
  return decode<Tag>(text, kTagDigits);
}

std::optional<HandoverCode> parse_handover_code(std::string_view text) {
  const std::string letters = letters_in(text);
  if (letters.size() != 2 * kHalfCodeDigits) return std::nullopt;
  const auto first = decode<std::uint64_t>(letters.substr(0, kHalfCodeDigits), kHalfCodeDigits);
  const auto second = decode<std::uint64_t>(letters.substr(kHalfCodeDigits), kHalfCodeDigits);
  return first && second ? std::optional(HandoverCode{{*first, *second}}) : std::nullopt;
}

}  // namespace ttt::server
