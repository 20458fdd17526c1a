#include "daemon/cli/invocation.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <functional>
#include <map>

#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/model/units.h"
#include "core/native/elf.h"
#include "protocol/shapes.h"

namespace emberline {
namespace {

namespace po = boost::program_options;

Error usage(const std::string& message) { return {ErrorKind::bad_argument, message}; }

/// `showFrom` as `show-from`.
std::string dashed(std::string_view camel) {
  std::string name;
  for (const char c : camel) {
    if (std::isupper(static_cast<unsigned char>(c)) != 0) name += '-';
    name += c;
  }
  return to_lower(name);
}

/// What all the spellings of an option share: `show_from` and `show-from` are `showfrom`.
std::string squeezed(std::string_view name) {
  std::string key = to_lower(name);
  std::erase_if(key, [](char c) { return c == '-' || c == '_'; });
  return key;
}

/// A number and a unit of the same family as `usual`, which may be left out; in bytes or
/// nanoseconds.
std::int64_t parse_amount(const std::string& text, const char* usual, const std::string& example) {
  double number = 0;
  const auto [rest, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  const auto unit = find_unit(*rest == '\0' ? usual : rest);
  if (error != std::errc() || !unit || unit->family != find_unit(usual)->family || !(number >= 0)) {
    throw usage("expected " + example + ", got " + quoted_excerpt(text));
  }
  return std::llround(std::min(number * unit->size, 1e18));
}

template <class T>
void parse_value(const std::string& text, T& out) {
  const auto expected = [&](const std::string& what) {
    return usage("expected " + what + ", got " + quoted_excerpt(text));
  };
  if constexpr (std::is_same_v<T, bool>) {
    const std::string word = to_lower(text);
    out = word == "true" || word == "t" || word == "1";
    if (!out && word != "false" && word != "f" && word != "0") throw expected("true or false");
  } else if constexpr (std::is_arithmetic_v<T>) {
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), out);
    if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(out)) {
      throw expected(std::is_integral_v<T> ? "a whole number from 0" : "a number");
    }
  } else if constexpr (std::is_enum_v<T>) {
    const std::vector<std::string>& names = enum_names<T>();
    const auto found = std::ranges::find(names, text);
    if (found == names.end()) throw expected("one of " + join(names, ", "));
    out = static_cast<T>(found - names.begin());
  } else if constexpr (std::is_same_v<T, std::optional<TimeRange>>) {
    const std::vector<std::string_view> ends = split(text, ':');
    if (ends.size() != 2) throw expected("START:END, such as 1.5s:2s, 300ms: or :2s");
    const auto moment = [](std::string_view end, std::int64_t otherwise) {
      return end.empty() ? otherwise : parse_amount(std::string(end), "s", "a time such as 1.5s");
    };
    out = TimeRange{moment(ends[0], 0), moment(ends[1], INT64_MAX)};
  } else if constexpr (kIs<T, std::vector>) {
    out.push_back(text);
  } else {
    out = text;
  }
}

std::uint64_t parse_size(const std::string& text) {
  return static_cast<std::uint64_t>(parse_amount(text, "B", "a size such as 512MB or 8GB"));
}

/// All the options, each of which writes to one `Invocation`.
class Options {
 public:
  using Set = std::function<void(const std::string&)>;
  struct Option {
    std::string name;
    /// As in Go, a switch takes a value only after `=`.
    bool is_switch = false;
    Set set;
  };

  explicit Options(Invocation& to) : to_(to) {
    add_fields(to.view);
    add_fields(static_cast<OpenOptions&>(to.open));
    add_fields(to.options);
    add_field("json", to.json);
    add_field("intel-syntax", to.intel_syntax);
    add_field("color", to.color);
    add_field("output", to.output);
    add_field("o", to.output);
    add_field("log-level", to.log_level);
    add("format", [&](const std::string& text) { parse_value(text, to.format.emplace()); });
    add("memory-limit", [&](const std::string& text) { to.limits.memory = parse_size(text); });
    add("inflate-limit",
        [&](const std::string& text) { to.limits.inflated_size = parse_size(text); });
    add("cache-size", [&](const std::string& text) { to.cache_size = parse_size(text); });
    add_list("tag-root", ',', to.view.tag_root);
    add_list("tag-leaf", ',', to.view.tag_leaf);
    add_list("tools", ',', to.open.tools);
    add_list("source-path", ':', to.paths.source_path);
    add_list("trim-path", ':', to.paths.trim_path);
    add_switch("stdio", [] {});
    add_switch("h", [&] { wants_help = true; });
    add_switch("help", [&] { wants_help = true; });
    add_pprof_spellings();
    add_pprof_commands();
  }

