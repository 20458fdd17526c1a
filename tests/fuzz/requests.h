#pragma once
#include <string_view>

namespace emberline::fuzz {

/// Takes what a client might send through the framing, the envelope and the codec of its method's
/// params. A query is then answered from a small profile.
void take_requests(std::string_view stream);

}  // namespace emberline::fuzz
