#pragma once

namespace emberline::platform {

enum class System { linux_, macos, windows };

/// The system that this program was built for. Code outside `core/platform` tests it only to choose
/// between facts, such as where Go is installed or which profiler to advise.
#if defined(_WIN32)
inline constexpr System kSystem = System::windows;
#elif defined(__APPLE__)
inline constexpr System kSystem = System::macos;
#else
inline constexpr System kSystem = System::linux_;
#endif

inline constexpr bool kIsWindows = kSystem == System::windows;

}  // namespace emberline::platform
