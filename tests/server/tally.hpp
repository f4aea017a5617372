// A small actor for tests. It lists the matches whose results it has been given.
//
// Viewers see how many there are as `State.draws`. ListSteps asks for that number, Peek adds a
// made-up match to the list, and ReadSource finishes the tally.
#pragma once

#include "items/actor.hpp"
#include "messages/context.hpp"

namespace ttt::server {

class Tally final : public Actor {
 public:
  static constexpr ActorKind kKind{9};
  static constexpr const char* kCounted = "Counted";  // Its key is a place, and its value a match.

  static void add_to(Settings& settings) {
    settings.actor_kinds[kKind] = [](Id /*id*/) { return std::make_shared<Tally>(); };
  }

  void restore(std::span<const Item> items) override {
    count_ = static_cast<std::uint32_t>(std::ranges::count(items, kCounted, &Item::kind));
  }

  void take(const items::Result& result, Changes& changes) override {
    changes.items.push_back({kCounted, key_of(count_++), to_string(Id{result.match()})});
  }

  void answer(const v1::ClientFrame& request, const ReplyTo& asker, Changes& changes) override {
    if (request.has_peek() && request.peek().where() == "add") {
      take({}, changes);
    } else if (request.has_read_source() && request.read_source().file() == 99) {
      is_finished_ = true;
      changes.items.push_back({"Finished", "", ""});
    } else if (!request.has_list_steps()) {
      return changes.refuse(asker, unknown_request());
    }
    v1::ServerFrame frame;
    frame.mutable_step_list()->set_total(count_);
    changes.answer(asker, frame);
  }

  v1::ServerFrame view() const override {
    v1::ServerFrame frame;
    frame.mutable_update()->mutable_state()->set_draws(count_);
    return frame;
  }

  bool is_finished() const override { return is_finished_; }

 private:
  std::uint32_t count_ = 0;
  bool is_finished_ = false;
};

}  // namespace ttt::server
