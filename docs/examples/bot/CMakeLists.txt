# A project of its own, which uses an installed ttt, or else fetches one from -DTTT_REPOSITORY=URL.
cmake_minimum_required(VERSION 3.25)
project(bot LANGUAGES CXX)

if(TTT_REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(ttt GIT_REPOSITORY ${TTT_REPOSITORY} GIT_TAG HEAD)
  FetchContent_MakeAvailable(ttt)
else()
  find_package(ttt 0.1 REQUIRED)
endif()

add_executable(bot bot.cpp)
target_link_libraries(bot PRIVATE ttt::client ttt::emulator)
