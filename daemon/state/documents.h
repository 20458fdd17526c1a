#pragma once
#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <string>

#include "core/history/source_version.h"
#include "protocol/editor_methods.h"

namespace emberline {

/// A file as the editor has it, which may differ from the file on disk.
struct Document {
  /// The path under which the editor opened it.
  std::filesystem::path path;
  /// The same with symbolic links resolved.
  std::filesystem::path real;
  SharedText text;
  std::int64_t version = 0;
};

/// The editor's open documents. A copy shares the texts, and later edits do not change it.
///
/// An editor may open one file twice, under its own path and through a symbolic link. Those are two
/// documents, and each is edited separately.
class Documents {
 public:
  const Document& open(const TextDocument& opened);
  /// A change to a document that is not open is ignored.
  void change(const DocumentChange& change);
  void close(const TextDocument& closed);

  /// The document that was opened as `path`. Failing that, one that is the same file under another
  /// name. It is null if the file is not open at all.
  const Document* find(const std::filesystem::path& path) const;
  /// The text of each document, by the path under which it was opened.
  std::map<std::filesystem::path, SharedText> texts() const;

 private:
  std::map<std::filesystem::path, Document> by_path_;
};

}  // namespace emberline