  const Option& find(std::string_view name) const {
    if (const Option* option = lookup(name)) return *option;
    static const std::map<std::string, std::string> kElsewhere{
        {"http", "open the profile in VS Code instead"},
        {"web", "export it with --format=svg, or open the profile in VS Code"},
        {"png", "export it with --format=dot, and draw that with `dot -Tpng`"},
        {"pdf", "export it with --format=dot, and draw that with `dot -Tpdf`"},
        {"tlsca", "name the certificate in the variable SSL_CERT_FILE"}};
    const auto hint = kElsewhere.find(squeezed(name));
    throw usage("there is no option " + quoted_excerpt(name) +
                (hint == kElsewhere.end() ? "" : "; " + hint->second));
  }
  const Option* lookup(std::string_view name) const {
    const auto found = all.find(squeezed(name));
    return found == all.end() ? nullptr : &found->second;
  }

  std::map<std::string, Option> all;
  std::optional<Command> command;
  bool wants_help = false;

 private:
  void add(const std::string& name, Set set, bool is_switch = false) {
    all[squeezed(name)] = {name, is_switch, std::move(set)};
  }
  void add_switch(const std::string& name, const std::function<void()>& turn_on) {
    const auto set = [turn_on](const std::string& text) {
      bool on = false;
      parse_value(text, on);
      if (on) turn_on();
    };
    add(name, set, true);
  }
  template <class T>
  void add_field(const std::string& name, T& field) {
    add(
        name, [&field](const std::string& text) { parse_value(text, field); },
        std::is_same_v<T, bool>);
  }
  template <class T>
  void add_fields(T& object) {
    for_each_field(object, [&](const std::string& name, auto& field, bool /*optional*/) {
      add_field(dashed(name), field);
    });
  }
  void add_list(const std::string& name, char separator, std::vector<std::string>& list) {
    add(name, [&list, separator](const std::string& text) {
      for (const std::string_view item : split(text, separator)) {
        if (!item.empty()) list.emplace_back(item);
      }
    });
  }

  void add_base(const std::string& name, BaseMode mode) {
    add(name, [this, mode](const std::string& input) {
      if (input.empty()) return;
      if (!to_.open.base.empty() && to_.open.base_mode != mode) {
        throw usage("--base and --diff-base exclude each other");
      }
      to_.open.base.push_back(input);
      to_.open.base_mode = mode;
    });
  }

  void set_symbolize(const std::string& text) {
    for (const std::string_view word : split(text, ':')) {
      if (word == "none" || word == "no") {
        to_.open.symbolize = false;
      } else if (word.starts_with("demangle=")) {
        const std::string mode(word.substr(word.find('=') + 1));
        parse_value(mode == "default" ? "simple" : mode, to_.open.demangle);
      } else if (!word.empty() && word != "local" && word != "fastlocal" && word != "remote" &&
                 word != "force") {
        throw usage("expected none or demangle=MODE, got " + quoted_excerpt(word));
      }
    }
  }

  void add_pprof_spellings() {
    View& view = to_.view;
    all.erase(squeezed("base-mode"));
    add_base("base", BaseMode::subtract);
    add_base("diff-base", BaseMode::diff);
    add("symbolize", [this](const std::string& text) { set_symbolize(text); });
    add_field("sample-index", view.metric);
    add_switch("flat", [this] { to_.options.cum = false; });
    add("node-count", [this](const std::string& text) {
      parse_value(text == "-1" ? std::to_string(ExportOptions::kByFormat) : text,
                  to_.options.node_count);
    });
    for (const std::string& name : enum_names<Granularity>()) {
      add_switch(name, [&view, &name] { parse_value(name, view.granularity); });
    }
    for (const std::string metric :
         {"inuse_space", "inuse_objects", "alloc_space", "alloc_objects", "contentions"}) {
      std::string name = metric;
      std::ranges::replace(name, '_', '-');
      add_switch(name, [&view, metric] { view.metric = metric; });
    }
    add_switch("total-delay", [&view] { view.metric = "delay"; });
    add_switch("mean-delay", [&view] {
      view.metric = "delay";
      view.mean = true;
    });
  }

  /// pprof names its report with an option.
  void add_pprof_commands() {
    const auto choose = [this](Command chosen, std::optional<ExportFormat> format) {
      if (command && command != chosen) throw usage("name only one report");
      command = chosen;
      if (format) to_.format = format;
    };
    using enum Command;
    for (const auto& [name, chosen] : std::map<std::string, Command>{{"version", version},
                                                                     {"top", top},
                                                                     {"text", top},
                                                                     {"tree", tree},
                                                                     {"tags", tags},
                                                                     {"traces", traces},
                                                                     {"raw", raw},
                                                                     {"comments", info}}) {
      add_switch(name, std::bind_front(choose, chosen, std::nullopt));
    }
    for (const auto& [name, format] :
         std::map<std::string, ExportFormat>{{"proto", ExportFormat::pprof},
                                             {"topproto", ExportFormat::topproto},
                                             {"callgrind", ExportFormat::callgrind},
                                             {"dot", ExportFormat::dot},
                                             {"svg", ExportFormat::svg}}) {
      add_switch(name, std::bind_front(choose, export_, format));
    }
    const auto add_with_pattern = [&](const std::string& name, Command chosen,
                                      std::optional<ExportFormat> format) {
      add(name, [this, choose, chosen, format](const std::string& pattern) {
        choose(chosen, format);
        to_.options.pattern = pattern;
      });
    };
    add_with_pattern("peek", peek, {});
    add_with_pattern("list", list, {});
    add_with_pattern("disasm", disasm, {});
    add_with_pattern("weblist", export_, ExportFormat::weblist);
  }

