#include "daemon/fetch/curl_library.h"

#include "core/base/error.h"
#include "core/platform/network.h"
#include "core/platform/system.h"

namespace emberline {
namespace {

#ifdef CURL_STATICLIB
#define EMBERLINE_FIND(name) &curl_##name,
#else
#define EMBERLINE_FIND(name) reinterpret_cast<decltype(&curl_##name)>(find_function("curl_" #name)),

void* find_function(const char* name) {
  const bool is_mac = platform::kSystem == platform::System::macos;
  void* const found =
      platform::find_in_library(is_mac ? "/usr/lib/libcurl.4.dylib" : "libcurl.so.4", name);
  if (found == nullptr) throw bad_input("downloading needs libcurl 7.66 or later; install curl");
  return found;
}
#endif

}  // namespace

const CurlLibrary& curl_library() {
  static const CurlLibrary library = [] {
    const CurlLibrary found{EMBERLINE_CURL_FUNCTIONS(EMBERLINE_FIND)};
    if (found.global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK)
      throw bad_input("libcurl failed to start");
    return found;
  }();
  return library;
}

}  // namespace emberline
