#include "cli/lobby_memory.hpp"

#include <google/protobuf/text_format.h>

#include "lc2/files.hpp"
#include "ttt/protobuf.hpp"

namespace ttt::cli {
namespace {

constexpr std::uint32_t kLobbyFormat = 1;

}  // namespace

LobbyMemory::LobbyMemory(const std::filesystem::path& state_directory)
    : file_(state_directory / "lobby.txt") {
  if (!exists(file_)) return;
  if (!parse_text(lc2::read_text(file_), fields, UnknownFields::kRefuse) &&
      fields.format() <= kLobbyFormat)
    return;
  trouble_ = file_.native() + " is damaged or from a newer ttt, so nothing is remembered";
  fields.Clear();
  file_.clear();
}

void LobbyMemory::save() {
  std::string text;
  fields.set_format(kLobbyFormat);
  if (!file_.empty() && google::protobuf::TextFormat::PrintToString(fields, &text))
    lc2::write_file(file_, text);
}

}  // namespace ttt::cli
