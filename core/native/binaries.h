#pragma once
#include <filesystem>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "core/locate/file_search.h"
#include "core/native/elf.h"
#include "core/native/options.h"

namespace emberline::native {

/// The local files for a mapping.
struct Binary {
  /// The program or library; failing that, its debug file.
  Elf code;
  /// Where its lines and symbols are: a separate debug file, or else the same as `code`.
  Elf debug;
};

/// Whether a mapping names a file, unlike `[vdso]` or `//anon`.
bool is_on_disk(std::string_view mapping_file);

/// Finds binaries in the order that docs/native.md gives. It only ever reads them.
class BinaryFinder {
 public:
  BinaryFinder(const Symbols& symbols, const BinarySearch& search, std::stop_token stop);

  /// `in_workspace` walks the workspace's folders as a last resort.
  std::optional<Binary> find(MappingId id, bool in_workspace = true);
  /// Why the last `find` found nothing, starting with the binary's name.
  const std::string& failure() const { return failure_; }
  /// Those of the options' `binaries` that are neither a folder nor an ELF file.
  const std::vector<std::string>& unusable() const { return unusable_; }

 private:
  using Paths = std::vector<std::filesystem::path>;

  Paths given_for(MappingId id) const;
  Paths in_workspace(const std::string& name);
  Elf debug_file(const Elf& code, const Paths& candidates) const;

  const Symbols& symbols_;
  const BinarySearch& search_;
  std::stop_token stop_;
  std::vector<Elf> given_;
  Paths given_folders_;
  Paths usual_folders_;
  std::optional<FilesByName> workspace_;
  std::vector<std::string> unusable_;
  std::string failure_;
};

}  // namespace emberline::native
