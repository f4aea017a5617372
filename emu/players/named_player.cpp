#include "lc2/players/named_player.hpp"

#include <algorithm>
#include <filesystem>

#include <boost/tokenizer.hpp>
#include <fmt/format.h>

#include "lc2/program_file.hpp"
#include "lc2/programs.hpp"
#include "lc2/text.hpp"

namespace lc2::players {
namespace {

constexpr std::string_view kCommandPrefix = "exec:";

std::vector<std::string> words_of(const std::string& command) try {
  const boost::tokenizer words(command, boost::escaped_list_separator<char>("\\", " \t", "'\""));
  std::vector<std::string> all(words.begin(), words.end());
  std::erase(all, "");
  if (all.empty()) throw std::runtime_error("give a command after 'exec:', as in exec:./my_bot.py");
  return all;
} catch (const boost::escaped_list_error&) {
  throw std::runtime_error(
      "in a player's command, a backslash may stand only before a quote, a "
      "space or another backslash");
}

}  // namespace

NamedPlayer::Kind NamedPlayer::kind_of(std::string_view text) {
  if (text.starts_with(kCommandPrefix)) return Kind::kCommand;
  return std::ranges::count(kLevels, to_lower(text)) > 0 ? Kind::kBundled : Kind::kFile;
}

NamedPlayer::NamedPlayer(std::string text) : text_(std::move(text)) {
  std::error_code ignored;
  const bool is_file = std::filesystem::exists(text_, ignored);
  switch (kind_of(text_)) {
    case Kind::kBundled: text_ = to_lower(text_); break;
    case Kind::kCommand:
      // A pattern such as *.asm must never turn the name of a student's file into a command.
      if (is_file) {
        throw std::runtime_error(fmt::format(
            "{0} is the name of a file, so it is not run as a command; for the file, write ./{0}",
            printable(text_)));
      }
      command_ = words_of(text_.substr(kCommandPrefix.size()));
      break;
    case Kind::kFile:
      if (!is_file) {
        throw std::runtime_error(fmt::format(
            "there is no file {}; a player is easy, medium, hard, an LC-2 program or exec:COMMAND",
            printable(text_)));
      }
      program_ = std::make_shared<const PlayerProgram>(
          load_program(text_, bundled_library(), Reach::kOwnFolder).program);
  }
}

ProgramPtr NamedPlayer::program_for(std::string_view game) const {
  if (kind_of(text_) != Kind::kBundled) return program_;
  if (ProgramPtr bundled = find_bundled_player(game, text_)) return bundled;
  throw std::runtime_error(fmt::format("{} does not know {}; only {} plays every game", text_,
                                       printable(game), kLevels.front()));
}

}  // namespace lc2::players
