#pragma once
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/readers/common/frames.h"
#include "core/readers/json/format.h"

// A Firefox profile as the file has it. Fields come and go between versions, so all go by name.
namespace emberline::firefox {

/// A column of numbers, in which anything else is null.
class Numbers {
 public:
  std::size_t size() const { return values_.size(); }
  /// Nothing if it is null, or past the end.
  std::optional<double> number(std::size_t row) const;
  /// Nothing if it is negative too.
  std::optional<std::size_t> index(std::optional<std::size_t> row) const;
  std::int32_t line(std::optional<std::size_t> row) const;
  void read_item(std::size_t row, JsonContext& context);

 private:
  std::deque<double> values_;
};

/// Parallel columns, or in the Gecko format rows with a schema.
class Table {
 public:
  void read(JsonContext& context);
  /// Empty if there is none.
  const Numbers& operator[](std::string_view column) const;

  std::string weight_type;

 private:
  std::map<std::string, Numbers, std::less<>> columns_;
};

/// The tables of one thread, or those that all threads share.
struct Tables {
  bool take(std::string_view key, JsonContext& context);
  bool has(std::string_view table) const { return tables.contains(table); }
  const Table& operator[](std::string_view table) const;

  std::map<std::string, Table, std::less<>> tables;
  std::vector<std::string> strings;
};

struct Library {
  std::string name;
  std::string path;
  std::string code_id;
  /// Only in the Gecko format, whose addresses are absolute.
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

/// A whole profile, or in the Gecko format one process of it.
struct Process {
  bool take(std::string_view key, JsonContext& context, int depth = 0);

  /// Both in milliseconds.
  double interval = 0;
  double start_time = 0;
  std::string cpu_unit;
  Tables shared;
  std::vector<Library> libraries;
  std::vector<Thread> threads;
  std::vector<Process> children;
};

/// The symbols that samply saves beside a profile, by library and address; outermost first.
using SymbolFile = std::map<std::pair<std::string, std::uint64_t>, std::vector<FrameText>>;
SymbolFile read_symbol_file(JsonContext& context);

}  // namespace emberline::firefox
