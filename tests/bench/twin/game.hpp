// Tic-tac-toe in native code, answering ttt-load with the same frames as ttt-server.
// It trusts its client, and has no LC-2, store, clock, limit, log or spectator.
#pragma once

#include <charconv>
#include <memory>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>

#include <openssl/evp.h>

namespace twin {

struct Match;

struct Viewer {
  virtual ~Viewer();
  virtual void send(std::string_view frame) = 0;

  bool speaks_json = false;
  std::shared_ptr<Match> match;
  int seat = 0;
  long channel = 0;
};

// Builds one Protobuf message.
struct Message {
  std::string bytes;

  Message& varint(unsigned long value) {
    for (; value > 127; value >>= 7) bytes += static_cast<char>(value | 128);
    bytes += static_cast<char>(value);
    return *this;
  }
  Message& add(int field, unsigned long value) {
    return value ? varint(field << 3).varint(value) : *this;
  }
  Message& add(int field, std::string_view text) {
    varint(field << 3 | 2).varint(text.size()).bytes += text;
    return *this;
  }
};

struct Match {
  enum Result { kPlaying, kX, kO, kDraw };

  std::string id, board = "123456789";
  Viewer* viewers[2] = {};
  int turn = 0, next_key[2] = {1, 1}, marks = 0;
  Result result = kPlaying;
  bool has_started = false, was_resigned = false;
  std::size_t offset = 0;

  std::string drawn() const {
    std::string text;
    text.reserve(224);
    for (int row = 0; row < 9; row += 3) {
      text += row ? "-----------\n   |   |   \n" : "   |   |   \n";
      text += {' ', board[row],     ' ', '|', ' ', board[row + 1], ' ', '|',
               ' ', board[row + 2], ' ', '\n'};
      text += "   |   |   \n";
    }
    return text;
  }

  const char* prompt() const {
    return turn ? "O - Which square? [1-9] " : "X - Which square? [1-9] ";
  }

  std::string binary_update(std::size_t at, std::string_view display) const {
    Message state;
    state.add(1, result ? 3 : has_started ? 2 : 1).add(2, has_started && !result ? turn + 1 : 0);
    for (int seat = 0; seat <= has_started; ++seat)
      state.add(3, Message().add(1, seat + 1).add(2, "load").add(3, next_key[seat]).bytes);
    if (result) state.add(5, Message().add(1, result).add(2, was_resigned ? 2 : 1).bytes);
    return Message().add(5, Message().add(1, at).add(2, display).add(3, state.bytes).bytes).bytes;
  }

  std::string json_update(std::size_t at, std::string_view display) const {
    char encoded[512];
    EVP_EncodeBlock(reinterpret_cast<unsigned char*>(encoded),
                    reinterpret_cast<const unsigned char*>(display.data()),
                    static_cast<int>(display.size()));
    std::string text;
    text.reserve(800);
    text.append(R"(,"update":{"offset":")")
        .append(std::to_string(at))
        .append(R"(","display":")")
        .append(encoded);
    text.append(R"(","state":{"phase":"PHASE_)")
        .append(result        ? "FINISHED"
                : has_started ? "PLAYING"
                              : "WAITING");
    text.append(R"(","turn":"SEAT_)")
        .append(result || !has_started ? "UNSPECIFIED"
                : turn                 ? "O"
                                       : "X");
    for (int seat = 0; seat <= has_started; ++seat) {
      text.append(seat ? R"(,{"seat":"SEAT_O)" : R"(","players":[{"seat":"SEAT_X)");
      text.append(R"(","name":"load","next_key":)").append(std::to_string(next_key[seat]));
      text.append(
          R"(,"clock_ms":0,"away":false,"forfeit_in_ms":0,"wins":0,"wants_rematch":false})");
    }
    text.append(R"(],"spectators":0,)");
    if (result) {
      text.append(R"("outcome":{"result":"RESULT_)")
          .append(result == kDraw ? "DRAW"
                  : result == kX  ? "X"
                                  : "O");
      text.append(R"(","reason":"REASON_)")
          .append(was_resigned ? "QUIT" : "PLAYED")
          .append(R"(","detail":""},)");
    }
    return text.append(R"("clock_running":false,"draws":0,"rematch":"","store_failing":false}}})");
  }

  std::string update(bool as_json, std::size_t at, std::string_view display) const {
    return as_json ? json_update(at, display) : binary_update(at, display);
  }

  static void send(Viewer& viewer, const std::string& body) {
    viewer.send((viewer.speaks_json ? R"({"channel":)" + std::to_string(viewer.channel)
                                    : Message().add(1, viewer.channel).bytes) +
                body);
  }

  // Both players use one transport.
  void show(const std::string& display) {
    std::string body;
    for (Viewer* viewer : viewers) {
      if (viewer && body.empty()) body = update(viewer->speaks_json, offset, display);
      if (viewer) send(*viewer, body);
    }
    offset += display.size();
  }

