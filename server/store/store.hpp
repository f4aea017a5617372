// Where matches outlast the process. Every call blocks, and throws StoreError on failure.
#pragma once

#include <span>
#include <stdexcept>
#include <vector>

#include "match/messages.hpp"

namespace ttt::server {

struct StoreError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

class Store {
 public:
  struct Index {
    std::vector<RecordPtr> live;  // The oldest first.
    Serial last_serial = 0;
  };

  virtual ~Store() = default;

  // Takes time in proportion to the live matches, however many have finished.
  virtual Index read_index() = 0;

  // Writes all or none, and returns once they would survive a power cut. Even with nothing to
  // save it writes, so that it shows whether writing works.
  virtual void save(std::span<const Save> saves, Serial now) = 0;

  virtual Loaded load(MatchId match) = 0;

  // Public finished matches, the newest first.
  virtual std::vector<RecordPtr> list_finished(Serial before, std::size_t count) = 0;

  // Returns how many it removed.
  virtual std::size_t remove_ended_before(Serial time, std::size_t most) = 0;
};

Answer list_from(Store& store, const ListQuery& query);

}  // namespace ttt::server
