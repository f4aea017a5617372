// Loads, saves and shows one actor. A runner has only one read or write under way at a time:
//
//   load ─> read results ─> save the changes, removing those results ─> show ─> read results ...
//
// A read or write that fails is simply repeated. Changes that are made meanwhile wait for the next
// write, and so do the answers that depend on them.
#pragma once

#include <memory>

#include "items/actor.hpp"
#include "messages/viewers.hpp"

namespace ttt::server {

class ActorRunner : public std::enable_shared_from_this<ActorRunner> {
 public:
  // `is_owned` says that this node owns the actor. A runner that does not own its actor can show it
  // only if the actor has finished.
  ActorRunner(Context& context, Id id, std::shared_ptr<Actor> empty, bool is_owned)
      : context_(context), id_(id), actor_(std::move(empty)), is_owned_(is_owned) {}

  // Makes a new actor, instead of loading a stored one. `then` is called once the new actor is
  // stored.
  void create(std::vector<Item> first_items, std::function<void()> then);

  void handle(const Request& request);
  void handle(const Detach& detach);
  void handle(const Fetch& fetch) { context_.outbox.reply(Fetched{fetch.reply_to, shown_}); }
  void handle(const Withdraw& /*withdraw*/) {}  // An actor never sends StillLoading.
  void handle(const Attach& attach);
  void handle(const ResultWaiting& /*waiting*/) { may_have_results_ = true; }
  void handle(const Created& created);

  // Lets the actor act, and starts the next read or write. Call it after every message, and now and
  // then.
  void proceed();
  void turn_arrivals_away(const Refusal& why);

  // True if this runner was made for a viewer of an actor that this node does not own, and has not
  // loaded that actor.
  bool is_only_looking() const { return !is_owned_ && !is_loaded_; }
  // True if nobody needs this runner, so that it may be dropped from memory.
  bool is_unused() const { return !is_owned_ && viewers_.is_empty() && arrivals_.empty(); }

 private:
  // What one commit writes, and what may be shown once it has.
  struct Batch {
    Actor::Changes changes;
    bool takes_results = false;
    bool finishes = false;
  };

  using Items = std::optional<std::vector<Item>>;

  // Makes the callback for a read or write. The callback does nothing if this runner has been
  // dropped by the time that the store answers.
  template <typename Answered>
  std::function<void(Answered)> await(void (ActorRunner::*handler)(Answered));
  void on_loaded(const Items& items);
  void on_results(const Items& results);
  void on_saved(bool is_committed);

  void use_store();
  void take_results(std::span<const Item> items);
  void add(Actor::Changes changes);
  void carry_out(Actor::Changes::Effect& effect);
  void show_soon();
  Item head() const;
  void admit_arrivals();

  Context& context_;
  Id id_;
  std::shared_ptr<Actor> actor_;
  Viewers viewers_;
  std::vector<Attach> arrivals_;
  Piece shown_;  // Always of changes that are stored. It is empty while nobody is watching.
  Batch unsaved_;
  std::optional<Batch> saving_;
  Time retry_at_;
  Time next_view_at_;  // kNever while a view waits for a commit.
  Serial read_began_at_ = 0;
  Serial results_as_of_ = 0;
  bool is_owned_;
  bool is_loaded_ = false;
  bool is_awaiting_store_ = false;
  bool has_just_read_ = false;
  bool may_have_results_ = true;
};

}  // namespace ttt::server
