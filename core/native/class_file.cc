#include "core/native/class_file.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "core/io/binary.h"

namespace emberline::native {
namespace {

/// Reads big-endian fields from memory. Reading past the end throws `Damaged`.
class ClassBytes {
 public:
  explicit ClassBytes(std::string_view bytes) : rest_(bytes) {}

  std::string_view take(std::size_t size) {
    if (size > rest_.size()) throw Damaged("the class file is cut short", rest_.size());
    return std::exchange(rest_, rest_.substr(size)).substr(0, size);
  }
  std::uint16_t u16() { return load_number<std::uint16_t>(&take(2).front(), std::endian::big); }
  std::uint32_t u32() { return load_number<std::uint32_t>(&take(4).front(), std::endian::big); }

 private:
  std::string_view rest_;
};

/// Kotlin marks the bytecode of an inlined call of `f` with a local variable named `$i$f$f`.
constexpr std::string_view kInlineMark = "$i$f$";

class ClassParser {
 public:
  explicit ClassParser(std::string_view bytes) : in_(bytes) {}

  std::optional<ClassFile> parse() && {
    if (in_.u32() != 0xcafebabe) return std::nullopt;
    in_.take(4);  // The version.
    read_constants();
    in_.take(2);  // The access flags.
    file_.name = text(ClassBytes(constant(in_.u16())).u16());
    in_.take(2);                           // The superclass.
    in_.take(std::size_t{2} * in_.u16());  // The interfaces.
    // Fields come first and then methods, in the same layout. Only methods have code.
    for (int list = 0; list < 2; ++list) {
      for (int left = in_.u16(); left > 0; --left) read_member();
    }
    for_each_attribute(in_, [&](std::string_view name, std::string_view data) {
      if (name == "SourceFile") file_.source_file = text(ClassBytes(data).u16());
      if (name == "SourceDebugExtension") file_.debug_extension = data;
    });
    return std::move(file_);
  }

 private:
  /// The bytecode from `start` up to `end` is that of the inline function `name`.
  struct InlinedCode {
    std::uint32_t start = 0;
    std::uint32_t end = 0;
    std::string_view name;
  };

  void read_constants() {
    // The size of each kind of constant, by its tag. A text (tag 1) has its size before it.
    constexpr std::array<std::uint8_t, 21> kSizes{0, 0, 0, 4, 4, 8, 8, 2, 2, 4, 4,
                                                  4, 4, 0, 0, 3, 2, 4, 4, 2, 2};
    constants_.resize(in_.u16());
    for (std::size_t i = 1; i < constants_.size(); ++i) {
      const auto tag = static_cast<std::uint8_t>(in_.take(1)[0]);
      if (tag != 1 && (tag >= kSizes.size() || kSizes[tag] == 0))
        throw Damaged("a constant is of an unknown kind", i);
      constants_[i] = in_.take(tag == 1 ? in_.u16() : kSizes[tag]);
      // A long or a double takes two numbers.
      if (kSizes[tag] == 8) ++i;
    }
  }

  std::string_view constant(std::size_t number) const {
    return number < constants_.size() ? constants_[number] : std::string_view();
  }
  /// Many entries can refer to one constant, so a name is cut to bound what is copied.
  std::string_view text(std::size_t number) const { return constant(number).substr(0, 1024); }

  template <class Visit>
  void for_each_attribute(ClassBytes& in, Visit visit) {
    for (int left = in.u16(); left > 0; --left) {
      const std::string_view name = text(in.u16());
      visit(name, in.take(in.u32()));
    }
  }

  void read_member() {
    in_.take(2);  // The access flags.
    const std::string_view member = text(in_.u16());
    in_.take(2);  // The descriptor.
    for_each_attribute(in_, [&](std::string_view name, std::string_view data) {
      if (name == "Code") read_code(ClassBytes(data), file_.methods[std::string(member)]);
    });
  }

  void read_code(ClassBytes code, ClassFile::Lines& lines) {
    code.take(4);  // The sizes of the stack and the locals.
    code.take(code.u32());
    code.take(std::size_t{8} * code.u16());  // The exception handlers.
    std::multimap<std::uint32_t, std::int32_t> lines_by_start;
    std::vector<InlinedCode> inlined;
    for_each_attribute(code, [&](std::string_view name, std::string_view data) {
      if (name != "LineNumberTable" && name != "LocalVariableTable") return;
      ClassBytes table(data);
      for (int left = table.u16(); left > 0; --left) {
        const std::uint32_t start = table.u16();
        const std::uint16_t line_or_size = table.u16();
        if (name == "LineNumberTable") {
          lines_by_start.emplace(start, line_or_size);
          continue;
        }
        const std::string_view variable = text(table.u16());
        table.take(4);  // The descriptor and the index.
        if (!variable.starts_with(kInlineMark)) continue;
        // Some builds append the numbers of scopes, as in `$i$f$map\1\12`.
        const std::string_view marked = variable.substr(kInlineMark.size());
        inlined.push_back({start, start + line_or_size, marked.substr(0, marked.find('\\'))});
      }
    });
    // Inlined calls nest, so one pass in the order of the bytecode finds the innermost for each
    // line.
    std::ranges::sort(inlined, {}, [](const InlinedCode& c) { return std::pair(c.start, ~c.end); });
    std::vector<InlinedCode> open;
    auto next = inlined.begin();
    for (const auto& [start, line] : lines_by_start) {
      for (; next != inlined.end() && next->start <= start; ++next) open.push_back(*next);
      while (!open.empty() && open.back().end <= start) open.pop_back();
      lines.try_emplace(line, open.empty() ? std::string_view() : open.back().name);
    }
  }

  ClassBytes in_;
  std::vector<std::string_view> constants_;
  ClassFile file_;
};

}  // namespace

std::optional<ClassFile> parse_class_file(std::string_view bytes) try {
  return ClassParser(bytes).parse();
} catch (const Damaged&) {
  return std::nullopt;
}

}  // namespace emberline::native