  void press(char key) {
    ++next_key[turn];
    const std::string echo{key, '\n'};
    if (key < '1' || key > '9') return show(echo + "Invalid input\n" + prompt());
    if (board[key - '1'] != key) return show(echo + "Space occupied\n" + prompt());
    board[key - '1'] = "XO"[turn];
    for (const char* line : {"012", "345", "678", "036", "147", "258", "048", "246"}) {
      if (board[line[0] - '0'] == board[line[1] - '0'] &&
          board[line[1] - '0'] == board[line[2] - '0'])
        result = turn ? kO : kX;
    }
    if (++marks == 9 && !result) result = kDraw;
    turn ^= 1;
    if (!result) return show(echo + drawn() + prompt());
    show(echo + drawn() +
         (result == kDraw ? "Cat Game!"
          : result == kX  ? "X wins!"
                          : "O wins!") +
         "\n\n----- Halting the processor ----- \n");
  }
};

inline void leave(Viewer& viewer) {
  if (viewer.match) std::exchange(viewer.match, nullptr)->viewers[viewer.seat] = nullptr;
}

inline Viewer::~Viewer() {
  leave(*this);
}

inline void take_seat(Viewer& viewer, long channel, const std::shared_ptr<Match>& match, int seat) {
  leave(viewer);
  viewer.match = match;
  viewer.seat = seat;
  viewer.channel = channel;
  match->has_started = seat == 1;
  const std::string invite = seat ? "" : match->id, opening = match->drawn() + match->prompt();
  Match::send(viewer, viewer.speaks_json
                          ? R"(,"opened":{"match":")" + match->id +
                                R"(","game":"classic","seat":"SEAT_)" + "XO"[seat] +
                                R"(","invite":")" + invite +
                                R"(","created_unix_ms":"1800000000000","quit_keys":"cQ=="}})"
                          : Message()
                                .add(4, Message()
                                            .add(1, match->id)
                                            .add(2, "classic")
                                            .add(3, seat + 1)
                                            .add(4, invite)
                                            .bytes)
                                .bytes);
  Match::send(viewer, match->update(viewer.speaks_json, 0, opening));
  match->offset = opening.size();
  if (seat == 1) match->show("");
  match->viewers[seat] = &viewer;
}

// The fields of ClientFrame.
enum Kind { kHello = 2, kPing = 3, kHost = 5, kJoin = 6, kKey = 9, kResign = 10, kLeave = 12 };

// `value` is the key, or the invite.
inline void handle(Viewer& viewer, long channel, long kind, long value) {
  static std::unordered_map<long, std::shared_ptr<Match>> invites;
  static long last_invite = 100'000;
  switch (kind) {
    case kKey: return viewer.match->press(static_cast<char>(value));
    case kLeave: return leave(viewer);
    case kJoin: return take_seat(viewer, channel, invites.extract(value).mapped(), 1);
    case kHost: {
      const auto match = invites[++last_invite] = std::make_shared<Match>();
      match->id = std::to_string(last_invite);
      return take_seat(viewer, channel, match, 0);
    }
    case kResign:
      viewer.match->result = viewer.seat ? Match::kX : Match::kO;
      viewer.match->was_resigned = true;
      return viewer.match->show("");
    case kHello:
      return viewer.send(
          viewer.speaks_json
              ? R"({"welcome":{"version":1,"heartbeat_ms":10000,"deadline_ms":30000}})"
              : Message().add(2, Message().add(1, 1).add(2, 10'000).add(3, 30'000).bytes).bytes);
    default: return viewer.send(viewer.speaks_json ? R"({"pong":{}})" : Message().add(3, "").bytes);
  }
}

inline long number_in(std::string_view text) {
  long value = 0;
  std::from_chars(text.begin(), text.end(), value);
  return value;
}

// Looks for names, and does not parse.
inline void handle_json(Viewer& viewer, std::string_view frame) {
  const auto after = [&](std::string_view name) {
    const std::size_t at = frame.rfind(name);
    return at == frame.npos ? 0 : number_in(frame.substr(at + name.size()));
  };
  const auto is = [&](std::string_view name) { return frame.find(name) != frame.npos; };
  if (is(R"("key")")) return handle(viewer, 0, kKey, after(R"("key":)"));
  handle(viewer, after(R"("channel":)"),
         is(R"("leave")")    ? kLeave
         : is(R"("host")")   ? kHost
         : is(R"("join")")   ? kJoin
         : is(R"("resign")") ? kResign
         : is(R"("hello")")  ? kHello
                             : kPing,
         after(R"("invite":")"));
}

// Calls `use(field, number, bytes)` for each field of a Protobuf message.
void for_each_field(std::string_view bytes, auto use) {
  const auto varint = [&] {
    long value = 0;
    for (int shift = 0;; shift += 7) {
      const char byte = bytes.front();
      bytes.remove_prefix(1);
      value |= (byte & 127L) << shift;
      if ((byte & 128) == 0) return value;
    }
  };
  while (!bytes.empty()) {
    const long tag = varint(), number = tag % 8 == 5 ? 4 : varint(),
               size = tag % 8 == 0 ? 0 : number;
    use(tag / 8, number, bytes.substr(0, size));
    bytes.remove_prefix(size);
  }
}

inline void handle_binary(Viewer& viewer, std::string_view frame) {
  long channel = 0;
  for_each_field(frame, [&](long kind, long number, std::string_view body) {
    if (kind == 1) channel = number;
    if (kind == 1 || kind == 100) return;
    long value = 0;
    for_each_field(body, [&](long field, long inner, std::string_view text) {
      if (kind == kKey && field == 2) value = inner;
      if (kind == kJoin && field == 3) value = number_in(text);
    });
    handle(viewer, channel, kind, value);
  });
}

}  // namespace twin
