ttt_add_library(ttt_proto include address.cpp board.cpp board_reader.cpp framing.cpp json.cpp json_frames.cpp
                json_printer.cpp json_reader.cpp json_socket.cpp names.cpp protobuf.cpp web_socket.cpp)
ttt_add_schemas(ttt_proto ttt/v1/ttt.proto ttt/v1/manifest.proto)
target_link_libraries(ttt_proto PRIVATE Boost::headers ${TTT_FMT} OpenSSL::Crypto)
if(TARGET absl::log_globals)
  target_link_libraries(ttt_proto PRIVATE absl::log_globals)
endif()

if(TTT_BUILD_PROGRAMS)
  ttt_add_library(ttt_url include url.cpp)
  target_link_libraries(ttt_url PUBLIC ttt_proto PRIVATE Boost::url)
endif()
