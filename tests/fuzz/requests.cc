#include "tests/fuzz/requests.h"

#include "core/base/text.h"
#include "protocol/editor_methods.h"
#include "protocol/framing.h"
#include "protocol/lifecycle.h"
#include "protocol/message.h"
#include "protocol/methods.h"
#include "tests/fuzz/uses.h"
#include "tests/support/profiles.h"

namespace emberline::fuzz {
namespace {

/// It has times and threads.
Analysis analysis_of(const View& view) {
  static const auto profile = load({.sources = {test::testdata("small/frame.trace.json")}}).profile;
  static const Analyzer analyzer(profile, std::make_shared<Cache>(1 << 20));
  return {analyzer, view};
}

template <class Params>
void answer(const Params& /*params*/) {}
void answer(const TopParams& p) { top(analysis_of(p.view), p); }
void answer(const FlameParams& p) { flame(analysis_of(p.view), p); }
void answer(const BoxParams& p) { box_details(analysis_of(p.view), p); }
void answer(const ChildrenParams& p) { children(analysis_of(p.view), p, p); }
void answer(const MatchParams& p) { find_matches(analysis_of(p.view), p); }
void answer(const GraphParams& p) { graph(analysis_of(p.view), p); }
void answer(const PatternParams& p) { peek(analysis_of(p.view), p.pattern); }
void answer(const TagsParams& p) { tags(analysis_of(p.view), p); }
void answer(const PageParams& p) { traces(analysis_of(p.view), p), raw(analysis_of(p.view), p); }
void answer(const TimelineParams& p) { timeline(analysis_of(untimed(p.view)), p); }
void answer(const ChartParams& p) { chart(analysis_of(untimed(p.view)), p, p); }
void answer(const ChartBoxParams& p) { chart_box(analysis_of(untimed(p.view)), p, p.at); }

using ClientMethods =
    boost::mp11::mp_push_back<AllMethods, InitializeMethod, DidChangeConfiguration,
                              DidChangeFolders, DidOpen, DidChange, HoverMethod, InlayHintMethod,
                              ExecuteCommandMethod>;

void take_message(std::string_view body) {
  const Message message = parse_message(body);
  std::optional<RpcError> refusal = message.error;
  boost::mp11::mp_for_each<ClientMethods>([&]<class Method>(Method) {
    if (message.method != Method::kMethod) return;
    try {
      answer(from_json<typename Method::Params>(message.params));
    } catch (const Error&) {
      refusal = to_rpc_error(std::current_exception());
    }
  });
  // A refusal quotes the request, and must be a message all the same.
  if (refusal) expect(!parse_message(error_message(message.id, *refusal)).error);
}

}  // namespace

void take_requests(std::string_view stream) {
  // Few mutations keep a header's length right, so a bare body is taken too.
  if (stream.starts_with('{')) return take_message(stream);
  Input in(open_bytes(std::string(stream)), {});
  FrameReader frames(in);
  for (std::size_t count = 1; const std::optional<Framed> framed = frames.next(); ++count) {
    expect(count <= stream.size());
    if (framed->problem.empty()) take_message(framed->body);
  }
}

}  // namespace emberline::fuzz
