#include "events/roster.hpp"

#include "model/assert.hpp"

namespace ttt::server {

Entrant& Roster::add(Player player) {
  TTT_ASSERT(size() < kMost && find(player.tag) == nullptr, "each entrant has a place and a tag");
  entrants_.push_back({.number = static_cast<EntrantNumber>(size()), .player = std::move(player)});
  index(entrants_.back());
  return entrants_.back();
}

void Roster::restore(const items::Entrant& stored) {
  const auto most_program = static_cast<std::uint32_t>(Player::Program::kUploaded);
  if (stored.number() >= kMost || stored.program() > most_program) return;
  while (size() <= stored.number()) entrants_.push_back({static_cast<EntrantNumber>(size())});
  Entrant& entrant = entrants_[stored.number()];
  entrant.player = {.name = stored.name(),
                    .token = digest_from(stored.token_digest()).value_or(TokenDigest()),
                    .is_bot = stored.is_bot(),
                    .program = static_cast<Player::Program>(stored.program()),
                    .tag = Tag{stored.tag()},
                    .person = digest_from(stored.person()).value_or(Person())};
  entrant.is_paused = stored.is_paused();
  index(entrant);
}

void Roster::index(const Entrant& entrant) {
  has_people_ |= !entrant.player.is_bot;
  by_tag_[entrant.player.tag] = entrant.number;
  by_token_[entrant.player.token] = entrant.number;
}

Item Roster::item_for(const Entrant& entrant, bool is_removed) {
  const Player& player = entrant.player;
  items::Entrant stored;
  stored.set_number(entrant.number);
  stored.set_name(player.name);
  stored.set_tag(static_cast<std::uint32_t>(player.tag));
  stored.set_person(std::string(bytes_of(player.person)));
  stored.set_token_digest(std::string(bytes_of(player.token)));
  stored.set_is_bot(player.is_bot);
  stored.set_program(static_cast<std::uint32_t>(player.program));
  stored.set_is_paused(entrant.is_paused);
  stored.set_is_removed(is_removed);
  return Item::of(key_of(entrant.number), stored);
}

Item Roster::item_for_program(const Entrant& entrant) {
  items::EntrantProgram stored;
  stored.set_entrant(entrant.number);
  if (entrant.uploaded) *stored.mutable_program() = *entrant.uploaded;
  const Item item = Item::of(key_of(entrant.number), stored);
  return entrant.uploaded ? item : item.removal();
}

void Roster::set_channel(Entrant& entrant, const std::optional<ReplyTo>& channel) {
  if (entrant.channel) by_channel_.erase(key_of(*entrant.channel));
  entrant.channel = channel;
  if (channel) by_channel_[key_of(*channel)] = entrant.number;
}

}  // namespace ttt::server
