// Whole-file reading and writing. Failures throw std::runtime_error, naming the file and the cause.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

namespace lc2 {

inline constexpr std::size_t kMaxFileBytes = std::size_t{8} << 20;

std::string read_file(const std::filesystem::path& path);

// For a file that people edit: its text, however it was saved. See `decode_text`.
std::string read_text(const std::filesystem::path& path);

// Replaces a regular file in one step, so a failure leaves the old contents.
void write_file(const std::filesystem::path& path, std::string_view bytes);

// Fails now if `write_file` is sure to, before long work is done for nothing.
void check_writable(const std::filesystem::path& path);

// Writes all of `bytes` to an open descriptor; `name` is for the error message.
void write_all(int descriptor, std::string_view bytes, std::string_view name);

// Raises this process's limit of open files as far as it may, and returns it.
std::size_t raise_descriptor_limit();

// This project's folder under XDG_STATE_HOME, created private to the user if it is missing.
std::filesystem::path state_directory();

}  // namespace lc2
