#include "core/readers/json/firefox_tables.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/base/error.h"
#include "core/base/text.h"

namespace emberline::firefox {
namespace {

// Only these tables and columns are kept. Others, such as markers, are skipped.
constexpr std::array kTables{"samples",       "stackTable",        "frameTable",
                             "funcTable",     "resourceTable",     "sources",
                             "jsAllocations", "nativeAllocations", "sourceLocationTable"};
constexpr std::array kColumns{
    "stack",      "time",         "timeDeltas",       "weight",      "threadCPUDelta",
    "frame",      "prefix",       "prefixOffset",     "func",        "location",
    "line",       "column",       "address",          "inlineDepth", "lib",
    "name",       "resource",     "fileName",         "filename",    "source",
    "lineNumber", "columnNumber", "originalLocation", "flags",       "memoryAddress"};

/// From version 71 of the processed format, a column holds 0 where it had null, and a bit of the
/// table's column `flags` says whether the value counts.
struct FlaggedColumn {
  std::string_view table;
  std::string_view column;
  unsigned bit;
};
constexpr std::array kFlaggedColumns{
    FlaggedColumn{"frameTable", "address", 2},
    FlaggedColumn{"frameTable", "lib", 2},
    FlaggedColumn{"frameTable", "line", 16},
    FlaggedColumn{"frameTable", "column", 32},
    FlaggedColumn{"frameTable", "originalLocation", 64},
    FlaggedColumn{"funcTable", "resource", 4},
    FlaggedColumn{"funcTable", "source", 8},
    FlaggedColumn{"funcTable", "lineNumber", 16},
    FlaggedColumn{"funcTable", "columnNumber", 32},
    FlaggedColumn{"funcTable", "originalLocation", 64},
};

/// The most columns that are read from an entry of a Gecko table. No real schema has more.
constexpr std::size_t kWidestEntry = 32;
/// What a column counts against the memory limit at first, since even an empty deque allocates.
constexpr std::size_t kEmptyColumnBytes = 1024;

template <class Names>
bool is_among(const Names& names, std::string_view name) {
  return std::ranges::find(names, name) != names.end();
}

/// Calls `read` with a context for the JSON within the next value, which is a string. Old versions
/// of the Gecko format keep libraries and child processes in this way.
template <class Read>
void read_json_in_string(JsonContext& context, Read read) {
  const std::string_view text = context.held.text(context.json.text());
  if (!text.starts_with('{') && !text.starts_with('[')) return;
  Input in(open_bytes(std::string(text)), context.read.stop);
  JsonReader json(in);
  JsonContext inner{context.read, json, context.held, context.samples};
  read(inner);
  if (!json.damage().empty())
    context.read.warnings.note("a part that it keeps as a string is damaged: " + json.damage());
}

void read_libraries(std::vector<Library>& libraries, JsonContext& context) {
  JsonReader& json = context.json;
  json.items([&] {
    Library& library = context.held.keep(libraries, {});
    const auto address = [&] { return static_cast<std::uint64_t>(json.integer().value_or(0)); };
    json.members([&](std::string_view key) {
      if (key == "debugName") library.name = context.held.text(json.text());
      if (key == "path") library.path = context.held.text(json.text());
      // Before there was a `path`, the name was one.
      if (key == "name" && library.path.empty()) library.path = context.held.text(json.text());
      if (key == "codeId") library.code_id = context.held.text(json.text());
      if (key == "start") library.start = address();
      if (key == "end") library.end = address();
      if (key == "offset") library.offset = address();
    });
  });
}

void read_thread(Thread& thread, JsonContext& context) {
  JsonReader& json = context.json;
  json.members([&](std::string_view key) {
    if (key == "name") thread.name = context.held.text(json.text());
    if (key == "processName") thread.process_name = context.held.text(json.text());
    if (key == "pid") thread.pid = context.held.text(json.text());
    if (key == "tid") thread.tid = context.held.text(json.text());
    if (key == "libs") read_libraries(thread.libraries, context);
    thread.tables.take(key, context);
  });
}

void read_meta(Process& process, JsonReader& json) {
  json.members([&](std::string_view key) {
    if (key == "interval") process.interval = json.number().value_or(Decimal{}).to_double();
    if (key == "startTime") process.start_time = json.number().value_or(Decimal{}).to_double();
    if (key == "product") process.product = json.text().substr(0, 80);
    if (key == "version") process.gecko_version = json.integer().value_or(0);
    if (key == "preprocessedProfileVersion") process.processed_version = json.integer().value_or(0);
    if (key != "sampleUnits") return;
    json.members([&](std::string_view column) {
      if (column == "threadCPUDelta") process.cpu_unit = json.text().substr(0, 8);
    });
  });
}

/// Reads samply's symbol file. Names are indexes into `string_table`, and each known address is
/// paired with an index into its library's `symbol_table`:
///
///     {"string_table": ["main"], "data": [{"debug_name": "app", "known_addresses": [[4660, 0]],
///       "symbol_table": [{"symbol": 0, "frames": [{"function": 0, "file": 1, "line": 7}]}]}]}
///
/// There is one entry for each function. Its `frames` are those of the first address that samply
/// looked up, and are wrong for the function's other addresses, so only `symbol` and the file
/// of the last, outermost frame are read.
class SymbolFileReader {
 public:
  SymbolFileReader(Input& in, Holdings& held) : json_(in), held_(held) {}