  Invocation& to_;
};

/// Rewrites each option as `--name value`, which ProgramOptions then reads as Go would.
std::vector<std::string> respelled(const std::vector<std::string>& arguments,
                                   const Options& options) {
  std::vector<std::string> words;
  for (auto at = arguments.begin(); at != arguments.end(); ++at) {
    if (*at == "--") {
      words.insert(words.end(), at, arguments.end());
      break;
    }
    if (at->size() < 2 || !at->starts_with('-')) {
      words.push_back(*at);
      continue;
    }
    const std::size_t equals = at->find('=');
    const Options::Option& option = options.find(at->substr(0, equals));
    std::string value = equals == std::string::npos ? "true" : at->substr(equals + 1);
    if (equals == std::string::npos && !option.is_switch) {
      if (++at == arguments.end()) throw usage("--" + option.name + " needs a value");
      value = *at;
    }
    // The mark lets a value be empty, or start with a dash.
    words.push_back("--" + option.name + "=:" + value);
  }
  return words;
}

/// Applies the options, and returns the other words.
std::vector<std::string> apply_options(const std::vector<std::string>& arguments,
                                       const Options& options) {
  po::options_description known;
  for (const auto& [key, option] : options.all) {
    known.add_options()(option.name.c_str(), po::value<std::string>());
  }
  const auto style =
      po::command_line_style::allow_long | po::command_line_style::long_allow_adjacent;
  const po::parsed_options parsed =
      po::command_line_parser(respelled(arguments, options)).options(known).style(style).run();
  std::vector<std::string> words;
  for (const po::option& given : parsed.options) {
    if (given.string_key.empty()) {
      words.push_back(given.value.at(0));
      continue;
    }
    try {
      options.find(given.string_key).set(given.value.at(0).substr(1));
    } catch (const Error& error) {
      throw usage("--" + given.string_key + ": " + error.what());
    }
  }
  return words;
}

Command take_command(std::vector<std::string>& words, const std::optional<Command>& by_option) {
  const std::vector<std::string>& names = enum_names<Command>();
  const auto named = words.empty() ? names.end() : std::ranges::find(names, words.front());
  const auto command = static_cast<Command>(named - names.begin());
  if (named != names.end() && by_option.value_or(command) == command) {
    words.erase(words.begin());
    return command;
  }
  if (by_option && named == names.end()) return *by_option;
  if (by_option) throw usage("name only one report");
  if (words.empty()) throw usage("name a command, as in `emberline top cpu.pb.gz`");
  throw usage("there is no command " + quoted_excerpt(words.front()) + "; the commands are " +
              join(names, ", "));
}

}  // namespace

Invocation parse_invocation(const std::vector<std::string>& arguments) {
  Invocation to;
  Options options(to);
  const bool is_stdio = std::ranges::count(arguments, "--stdio") > 0;
  // pprof's default, so that its commands give its rows here.
  to.view.granularity = Granularity::functions;
  std::vector<std::string> words = apply_options(arguments, options);
  if (options.wants_help) return {};
  to.command = is_stdio && words.empty() ? Command::serve : take_command(words, options.command);
  if (to.command == Command::help || to.command == Command::version) return to;
  if (to.command == Command::serve) {
    if (!words.empty()) throw usage("serve takes no files: its client opens them");
    return to;
  }

  const std::string& name = enum_names<Command>()[static_cast<std::size_t>(to.command)];
  if ((to.command == Command::peek || to.command == Command::list ||
       to.command == Command::disasm) &&
      !options.command && to.options.pattern.empty()) {
    if (words.size() < 2) throw usage(name + " needs a pattern and then a profile");
    to.options.pattern = words.front();
    words.erase(words.begin());
  }
  if (words.empty()) throw usage(name + " needs a profile: a file, a URL, or - for standard input");
  // As in `pprof PROGRAM PROFILE`.
  if (words.size() > 1 && native::read_elf(words.front())) {
    to.open.binaries.push_back(words.front());
    words.erase(words.begin());
  }
  to.open.sources = std::move(words);
  if (std::ranges::count(to.open.sources, "-") + std::ranges::count(to.open.base, "-") > 1) {
    throw usage("standard input can be read only once");
  }
  return to;
}

std::string option_for(std::string_view field) {
  if (field.starts_with("view.")) field.remove_prefix(field.find('.') + 1);
  field = field.substr(0, field.find('['));
  Invocation unused;
  const Options options(unused);
  const Options::Option* option = options.lookup(field == "metric" ? "sample-index" : field);
  return option == nullptr ? "" : "--" + option->name;
}

}  // namespace emberline
