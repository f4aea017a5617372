// Gives each person their tag. A tag is a hash of the person and of a random key that only the
// server has. So nothing need be stored for it, and nobody can search for a secret that would give
// them someone else's tag.
#pragma once

#include "items/shared_items.hpp"

namespace ttt::server {

class Tags {
 public:
  Tags(Context& context, SharedItems& shared) : context_(context), shared_(shared) {}

  // Each `variant` gives the same person another tag.
  Tag of(const Person& person, std::string_view variant = {});

  // Makes the key, if there is none yet. The nodes of a cluster call this as soon as they start, so
  // that they have agreed on one key before anyone plays.
  std::string key();

 private:
  Context& context_;
  SharedItems& shared_;
};

}  // namespace ttt::server
