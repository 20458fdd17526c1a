#include "daemon/cli/options.h"

#include <cctype>
#include <functional>
#include <map>

#include "core/platform/environment.h"
#include "daemon/cli/option_values.h"

namespace emberline {
namespace {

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

/// All the options. Most are made from the fields of the protocol's structs, so a new field of
/// `View` is an option at once. Each writes to the same `Invocation`.
class OptionTable {
 public:
  using Set = std::function<void(const std::string&)>;
  struct Option {
    std::string name;
    /// As in Go, a switch takes a value only after `=`.
    bool is_switch = false;
    Set set;
  };

  explicit OptionTable(Invocation& to) : to_(to) {
    add_fields(to.view);
    add_fields(static_cast<OpenOptions&>(to.open));
    add_fields(to.options);
    add_fields(to.record);
    add_field("json", to.json);
    add_field("intel-syntax", to.intel_syntax);
    add_field("color", to.color);
    add_field("output", to.output);
    add_field("o", to.output);
    add_field("log-level", to.log_level);
    add("format", [&](const std::string& text) {
      std::ranges::count(enum_names<BriefFormat>(), text) > 0
          ? parse_value(text, to.brief_format.emplace())
          : parse_value(text, to.format.emplace());
    });
    add("threshold", [&](const std::string& text) {
      parse_value(text.substr(0, text.size() - (text.ends_with('%') ? 1 : 0)), to.view.threshold);
    });
    add("budget", [&](const std::string& text) { to.budgets.push_back(parse_budget(text)); });
    add_field("workspace", to.workspace);
    add("memory-limit", [&](const std::string& text) { to.limits.memory = parse_size(text); });
    add("inflate-limit",
        [&](const std::string& text) { to.limits.inflated_size = parse_size(text); });
    add("cache-size", [&](const std::string& text) { to.cache_size = parse_size(text); });
    add_list("tag-root", to.view.tag_root);
    add_list("tag-leaf", to.view.tag_leaf);
    add_list("tools", to.open.tools);
    add_path_list("source-path", to.paths.source_path);
    add_path_list("trim-path", to.paths.trim_path);
    add("path-mapping", [&](const std::string& text) {
      const std::size_t equals = text.find('=');
      if (equals == npos) throw bad_usage("expected FROM=TO, got " + quoted_excerpt(text));
      to.paths.path_mappings.push_back({text.substr(0, equals), text.substr(equals + 1)});
    });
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
    throw bad_usage("there is no option " + quoted_excerpt(name) +
                    (hint == kElsewhere.end() ? "" : "; " + hint->second));
  }
  const Option* lookup(std::string_view name) const {
    const auto found = all_.find(squeezed(name));
    return found == all_.end() ? nullptr : &found->second;
  }

  std::optional<Command> command;
  bool wants_help = false;

 private:
  void add(const std::string& name, Set set, bool is_switch = false) {
    all_[squeezed(name)] = {name, is_switch, std::move(set)};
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
  void add_list(const std::string& name, std::vector<std::string>& list) {
    add(name, [&list](const std::string& text) {
      for (const std::string_view item : split(text, ',')) {
        if (!item.empty()) list.emplace_back(item);
      }
    });
  }

  void add_path_list(const std::string& name, std::vector<std::string>& list) {
    add(name, [&list](const std::string& text) {
      std::ranges::move(platform::split_path_list(text), std::back_inserter(list));
    });
  }

  void add_base(const std::string& name, BaseMode mode, bool as_runs = false) {
    add(name, [this, mode, as_runs](const std::string& input) {
      if (input.empty()) return;
      if (!to_.open.base.empty() && to_.open.base_mode != mode) {
        throw bad_usage("--base and --diff-base exclude each other, as do --base and --baseline");
      }
      to_.open.base.push_back(input);
      to_.open.base_mode = mode;
      to_.open.as_runs |= as_runs;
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
        throw bad_usage("expected none or demangle=MODE, got " + quoted_excerpt(word));
      }
    }
  }

  void add_pprof_spellings() {
    View& view = to_.view;
    all_.erase(squeezed("base-mode"));
    add_base("base", BaseMode::subtract);
    add_base("diff-base", BaseMode::diff);
    add_base("baseline", BaseMode::diff, true);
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
      if (command && command != chosen) throw bad_usage("name only one report");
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
  /// By the name that `squeezed` gives.
  std::map<std::string, Option> all_;
};

}  // namespace

// Go's syntax for flags differs from that of the usual libraries in nearly every point: one dash
// or two, any spelling of a name, and a value that may be empty or start with a dash.
ParsedOptions apply_options(const std::vector<std::string>& arguments, Invocation& to) {
  OptionTable table(to);
  std::vector<std::string> words;
  for (auto at = arguments.begin(); at != arguments.end(); ++at) {
    // From the profiled program on, all options are its own.
    const bool is_program = words.size() == 1 && words[0] == "record" && !at->starts_with('-');
    if (*at == "--" || is_program) {
      words.insert(words.end(), is_program ? at : at + 1, arguments.end());
      break;
    }
    if (at->size() < 2 || !at->starts_with('-')) {
      words.push_back(*at);
      continue;
    }
    const std::size_t equals = at->find('=');
    const OptionTable::Option& option = table.find(at->substr(0, equals));
    std::string value = equals == std::string::npos ? "true" : at->substr(equals + 1);
    if (equals == std::string::npos && !option.is_switch) {
      if (++at == arguments.end()) throw bad_usage("--" + option.name + " needs a value");
      value = *at;
    }
    try {
      option.set(value);
    } catch (const Error& error) {
      throw bad_usage("--" + option.name + ": " + error.what());
    }
  }
  return {std::move(words), table.command, table.wants_help};
}

std::string option_for(std::string_view field) {
  if (field.starts_with("view.")) field.remove_prefix(field.find('.') + 1);
  field = field.substr(0, field.find('['));
  Invocation unused;
  const OptionTable options(unused);
  const OptionTable::Option* option = options.lookup(field == "metric" ? "sample-index" : field);
  return option == nullptr ? "" : "--" + option->name;
}

}  // namespace emberline
