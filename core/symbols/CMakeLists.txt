target_sources(emberline_core PRIVATE
  brackets.cc
  demangle.cc
  itanium.cc
  names.cc
  rust.cc
)
