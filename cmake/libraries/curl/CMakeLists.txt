# libcurl with HTTP alone. It uses each system's own TLS where there is one.
if(APPLE)
  # Only the copy that comes with macOS can reach the keychain, and it is loaded when needed.
  add_library(curl INTERFACE)
  target_include_directories(curl SYSTEM INTERFACE "${sources}/curl/include")
  return()
endif()

library(curl curl/lib *.c curlx/*.c vauth/*.c vquic/*.c vtls/*.c)
target_include_directories(curl SYSTEM PUBLIC "${sources}/curl/include" PRIVATE "${sources}/curl/lib")
target_compile_definitions(curl PUBLIC CURL_STATICLIB PRIVATE BUILDING_LIBCURL HTTP_ONLY USE_IPV6
  CURL_DISABLE_ALTSVC CURL_DISABLE_AWS CURL_DISABLE_COOKIES CURL_DISABLE_DIGEST_AUTH CURL_DISABLE_DOH
  CURL_DISABLE_FORM_API CURL_DISABLE_HEADERS_API CURL_DISABLE_HSTS CURL_DISABLE_MIME
  CURL_DISABLE_NETRC CURL_DISABLE_WEBSOCKETS)
credit(libcurl "${sources}/curl/COPYING")

if(WIN32)
  # libcurl's source has its own configuration for Windows.
  target_compile_definitions(curl PRIVATE USE_SCHANNEL USE_WINDOWS_SSPI)
  target_link_libraries(curl PRIVATE advapi32 bcrypt crypt32 iphlpapi secur32 ws2_32)
else()
  library(mbedtls mbedtls/library *.c)
  target_include_directories(mbedtls SYSTEM PUBLIC "${sources}/mbedtls/include")
  # Several downloads may run at once.
  target_compile_definitions(mbedtls PUBLIC MBEDTLS_THREADING_C MBEDTLS_THREADING_PTHREAD)
  credit("Mbed TLS, under the first of its two licences" "${sources}/mbedtls/LICENSE")

  target_include_directories(curl PRIVATE .)
  target_compile_definitions(curl PRIVATE HAVE_CONFIG_H USE_MBEDTLS _GNU_SOURCE)
  target_link_libraries(curl PRIVATE mbedtls)
endif()
