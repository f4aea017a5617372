// Games and records as the blobs of stored.proto. Decoding throws StoreError if one is damaged.
#pragma once

#include <string>
#include <string_view>

#include "match/record.hpp"

namespace ttt::server {

std::string encode(const GameSource& game);
GamePtr decode_game(std::string_view blob);

std::string encode(const MatchRecord& record);
RecordPtr decode_record(std::string_view blob, GamePtr game);

std::string sha256(std::string_view bytes);

}  // namespace ttt::server
