# The target dpl_cargo, which has Cargo build `cargo_library` for the C compiler's platform.

find_program(DPL_CARGO cargo PATHS "$ENV{HOME}/.cargo/bin" "$ENV{USERPROFILE}/.cargo/bin"
  NO_CMAKE_FIND_ROOT_PATH DOC "Cargo, which builds libdpl")
if(NOT DPL_CARGO)
  message(FATAL_ERROR "libdpl is written in Rust: install Rust, or set DPL_CARGO to the path of cargo")
endif()
set(DPL_RUST_TARGET "" CACHE STRING "Rust's name for the platform; empty to follow the C compiler")

set(processor "${CMAKE_SYSTEM_PROCESSOR}")
if(APPLE AND CMAKE_OSX_ARCHITECTURES)
  set(processor "${CMAKE_OSX_ARCHITECTURES}")
elseif(WIN32 AND CMAKE_C_COMPILER_ARCHITECTURE_ID)
  set(processor "${CMAKE_C_COMPILER_ARCHITECTURE_ID}")
endif()
if(processor MATCHES ";")
  message(FATAL_ERROR "libdpl builds for one architecture at a time: join the results with lipo")
endif()
set(architecture "${processor}")
string(TOLOWER "${processor}" processor)
string(REGEX REPLACE "^(amd64|x64)$" x86_64 processor "${processor}")
string(REGEX REPLACE "^arm64$" aarch64 processor "${processor}")

if(DPL_RUST_TARGET)
  set(target "${DPL_RUST_TARGET}")
elseif(CMAKE_SIZEOF_VOID_P EQUAL 4 OR NOT processor MATCHES "^(x86_64|aarch64)$")
  set(target "")
elseif(MINGW)
  set(target ${processor}-pc-windows-gnu)
elseif(WIN32)
  set(target ${processor}-pc-windows-msvc)
elseif(CMAKE_SYSTEM_NAME STREQUAL Darwin)
  set(target ${processor}-apple-darwin)
elseif(CMAKE_SYSTEM_NAME STREQUAL Linux)
  include(CheckSymbolExists)
  check_symbol_exists(__GLIBC__ stdio.h DPL_HAS_GLIBC)
  set(target ${processor}-unknown-linux-musl)
  if(DPL_HAS_GLIBC)
    set(target ${processor}-unknown-linux-gnu)
  endif()
else()
  set(target "")
endif()
if(NOT target)
  message(FATAL_ERROR "libdpl cannot tell Rust's name for ${CMAKE_SYSTEM_NAME} on '${processor}': "
    "set DPL_RUST_TARGET to one from `rustc --print target-list`")
endif()

set(folder "${PROJECT_BINARY_DIR}/cargo")
if(DEFINED ENV{CARGO_TARGET_DIR})
  get_filename_component(folder "$ENV{CARGO_TARGET_DIR}" ABSOLUTE)
endif()
set(cargo_library "${folder}/${target}/release/libdpl.a")
if(target MATCHES "-msvc$")
  set(cargo_library "${folder}/${target}/release/dpl.lib")
endif()

# Cargo knows when to rebuild. It always optimises: unoptimised arithmetic is of use to no one.
add_custom_target(dpl_cargo
  COMMAND "${DPL_CARGO}" rustc --locked --release --lib --crate-type staticlib
    --target ${target} --target-dir "${folder}"
  BYPRODUCTS "${cargo_library}"
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
  USES_TERMINAL VERBATIM)
