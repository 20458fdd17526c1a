#include "core/history/comments.h"

#include <algorithm>

#include "core/base/text.h"
#include "core/history/words.h"
#include "core/io/text_file.h"

namespace emberline {
namespace {

struct CommentSyntax {
  std::string_view line = "//";
  std::string_view open = "/*";
  std::string_view close = "*/";
  /// Whether a string in triple quotes that stands alone is documentation.
  bool has_docstrings = false;
  bool has_backtick_strings = false;
};

CommentSyntax syntax_of(std::string_view path) {
  const std::string extension = " " + extension_of(path) + " ";
  const auto is_any_of = [&](std::string_view list) { return list.find(extension) != npos; };
  if (is_any_of(" jl ")) return {"#", "#=", "=#", true};
  if (is_any_of(" py pyi pyx pxd bzl ")) return {"#", "", "", true};
  if (is_any_of(" rb rake sh bash pl pm r ex exs cmake nim cr tcl ")) return {"#", "", ""};
  if (is_any_of(" lua hs sql ")) return {"--", "", ""};
  if (is_any_of(" f90 f95 f03 f08 ")) return {"!", "", ""};
  return {.has_backtick_strings = is_any_of(" go js mjs cjs jsx ts mts cts tsx ")};
}

/// Scans a text line by line. A mistake must not hide code, so whatever is in doubt stays.
class CommentScanner {
 public:
  CommentScanner(std::string& text, std::string_view path)
      : text_(text), syntax_(syntax_of(path)) {}

  std::vector<bool> run() {
    std::vector<bool> starts_in_string;
    for (const std::string_view line : split_lines(text_)) {
      starts_in_string.push_back(!awaited_.empty() && !in_comment_);
      scan(line);
      if (const std::string_view code = trim(line); !code.empty()) last_code_ = code.back();
    }
    return starts_in_string;
  }

 private:
  void scan(std::string_view line) {
    for (std::size_t at = 0; at < line.size();) {
      if (!awaited_.empty()) {
        at = skip_to_awaited(line, at, at);
        continue;
      }
      const char letter = line[at];
      const bool is_special =
          letter == '"' || letter == '\'' || letter == '`' || letter == syntax_.line.front();
      at = is_special ? scan_special(line, at) : at + 1;
    }
  }

  /// Handles what may start a comment or a string, and returns where the scan goes on.
  std::size_t scan_special(std::string_view line, std::size_t at) {
    const std::string_view rest = line.substr(at);
    const auto starts_line = [&] { return trim(line.substr(0, at)).empty(); };
    // A `/*` in the middle of a line that is not closed there may be part of a regular expression.
    if (!syntax_.open.empty() && rest.starts_with(syntax_.open) &&
        (starts_line() || rest.find(syntax_.close, 2) != npos)) {
      await(syntax_.close, true);
      return skip_to_awaited(line, at, at + 2);
    }
    if (rest.starts_with(syntax_.line)) {
      blank(rest);
      return line.size();
    }
    if (rest.starts_with(R"(""")") || (syntax_.has_docstrings && rest.starts_with("'''"))) {
      const bool is_operand = std::string_view("([{,=+%\\").find(last_code_) != npos;
      await(rest.front() == '"' ? R"(""")" : "'''",
            syntax_.has_docstrings && starts_line() && !is_operand);
      return skip_to_awaited(line, at, at + 3);
    }
    if (rest.front() == '`' && syntax_.has_backtick_strings) await("`", false);
    if (rest.front() != '"' && rest.front() != '\'') return at + 1;
    for (std::size_t end = 1; end < rest.size(); end += rest[end] == '\\' ? 2 : 1) {
      if (rest[end] == rest.front()) return at + end + 1;
    }
    // A lone quote, such as that of a lifetime in Rust.
    return at + 1;
  }

  void await(std::string_view end, bool is_comment) {
    awaited_ = end;
    in_comment_ = is_comment;
  }

  std::size_t skip_to_awaited(std::string_view line, std::size_t start, std::size_t from) {
    const std::size_t found = line.find(awaited_, from);
    const std::size_t end = found == npos ? line.size() : found + awaited_.size();
    if (in_comment_) blank(line.substr(start, end - start));
    if (found != npos) awaited_ = {};
    return end;
  }

  void blank(std::string_view part) {
    std::fill_n(text_.begin() + (part.data() - text_.data()), part.size(), ' ');
  }

  std::string& text_;
  CommentSyntax syntax_;
  /// What ends the comment or string that the scan is in. It is empty in code.
  std::string_view awaited_;
  bool in_comment_ = false;
  /// The last character of the latest line that had code.
  char last_code_ = ' ';
};

}  // namespace

std::vector<bool> blank_out_comments(std::string& text, std::string_view path) {
  return CommentScanner(text, path).run();
}

bool is_javascript(std::string_view path) {
  return is_among(extension_of(path), {"js", "mjs", "cjs"});
}

bool compiles_to_javascript(std::string_view path) {
  return is_among(extension_of(path), {"ts", "tsx", "mts", "cts", "jsx", "vue", "svelte"});
}

std::string extension_of(std::string_view path) {
  const std::string_view name = base_name(path);
  const std::size_t dot = name.rfind('.');
  return dot == npos ? "" : to_lower(name.substr(dot + 1));
}

}  // namespace emberline
