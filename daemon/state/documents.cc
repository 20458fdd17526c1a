#include "daemon/state/documents.h"

#include "core/io/uri.h"
#include "core/locate/file_search.h"
#include "daemon/state/text_edits.h"

namespace emberline {

const Document& Documents::open(const TextDocument& opened) {
  const std::filesystem::path path = uri_to_path(opened.uri);
  return by_path_[path] = {path, real_path(path),
                           std::make_shared<const std::string>(opened.text.value_or("")),
                           opened.version.value_or(0)};
}

void Documents::change(const DocumentChange& change) {
  const auto found = by_path_.find(uri_to_path(change.text_document.uri));
  if (found == by_path_.end()) return;
  Document& document = found->second;
  document.text =
      std::make_shared<const std::string>(apply_edits(*document.text, change.content_changes));
  document.version = change.text_document.version.value_or(document.version + 1);
}

void Documents::close(const TextDocument& closed) { by_path_.erase(uri_to_path(closed.uri)); }

std::map<std::filesystem::path, SharedText> Documents::texts() const {
  std::map<std::filesystem::path, SharedText> all;
  // A document of another scheme, such as an editor's view of an old commit, is not a local file.
  for (const auto& [path, document] : by_path_) {
    if (path.is_absolute()) all.emplace(path, document.text);
  }
  return all;
}

const Document* Documents::find(const std::filesystem::path& path) const {
  if (const auto exact = by_path_.find(path); exact != by_path_.end()) return &exact->second;
  const std::filesystem::path real = real_path(path);
  for (const auto& [opened_as, document] : by_path_) {
    if (document.real == real) return &document;
  }
  return nullptr;
}

}  // namespace emberline
