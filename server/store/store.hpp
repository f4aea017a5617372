// Where matches and items outlast the process. Every call blocks, and throws StoreError on failure.
#pragma once

#include <span>
#include <stdexcept>
#include <vector>

#include "lobby/lists.hpp"
#include "messages/context.hpp"

namespace ttt::server {

struct StoreError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// The store works, but what was read from it makes no sense.
struct Unreadable : StoreError {
  using StoreError::StoreError;
};

// Throws if a store is newer than this server.
void check_format(std::size_t format, std::size_t newest_format);

class Store {
 public:
  struct Index {
    std::vector<RecordPtr> live;  // The oldest first.
    std::vector<Damage> damaged;
    Serial last_serial = 0;
  };

  virtual ~Store() = default;

  // Whether its connection has failed, so that nothing will succeed again.
  virtual bool is_spent() const { return false; }
  // Throws if the store has been lost meanwhile: its file deleted, say, or its connection closed.
  virtual void check() {}

  // Takes time in proportion to the live matches, however many have finished.
  virtual Index read_index() = 0;

  // Makes one commit, and returns once that would survive a power cut. It writes even with nothing
  // to save, which shows whether writing works.
  //
  // It returns the matches whose records it left out, along with their items. Either another match
  // is in the way, or the match has ended. An ending is never overwritten.
  virtual std::vector<MatchId> save(std::span<const Save> saves, Serial now) = 0;

  virtual Loaded load(MatchId match) = 0;
  virtual std::vector<Item> read_items(const ItemQuery& query) = 0;

  // Offers public matches to the page until it is full, or cuts it short. Only a SharedStore can
  // list live matches.
  virtual void list(PageMaker& page) = 0;

  // Each of these does a batch of housekeeping, and returns how much it found to do.
  virtual std::size_t index_some(std::size_t /*most*/) { return 0; }  // For searches.
  virtual std::size_t remove_expired_items(Serial now, std::size_t most) = 0;
  // Removes the matches and items that ended before `time`, the items that belong to those, and any
  // uploaded games that no match uses any more.
  virtual std::size_t remove_ended_before(Serial time, std::size_t most) = 0;
};

// One node's use of a store that several share. It can save only while that node's lease lasts.
class SharedStore : public Store {
 public:
  virtual Format format() = 0;

  // Finds a match or an actor. For a finished match that has a live rematch, this gives the
  // location of the rematch.
  virtual std::optional<Location> find(Id id) = 0;
  virtual std::optional<Location> find(Invite invite) = 0;  // Among live matches.
  // A token may be in several matches. This prefers a match in play, then one that waits, then the
  // newest.
  virtual std::optional<Location> find(const TokenDigest& token) = 0;
  // The oldest match that waits to be paired.
  virtual std::optional<Location> find_queued(const std::string& queue) = 0;

  virtual Swept sweep(const Sweep& sweep) = 0;
};

StartingState read_starting_state(Store& store);

// The name of a queue for pairing. Players share a queue if they want the same game and clock.
// Bots have queues of their own.
std::string queue_of(std::string_view game, TimeControl clock, bool of_bots = false);
// Only if the match waits for anyone. An open seat is alone in its queue, so nobody is paired
// there.
std::optional<std::string> queue_of(const MatchRecord& record);

// Answers any message but a Save. Returns why the store failed, if it did.
std::optional<std::string> answer_from(Store& store, StoreMessage& message, Outbox& answers);
void answer_with_failure(StoreMessage& message, Outbox& answers);

}  // namespace ttt::server
