// Programs of people's own: uploading them, and how their displays are read.
#include "lc2/files.hpp"
#include "server/rig.hpp"

namespace ttt::server {
namespace {

std::string mistake(const std::string& name) {
  return lc2::read_file(TTT_SOURCE_DIR "/tests/data/mistakes/" + name);
}

class Uploads : public Rig {
 protected:
  Uploads() { server.settings.takes_uploads = true; }

  Client& upload(const std::vector<SourceFile>& files, std::string_view more = "",
                 Peer peer = {.is_exempt = true}) {
    constexpr std::size_t kPiece = 800;
    Client& client = connect(peer);
    for (const auto& [name, text] : files) {
      for (std::size_t at = 0; at < text.size(); at += kPiece) {
        v1::ClientFrame frame;
        frame.mutable_upload()->set_file(name);
        frame.mutable_upload()->set_piece(text.substr(at, kPiece));
        client.post(test::text_of(frame));
      }
    }
    client.ask(
        fmt::format("host {{ {} game: 'upload/mine' {} }}", as(std::to_string(++count_)), more));
    finish_slices();
    return client;
  }

  std::string refusal_of(const std::vector<SourceFile>& files) {
    Client& client = upload(files);
    EXPECT_THAT(client.take_errors(), ElementsAre(v1::ERROR_CODE_BAD_PROGRAM));
    return client.last_error.message();
  }

  std::string warnings_of(const std::vector<SourceFile>& files) {
    return upload(files).frames.at(1).warnings().text();
  }

  const SourceFile nim{"nim.asm", lc2::read_file(TTT_SOURCE_DIR "/docs/examples/nim.asm")};
  const std::string nim_manifest = lc2::read_file(TTT_SOURCE_DIR "/docs/examples/nim.game");
  const std::vector<SourceFile> greeter{{"greeter.asm", mistake("greeter.asm")},
                                        {"greeter.game", mistake("greeter.game")}};

