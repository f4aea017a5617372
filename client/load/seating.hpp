// The ways in which a table's players get their seats: by an invite or by pairing, against the
// computer, and in an event.
#pragma once

#include "load/table.hpp"

namespace ttt::load {

// A new person's.
std::string make_secret();

// The index is among the matches of all the threads.
std::unique_ptr<Table> make_table(Table::Shared& shared, std::size_t index);
std::unique_ptr<Table> make_entrant(Table::Shared& shared, std::size_t index);

}  // namespace ttt::load
