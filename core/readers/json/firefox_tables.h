#pragma once
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/readers/common/frames.h"
#include "core/readers/json/format.h"

// Holds a Firefox profile's tables as the file has them; firefox.cc describes the format and
// interprets them. Tables and columns come and go between versions, so all are looked up by name,
// and a missing one reads as empty.
namespace emberline::firefox {

/// One column of a table. Any JSON value that is not a number is stored as null.
class Numbers {
 public:
  std::size_t size() const { return values_.size(); }
  /// Returns nothing if the entry is null or past the end.
  std::optional<double> number(std::size_t entry) const;
  /// Reads an entry as an index into another table, where a negative number also means null. It
  /// accepts its own result, so look-ups can be chained: `names.index(functions.index(frame))`.
  std::optional<std::size_t> index(std::optional<std::size_t> entry) const;
  /// Reads an entry as a line or column number, with 0 for null.
  std::int32_t line(std::optional<std::size_t> entry) const;
  /// Reads the next JSON value as this entry, and fills any gap before it with nulls.
  void read_item(std::size_t entry, JsonContext& context);
  /// Makes each entry null whose entry in `flags` lacks `bit`.
  void keep_flagged(const Numbers& flags, unsigned bit);

 private:
  std::deque<double> values_;
};

/// A table of numbers, stored by column. The file may have either of two layouts:
///
///     {"stack": [0, 1], "time": [5, 6], "length": 2}                    processed format
///     {"schema": {"stack": 0, "time": 1}, "data": [[0, 5], [1, 6]]}     Gecko format
class Table {
 public:
  /// `name` is the key that the table has in the file.
  void read(std::string_view name, JsonContext& context);
  /// Returns an empty column if the table has none of that name.
  const Numbers& operator[](std::string_view column) const;

  /// What the `weight` column measures, such as "samples", "tracing-ms" or "bytes".
  std::string weight_type;

 private:
  std::map<std::string, Numbers, std::less<>> columns_;
};

/// The tables of one thread, or those that all threads share.
struct Tables {
  /// Reads the value of `key` and returns true, if it is a known table or the table of strings.
  bool take(std::string_view key, JsonContext& context);
  bool has(std::string_view table) const { return tables.contains(table); }
  const Table& operator[](std::string_view table) const;

  std::map<std::string, Table, std::less<>> tables;
  std::vector<std::string> strings;
};

/// An executable or shared library. `code_id` is its build id.
struct Library {
  std::string name;
  std::string path;
  std::string code_id;
  /// Where the library was mapped. Only the Gecko format has this, since its addresses are
  /// absolute.
  std::uint64_t start = 0;
  std::uint64_t end = 0;
  std::uint64_t offset = 0;
};

struct Thread {
  std::string name;
  std::string process_name;
  std::string pid;
  std::string tid;
  Tables tables;
  std::vector<Library> libraries;
};

/// A whole profile in the processed format. In the Gecko format it is one process, with the other
/// processes as its `children`.
struct Process {
  bool take(std::string_view key, JsonContext& context, int depth = 0);

  /// These are from `meta`. `processed_version` is 0 in the Gecko format.
  std::string product;
  std::int64_t gecko_version = 0;
  std::int64_t processed_version = 0;
  /// The sampling interval, and the start since the Unix epoch, both in milliseconds.
  double interval = 0;
  double start_time = 0;
  /// The unit of the column `threadCPUDelta`.
  std::string cpu_unit;
  Tables shared;
  std::vector<Library> libraries;
  std::vector<Thread> threads;
  std::vector<Process> children;
  /// Whether the file has `threads`, and the list is empty.
  bool has_no_threads = false;
};

struct KnownFunction {
  std::string name;
  /// Empty if the binary had no debug information.
  std::string file;
};
/// The function at each address, keyed by the library's name and the address.
using SymbolFile = std::map<std::pair<std::string, std::uint64_t>, KnownFunction>;
/// Reads the `.syms.json` that samply can save beside a profile. The result is empty if there is no
/// such file. A damaged one gives a warning.
SymbolFile read_symbol_file(JsonContext& context);

}  // namespace emberline::firefox
