// The one way in which the server limits a rate: a leaky bucket. Each use pours some time into the
// bucket, and the bucket drains as the clock runs. To allow 120 uses a minute, for example, each
// use pours in half a second, and the bucket holds a minute.
#pragma once

#include <algorithm>

#include "model/limits.hpp"

namespace ttt::server {

struct Rate {
  Rate(std::int64_t uses, Time::duration in_period) : each(in_period / uses), period(in_period) {}

  Time::duration each;
  Time::duration period;
};

class Bucket {
 public:
  // How long it would take to drain.
  Time::duration level(Time now) const { return std::max(empty_at_, now) - now; }
  Time empty_at() const { return empty_at_; }
  void pour(Time now, Time::duration amount) { empty_at_ = now + level(now) + amount; }

  bool has_room(Time now, const Rate& rate) const { return level(now) + rate.each <= rate.period; }

 private:
  Time empty_at_;
};

}  // namespace ttt::server
