#pragma once
#include <curl/curl.h>

namespace emberline {

// clang-format off
/// The functions of libcurl that we use, without their `curl_`.
#define EMBERLINE_CURL_FUNCTIONS(X)                                                  \
  X(easy_cleanup) X(easy_getinfo) X(easy_init) X(easy_setopt) X(easy_strerror)       \
  X(global_init) X(multi_add_handle) X(multi_cleanup) X(multi_info_read)             \
  X(multi_init) X(multi_perform) X(multi_poll) X(multi_remove_handle)             \
  X(slist_append) X(slist_free_all)
// clang-format on

struct CurlLibrary {
#define EMBERLINE_DECLARE(name) decltype(&curl_##name) name;  // NOLINT(bugprone-macro-parentheses)
  EMBERLINE_CURL_FUNCTIONS(EMBERLINE_DECLARE)
#undef EMBERLINE_DECLARE
};

/// A build either has libcurl inside, or loads the system's copy at the first download. Linking to
/// that copy would add its thirty libraries to every start. Throws if it is not installed.
const CurlLibrary& curl_library();

}  // namespace emberline
