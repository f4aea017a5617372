// Games and records as the blobs of stored.proto. Decoding throws StoreError if one is damaged.
#pragma once

#include <string>
#include <string_view>

#include "model/record.hpp"

namespace ttt::server {

std::string encode(const GameSource& game);
GamePtr decode_game(std::string_view blob);

std::string encode(const MatchRecord& record);
RecordPtr decode_record(std::string_view blob, GamePtr game);

std::string sha256(std::string_view bytes);

// Decodes each stored game once, and uses the hosted one where they are the same.
class KnownGames {
 public:
  explicit KnownGames(const Catalogue& hosted);

  // Null if it has yet to be added.
  GamePtr find(std::string_view digest) const;
  const GamePtr& add(std::string_view digest, std::string_view blob);

 private:
  std::map<std::string, GamePtr, std::less<>> by_digest_;
};

}  // namespace ttt::server
