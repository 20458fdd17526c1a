#include <mutex>

#ifdef __GLIBC__
#include <nss.h>
#endif

#include "core/platform/network.h"

namespace emberline::platform {

void prepare_name_lookup() {
#ifdef __GLIBC__
  // A statically linked program must not load the host's name service plug-ins, such as mDNS,
  // because they bring the host's own C library with them.
  static std::once_flag once;
  std::call_once(once, [] { __nss_configure_lookup("hosts", "files dns"); });
#endif
}

std::vector<std::filesystem::path> certificate_bundles() {
  return {
      "/etc/ssl/certs/ca-certificates.crt",                 // Debian, Ubuntu, Arch and Alpine
      "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem",  // Fedora, and RHEL from version 7
      "/etc/pki/tls/certs/ca-bundle.crt",                   // Older RHEL
      "/etc/ssl/ca-bundle.pem",                             // openSUSE
      "/etc/ssl/cert.pem",                                  // macOS and the BSDs
  };
}

}  // namespace emberline::platform
