// Form feeds divide its input into a program, a file that it may include, and a manifest.
#include "fuzz/fuzzer.hpp"
#include "games/game_machine.hpp"
#include "games/upload.hpp"
#include "lc2/text.hpp"
#include "ttt/protobuf.hpp"

void fuzz(std::string_view input) {
  using namespace ttt::server;
  ttt::silence_protobuf();
  std::vector<SourceFile> files;
  for (const char* name : {"a.asm", "b", "a.game"}) {
    if (input.empty()) break;
    files.push_back({name, std::string(input.substr(0, input.find('\f')))});
    input.remove_prefix(std::min(files.back().text.size() + 1, input.size()));
  }
  std::string messages;
  try {
    const Assembled upload = assemble_upload("upload/a", files, {});
    messages = upload.warnings;
    GameMachine({.game = upload.game, .format = Format::kVersion02}).run(2'000);
  } catch (const std::runtime_error& error) {
    messages = error.what();
  }
  std::erase_if(messages, [](char each) { return each == '\n' || each == '\t'; });
  require(messages == lc2::printable(messages) && messages.size() <= 8'000,
          "messages are short text");
}
