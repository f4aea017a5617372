// The items that follow from a match's record. They are written in the same commit as that record,
// so they always agree with it.
#pragma once

#include <vector>

#include "model/item.hpp"
#include "model/record.hpp"

namespace ttt::server {

// `absent` are the players whose failure to turn up has ended the match.
std::vector<Item> items_following_from(const MatchRecord& record, PerSeat<bool> absent, Serial now);

// Finds the Played items of one person, the newest first.
ItemsInRange matches_of(const Person& person, Serial before, std::uint32_t most);
Serial serial_of_played(const Item& played);

}  // namespace ttt::server
