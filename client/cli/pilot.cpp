#include "cli/pilot.hpp"

#include <unistd.h>

#include <random>

namespace ttt::cli {

Pilot::Pilot(boost::asio::io_context& io, lc2::players::NamedPlayer player)
    : player_(std::move(player)), answers_(io), seed_(std::random_device()()) {
  if (player_.command().empty()) return;
  command_.emplace(player_.command());
  answers_.assign(dup(command_->descriptor()));
}

void Pilot::think(std::string position, const Done& done) {
  if (!command_) return done(lc2::players::Thought(*program_, std::move(position), seed_).finish());
  command_->ask(std::move(position));
  await_answer(done);
}

void Pilot::await_answer(const Done& done) {
  if (const auto answer = command_->await_answer({})) return done(*answer);
  answers_.async_wait(answers_.wait_read, [this, done](boost::system::error_code error) {
    if (!error) await_answer(done);
  });
}

}  // namespace ttt::cli
