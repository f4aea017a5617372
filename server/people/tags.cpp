#include "people/tags.hpp"

namespace ttt::server {

Tag Tags::of(const Person& person, std::string_view variant) {
  return tag_from(digest_of(key().append(bytes_of(person)).append(variant)).front());
}

std::string Tags::key() {
  if (const auto stored = shared_.latest().get<items::TagKey>("")) return stored->key();
  const auto& random_bits = context_.settings.random_bits;
  items::TagKey made;
  made.set_key(std::string(bytes_of({random_bits(), random_bits()})));
  shared_.write({Item::of("", made)}, nullptr);
  return made.key();
}

}  // namespace ttt::server
