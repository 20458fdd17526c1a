#pragma once
#include <cstdint>
#include <memory>
#include <string>

#include "core/model/profile.h"
#include "core/view/view.h"

namespace emberline {

/// A row of a table, or what a box stands for. Frames that a granularity does not tell apart share
/// one.
enum class RowId : std::uint32_t { root = 0 };

/// The parts of a frame that count at a granularity; the others are blank.
struct Identity {
  StringId name{};
  StringId file{};
  /// Only where there is no name to go by.
  StringId binary{};
  std::int32_t start_line = 0;
  std::int32_t line = 0;
  std::int32_t column = 0;
  std::uint64_t address = 0;

  bool operator==(const Identity&) const = default;
};

/// Gives each frame its row.
class Rows {
 public:
  Rows(std::shared_ptr<const Symbols> symbols, Granularity granularity, bool columns);

  RowId of(FrameId frame) const { return row_of_[frame]; }
  IdRange<RowId> all() const { return ids(identities_, 1); }
  /// One more than the last id.
  std::size_t size() const { return identities_.size(); }

  const Identity& identity(RowId id) const { return identities_[id]; }
  /// One of the row's frames.
  FrameId example(RowId id) const { return examples_[id]; }
  /// The file of all the row's frames; empty if they differ.
  StringId file(RowId id) const { return files_[id]; }
  /// Never empty: failing a function's name, it is the file, `[binary]` or `<unknown>`.
  std::string name(RowId id) const;
  /// As pprof prints it: address, name, file, line and column, as far as they count.
  std::string printed_name(RowId id) const;
  /// Whether `printed_name(a)` sorts before `printed_name(b)`. No two rows tie.
  bool prints_before(RowId a, RowId b) const;
  /// A hash of the identity's text, in 53 bits. Clients store these: the function must not change.
  std::int64_t key(RowId id) const;

  const Symbols& symbols() const { return *symbols_; }
  std::size_t bytes() const;

 private:
  std::shared_ptr<const Symbols> symbols_;
  Column<FrameId, RowId> row_of_;
  Column<RowId, Identity> identities_;
  Column<RowId, FrameId> examples_;
  Column<RowId, StringId> files_;
};

}  // namespace emberline
