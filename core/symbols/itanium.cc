#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <memory>
#include <memory_resource>
#include <vector>

#include <llvm/Demangle/ItaniumDemangle.h>

#include "core/symbols/brackets.h"
#include "core/symbols/manglings.h"

namespace emberline {
namespace {

namespace ast = llvm::itanium_demangle;

/// The allocator for LLVM's parser, which dictates the names of the public methods. Since every
/// node is made here, this is also where the parts that `mode` does not show are dropped from the
/// tree.
class NodeMaker {
 public:
  DemangleMode mode = DemangleMode::full;
  /// The most elements in any parameter pack of the name.
  std::size_t widest_pack = 1;

  void reset() { arena_.release(); }
  void* allocateNodeArray(std::size_t count) { return arena_.allocate(count * sizeof(void*)); }

  template <class T, class... Arguments>
  ast::Node* makeNode(Arguments&&... arguments) {
    T* node = new (arena_.allocate(sizeof(T))) T(std::forward<Arguments>(arguments)...);
    return reduce(node);
  }

 private:
  /// Each overload returns the node to use in place of one that has just been made.
  static ast::Node* reduce(ast::Node* node) { return node; }

  ast::Node* reduce(ast::NameWithTemplateArgs* node) const {
    return mode == DemangleMode::simple ? node->Name : node;
  }

  ast::Node* reduce(ast::ParameterPack* pack) {
    pack->match([&](ast::NodeArray items) { widest_pack = std::max(widest_pack, items.size()); });
    return pack;
  }

  /// Drops the return type and parameters. The parser can skip those of the outermost function, but
  /// always reads those of a function that encloses a lambda or is the target of a thunk.
  ast::Node* reduce(ast::FunctionEncoding* node) {
    if (mode == DemangleMode::full) return node;
    return new (arena_.allocate(sizeof(*node))) ast::FunctionEncoding(
        nullptr, node->getName(), {}, nullptr, nullptr, node->getCVQuals(), node->getRefQual());
  }

  std::pmr::monotonic_buffer_resource arena_;
};

/// The limit on nesting. Real names nest a few dozen levels deep.
constexpr std::size_t kDeepestName = 1024;

/// LLVM's parser with a limit on its recursion. Without one, a name could overflow the stack, since
/// a single byte can add a level that takes a kilobyte. The base class calls these methods in place
/// of its own, and they cover every cycle in the grammar but the one described below.
class Parser : public ast::AbstractManglingParser<Parser, NodeMaker> {
  using Base = AbstractManglingParser;

 public:
  using Base::Base;

  ast::Node* parseBracedExpr() { return nested(&Base::parseBracedExpr); }
  ast::Node* parseEncoding(bool params = true) { return nested(&Base::parseEncoding, params); }
  ast::Node* parseExpr() { return nested(&Base::parseExpr); }
  ast::Node* parseName(NameState* state = nullptr) { return nested(&Base::parseName, state); }
  ast::Node* parseQualifiedType() { return nested(&Base::parseQualifiedType); }
  ast::Node* parseTemplateArg() { return nested(&Base::parseTemplateArg); }
  ast::Node* parseType() { return nested(&Base::parseType); }

 private:
  template <class Parse, class... Arguments>
  ast::Node* nested(Parse parse, Arguments... arguments) {
    if (depth_ == kDeepestName) return nullptr;
    ++depth_;
    ast::Node* const node = (this->*parse)(arguments...);
    --depth_;
    return node;
  }

  std::size_t depth_ = 0;
};

/// Declarations of template parameters (`Tp` and `Tt`) recurse without passing through `Parser`'s
/// methods, so their depth is bounded by counting them beforehand.
bool has_too_many_declarations(std::string_view name) {
  std::size_t count = 0;
  for (std::size_t at = 1; at < name.size(); ++at) {
    if (name[at - 1] == 'T' && (name[at] == 'p' || name[at] == 't')) ++count;
  }
  return count > kDeepestName;
}

/// Walks a parsed name as printing would, and charges an upper bound of that work to the budget. A
/// node that back references share is charged each time it is reached.
class PrintCost {
 public:
  PrintCost(std::size_t widest_pack, std::size_t& budget)
      : widest_pack_(widest_pack), budget_(budget) {}

