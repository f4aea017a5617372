# Finds every library, and then names all that are missing at once.
set(missing "")

macro(ttt_require is_found what package)
  if(NOT ${is_found})
    string(APPEND missing "  ${what}: ${package}\n")
  endif()
endmacro()

# ttt_find(DEBIAN_PACKAGE NAME [VERSION])
macro(ttt_find package name)
  find_package(${name} ${ARGN} QUIET)
  string(JOIN " " what ${name} ${ARGN})
  ttt_require(${name}_FOUND "${what}" ${package})
endmacro()

if(TTT_STATIC)
  set(CMAKE_FIND_LIBRARY_SUFFIXES .a)
  set(OPENSSL_USE_STATIC_LIBS ON)
endif()

find_package(Boost 1.81 CONFIG QUIET)
ttt_require(Boost_FOUND "Boost 1.81 or later" "libboost-dev, or on Debian 12 libboost1.81-dev")
ttt_find(libfmt-dev fmt)
ttt_find(libssl-dev OpenSSL 3)
find_package(Threads REQUIRED)

# From version 22 only Protobuf's own package knows what to link, and Debian's 3.21 has none.
find_package(Protobuf CONFIG QUIET)
if(NOT Protobuf_FOUND)
  ttt_find(libprotobuf-dev Protobuf)
  ttt_require(Protobuf_PROTOC_EXECUTABLE protoc protobuf-compiler)
endif()

if(TTT_BUILD_PROGRAMS)
  set(Boost_USE_STATIC_LIBS ON)
  find_package(Boost 1.81 CONFIG QUIET COMPONENTS url)
  ttt_require(Boost_FOUND Boost.URL "libboost-url-dev, or on Debian 12 libboost-url1.81-dev")
  ttt_find(libcli11-dev CLI11)
  ttt_find(nlohmann-json3-dev nlohmann_json)
  ttt_find(pkgconf PkgConfig)
  if(PkgConfig_FOUND)
    pkg_check_modules(libedit QUIET IMPORTED_TARGET libedit)
  endif()
  ttt_require(libedit_FOUND libedit libedit-dev)
endif()

if(TTT_BUILD_SERVER)
  ttt_find(libpq-dev PostgreSQL)
  ttt_find(libspdlog-dev spdlog)
  ttt_find(libsqlite3-dev SQLite3 3.37)
  if(PkgConfig_FOUND)
    # Its CMake package would also demand the HTTP server and client, which we do not use.
    pkg_check_modules(prometheus QUIET IMPORTED_TARGET prometheus-cpp-core)
    # Its CMake package would have us compile the parser again.
    pkg_check_modules(toml QUIET IMPORTED_TARGET tomlplusplus)
    pkg_check_modules(utf8proc QUIET IMPORTED_TARGET libutf8proc)
  endif()
  ttt_require(utf8proc_FOUND utf8proc libutf8proc-dev)
  ttt_require(prometheus_FOUND prometheus-cpp prometheus-cpp-dev)
  ttt_require(toml_FOUND toml++ libtomlplusplus-dev)
  find_file(QRCODE_JS qrcode.js PATHS /usr/share/javascript/qrcode-generator)
  ttt_require(QRCODE_JS "qrcode-generator, for the page" node-qrcode-generator)
  find_library(MIMALLOC mimalloc)
  ttt_require(MIMALLOC mimalloc libmimalloc-dev)
endif()

if(TTT_BUILD_TESTS)
  ttt_find(libgtest-dev GTest)
  find_path(GMOCK_HEADERS gmock/gmock.h)
  ttt_require(GMOCK_HEADERS GoogleMock libgmock-dev)
  ttt_find(librapidcheck-dev rapidcheck)
endif()

if(missing)
  message(FATAL_ERROR "These libraries are missing. Each is given with its package on Debian and "
                      "Ubuntu, where ./dev installs them.\n${missing}")
endif()

if(TTT_STATIC)
  set(TTT_FMT fmt::fmt-header-only)  # Debian has no static fmt.
else()
  set(TTT_FMT fmt::fmt)
endif()

# With thousands of matches, time goes to cache misses, and mimalloc keeps like objects together.
# The sanitizers bring an allocator of their own.
add_library(fast_allocator INTERFACE)
if(TTT_BUILD_SERVER AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  target_link_libraries(fast_allocator INTERFACE ${MIMALLOC})
endif()