 private:
  int count_ = 0;
};

TEST_F(Uploads, AreRefusedUnlessTheOperatorAllowsThem) {
  server.settings.takes_uploads = false;
  Client& ann = upload(greeter);
  EXPECT_FALSE(ann.frames.front().welcome().has_max_upload_bytes());
  EXPECT_THAT(ann.take_errors(), ElementsAre(v1::ERROR_CODE_NO_UPLOADS));
}

TEST_F(Uploads, PlayThroughACrashAndArePrivateUnlessAskedNotToBe) {
  const std::string match = upload(greeter).match();
  const std::string listed = upload(greeter, "public: true").match();
  const v1::MatchList list = connect().send("list {}").frames.back().match_list();
  ASSERT_EQ(list.matches_size(), 1);
  EXPECT_EQ(list.matches(0).match(), listed);
  EXPECT_EQ(list.matches(0).game(), "upload/mine");

  crash();
  Client& ann = resume("1", match);
  for (const char key : std::string_view("A b\n")) ann.press(key);
  EXPECT_THAT(ann.view().display, HasSubstr("Hello, A b"));
  EXPECT_EQ(ann.result(), "none (played)");
  EXPECT_EQ(watch(match).ask("read_source {}").frames.back().source_piece().piece(),
            greeter[0].text);
}

TEST_F(Uploads, IncludeOnlyWhatWasSentAndTheLibrary) {
  const auto including = [](const std::string& name) {
    return SourceFile{"a.asm", ".ORIG x3000\nGETC\n.INCLUDE \"" + name + "\"\n.END"};
  };
  EXPECT_THAT(upload({including("sub/b.asm"),
                      {"sub/b.asm", ".INCLUDE \"../c.asm\""},
                      {"c.asm", ".INCLUDE \"lib/printnumber.asm\""}})
                  .take_errors(),
              IsEmpty());
  EXPECT_THAT(refusal_of({including(TTT_SOURCE_DIR "/emu/programs/lib/printnumber.asm")}),
              HasSubstr("was not sent with the program"));
}

TEST_F(Uploads, GetTheAssemblersMessagesAsText) {
  EXPECT_EQ(refusal_of({{"a.asm", ".ORIG x3000\nBR NOWHERE ;\x1B\xFF\n.END"}}),
            "a.asm:2:4: error: the label 'NOWHERE' is not defined\nBR NOWHERE ;??\n   ^");
  EXPECT_THAT(refusal_of({greeter[0], {"b.game", "sets {}"}}), HasSubstr("b.game:1:"));
  EXPECT_THAT(
      refusal_of(
          {greeter[0], {"b.game", "seats { name: 'X' prompt: '" + std::string(201, 'a') + "' }"}}),
      HasSubstr("at most 200 bytes"));
  EXPECT_THAT(refusal_of({}), HasSubstr("no program"));
  EXPECT_THAT(warnings_of({{"a.asm", mistake("two_blocks.asm")}}),
              HasSubstr("this block is dropped"));
}

TEST_F(Uploads, AreWarnedOfAFileThatIsNotUsedAndAPromptThatIsNotPrinted) {
  EXPECT_EQ(warnings_of({nim, {"nim.game", nim_manifest}}), "");
  EXPECT_EQ(
      warnings_of({{"a.asm", lc2::read_file(TTT_SOURCE_DIR "/tests/data/solutions/stack.asm")}}),
      "");
  EXPECT_THAT(warnings_of({nim, {"nim.game.txt", nim_manifest}}),
              AllOf(HasSubstr("nim.game.txt: warning: not used"),
                    HasSubstr("O may never get a turn: classic's manifest")));
  std::string misspelt = nim_manifest;
  misspelt.replace(misspelt.find("O, take"), 7, "O: take");
  EXPECT_THAT(warnings_of({nim, {"nim.game", misspelt}}),
              HasSubstr("O may never get a turn: nim.game waits for \"o: take how many?\""));
}

TEST_F(Uploads, AreToldTheRealFaultOfAManifest) {
  for (const auto& [text, message] :
       {std::pair{"seats { name: \u201CX\u201D }", "a.game:1:15: this is a curly quote"},
        {"seats { name: \"X\u201D prompt: \"go\" }", "a.game:1:17: this is a curly quote"},
        {"seats { name: \x93X\x94 }", "a.game:1:15: this is a curly quote"},
        {"seats { name: 'X' }\n; draw: 'tie'", "a.game:2:1: in a manifest, a comment starts"},
        {"seats { name: 'X' } ; mine\ndraw: 'a'", "a.game:1:21: in a manifest, a comment starts"},
        {"// mine\nseats { name: 'X' }", "a.game:1:1: in a manifest, a comment starts"},
        {"{\\rtf1 seats}", "a.game: it is a formatted document"}}) {
    EXPECT_THAT(refusal_of({greeter[0], {"a.game", text}}), HasSubstr(message));
  }
  const std::string fine = "seats { name: 'X'; prompt: 'a;b' } description: '\u201Cc\u201D' # d; e";
  EXPECT_THAT(upload({greeter[0], {"a.game", fine}}).take_errors(), IsEmpty());
}

TEST_F(Uploads, AFaultGivesTheProgramsOwnAddress) {
  for (const auto& [code, detail] :
       {std::pair{"NOP\nTRAP x26", "halted at an illegal trap, at PC x3001"},
        {"JSR SUB\nNOP\nSUB TRAP x26", "halted at an illegal trap, at PC x3002"},
        {"NOP\nNOP\nHALT", "halted without a result, at PC x3002"},
        {"JSR SUB\nSUB NOP", "is a HALT missing?"}}) {
    Client& ann = upload({{"a.asm", fmt::format(".ORIG x3000\n{}\n.END", code)}});
    EXPECT_THAT(ann.view().state.outcome().detail(), HasSubstr(detail));
  }
}

TEST_F(Uploads, HaveLimitsThatAreNamed) {
  limits.upload_mib_per_address = 1;
  limits.work_per_address = 1h;
  EXPECT_THAT(refusal_of({{"a.asm", std::string(limits.upload_bytes + 1, ';')}}),
              AllOf(HasSubstr("a.asm"), HasSubstr("--max-upload-bytes")));
  std::vector<SourceFile> many(33, {"", ";"});
  for (SourceFile& file : many) file.name = std::to_string(&file - many.data());
  EXPECT_THAT(refusal_of(many), HasSubstr("at most 32 files"));

  for (int count = 0; count < 64; ++count)
    ASSERT_THAT(upload(greeter, "", {.network = 1}).take_errors(), IsEmpty());
  EXPECT_THAT(upload(greeter, "", {.network = 1}).take_errors(),
              ElementsAre(v1::ERROR_CODE_TOO_MANY_UPLOADS));
  EXPECT_THAT(upload(greeter, "", {.network = 2}).take_errors(), IsEmpty());
  pass(1min);
  EXPECT_THAT(upload(greeter, "", {.network = 1}).take_errors(),
              ElementsAre(v1::ERROR_CODE_TOO_MANY_UPLOADS));
  pass(1min);
  EXPECT_THAT(upload(greeter, "", {.network = 1}).take_errors(), IsEmpty());
}

TEST_F(Uploads, AResultBeginsAWordAndFollowsAKey) {
  const auto result_after_a_key = [&](const std::string& before, const std::string& after) {
    Client& ann =
        upload({{"a.asm", fmt::format(".ORIG x3000\nLEA R0, A\nPUTS\nGETC\nLEA R0, "
                                      "B\nPUTS\nGETC\nA .STRINGZ \"{}\"\nB .STRINGZ \"{}\"\n.END",
                                      before, after)}});
    join(ann, before + after);
    ann.press('1');
    return ann.result();
  };
  EXPECT_EQ(result_after_a_key("If O wins!", "Let us see who wins!"), "");
  EXPECT_EQ(result_after_a_key("", "Who wins! 1X wins!"), "X (played)");
}

TEST_F(Uploads, AnIllegalTrapIsAFaultAndAnIgnoredKeyNamesItsSetting) {
  EXPECT_EQ(upload({{"a.asm", mistake("bad_trap.asm")}, greeter[1]}).result(), "none (fault)");
  Client& ann = upload({greeter[0]});
  join(ann, "bob");
  ann.press('\n');
  EXPECT_THAT(ann.last_error.message(), HasSubstr("ignored_keys"));
}

TEST_F(Uploads, AMatchThatWasReadTheOldWayStillIs) {
  Client& ann = upload({{"banner.asm", mistake("banner.asm")}});
  EXPECT_EQ(ann.result(), "");
  auto old = std::make_shared<MatchRecord>(*server.store.records().front());
  old->format = Format::kVersion01;
  old->outcome = {v1::RESULT_O, v1::REASON_PLAYED};
  server.store.save(std::vector<Save>{{old}}, 1);
  crash();
  EXPECT_EQ(watch(ann.match()).result(), "O (played)");
}

}  // namespace
}  // namespace ttt::server
