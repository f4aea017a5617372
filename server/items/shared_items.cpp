#include "items/shared_items.hpp"

namespace ttt::server {

bool SharedItems::write(std::vector<Item> items, std::function<void(bool)> then) {
  const Serial now = context_.settings.unix_microseconds();
  ItemTable table = *latest_;
  for (Item& item : items) {
    item.scope = Item::Scope::kShared;
    table.write(item);
  }
  table.remove_if([now](const Item& each) { return each.expires_at <= now; });
  if (table.size() > std::max(kMost, latest_->size()) || unstored_.size() == kMost) return false;
  publish(std::move(table));
  unstored_.push_back({std::move(items), std::move(then)});
  retry_at_ = {};
  store_soon();
  return true;
}

void SharedItems::refresh(std::span<const Item> stored) {
  ItemTable table(stored);
  for (const Change& change : unstored_) {
    for (const Item& item : change.items) table.write(item);
  }
  publish(std::move(table));
}

void SharedItems::read_again() {
  if (latest_->size() == 0 || !unstored_.empty()) return;
  const auto take = [this, asked_with = latest_](const std::optional<std::vector<Item>>& stored) {
    // If any has been written meanwhile, the answer may be out of date.
    if (stored && latest_ == asked_with && stored->size() != latest_->size()) refresh(*stored);
  };
  context_.outbox.to_store(ReadItems{ItemsInScope{Item::Scope::kShared}, take});
}

void SharedItems::publish(ItemTable table) {
  latest_ = std::make_shared<const ItemTable>(std::move(table));
  context_.outbox.to_every_shard(SharedChanged{latest_});
}

void SharedItems::store_soon() {
  if (being_stored_ > 0 || unstored_.empty() || context_.now < retry_at_) return;
  being_stored_ = unstored_.size();
  Save save{.then = [this](bool is_committed) { on_saved(is_committed); }};
  for (const Change& change : unstored_) {
    save.items.insert(save.items.end(), change.items.begin(), change.items.end());
  }
  context_.outbox.to_store(std::move(save));
}

void SharedItems::on_saved(bool is_committed) {
  const std::size_t count = std::exchange(being_stored_, 0);
  std::vector<std::function<void(bool)>> to_tell;
  for (std::size_t at = 0; at < count; ++at) {
    if (unstored_[at].then) to_tell.push_back(std::exchange(unstored_[at].then, nullptr));
  }
  if (is_committed) {
    unstored_.erase(unstored_.begin(), unstored_.begin() + static_cast<std::ptrdiff_t>(count));
  } else {
    retry_at_ = context_.now + kStoreRetryDelay;
  }
  store_soon();
  for (const auto& then : to_tell) then(is_committed);
}

}  // namespace ttt::server
