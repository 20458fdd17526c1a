add_library(emberline_core STATIC)
find_program(PROTOC protoc REQUIRED)
add_custom_command(OUTPUT profile.pb.cc profile.pb.h DEPENDS profile.proto
  COMMAND "${PROTOC}" "--proto_path=${CMAKE_CURRENT_SOURCE_DIR}" --cpp_out=. profile.proto)
target_sources(emberline_core PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/profile.pb.cc")
target_include_directories(emberline_core SYSTEM PUBLIC "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(emberline_core
  PUBLIC Boost::headers fmt::fmt-header-only protobuf::libprotobuf-lite Threads::Threads
  PRIVATE Boost::json Boost::url EXPAT::EXPAT llvm_demangle md re2 ZLIB::ZLIB zstd)

foreach(folder platform base model io symbols locate tools native history readers load view reports
    writers)
  add_subdirectory(${folder})
endforeach()
compile_by_folder(emberline_core)
