#include "core/view/identity.h"

#include <map>

#include <fmt/format.h>

#include "core/base/hash.h"
#include "core/base/intern_table.h"
#include "core/base/path_text.h"
#include "core/base/text.h"
#include "core/view/stacks.h"

namespace emberline {
namespace {

std::size_t hash_identity(const Identity& i) {
  return hash_of(i.name, i.file, i.binary, i.start_line, i.line, i.column, i.address);
}

/// Maps all the recorded paths that normalize alike to one string id: that of the normalized path
/// if the profile has it, and otherwise the first one seen.
class CanonicalPaths {
 public:
  explicit CanonicalPaths(const StringPool& strings) : strings_(strings), chosen_(strings.size()) {}

  StringId of(StringId file) {
    if (chosen_[file] != StringId::empty || file == StringId::empty) return chosen_[file];
    const std::string path = cleaned_path(strings_[file]);
    const std::optional<StringId> clean = strings_.find(path);
    return chosen_[file] = clean ? *clean : first_.try_emplace(path, file).first->second;
  }

 private:
  const StringPool& strings_;
  Column<StringId, StringId> chosen_;
  std::map<std::string, StringId> first_;
};

Identity identity_of(const Symbols& symbols, FrameId id, Granularity granularity, bool columns,
                     CanonicalPaths& paths) {
  const Frame& frame = symbols.frames[id];
  const Function& function = symbols.functions[frame.function];
  const Location& location = symbols.locations[frame.location];
  const StringId binary = symbols.mappings[location.mapping].file;
  if (granularity == Granularity::files) {
    return {.file = paths.of(frame.file),
            .binary = frame.file == StringId::empty ? binary : StringId::empty};
  }
  Identity identity{.name = function.name};
  if (granularity == Granularity::filefunctions) identity.file = paths.of(function.file);
  if (granularity == Granularity::lines || granularity == Granularity::addresses) {
    identity.file = paths.of(frame.file);
    identity.line = frame.line;
    identity.column = columns ? frame.column : 0;
  }
  if (granularity == Granularity::addresses) identity.address = location.address;
  if (function.name == StringId::empty) {
    identity.binary = binary;
    identity.start_line = function.start_line;
  }
  return identity;
}

}  // namespace

std::string cleaned_path(std::string_view path) {
  const bool plain =
      path.find("./") == std::string_view::npos && path.find("//") == std::string_view::npos;
  if (plain || path.find("://") != std::string_view::npos) return std::string(path);
  return without_dots(path);
}

Rows::Rows(std::shared_ptr<const Symbols> symbols, Granularity granularity, bool columns)
    : symbols_(std::move(symbols)),
      granularity_(granularity),
      columns_(columns),
      row_of_{RowId::root},
      identities_(1),
      examples_(1),
      files_(1) {
  CanonicalPaths paths(symbols_->strings);
  InternTable<RowId> known;
  row_of_.reserve(symbols_->frames.size());
  for (const FrameId frame : ids(symbols_->frames, 1)) {
    const Identity identity = identity_of(*symbols_, frame, granularity, columns, paths);
    const StringId file = granularity == Granularity::functions
                              ? paths.of(symbols_->function_of(frame).file)
                              : identity.file;
    const RowId next_id{all().last};
    const RowId id = known.find_or_add(
        next_id, index_of(identity.name), [&] { return hash_identity(identity); },
        [&](RowId other) { return identities_[other] == identity; });
    if (id == next_id) {
      identities_.add(identity);
      examples_.add(frame);
      files_.add(file);
    } else if (files_[id] != file) {
      files_[id] = StringId::empty;
    }
    // A row is named `(none)` only if all its frames stand for a missing label.
    if (lacks_label(examples_[id])) examples_[id] = frame;
    row_of_.add(id);
  }
}

std::string Rows::name(RowId id) const {
  if (id == RowId::root) return "root";
  const Identity& identity = identities_[id];
  const StringPool& strings = symbols_->strings;
  if (identity.name != StringId::empty) return std::string(strings[identity.name]);
  if (granularity_ != Granularity::files && lacks_label(examples_[id])) return "(none)";
  if (identity.file != StringId::empty) return std::string(strings[identity.file]);
  if (identity.binary == StringId::empty) return "<unknown>";
  return fmt::format("[{}]", base_name(strings[identity.binary]));
}

std::string Rows::printed_name(RowId id) const {
  const Identity& identity = identities_[id];
  std::string text;
  const auto add = [&](std::string_view part) {
    text.append(text.empty() ? "" : " ").append(part);
  };
  if (identity.address != 0) add(fmt::format("{:016x}", identity.address));
  if (identity.name != StringId::empty) add(symbols_->strings[identity.name]);
  std::string place = cleaned_path(symbols_->strings[identity.file]);
  if (identity.line != 0) {
    place += fmt::format(":{}", identity.line);
    if (identity.column != 0) place += fmt::format(":{}", identity.column);
  }
  if (!place.empty()) {
    add(place);
  } else if (identity.name == StringId::empty) {
    add(lacks_label(examples_[id]) ? "<unknown>" : name(id));
  }
  return text;
}

bool Rows::lacks_label(FrameId frame) const {
  return (symbols_->frames[frame].flags & kNoLabelFrame) != 0;
}

ExactRow Rows::exact(RowId id) const {
  const Identity& identity = identities_[id];
  const auto text = [&](StringId part) { return std::string(symbols_->strings[part]); };
  ExactRow row;
  if (granularity_ == Granularity::files) {
    row.file = text(identity.file);
    if (identity.file == StringId::empty) row.binary = text(identity.binary);
    return row;
  }
  row.name = text(identity.name);
  if (granularity_ == Granularity::filefunctions) row.defined_in = text(identity.file);
  if (granularity_ == Granularity::lines || granularity_ == Granularity::addresses) {
    row.file = text(identity.file);
    row.line = identity.line;
    if (columns_) row.column = identity.column;
  }
  if (granularity_ == Granularity::addresses) row.address = hex(identity.address);
  if (identity.name == StringId::empty) {
    row.binary = text(identity.binary);
    row.start_line = identity.start_line;
  }
  return row;
}

bool Rows::prints_before(RowId a, RowId b) const {
  const Identity& left = identities_[a];
  const Identity& right = identities_[b];
  // Most pairs can be told apart without building their text.
  if (left.address != right.address) {
    if (left.address != 0 && right.address != 0) return left.address < right.address;
  } else if (left.name != right.name && left.name != StringId::empty &&
             right.name != StringId::empty) {
    const std::string_view x = symbols_->strings[left.name];
    const std::string_view y = symbols_->strings[right.name];
    const std::size_t shared = std::min(x.size(), y.size());
    if (const int order = x.substr(0, shared).compare(y.substr(0, shared)); order != 0) {
      return order < 0;
    }
    // One name starts the other. In print, the shorter is followed by a space or by nothing.
    const std::string_view longer = x.size() < y.size() ? y : x;
    if (static_cast<unsigned char>(longer[shared]) > ' ') return x.size() < y.size();
  }
  return std::pair(printed_name(a), a) < std::pair(printed_name(b), b);
}

std::int64_t Rows::key(RowId id) const {
  if (id == RowId::root) return 0;
  // This is FNV-1a. It hashes text and not string ids, because ids change when a profile is
  // reloaded.
  std::uint64_t hash = 0xcbf29ce484222325;
  const auto mix = [&](std::uint64_t part) { hash = (hash ^ part) * 0x100000001b3; };
  const Identity& identity = identities_[id];
  for (const StringId text : {identity.name, identity.file, identity.binary}) {
    for (const char c : symbols_->strings[text]) mix(static_cast<unsigned char>(c));
    mix(0xff);
  }
  for (const std::int32_t number : {identity.start_line, identity.line, identity.column}) {
    mix(static_cast<std::uint32_t>(number));
  }
  mix(identity.address);
  return static_cast<std::int64_t>((hash ^ hash >> 53) & ((std::uint64_t{1} << 53) - 1));
}

std::size_t Rows::bytes() const {
  return bytes_of(row_of_) + bytes_of(identities_) + bytes_of(examples_) + bytes_of(files_);
}

}  // namespace emberline
