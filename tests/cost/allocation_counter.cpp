// A library for LD_PRELOAD that counts a program's allocations. The count is kept in the file that
// TTT_ALLOCATIONS names, so that a test can read it while the program runs.
#include <dlfcn.h>
#include <fcntl.h>
#include <sys/mman.h>

#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <new>

namespace {

std::uint64_t count_before_mapping = 0;
std::uint64_t* count = &count_before_mapping;

[[gnu::constructor]] void map_the_count() {
  const int file = open(std::getenv("TTT_ALLOCATIONS"), O_RDWR | O_CLOEXEC);
  void* mapped = mmap(nullptr, sizeof *count, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  if (mapped == MAP_FAILED) std::abort();
  count = static_cast<std::uint64_t*>(mapped);
}

// Counts one allocation, and leaves the work to the program's own allocator.
template <typename... Arguments>
void* allocate(const char* function, Arguments... arguments) {
  ++std::atomic_ref(*count);
  return reinterpret_cast<void* (*)(Arguments...)>(dlsym(RTLD_NEXT, function))(arguments...);
}

}  // namespace

extern "C" void* malloc(std::size_t size) noexcept {
  return allocate("malloc", size);
}

extern "C" void* calloc(std::size_t nmemb, std::size_t size) noexcept {
  return allocate("calloc", nmemb, size);
}

extern "C" void* realloc(void* ptr, std::size_t size) noexcept {
  return allocate("realloc", ptr, size);
}

extern "C" void* aligned_alloc(std::size_t alignment, std::size_t size) noexcept {
  return allocate("aligned_alloc", alignment, size);
}

// mimalloc's own versions of these do not call malloc.
void* operator new(std::size_t size) {
  return malloc(size);
}

void* operator new[](std::size_t size) {
  return malloc(size);
}

void* operator new(std::size_t size, std::align_val_t alignment) {
  return aligned_alloc(static_cast<std::size_t>(alignment), size);
}
