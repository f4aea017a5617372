// The commands of `ttt admin`. They run on a thread of their own, so they can wait for the shards'
// answers without holding up play.
#pragma once

#include <future>
#include <span>

#include "admin/admin_socket.hpp"
#include "net/worker.hpp"
#include "store/store_thread.hpp"

namespace ttt::server {

class Admin {
 public:
  // The parts of the server that the commands use.
  struct Reach {
    const Settings& settings;
    std::string store_name;
    std::span<const std::unique_ptr<Worker>> workers;
    const StoreThread* store;  // Null if there is none.

    // Runs `work` on that shard's thread, and waits for what it returns.
    template <typename Work>
    auto ask(std::size_t shard, Work work) const {
      const auto task =
          std::make_shared<std::packaged_task<std::invoke_result_t<Work, Shard&>(Shard&)>>(
              std::move(work));
      auto result = task->get_future();
      workers[shard]->post([task](Shard& own) { (*task)(own); });
      if (result.wait_for(std::chrono::seconds(2)) != std::future_status::ready) {
        throw std::runtime_error("the server is stopping, or too busy to answer");
      }
      return result.get();
    }

    SharedTable shared() const {
      return ask(kLobbyShard, [](Shard& shard) { return shard.shared(); });
    }
  };

  Admin(const std::filesystem::path& socket, Reach reach)
      : reach_(std::move(reach)), socket_(socket) {}

  // Call this once the workers run.
  void start();

 private:
  std::string carry_out(const std::vector<std::string>& words) const;
  std::string end(const std::string& match) const;
  std::string hide(const std::string& match) const;
  std::string end_event(Id event) const;
  std::string hide_event(Id event) const;
  // Lifts the ruling once it has been obeyed.
  std::string await_end(Id id, const std::function<bool()>& has_ended) const;
  std::string ban(const std::string& network, const std::string& time) const;
  std::string unban(const std::string& network) const;
  std::string list_bans() const;

  // Writes shared items, and waits as `Shard::write_shared` does. Returns the line to print, which
  // is `done`, with a warning if the items are not yet stored.
  std::string share(std::vector<Item> items, const std::string& done) const;

  Loaded load(MatchId match) const;
  bool is_live(Id event) const;
  MatchId existing(const std::string& match) const;
  std::vector<MatchId> series_of(MatchId match) const;

  Reach reach_;
  AdminSocket socket_;
};

}  // namespace ttt::server
