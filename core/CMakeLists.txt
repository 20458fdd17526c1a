add_library(emberline_core STATIC)
protobuf_generate(TARGET emberline_core PROTOS profile.proto)
target_include_directories(emberline_core SYSTEM PUBLIC "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(emberline_core
  PUBLIC Boost::headers fmt::fmt-header-only protobuf::libprotobuf-lite Threads::Threads
  PRIVATE Boost::filesystem Boost::json Boost::url EXPAT::EXPAT llvm_demangle re2 ZLIB::ZLIB)

foreach(folder platform base model io symbols locate tools native history readers load view reports
    writers)
  add_subdirectory(${folder})
endforeach()
compile_by_folder(emberline_core)
