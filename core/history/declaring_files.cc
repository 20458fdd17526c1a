#include "core/history/declaring_files.h"

#include <algorithm>
#include <set>
#include <vector>

#include "core/base/text.h"
#include "core/history/words.h"

namespace emberline {
namespace {

/// The code that opens the braces around a line, or nothing at the top level. Indentation does not
/// tell, since the content of a namespace is often not indented.
std::string_view scope_around(const Outline& outline, std::int32_t line) {
  std::ptrdiff_t depth = 0;
  while (--line >= 1) {
    const std::string_view code = outline.code(line);
    depth += std::ranges::count(code, '}') - std::ranges::count(code, '{');
    if (depth < 0) return code == "{" ? outline.code(line - 1) : code;
  }
  return {};
}

/// Whether the function that `line` declares belongs to the name's class, namespace or module.
bool has_owner(const SpelledName& name, const Outline& outline, std::int32_t line,
               std::string_view path) {
  const std::string_view scope = scope_around(outline, line);
  const std::string_view code = outline.code(line);
  if (code.find("::" + name.word + "(") != npos) return outline.names(line, name.owner);
  if (!scope.empty() && scope != "namespace {" && first_word(scope) != "extern")
    return find_word(scope, name.owner) != npos;
  // Go writes the receiver on the line, and Rust and Go name a module after its file or folder.
  return name.owner.empty() || outline.names(line, name.owner) ||
         (!is_same_language(path, "a.c") && find_word(path, name.owner) != npos);
}

}  // namespace

std::int32_t find_declaration_by_name(const SpelledName& name, const Outline& outline,
                                      std::string_view path) {
  std::int32_t found = 0;
  for (const std::int32_t line : outline.declarations_of(name.word)) {
    if (!has_owner(name, outline, line, path)) continue;
    if (found != 0) return 0;
    found = line;
  }
  return found;
}

std::map<FunctionId, StringId> find_declaring_files(const Symbols& symbols,
                                                    const std::map<StringId, SharedText>& texts) {
  std::set<std::pair<StringId, MappingId>> binaries_of_files;
  std::map<FunctionId, MappingId> binary_of_function;
  for (const FrameId id : ids(symbols.frames, 1)) {
    const Frame& frame = symbols.frames[id];
    const MappingId binary = symbols.location_of(id).mapping;
    if (texts.contains(frame.file)) binaries_of_files.emplace(frame.file, binary);
    binary_of_function.emplace(frame.function, binary);
  }
  std::multimap<std::string, std::pair<FunctionId, SpelledName>, std::less<>> by_word;
  for (const auto& [id, binary] : binary_of_function) {
    const SpelledName name(symbols.strings[symbols.functions[id].name]);
    if (!name.is_nested) by_word.emplace(name.word, std::pair(id, name));
  }

  std::map<FunctionId, std::vector<StringId>> candidates;
  for (const auto& [path, text] : texts) {
    const Outline outline(*text, symbols.strings[path]);
    for (const auto& [word, lines] : outline.declarations()) {
      for (auto [entry, end] = by_word.equal_range(word); entry != end; ++entry) {
        const auto& [id, name] = entry->second;
        if (binaries_of_files.contains({path, binary_of_function.at(id)}) &&
            find_declaration_by_name(name, outline, symbols.strings[path]) != 0) {
          candidates[id].push_back(path);
        }
      }
    }
  }
  std::map<FunctionId, StringId> files;
  for (const auto& [id, paths] : candidates) {
    if (paths.size() == 1) files.emplace(id, paths.front());
  }
  return files;
}

}  // namespace emberline
