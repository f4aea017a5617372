// A store on a disk, or behind a network, that can be made to go wrong.
#pragma once

#include "store/store.hpp"

namespace ttt::server {

enum class Disk { kWorks, kFails, kLosesReplies, kStalls };

class FaultyStore final : public SharedStore {
 public:
  // Like a connection to a database, a shared one is no use after its first failure.
  FaultyStore(Store& store, const Disk& disk)
      : store_(store), shared_(dynamic_cast<SharedStore*>(&store)), disk_(disk) {}

  bool is_spent() const override { return is_spent_; }

  std::vector<MatchId> save(std::span<const Save> saves, Serial now) override try {
    std::vector<MatchId> clashes = use(store_).save(saves, now);
    if (disk_ == Disk::kLosesReplies) throw StoreError("the reply was lost");
    return clashes;
  } catch (const StoreError&) {
    is_spent_ = shared_ != nullptr;
    throw;
  }

  Index read_index() override { return use(store_).read_index(); }
  Loaded load(MatchId match) override { return use(store_).load(match); }
  void list(PageMaker& page) override { use(store_).list(page); }
  std::size_t remove_ended_before(Serial time, std::size_t most) override {
    return use(store_).remove_ended_before(time, most);
  }
  std::size_t remove_expired_items(Serial now, std::size_t most) override {
    return use(store_).remove_expired_items(now, most);
  }
  std::vector<Item> read_items(const ItemQuery& query) override {
    return use(store_).read_items(query);
  }
  Format format() override { return use(*shared_).format(); }
  std::optional<Location> find(MatchId match) override { return use(*shared_).find(match); }
  std::optional<Location> find(Invite invite) override { return use(*shared_).find(invite); }
  std::optional<Location> find(const TokenDigest& token) override {
    return use(*shared_).find(token);
  }
  std::optional<Location> find_queued(const std::string& queue) override {
    return use(*shared_).find_queued(queue);
  }
  Swept sweep(const Sweep& sweep) override { return use(*shared_).sweep(sweep); }

 private:
  template <typename Kind>
  Kind& use(Kind& store) {
    if (!is_spent_ && disk_ != Disk::kFails) return store;
    is_spent_ = shared_ != nullptr;
    throw StoreError("the disk has failed");
  }

  Store& store_;
  SharedStore* shared_;
  const Disk& disk_;
  bool is_spent_ = false;
};

}  // namespace ttt::server
