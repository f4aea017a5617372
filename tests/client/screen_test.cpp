#include <regex>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "cli/links.hpp"
#include "cli/lobby_memory.hpp"
#include "cli/menu_page.hpp"
#include "cli/saved_seats.hpp"
#include "cli/scene.hpp"
#include "lc2/files.hpp"
#include "lc2/vanish_model.hpp"
#include "support/frames.hpp"
#include "support/temporary_directory.hpp"

namespace ttt::cli {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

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

// What a terminal would show.
std::string text_in(const std::string& bytes) {
  return std::regex_replace(bytes, std::regex("\x1B\\[[?0-9;]*[A-Za-z]|\r"), "");
}

class Match : public testing::Test {
 protected:
  Match() {
    opened.set_game("classic");
    opened.set_match("3k9d0w2xq7ma");
    state.set_phase(v1::PHASE_PLAYING);
    for (const v1::Seat seat : {v1::SEAT_X, v1::SEAT_O}) state.add_players()->set_seat(seat);
  }

  std::string shown(const Look& look = {.columns = 40, .rows = 12}) const {
    return text_in(draw(scene, look));
  }

  v1::Opened opened;
  v1::State state;
  DisplayPane display;
  Scene scene{.opened = opened,
              .state = state,
              .display = display,
              .status = "Your turn.",
              .commands = {"To watch: ttt watch 3k9d0w2xq7ma --server play.example.org"},
              .keys = {"1-9, arrows or a click", "q resign", "Ctrl-T help"}};
};

TEST_F(Match, FitsASmallWindow) {
  state.set_spectators(1);
  state.set_draws(1);
  display.write(test::classic_display("51"));
  EXPECT_EQ(std::regex_replace(shown(), std::regex(" +\n"), "\n"), R"(classic  1 watching  1 drawn
  X  anonymous             0 won
  O  anonymous             0 won
  (O)| 2 | 3
  -----------
   4 | X | 6
  -----------
   7 | 8 | 9
  X - Which square? [1-9]

Your turn.
1-9, arrows or a click   Ctrl-T help)");
}

TEST_F(Match, ShowsItsLinksOnlyWhileWaitingOrAsHelp) {
  EXPECT_THAT(shown({}), Not(HasSubstr("To watch")));
  scene.shows_help = true;
  EXPECT_THAT(shown(), AllOf(HasSubstr("To watch"), HasSubstr("q resign")));
  scene.shows_help = false;
  state.set_phase(v1::PHASE_WAITING);
  scene.commands.resize(9, scene.commands.front());
  EXPECT_THAT(shown(), AllOf(HasSubstr("To watch"), HasSubstr("Ctrl-T help")));
}

TEST_F(Match, MarksTheWinningLineAndTheLastMove) {
  display.write(test::classic_display("14253"));
  EXPECT_THAT(shown(), AllOf(HasSubstr("*X*|*X*|{X}"), HasSubstr(" O | O | 6")));
  EXPECT_THAT(draw(scene, {.has_colour = true}),
              HasSubstr("\x1B[1;31;7m X \x1B[0m|\x1B[1;31;4;7m X \x1B[0m"));
}

TEST_F(Match, MarksALineOfVanishThroughItsFadedMark) {
  lc2::rules::VanishModel game;
  for (const char key : std::string("91425683")) display.write(game.press(key));
  EXPECT_THAT(shown(), AllOf(HasSubstr(" 1 | o |(O)"), Not(HasSubstr("*"))));
  for (const char key : {'1', '9'}) display.write(game.press(key));
  EXPECT_THAT(shown(), AllOf(HasSubstr("| 2 |*O*"), HasSubstr("|*o*"), HasSubstr("|{O}")));
}

TEST_F(Match, KeepsTheLastMoveThroughARefusalAndKnowsTheComputersInSolo) {
  display.write(test::classic_display("55z"));
  EXPECT_THAT(shown(), HasSubstr(" 4 |(X)| 6"));
  display.write("\f 1 | 2 | 3 \n 4 | 5 | 6 \n 7 | 8 | 9 \n");
  EXPECT_THAT(shown(), Not(HasSubstr("(")));
  display.write("\f # | 2 | 3 \n 4 | O | 6 \n 7 | 8 | 9 \n");
  EXPECT_THAT(shown(), AllOf(HasSubstr("(#)| 2"), HasSubstr(" 4 | O | 6")));
}

TEST(Menus, ShowTheSelectionAndTheQuestionOrNoticeInAnyWindow) {
  MenuPage page{.title = "Title"};
  for (char key = 'a'; key <= 'p'; ++key) page.items.push_back({key, "Item"});
  for (const Look& look : {Look{40, 6}, Look{40, 12}, Look{80, 12}, Look{80, 24}}) {
    for (page.selected = 0; page.selected < page.items.size(); ++page.selected) {
      const std::string selection = std::string("> ") + page.items[page.selected].key;
      page.question = {"The invite or its link", "https://play.example.org/#/join/K7QX2M"};
      EXPECT_THAT(text_in(draw(page, look).bytes),
                  AllOf(HasSubstr(selection), HasSubstr("K7QX2M_"), HasSubstr("Enter when done")));
      page.question.reset();
      page.notice = "That invite is unknown or has expired; check it, or ask for a new one.";
      EXPECT_THAT(text_in(draw(page, look).bytes), AllOf(HasSubstr(selection), HasSubstr("one.")));
    }
  }
  page.selected = 15;
  const DrawnMenu scrolled = draw(page, {80, 12});
  EXPECT_THAT(scrolled.bytes, HasSubstr("Title  8-16 of 16"));
  EXPECT_EQ(scrolled.item_in_row.at(1), 7) << "a click finds the item that is shown there";
}

TEST(Canvases, CutALineAndBreakAWordAtTheEdge) {
  Canvas canvas({.columns = 5, .rows = 4, .has_colour = true});
  canvas.add(canvas.styled("ab", kBold) + "\u6F22\u6F22cd");
  canvas.add_text("a 0123456", kBold);
  EXPECT_EQ(text_in(canvas.bytes()), "ab\u6F22\na\n01234\n56");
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
  EXPECT_EQ(square_clicked(squares, {kClick, '\0', 11, 4}), "7");
  EXPECT_EQ(square_clicked(squares, {kClick, '\0', 12, 7}), "5");
  EXPECT_EQ(square_clicked(squares, {kClick, '\0', 11, 5}), std::nullopt);
  EXPECT_EQ(square_beyond(squares, std::nullopt, kUp), "5");
  EXPECT_EQ(square_beyond(squares, "7", kDown), "1");
  EXPECT_EQ(square_beyond(squares, "7", kLeft), "7");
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

TEST(Pastes, AreKnownInEveryFormThatAHostIsShown) {
  for (const auto& [text, page] :
       {std::pair{"Browser:  http://a.example/#/join/K7QX2M\n", "http://a.example/"},
        {"To join:  /opt/bin/ttt join K7QX2M --server a.example:7306", "a.example:7306"},
        {"ssh -t play@a.example join K7QX2M", ""},
        {"K7Q-X2M\r", ""}}) {
    const Link link = parse_pasted(text).value();
    EXPECT_EQ(std::tuple(link.page, link.code, link.is_invite), std::tuple(page, "K7QX2M", true));
    EXPECT_TRUE(looks_pasted(text)) << text;
  }
  EXPECT_FALSE(parse_pasted("please join us"));
  for (const char* typed : {"5", "123456", "nAlice\r", "jK7QX2M\r", "s\x15http://a.example/\r"})
    EXPECT_FALSE(looks_pasted(typed)) << typed;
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
