# The libraries of a build for this machine, as its packages have installed them.
set(Boost_USE_STATIC_LIBS ON)
set(Protobuf_USE_STATIC_LIBS ON)
set(ZLIB_USE_STATIC_LIBS ON)
set(CMAKE_FIND_LIBRARY_SUFFIXES .a)

find_package(Boost 1.81 REQUIRED CONFIG COMPONENTS json url)
find_package(EXPAT REQUIRED)
find_package(Protobuf REQUIRED)
find_package(ZLIB REQUIRED)

# Newer RE2 needs Abseil, which only pkg-config lists.
find_package(PkgConfig REQUIRED)
pkg_check_modules(RE2 REQUIRED re2)
add_library(re2 INTERFACE)
find_library(RE2_ARCHIVE re2 REQUIRED)
set(re2_needs ${RE2_STATIC_LIBRARIES})
list(REMOVE_ITEM re2_needs re2)
target_link_libraries(re2 INTERFACE "${RE2_ARCHIVE}" ${re2_needs})

find_package(fmt REQUIRED)

find_library(MD_ARCHIVE md REQUIRED)
add_library(md INTERFACE)
target_link_libraries(md INTERFACE "${MD_ARCHIVE}")

find_library(ZSTD_ARCHIVE zstd REQUIRED)
add_library(zstd INTERFACE)
target_link_libraries(zstd INTERFACE "${ZSTD_ARCHIVE}")

file(GLOB llvm_folders /usr/lib/llvm-19 /usr/lib/llvm-2?)
find_library(LLVM_DEMANGLE_ARCHIVE LLVMDemangle HINTS ${llvm_folders} PATH_SUFFIXES lib REQUIRED)
find_path(LLVM_INCLUDE_DIR llvm/Demangle/Demangle.h HINTS ${llvm_folders} PATH_SUFFIXES include
  REQUIRED)
add_library(llvm_demangle INTERFACE)
target_link_libraries(llvm_demangle INTERFACE "${LLVM_DEMANGLE_ARCHIVE}")
target_include_directories(llvm_demangle SYSTEM INTERFACE "${LLVM_INCLUDE_DIR}")

# Only its headers are needed: see daemon/fetch/curl_library.h.
find_path(CURL_INCLUDE_DIR curl/curl.h REQUIRED)
add_library(curl INTERFACE)
target_include_directories(curl SYSTEM INTERFACE "${CURL_INCLUDE_DIR}")

if(EMBERLINE_TESTS)
  find_package(Catch2 REQUIRED)
  find_package(rapidcheck REQUIRED)
endif()

get_target_property(boost_headers Boost::headers INTERFACE_INCLUDE_DIRECTORIES)
credit_boost("${boost_headers}")
credit_installed(Expat "${EXPAT_LIBRARY}")
credit_installed(fmt "${fmt_CONFIG}")
credit_installed(libmd "${MD_ARCHIVE}")
credit_installed("LLVM's demangler" "${LLVM_DEMANGLE_ARCHIVE}")
credit_installed("Protocol Buffers" "${Protobuf_LITE_LIBRARY}")
credit_installed(RE2 "${RE2_ARCHIVE}")
credit_installed(zlib "${ZLIB_LIBRARY}")
credit_installed(Zstandard "${ZSTD_ARCHIVE}")
execute_process(COMMAND "${CMAKE_CXX_COMPILER}" -print-file-name=libstdc++.a
  OUTPUT_VARIABLE runtime OUTPUT_STRIP_TRAILING_WHITESPACE)
credit_installed("libstdc++ and libgcc" "${runtime}")
