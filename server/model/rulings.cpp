#include "model/rulings.hpp"

#include <algorithm>

namespace ttt::server {

Rulings::Rulings(std::vector<Ruling> all) : all_(std::move(all)) {
  std::ranges::sort(all_, {}, &Ruling::subject);
}

const Ruling* Rulings::find(const Ruling& on_same_subject) const {
  const auto subject = on_same_subject.subject();
  const auto found = std::ranges::lower_bound(all_, subject, {}, &Ruling::subject);
  return found != all_.end() && found->subject() == subject ? &*found : nullptr;
}

bool Rulings::bans(std::uint64_t network, Serial now) const {
  return std::ranges::any_of(all_, [&](const Ruling& each) {
    return each.is_ban_at(now) && each.first <= network && network <= each.last;
  });
}

Rulings Rulings::with(const Ruling& ruling, Serial now) const {
  std::vector<Ruling> all = all_;
  std::erase_if(all, [&](const Ruling& each) {
    return each.subject() == ruling.subject() || each.until <= now;
  });
  if (now < ruling.until) all.push_back(ruling);
  return Rulings(std::move(all));
}

}  // namespace ttt::server
