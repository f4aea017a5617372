ttt_add_library(ttt_proto include address.cpp framing.cpp json.cpp names.cpp)
ttt_add_schemas(ttt_proto ttt/v1/ttt.proto ttt/v1/manifest.proto)
