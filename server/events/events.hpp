// Makes events, and lists them. An event lives on the node that was asked to make it.
#pragma once

#include <set>

#include "events/event.hpp"
#include "items/actors.hpp"

namespace ttt::server {

class Events {
 public:
  Events(Context& context, Actors& actors, Lobby& lobby, Tags& tags);

  void handle(const Request& request);

 private:
  std::optional<Refusal> create(const v1::CreateEvent& request, const ReplyTo& asker);
  std::optional<Refusal> objection_to(const v1::CreateEvent& request) const;
  std::optional<Refusal> objection_to_another(Payer payer) const;
  void answer_with(const Event& event, const ReplyTo& asker) const;
  void list(const ReplyTo& asker) const;

  Context& context_;
  Actors& actors_;
  Lobby& lobby_;
  std::map<Id, std::weak_ptr<Event>> in_memory_;  // Actors owns them.
  std::set<std::string> being_stored_;            // The tokens of their requests.
};

}  // namespace ttt::server
