# The libraries of a build for another system, compiled from the sources in EMBERLINE_SOURCES. The
# targets have the names that installed_libraries.cmake finds.
set(sources "${EMBERLINE_SOURCES}")
if(NOT EXISTS "${sources}/re2")
  message(FATAL_ERROR "There are no sources in ${sources}; run `scripts/setup cross`.")
endif()
add_compile_options(-w -ffunction-sections -fdata-sections "-ffile-prefix-map=${sources}/=")

# library(NAME FOLDER FILE...) compiles the files of `sources/FOLDER` that fit the patterns.
function(library name folder)
  list(TRANSFORM ARGN PREPEND "${sources}/${folder}/")
  file(GLOB files ${ARGN})
  add_library(${name} STATIC ${files})
endfunction()

# These headers are the same on every system. They are linked into a folder of their own, because a
# cross compiler must not see the rest of this machine's /usr/include.
set(headers "${CMAKE_CURRENT_BINARY_DIR}/include")
file(MAKE_DIRECTORY "${headers}")
foreach(folder boost catch2 fmt)
  file(CREATE_LINK /usr/include/${folder} "${headers}/${folder}" SYMBOLIC)
endforeach()
add_library(installed_headers INTERFACE)
target_include_directories(installed_headers SYSTEM INTERFACE "${headers}")
add_library(Boost::headers ALIAS installed_headers)
add_library(Catch2::Catch2 ALIAS installed_headers)
target_compile_definitions(installed_headers INTERFACE BOOST_ALL_NO_LIB FMT_HEADER_ONLY)
add_library(fmt::fmt-header-only ALIAS installed_headers)
credit_boost(/usr/include)
credit_installed(fmt /usr/include/fmt/format.h)

foreach(name json url)
  file(CONFIGURE OUTPUT boost_${name}.cc CONTENT "#include <boost/${name}/src.hpp>\n")
  add_library(boost_${name} STATIC "${CMAKE_CURRENT_BINARY_DIR}/boost_${name}.cc")
  target_link_libraries(boost_${name} PUBLIC installed_headers)
  add_library(Boost::${name} ALIAS boost_${name})
endforeach()

library(zlib zlib adler32.c compress.c crc32.c deflate.c inf*.c trees.c uncompr.c zutil.c)
target_include_directories(zlib SYSTEM PUBLIC "${sources}/zlib")
add_library(ZLIB::ZLIB ALIAS zlib)
credit(zlib "${sources}/zlib/LICENSE")

library(zstd libzstd/lib common/*.c decompress/*.c)
target_include_directories(zstd SYSTEM PUBLIC "${sources}/libzstd/lib")
target_compile_definitions(zstd PRIVATE ZSTD_DISABLE_ASM ZSTD_NO_TRACE)
credit(Zstandard "${sources}/libzstd/LICENSE")

library(expat expat/expat/lib xmlparse.c xmlrole.c xmltok.c)
target_include_directories(expat SYSTEM PUBLIC "${sources}/expat/expat/lib" PRIVATE expat)
target_compile_definitions(expat PUBLIC XML_STATIC)
add_library(EXPAT::EXPAT ALIAS expat)
credit(Expat "${sources}/expat/expat/COPYING")

library(md libmd/src sha2.c)
target_include_directories(md SYSTEM PUBLIC "${sources}/libmd/include" PRIVATE md)
credit(libmd "${sources}/libmd/COPYING")

library(llvm_demangle llvm-toolchain-19/llvm/lib/Demangle ItaniumDemangle.cpp RustDemangle.cpp)
target_include_directories(llvm_demangle SYSTEM PUBLIC "${sources}/llvm-toolchain-19/llvm/include")
credit("LLVM's demangler" "${sources}/llvm-toolchain-19/llvm/LICENSE.TXT")

library(protobuf_lite protobuf/src/google/protobuf
  any_lite.cc arena.cc arenastring.cc arenaz_sampler.cc extension_set.cc generated_enum_util.cc
  generated_message_tctable_lite.cc generated_message_util.cc implicit_weak_message.cc
  inlined_string_field.cc map.cc message_lite.cc parse_context.cc repeated_field.cc
  repeated_ptr_field.cc wire_format_lite.cc
  io/coded_stream.cc io/io_win32.cc io/strtod.cc io/zero_copy_stream.cc io/zero_copy_stream_impl.cc
  io/zero_copy_stream_impl_lite.cc
  stubs/common.cc stubs/int128.cc stubs/status.cc stubs/stringpiece.cc stubs/stringprintf.cc
  stubs/structurally_valid.cc stubs/strutil.cc)
target_include_directories(protobuf_lite SYSTEM PUBLIC "${sources}/protobuf/src")
add_library(protobuf::libprotobuf-lite ALIAS protobuf_lite)
credit("Protocol Buffers" "${sources}/protobuf/LICENSE")

library(re2 re2
  re2/bitstate.cc re2/compile.cc re2/dfa.cc re2/nfa.cc re2/onepass.cc re2/parse.cc re2/prog.cc
  re2/re2.cc re2/regexp.cc re2/simplify.cc re2/stringpiece.cc re2/tostring.cc util/rune.cc
  util/strutil.cc)
target_include_directories(re2 SYSTEM PUBLIC "${sources}/re2")
# Debian's source leaves out the generated tables.
foreach(script perl_groups.pl unicode_casefold.py unicode_groups.py)
  cmake_path(GET script STEM table)
  add_custom_command(OUTPUT ${table}.cc
    COMMAND $<IF:$<STREQUAL:${table},perl_groups>,perl,python3> "${sources}/re2/re2/make_${script}"
      > ${table}.cc)
  target_sources(re2 PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/${table}.cc")
endforeach()
credit(RE2 "${sources}/re2/LICENSE")
credit("Unicode's data, in RE2's tables" /usr/share/doc/unicode-data/copyright)

add_subdirectory(curl)

if(LINUX)
  library(mimalloc mimalloc/src static.c)
  target_include_directories(mimalloc SYSTEM PUBLIC "${sources}/mimalloc/include")
  credit(mimalloc "${sources}/mimalloc/LICENSE")
endif()

library(rapidcheck rapidcheck/src *.cpp detail/*.cpp gen/*.cpp gen/detail/*.cpp)
target_include_directories(rapidcheck SYSTEM PUBLIC "${sources}/rapidcheck/include")
target_compile_options(rapidcheck PRIVATE -O0 -fno-sanitize=undefined)
add_library(rapidcheck_catch INTERFACE)
target_include_directories(rapidcheck_catch SYSTEM INTERFACE "${sources}/rapidcheck/extras/catch/include")

# What zig links into every program.
execute_process(COMMAND zig env OUTPUT_VARIABLE zig_facts COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCH "lib_dir = \"([^\"]+)\"" _ "${zig_facts}")
cmake_path(ABSOLUTE_PATH CMAKE_MATCH_1 BASE_DIRECTORY "${PROJECT_SOURCE_DIR}" OUTPUT_VARIABLE zig)
credit("LLVM's libc++, libc++abi and libunwind" "${zig}/libcxx/LICENSE.TXT")
credit("The compiler runtime of zig, Copyright (c) Zig contributors, under the MIT licence as for Expat")
if(WIN32)
  credit("MinGW-w64's runtime" "${zig}/libc/mingw/COPYING")
elseif(LINUX)
  credit(musl "${zig}/libc/musl/COPYRIGHT")
endif()
