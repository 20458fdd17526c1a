#include "core/history/text_identity.h"

#include <string>

#include <boost/locale/encoding_utf.hpp>
#include <sha2.h>

#include "core/base/text.h"

namespace emberline {
namespace {

template <class Unit>
std::string sha256_of(const std::basic_string<Unit>& text) {
  std::string digest(SHA256_DIGEST_LENGTH, '\0');
  SHA2_CTX state;
  SHA256Init(&state);
  SHA256Update(&state, reinterpret_cast<const std::uint8_t*>(text.data()),
               text.size() * sizeof(Unit));
  SHA256Final(reinterpret_cast<std::uint8_t*>(digest.data()), &state);
  return digest;
}

}  // namespace

TextIdentity identify(std::string_view text, std::string_view checksum) {
  if (checksum.empty()) return TextIdentity::unknown;
  const auto fits = [&](const std::string& plain) {
    const std::string marked = "\xef\xbb\xbf" + plain;
    return sha256_of(plain) == checksum || sha256_of(marked) == checksum ||
           sha256_of(boost::locale::conv::utf_to_utf<char16_t>(marked)) == checksum;
  };
  if (fits(std::string(text))) return TextIdentity::compiled;
  std::string converted;
  const bool has_returns = text.find('\r') != npos;
  for (const char c : text) {
    if (c == '\n' && !has_returns) converted += '\r';
    if (c != '\r') converted += c;
  }
  return fits(converted) ? TextIdentity::compiled : TextIdentity::not_compiled;
}

}  // namespace emberline
