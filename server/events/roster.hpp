// An event's entrants, and the ways of finding one.
#pragma once

#include <deque>
#include <map>

#include "events/pairing.hpp"
#include "model/item.hpp"
#include "model/refusal.hpp"

namespace ttt::server {

struct Entrant {
  bool is_program() const { return player.program != Player::Program::kNone; }

  EntrantNumber number = 0;
  Player player;  // As it is seated in each of its matches.
  std::optional<items::PlayerProgram> uploaded;
  bool is_paused = false;

  // The rest is not stored.
  SeatHistory history;
  MatchId match = MatchId::kNone;
  std::optional<ReplyTo> channel;  // Where they are attending.
  std::string token;               // Known once they have attended on this node.
  Time idle_since;                 // When they last stopped playing, waiting or attending.
  Time free_from;                  // They are not paired before this.
  bool is_stored = true;
};

class Roster {
 public:
  static constexpr std::size_t kMost = 5'000;

  Entrant& add(Player player);
  void restore(const items::Entrant& stored);
  static Item item_for(const Entrant& entrant, bool is_removed);
  static Item item_for_program(const Entrant& entrant);

  std::size_t size() const { return entrants_.size(); }
  bool has_people() const { return has_people_; }  // As well as bots.
  Entrant& operator[](EntrantNumber number) { return entrants_[number]; }
  const Entrant& operator[](EntrantNumber number) const { return entrants_[number]; }
  auto begin() { return entrants_.begin(); }
  auto end() { return entrants_.end(); }
  auto begin() const { return entrants_.begin(); }
  auto end() const { return entrants_.end(); }

  // Each is null if there is no such entrant.
  Entrant* find(Tag tag) { return find_in(by_tag_, tag); }
  Entrant* find(const TokenDigest& token) { return find_in(by_token_, token); }
  Entrant* find(const ReplyTo& channel) { return find_in(by_channel_, key_of(channel)); }

  void set_channel(Entrant& entrant, const std::optional<ReplyTo>& channel);

 private:
  template <typename Key>
  Entrant* find_in(const std::map<Key, EntrantNumber>& index, const Key& key) {
    const auto found = index.find(key);
    return found == index.end() ? nullptr : &entrants_[found->second];
  }
  void index(const Entrant& entrant);

  std::deque<Entrant> entrants_;
  std::map<Tag, EntrantNumber> by_tag_;
  std::map<TokenDigest, EntrantNumber> by_token_;
  std::map<OpeningKey, EntrantNumber> by_channel_;
  bool has_people_ = false;
};

}  // namespace ttt::server
