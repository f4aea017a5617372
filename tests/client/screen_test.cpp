#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "cli/links.hpp"
#include "cli/lobby_memory.hpp"
#include "cli/saved_seats.hpp"
#include "cli/scene.hpp"
#include "lc2/files.hpp"
#include "support/frames.hpp"
#include "support/temporary_directory.hpp"

namespace ttt::cli {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::vector<std::string> view_of(std::string_view display, std::size_t width = 80,
                                 std::size_t height = 14) {
  DisplayPane pane;
  pane.write(display);
  return pane.view(width, height);
}

TEST(DisplayPanes, FollowTheControlCharactersAndMarkTheRest) {
  EXPECT_THAT(view_of("gone\fab\bc\tz\n123\r9\x1B\n"), ElementsAre("ac      z", "9?3"));
  EXPECT_THAT(view_of("abcde\nfg", 2, 3), ElementsAre("cd", "e", "fg"));
}

TEST(DisplayPanes, KeepTheLatestBoardInPlace) {
  for (const char* keys : {"5", "51", "51zzzzzzzz", "51zz1"}) {
    const std::vector<std::string> lines = view_of(test::classic_display(keys), 80, 40);
    EXPECT_EQ(lines.at(5), " 4 | X | 6 ") << keys;
    EXPECT_EQ(view_of(test::classic_display(keys)).at(5), lines[5]) << keys;
    EXPECT_THAT(view_of(test::classic_display(keys)).back(), HasSubstr("Which square?"));
  }
}

TEST(DisplayPanes, KeepEverySquareInAShortWindow) {
  EXPECT_THAT(view_of(test::classic_display("51z"), 80, 4),
              ElementsAre(" O | 2 | 3 ", " 4 | X | 6 ", " 7 | 8 | 9 ", HasSubstr("Which square?")));
}

TEST(Scenes, ShowWhoIsAwayAndKeepNamesText) {
  v1::Opened opened;
  opened.mutable_clock()->set_initial_ms(60'000);
  v1::State state;
  state.set_phase(v1::PHASE_PLAYING);
  state.set_turn(v1::SEAT_X);
  state.set_clock_running(true);
  v1::Player& player = *state.add_players();
  player.set_seat(v1::SEAT_X);
  player.set_name("\x1B]0;owned\a");
  player.set_clock_ms(65'000);
  player.set_away(true);
  player.set_forfeit_in_ms(30'000);
  const DisplayPane display;
  const Scene scene{
      .opened = opened, .state = state, .state_age = std::chrono::seconds(3), .display = display};
  EXPECT_THAT(draw(scene, {}), AllOf(HasSubstr("?]0;owned?"), HasSubstr("1:02"),
                                     HasSubstr("away, forfeits in 27 s")));
  for (const std::size_t size : {1, 5, 20}) {
    EXPECT_EQ(std::ranges::count(draw(scene, {.columns = size, .rows = size}), '\n'), size - 1);
  }
}

TEST(Canvases, EraseNothingAfterALineAsWideAsTheWindow) {
  Canvas canvas({.columns = 4, .rows = 9, .has_colour = true});
  canvas.add(canvas.styled("abcd", kBold));
  canvas.add_copyable("12345678");
  canvas.add("ab");
  EXPECT_THAT(canvas.bytes(), AllOf(HasSubstr("abcd\x1B[0m\r\n"), HasSubstr("8\x1B[?7l\r\n"),
                                    HasSubstr("ab\x1B[K")));
  EXPECT_EQ(canvas.rows(), 4);
}

TEST(Squares, PressTheDigitThatTheyShow) {
  using enum lc2::KeyPress::Kind;
  const std::vector<std::string> keypad{"Move 1 | 2", " 7 | 8 | 9", " X | 5 | O", " 1 | 2 | 3"};
  const std::vector<Square> squares = find_squares(keypad, 10, 2);
  EXPECT_EQ(square_clicked(squares, {kClick, '\0', 11, 4}), '7');
  EXPECT_EQ(square_clicked(squares, {kClick, '\0', 12, 7}), '5');
  EXPECT_EQ(square_clicked(squares, {kClick, '\0', 11, 5}), std::nullopt);
  EXPECT_EQ(square_beyond(squares, std::nullopt, kUp), '5');
  EXPECT_EQ(square_beyond(squares, '7', kDown), '1');
  EXPECT_EQ(square_beyond(squares, '7', kLeft), '7');
}

TEST(Links, AreReadAsPeoplePasteThem) {
  for (const char* text :
       {"https://a.example/ttt/#/join/K7QX2M", "<https://a.example/ttt/#/JOIN/K7QX2M>.",
        "link: https://a.example/ttt/#/join/K7QX2M/\r"}) {
    const Link link = parse_link(text).value();
    EXPECT_EQ(std::tuple(link.page, link.code, link.is_invite),
              std::tuple("https://a.example/ttt/", "K7QX2M", true));
  }
  EXPECT_EQ(parse_link("a.example:7380/#/match/abc")->page, "http://a.example:7380/");
  EXPECT_FALSE(parse_link("K7QX2M"));
}

TEST(LobbyMemories, LeaveANewerFormatAlone) {
  const test::TemporaryDirectory state;
  const std::string file = state.write("lobby.txt", "format: 2 name: 'ann'");
  LobbyMemory memory(state.path());
  memory.save();
  EXPECT_THAT(memory.trouble(), HasSubstr("newer"));
  EXPECT_EQ(lc2::read_file(file), "format: 2 name: 'ann'");
}

TEST(SavedSeats, KeepTheFieldsOfALaterRelease) {
  const test::TemporaryDirectory state;
  const std::string later = "later {\n  match: 1\n}\n";
  const std::string file = state.write("seats/1.seat", "format: 1\n" + later + "token: 'x'\n");
  SavedSeat seat = SavedSeat::load_all(state.path()).at(0);
  seat.fields.set_match("m");
  seat.save();
  EXPECT_EQ(lc2::read_file(file), "format: 1\ntoken: \"x\"\nmatch: \"m\"\n" + later);
}

TEST(SavedSeats, ArePrivateAndANewerFormatIsLeftAlone) {
  const test::TemporaryDirectory state;
  saved::Seat fields;
  fields.set_token(std::string("\0\xFF\"", 3));
  SavedSeat(state.path(), fields).save();
  const auto file = std::filesystem::directory_iterator(state.path("seats"))->path();
  using std::filesystem::perms;
  EXPECT_EQ(status(file).permissions(), perms::owner_read | perms::owner_write);

  const std::string newer = state.write("seats/1.seat", "format: 2 token: 'x' more: 1");
  std::filesystem::last_write_time(
      newer, std::filesystem::file_time_type::clock::now() - std::chrono::days(99));
  SavedSeat::remove_stale(state.path());
  const std::vector<SavedSeat> seats = SavedSeat::load_all(state.path());
  ASSERT_EQ(seats.size(), 1);
  EXPECT_EQ(seats[0].fields.token(), fields.token());
  EXPECT_EQ(lc2::read_file(newer), "format: 2 token: 'x' more: 1");
}

}  // namespace
}  // namespace ttt::cli