  /// Whether the name can be printed within the budget and the limit on nesting.
  bool fits(const ast::Node* root) {
    constexpr std::size_t kPerNode = 4;
    add(root);
    while (!pending_.empty()) {
      const Pending next = pending_.back();
      pending_.pop_back();
      repeats_ = next.repeats;
      depth_ = next.depth;
      if (depth_ > kDeepestName || !spend(budget_, kPerNode * repeats_)) return false;
      next.node->visit([this](const auto* node) { add_parts(node); });
    }
    return budget_ > 0;
  }

 private:
  struct Pending {
    const ast::Node* node;
    /// How many times the node may be printed, because of the pack expansions around it.
    std::size_t repeats;
    std::size_t depth;
  };

  void add_parts(const ast::ForwardTemplateReference* node) { add(node->Ref); }
  void add_parts(const ast::ParameterPackExpansion* node) {
    repeats_ *= widest_pack_;
    add(node->getChild());
  }
  template <class T>
  void add_parts(const T* node) {
    node->match([&](const auto&... parts) { (add(parts), ...); });
  }

  template <class Part>
  void add(const Part& part) {
    if constexpr (std::is_convertible_v<Part, const ast::Node*>) {
      if (part != nullptr && spend(budget_, 1)) pending_.push_back({part, repeats_, depth_ + 1});
    } else if constexpr (std::is_same_v<Part, ast::NodeArray>) {
      for (const ast::Node* item : part) add(item);
    } else if constexpr (std::is_same_v<Part, std::string_view>) {
      spend(budget_, part.size() * repeats_);
    }
  }

  std::size_t widest_pack_;
  std::size_t& budget_;
  std::size_t repeats_ = 1;
  std::size_t depth_ = 0;
  std::vector<Pending> pending_;
};

/// Respells LLVM's `'lambda0'(int)` and `>>` as `{lambda(int)#2}` and `> >`. pprof, perf and gdb
/// write the latter, and patterns that users wrote for those tools should match here too.
std::string in_gnu_spelling(std::string_view text) {
  constexpr std::string_view kLambda = "'lambda";
  struct Lambda {
    std::size_t depth;
    unsigned number;
  };
  std::vector<Lambda> open;
  std::size_t depth = 0;
  std::string spelled;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '\'' && text.substr(at).starts_with(kLambda)) {
      unsigned index = 0;
      const auto [end, error] =
          std::from_chars(text.begin() + at + kLambda.size(), text.end(), index);
      open.push_back({depth, error == std::errc{} ? index + 2 : 1});
      spelled += "{lambda";
      at = static_cast<std::size_t>(end - text.begin());
      continue;
    }
    if (c == '>' && spelled.ends_with('>') && !spelled.ends_with("operator>")) spelled += ' ';
    spelled += c;
    if (c == '(') ++depth;
    if (c == ')') --depth;
    if (c == ')' && !open.empty() && depth == open.back().depth) {
      spelled += "#" + std::to_string(open.back().number) + "}";
      open.pop_back();
    }
  }
  return spelled;
}

}  // namespace

std::optional<std::string> demangle_itanium(std::string_view name, DemangleMode mode,
                                            std::size_t& budget) {
  if (!name.starts_with("_Z") || has_too_many_declarations(name)) return std::nullopt;
  // Drop the suffix of a compiler's clone (`.cold`) or of a symbol's version (`@GLIBC_2.2`).
  name = name.substr(0, name.find_first_of(".@"));

  Parser parser(name.begin(), name.end());
  parser.ASTAllocator.mode = mode;
  const ast::Node* root = parser.parse(/*ParseParams=*/mode == DemangleMode::full);
  if (root == nullptr && mode == DemangleMode::full) {
    // LLVM fails on a few of the types that GCC writes, and the name alone is better than nothing.
    return demangle_itanium(name, DemangleMode::templates, budget);
  }
  if (root == nullptr) return std::nullopt;
  if (!PrintCost(parser.ASTAllocator.widest_pack, budget).fits(root)) return std::nullopt;

  ast::OutputBuffer printed;
  root->print(printed);
  const std::unique_ptr<char, decltype(&std::free)> owner(printed.getBuffer(), &std::free);
  const std::string text = in_gnu_spelling(printed);
  // The abbreviations for std::string and the streams print template arguments that are not nodes
  // of the tree, so those must be removed from the text.
  return mode == DemangleMode::simple ? without_groups(text, "<") : text;
}

}  // namespace emberline