  SymbolFile read() {
    json_.members([&](std::string_view key) {
      if (key == "data") json_.items([&] { read_library(held_.keep(libraries_, {})); });
      if (key != "string_table") return;
      json_.items([&] { held_.keep(strings_, std::string(held_.text(json_.text()))); });
    });
    if (!json_.damage().empty()) throw bad_input(json_.damage());
    SymbolFile file;
    for (const Symbols& library : libraries_) {
      for (const auto& [address, symbol] : library.addresses) {
        if (symbol >= library.symbols.size()) continue;
        const auto [name, source] = library.symbols[symbol];
        if (name >= strings_.size()) continue;
        held_.add(sizeof(SymbolFile::value_type) + library.name.size());
        file[{library.name, address}] = {
            std::string(held_.text(strings_[name])),
            std::string(source < strings_.size() ? held_.text(strings_[source]) : "")};
      }
    }
    return file;
  }

 private:
  /// Both are indexes into `strings_`.
  struct Symbol {
    std::uint64_t name = UINT64_MAX;
    std::uint64_t file = UINT64_MAX;
  };
  struct Symbols {
    std::string name;
    std::vector<std::pair<std::uint64_t, std::uint64_t>> addresses;
    std::vector<Symbol> symbols;
  };

  std::uint64_t index() { return static_cast<std::uint64_t>(json_.integer().value_or(-1)); }

  void read_library(Symbols& library) {
    json_.members([&](std::string_view key) {
      if (key == "debug_name") library.name = held_.text(json_.text());
      if (key == "symbol_table") json_.items([&] { held_.keep(library.symbols, read_symbol()); });
      if (key != "known_addresses") return;
      json_.items([&] {
        auto& pair = held_.keep(library.addresses, {});
        json_.items([&] { pair = {pair.second, index()}; });
      });
    });
  }

  Symbol read_symbol() {
    Symbol symbol;
    json_.members([&](std::string_view key) {
      if (key == "symbol") symbol.name = index();
      if (key != "frames") return;
      json_.items([&] {
        symbol.file = UINT64_MAX;
        json_.members([&](std::string_view part) {
          if (part == "file") symbol.file = index();
        });
      });
    });
    return symbol;
  }

