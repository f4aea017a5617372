#include <string>

#include "fuzz/fuzzer.hpp"
#include "ttt/framing.hpp"
#include "ttt/json.hpp"
#include "ttt/json_frames.hpp"
#include "ttt/protobuf.hpp"
#include "ttt/v1/ttt.pb.h"

void fuzz(std::string_view input) {
  ttt::silence_protobuf();
  ttt::v1::ClientFrame expected;
  ttt::v1::ClientFrame actual;
  std::string binary;
  const bool is_frame = ttt::parse_json(input, expected);
  require(ttt::JsonFrames::of_clients().append_binary(binary, input) == is_frame,
          "JSON is refused alike");
  require(!is_frame || (ttt::parse_frame(binary, actual) &&
                        actual.SerializeAsString() == expected.SerializeAsString()),
          "JSON is read alike");
  ttt::JsonFrames::of_servers().append_json(binary, input);  // As from a faulty node.
}
