#include <dlfcn.h>

#include "core/platform/network.h"
#include "core/platform/system.h"

namespace emberline::platform {

std::vector<std::filesystem::path> certificate_bundles() {
  if (kSystem == System::macos) return {};
  return {
      "/etc/ssl/certs/ca-certificates.crt",                 // Debian, Ubuntu, Arch and Alpine
      "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem",  // Fedora, and RHEL from version 7
      "/etc/pki/tls/certs/ca-bundle.crt",                   // Older RHEL
      "/etc/ssl/ca-bundle.pem",                             // openSUSE
      "/etc/ssl/cert.pem",                                  // The BSDs
  };
}

WindowsProxy windows_proxy(const std::string& /*url*/) { return {}; }

void* find_in_library(const char* library, const char* function) {
  void* const loaded = dlopen(library, RTLD_LAZY | RTLD_LOCAL);
  return loaded == nullptr ? nullptr : dlsym(loaded, function);
}

}  // namespace emberline::platform