  JsonReader json_;
  Holdings& held_;
  std::vector<std::string> strings_;
  std::vector<Symbols> libraries_;
};

}  // namespace

std::optional<double> Numbers::number(std::size_t entry) const {
  return entry < values_.size() && !std::isnan(values_[entry]) ? std::optional(values_[entry])
                                                               : std::nullopt;
}

std::optional<std::size_t> Numbers::index(std::optional<std::size_t> entry) const {
  const std::optional<double> value = entry ? number(*entry) : std::nullopt;
  if (!value || *value < 0) return std::nullopt;
  return static_cast<std::size_t>(std::min(*value, 9e18));
}

std::int32_t Numbers::line(std::optional<std::size_t> entry) const {
  return line_number(index(entry));
}

void Numbers::read_item(std::size_t entry, JsonContext& context) {
  const std::optional<Decimal> value = context.json.number();
  while (values_.size() < entry) context.held.keep(values_, NAN);
  context.held.keep(values_, value ? value->to_double() : NAN);
}

void Numbers::keep_flagged(const Numbers& flags, unsigned bit) {
  for (std::size_t entry = 0; entry < values_.size(); ++entry) {
    if ((flags.index(entry).value_or(0) & bit) == 0) values_[entry] = NAN;
  }
}

void Table::read(std::string_view name, JsonContext& context) {
  JsonReader& json = context.json;
  std::map<std::size_t, std::string> schema;
  std::deque<Numbers> by_position;
  std::size_t entry = 0;
  double length = 0;
  json.members([&](std::string_view key) {
    if (key == "weightType") {
      weight_type = context.held.text(json.text());
    } else if (key == "length") {
      length = json.number().value_or(Decimal{}).to_double();
    } else if (key == "schema") {
      json.members([&](std::string_view column) {
        if (is_among(kColumns, column)) schema[json.integer().value_or(-1) % kWidestEntry] = column;
      });
    } else if (key == "data") {
      json.items([&] {
        std::size_t position = 0;
        json.items([&] {
          if (position == kWidestEntry) return;
          if (position == by_position.size()) {
            context.held.add(kEmptyColumnBytes);
            by_position.emplace_back();
          }
          by_position[position++].read_item(entry, context);
        });
        ++entry;
      });
    } else if (is_among(kColumns, key)) {
      context.held.add(kEmptyColumnBytes);
      Numbers& column = columns_[std::string(key)];
      json.items([&] { column.read_item(column.size(), context); });
    }
  });
  // The schema may follow the data, so Gecko columns get their names only here.
  for (const auto& [position, column] : schema) {
    if (position < by_position.size()) columns_[column] = std::move(by_position[position]);
  }
  for (const FlaggedColumn& flagged : kFlaggedColumns) {
    const auto column = columns_.find(flagged.column);
    if (flagged.table == name && column != columns_.end() && columns_.contains("flags"))
      column->second.keep_flagged((*this)["flags"], flagged.bit);
  }
  // In old versions, the column `lib` of this table ends with the last resource that is a library.
  if (name == "resourceTable") return;
  // An empty column is normal, and means that it does not apply. A short one is damage.
  for (const auto& [key, column] : columns_) {
    if (column.size() == 0 || static_cast<double>(column.size()) >= length || json.cut()) continue;
    context.read.warnings.note(
        "a column " + quoted_excerpt(key) +
        " has fewer rows than its table's length says, so the file may be damaged");
  }
}

const Numbers& Table::operator[](std::string_view column) const {
  static const Numbers kNone;
  const auto found = columns_.find(column);
  return found == columns_.end() ? kNone : found->second;
}

bool Tables::take(std::string_view key, JsonContext& context) {
  JsonReader& json = context.json;
  if (key == "stringArray" || key == "stringTable") {
    json.items([&] { context.held.keep(strings, std::string(context.held.text(json.text()))); });
    return true;
  }
  if (!is_among(kTables, key) || json.peek() != JsonReader::Kind::object) return false;
  context.held.add(sizeof(decltype(tables)::value_type));
  tables[std::string(key)].read(key, context);
  return true;
}

const Table& Tables::operator[](std::string_view table) const {
  static const Table kNone;
  const auto found = tables.find(table);
  return found == tables.end() ? kNone : found->second;
}

bool Process::take(std::string_view key, JsonContext& context, int depth) {
  JsonReader& json = context.json;
  const auto read_child = [&](JsonContext& from) {
    constexpr int kDeepestChild = 8;
    if (depth == kDeepestChild) return;
    Process& child = context.held.keep(children, {});
    from.json.members([&](std::string_view part) { child.take(part, from, depth + 1); });
  };
  if (key == "meta") {
    read_meta(*this, json);
  } else if (key == "libs" && json.peek() == JsonReader::Kind::string) {
    read_json_in_string(context, [&](JsonContext& from) { read_libraries(libraries, from); });
  } else if (key == "libs") {
    read_libraries(libraries, context);
  } else if (key == "threads") {
    has_no_threads = json.peek(1) == JsonReader::Kind::close;
    json.items([&] {
      if (json.peek() == JsonReader::Kind::string) return read_json_in_string(context, read_child);
      read_thread(context.held.keep(threads, {}), context);
    });
  } else if (key == "processes") {
    json.items([&] { read_child(context); });
  } else {
    return shared.take(key, context);
  }
  return true;
}

SymbolFile read_symbol_file(JsonContext& context) {
  std::filesystem::path path = context.read.path;
  // For `profile.json.gz`, try `profile.json.syms.json` and then `profile.syms.json`.
  while (path.has_extension()) {
    const std::filesystem::path file = path.replace_extension().string() + ".syms.json";
    std::error_code error;
    if (!std::filesystem::is_regular_file(file, error)) continue;
    try {
      Input in(open_file(file), context.read.stop);
      return SymbolFileReader(in, context.held).read();
    } catch (const Error& failure) {
      if (failure.kind() != ErrorKind::bad_input) throw;
      context.read.warnings.note(file.filename().string() + " cannot be used: " + failure.what());
    }
  }
  return {};
}

}  // namespace emberline::firefox
