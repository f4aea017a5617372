// Knows the rules of a bundled game for two, and so every byte, turn and result that it must show.
#pragma once

#include <variant>

#include "lc2/classic_model.hpp"
#include "lc2/ultimate_model.hpp"
#include "lc2/vanish_model.hpp"
#include "load/referee.hpp"

namespace ttt::load {

class ModelReferee final : public Referee {
 public:
  using Model =
      std::variant<lc2::rules::ClassicModel, lc2::rules::UltimateModel, lc2::rules::VanishModel>;

  // Nothing, if there is no model of that game.
  static std::optional<Model> model_of(std::string_view game);

  explicit ModelReferee(Model model = {});

  const char* basis() const override { return "model"; }
  v1::Seat mover() const override;
  bool is_over() const override;

  char pick_key(std::minstd_rand& random) const override;
  std::optional<char> pick_invalid_key(std::minstd_rand& random) const override;
  void press(char key) override;
  std::uint32_t keys_to_come(std::minstd_rand random) const override;
  std::optional<char> key_echoed_in(std::size_t offset, std::string_view bytes) const override;

  std::optional<Fault> check_display(std::size_t offset, std::string_view bytes) override {
    return compare(expected_, offset, bytes);
  }
  std::optional<Fault> check_state(std::size_t seen, const v1::State& state) override;
  bool has_seen_last_key(std::size_t seen, const v1::State& /*state*/) const override {
    return seen == expected_.size();
  }

 private:
  std::string valid_keys() const;
  v1::Result result() const;

  Model model_;
  std::string expected_;
};

}  // namespace ttt::load
