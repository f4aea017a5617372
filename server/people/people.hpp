// Answers the requests that people make about themselves: for their matches, for their record, and
// to be carried to another device.
//
// The server has no list of people. A person exists only in the matches and events that they have
// played in, so retention forgets them along with those.
#pragma once

#include <set>

#include "messages/context.hpp"

namespace ttt::server {

class People {
 public:
  explicit People(Context& context) : context_(context) {}

  void handle(const Request& request);

 private:
  void make_code(const v1::MakeCode& request, const ReplyTo& asker);
  void use_code(const v1::UseCode& request, const ReplyTo& asker);
  void hand_over(const Item& item, const HandoverCode& code, const ReplyTo& asker);
  // Sends the answer once the item is stored.
  void save_then_answer(Item item, const ReplyTo& asker, v1::ServerFrame answer);

  Context& context_;
  std::set<std::string> codes_in_use_;  // The keys of those being read, so that each works once.
};

}  // namespace ttt::server
