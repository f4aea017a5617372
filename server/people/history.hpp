// Answers a person's questions about their own matches, from their Played items.
#pragma once

#include <variant>

#include "messages/messages.hpp"

namespace ttt::server {

// Each gives what to send to the store. Matches that a ruling in `shared` hides are left out.
std::variant<AskItems, Refusal> ask_for(const v1::ListMine& request, const ReplyTo& asker,
                                        SharedTable shared);
std::variant<AskItems, Refusal> ask_for(const v1::ReadRecord& request, const ReplyTo& asker,
                                        SharedTable shared);

}  // namespace ttt::server
