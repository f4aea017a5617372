// Where matches outlast the process. Every call blocks, and throws StoreError on failure.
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

  // A write has failed, and none will succeed again.
  virtual bool is_spent() const { return false; }

  // Throws if what is written would not be there after a restart.
  virtual void check() {}

  // Takes time in proportion to the live matches, however many have finished.
  virtual Index read_index() = 0;

  // Writes all or none, and returns once they would survive a power cut. Even with nothing to
  // save it writes, so that it shows whether writing works. It returns the new matches that it
  // left out because they clash with another row.
  virtual std::vector<MatchId> save(std::span<const Save> saves, Serial now) = 0;

  virtual Loaded load(MatchId match) = 0;

  // Offers the page public matches until it is full, or cuts it short. Only a shared store has the
  // list of live ones.
  virtual void list(PageMaker& page) = 0;
  // Adds to the index for searches some matches that it lacks, and returns how many.
  virtual std::size_t index_some(std::size_t /*most*/) { return 0; }

  // Removes matches, and then uploads whose last match has gone. Returns how many in all.
  virtual std::size_t remove_ended_before(Serial time, std::size_t most) = 0;

  // Replaces any on the same subject. Hiding also takes the match out of the store's lists.
  virtual void rule(const Ruling& ruling, Serial now) = 0;
  // Nothing, if they are as this last gave them.
  virtual std::optional<Rulings> read_new_rulings() = 0;
};

// One node's use of a store that several share. It can write only while that node's lease lasts.
class SharedStore : public Store {
 public:
  // For a finished match, the node is that of its live rematch, if there is one.
  virtual std::optional<Whereabouts> find(MatchId match) = 0;
  virtual std::optional<Whereabouts> find(Invite invite) = 0;  // Among live matches.
  // Of several: one in play, else one that waits, else a finished one; the newest of those.
  virtual std::optional<Whereabouts> find(const TokenDigest& token) = 0;
  // The oldest match that waits to be paired.
  virtual std::optional<Whereabouts> find_queued(const std::string& queue) = 0;

  // Misplaced matches are this node's that wait to be paired while an older one does elsewhere.
  virtual Swept sweep(const Sweep& sweep) = 0;
};

// Names the players who may be paired with one another.
std::string queue_of(std::string_view game, TimeControl clock);
std::optional<std::string> queue_of(const MatchRecord& record);  // If it is waiting to be.

// Each answers any message but a Save. The first returns why the store failed, if it did.
std::optional<std::string> answer_from(Store& store, StoreMessage& message, Outbox& answers);
void answer_with_failure(const StoreMessage& message, Outbox& answers);

}  // namespace ttt::server
