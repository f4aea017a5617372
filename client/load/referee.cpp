#include "load/referee.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "lc2/program_file.hpp"
#include "lc2/programs.hpp"
#include "load/model_referee.hpp"
#include "load/plain_referee.hpp"

namespace ttt::load {

std::optional<Fault> Referee::compare(std::string_view expected, std::size_t offset,
                                      std::string_view bytes) {
  expected.remove_prefix(offset);
  if (expected.starts_with(bytes)) return std::nullopt;
  const std::size_t at = std::ranges::mismatch(bytes, expected).in1 - bytes.begin();
  return Fault{"wrong_byte", fmt::format("at byte {}, expected {:?} but got {:?}", offset + at,
                                         expected.substr(at, 20), bytes.substr(at, 20))};
}

Referees::Referees(const Plan& plan) : keys_(plan.keys) {
  const auto copy_of = [](const lc2::Program& program) {
    const auto label = program.symbols.find("RANDSEED");
    return Copy{lc2::boot_image(program),
                label == program.symbols.end() ? std::nullopt : std::optional(label->second)};
  };
  for (const lc2::BundledGame& game : lc2::bundled_games())
    copies_.emplace(game.name, copy_of(game.program));
  if (plan.program_file.empty()) return;
  const Copy given = copy_of(lc2::load_program(plan.program_file, lc2::bundled_library()).program);
  copies_.insert_or_assign(plan.games.front(), given);
  if (keys_.empty()) keys_ = "123456789";
}

std::unique_ptr<Referee> Referees::choose(const std::string& game, std::optional<lc2::Word> seed,
                                          std::string_view opening) const {
  const std::string name = game.empty() ? "classic" : game;
  if (keys_.empty()) {
    if (const auto model = ModelReferee::model_of(name))
      return std::make_unique<ModelReferee>(*model);
    if (opening == lc2::rules::ClassicModel::opening()) return std::make_unique<ModelReferee>();
  }
  std::optional<lc2::Machine> machine;
  const auto copy = copies_.find(name);
  // A server of version 0.1 does not tell the seed.
  if (copy != copies_.end() && copy->second.seed_address.has_value() == seed.has_value()) {
    machine.emplace(copy->second.image);
    if (seed) machine->poke(*copy->second.seed_address, *seed);
  }
  const char* usual_keys = game == "solo" ? "123456789n" : "123456789";
  return std::make_unique<PlainReferee>(keys_.empty() ? usual_keys : keys_, std::move(machine));
}

}  // namespace ttt::load
