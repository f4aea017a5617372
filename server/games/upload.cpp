#include "games/upload.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "games/catalogue.hpp"
#include "games/prompt_check.hpp"
#include "lc2/program_file.hpp"
#include "lc2/programs.hpp"
#include "lc2/text.hpp"

namespace ttt::server {
namespace {

constexpr std::size_t kLongestUploadName = 64;
constexpr std::size_t kMostLabels = 4'000;
constexpr std::size_t kMostBytesOfMessages = 8'000;

bool is_manifest(const SourceFile& file) {
  return lc2::to_lower(file.name).ends_with(".game");
}

// Whole lines, as many as there is room for.
std::string shortened(std::string_view messages) {
  if (messages.size() > kMostBytesOfMessages)
    messages = messages.substr(0, messages.rfind('\n', kMostBytesOfMessages) + 1);
  if (messages.ends_with('\n')) messages.remove_suffix(1);
  return messages.size() > kMostBytesOfMessages ? "" : std::string(messages);
}

lc2::Assembly assemble(const SourceFile& outermost, const std::vector<SourceFile>& files) try {
  lc2::Library library = lc2::bundled_library();
  for (const SourceFile& file : files) library[file.name] = file.text;
  return lc2::parse_program(outermost.text, outermost.name, library, lc2::Reach::kLibrary);
} catch (const lc2::SourceError& error) {
  const std::string messages = shortened(error.what());
  throw std::runtime_error(messages.empty() ? "the program has an error that is too long to show"
                                            : messages);
}

// Those of the library too, so that the source can still be shown once that has changed.
std::vector<SourceFile> files_used(const lc2::Assembly& assembly) {
  std::vector<SourceFile> files;
  for (std::size_t at = 0; at < assembly.texts.size(); ++at) {
    if (std::ranges::count(files, assembly.files[at], &SourceFile::name) == 0)
      files.push_back({assembly.files[at], assembly.texts[at]});
  }
  return files;
}

// A manifest under the wrong name would otherwise be passed over in silence.
std::string warnings_of_unused(const std::vector<SourceFile>& files, const Game& game,
                               const std::string& program, const std::string& manifest) {
  std::string warnings;
  for (const SourceFile& file : files) {
    if (file.name == program || file.name == manifest ||
        std::ranges::count(game.source.files, file.name, &SourceFile::name) > 0)
      continue;
    warnings += fmt::format(
        "{}: warning: not used, as the program does not include it; the manifest is {}\n",
        lc2::printable(file.name),
        manifest.empty() ? "classic's, since no file's name ends in .game"
                         : lc2::printable(manifest));
  }
  return warnings;
}

}  // namespace

Assembled assemble_upload(std::string_view name, const std::vector<SourceFile>& files,
                          const Budgets& budgets) {
  const auto outermost = std::ranges::find_if_not(files, is_manifest);
  const auto manifest = std::ranges::find_if(files, is_manifest);
  if (outermost == files.end()) {
    throw std::runtime_error(manifest == files.end()
                                 ? "no program was sent"
                                 : lc2::printable(manifest->name) +
                                       " is a manifest; send its program with it");
  }
  if (name.size() > kLongestUploadName) {
    throw std::runtime_error(fmt::format("a game's name may have at most {} bytes; rename the file",
                                         kLongestUploadName));
  }
  const lc2::Assembly assembly = assemble(*outermost, files);
  if (assembly.program.symbols.size() > kMostLabels) {
    throw std::runtime_error(fmt::format("an upload may have at most {} labels", kMostLabels));
  }
  const std::string manifest_name = manifest == files.end() ? "" : manifest->name;
  try {
    const GamePtr game = make_game(
        lc2::printable(name), assembly.program, budgets,
        manifest == files.end() ? std::nullopt : std::optional(tidy_manifest(manifest->text)),
        files_used(assembly));
    std::string warnings = lc2::render(assembly.diagnostics) +
                           warnings_of_unused(files, *game, outermost->name, manifest_name);
    if (const auto doubt = doubt_about_prompts(*game, manifest_name)) {
      warnings.insert(0, fmt::format("{}: warning: {}\n", lc2::printable(outermost->name), *doubt));
    }
    return {.game = game, .bytes = game->upload_bytes, .warnings = shortened(warnings)};
  } catch (const ManifestError& error) {
    throw std::runtime_error(
        lc2::printable(error.in_file(manifest_name).substr(0, kMostBytesOfMessages)));
  }
}

Assembled assemble_player(const std::vector<SourceFile>& files) {
  if (files.empty()) throw std::runtime_error("no program was sent");
  const lc2::Assembly assembly = assemble(files.front(), files);
  std::size_t bytes = assembly.program.words.size() * sizeof(lc2::Word);
  for (const std::string& text : assembly.texts) bytes += text.size();
  return {.player = std::make_shared<const lc2::players::PlayerProgram>(assembly.program),
          .bytes = bytes,
          .warnings = shortened(lc2::render(assembly.diagnostics))};
}

}  // namespace ttt::server
