#pragma once
#include <cstdint>
#include <memory>
#include <string>

#include "core/model/profile.h"
#include "core/view/view.h"

namespace emberline {

/// One function, file, line or address, depending on the view's granularity. Frames that the
/// granularity does not tell apart share a row. Ids are valid only within one `Rows`.
enum class RowId : std::uint32_t { root = 0 };

/// The parts of a frame that tell rows apart at some granularity. The other members are 0 or empty.
struct Identity {
  StringId name{};
  StringId file{};
  /// `binary` and `start_line` are set only for a frame that has no name to tell it apart by.
  StringId binary{};
  std::int32_t start_line = 0;
  std::int32_t line = 0;
  std::int32_t column = 0;
  std::uint64_t address = 0;

  bool operator==(const Identity&) const = default;
};

/// Normalizes a path, so that `a/./b/../c` becomes `a/c`. URLs are left as they are.
std::string cleaned_path(std::string_view path);

/// Groups the frames into rows for one granularity. It is immutable, and independent of any costs.
class Rows {
 public:
  /// With `columns`, the granularities `lines` and `addresses` also tell a line's columns apart.
  Rows(std::shared_ptr<const Symbols> symbols, Granularity granularity, bool columns);

  RowId of(FrameId frame) const { return row_of_[frame]; }
  /// All rows except `RowId::root`.
  IdRange<RowId> all() const { return ids(identities_, 1); }
  /// The size of an array that is indexed by `RowId`, which includes the root.
  std::size_t size() const { return identities_.size(); }

  const Identity& identity(RowId id) const { return identities_[id]; }
  /// One of the row's frames.
  FrameId example(RowId id) const { return examples_[id]; }
  /// The file that all the row's frames share, or empty if they differ.
  StringId file(RowId id) const { return files_[id]; }
  /// Never empty. Without a function name it is the file, `[binary]` or `<unknown>`, or
  /// `(none)` for the frame of a label that its samples lack.
  std::string name(RowId id) const;
  /// The name as pprof prints it: address, function, file, line and column, as far as the
  /// granularity has them.
  std::string printed_name(RowId id) const;
  /// Returns the parts that pick all the row's frames and no others, at any granularity.
  ExactRow exact(RowId id) const;
  /// Whether `printed_name(a)` sorts before `printed_name(b)`. No two rows tie.
  bool prints_before(RowId a, RowId b) const;
  /// Returns the row's `FrameKey`: a 53-bit hash of its identity, or 0 for the root. Clients store
  /// keys, so the hash function must never change.
  std::int64_t key(RowId id) const;

  const Symbols& symbols() const { return *symbols_; }
  std::size_t bytes() const;

 private:
  bool lacks_label(FrameId frame) const;

  std::shared_ptr<const Symbols> symbols_;
  Granularity granularity_;
  bool columns_;
  Column<FrameId, RowId> row_of_;
  Column<RowId, Identity> identities_;
  Column<RowId, FrameId> examples_;
  Column<RowId, StringId> files_;
};

}  // namespace emberline
