#include "net/waiting_room.hpp"

namespace ttt::server {

WaitingRoom::Place WaitingRoom::enter(std::optional<std::uint64_t> network,
                                      std::function<void()> evict) {
  const std::scoped_lock lock(mutex_);
  const auto own = network ? by_network_.find(*network) : by_network_.end();
  const bool has_its_share = own != by_network_.end() && own->second.size() >= most_per_network_;
  if (has_its_share || guests_.size() >= most_) {
    const Ticket oldest = has_its_share ? *own->second.begin() : guests_.begin()->first;
    guests_.at(oldest).evict();
    remove(oldest);
  }
  const Ticket ticket = ++last_ticket_;
  guests_[ticket] = {network, std::move(evict)};
  if (network) by_network_[*network].insert(ticket);
  return {nullptr, [room = shared_from_this(), ticket](void* /*nothing*/) {
            const std::scoped_lock leaving(room->mutex_);
            room->remove(ticket);
          }};
}

void WaitingRoom::remove(Ticket ticket) {
  const auto guest = guests_.extract(ticket);
  if (guest.empty() || !guest.mapped().network) return;
  const auto own = by_network_.find(*guest.mapped().network);
  own->second.erase(ticket);
  if (own->second.empty()) by_network_.erase(own);
}

}  // namespace ttt::server
