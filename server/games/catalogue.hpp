// Making games from programs and manifests.
#pragma once

#include <stdexcept>

#include "model/game.hpp"

namespace ttt::server {

// what() has no file name, and starts with `LINE:COLUMN: ` if it has a place.
struct ManifestError : std::runtime_error {
  using std::runtime_error::runtime_error;

  std::string in_file(std::string_view name) const;
};

// Both throw ManifestError. The second adds the trap routines, and with no manifest uses classic's,
// without its rules and board.
GamePtr make_game(GameSource source);
GamePtr make_game(std::string name, const lc2::Program& program, const Budgets& budgets,
                  std::optional<std::string_view> manifest = std::nullopt,
                  std::vector<SourceFile> files = {});

// From a file as an editor saved it. Throws ManifestError.
std::string tidy_manifest(std::string_view bytes);

Catalogue bundled_catalogue(const Budgets& budgets);

}  // namespace ttt::server
