# Has Cargo build for the C compiler's platform, whose name in Rust is put in `target`. It defines:
#   dpl_cargo        builds `cargo_library`, and with DPL_COMMAND also `cargo_command`
#   dpl_lite_cargo   builds `cargo_lite_library`

find_program(DPL_CARGO cargo PATHS "$ENV{HOME}/.cargo/bin" "$ENV{USERPROFILE}/.cargo/bin"
  NO_CMAKE_FIND_ROOT_PATH DOC "Cargo, which builds libdpl")
if(NOT DPL_CARGO)
  message(FATAL_ERROR "libdpl is written in Rust: install Rust, or set DPL_CARGO to the path of cargo")
endif()
set(DPL_RUST_TARGET "" CACHE STRING "Rust's name for the platform; empty to follow the C compiler")

set(target "${DPL_RUST_TARGET}")
if(NOT target)
  if(CMAKE_SYSTEM_NAME STREQUAL Linux)
    include(CheckSymbolExists)
    check_symbol_exists(__GLIBC__ stdio.h DPL_HAS_GLIBC)
  elseif(MINGW)
    execute_process(COMMAND "${CMAKE_C_COMPILER}" -print-libgcc-file-name OUTPUT_VARIABLE runtime)
    string(REGEX MATCH clang_rt DPL_HAS_LLVM_RUNTIME "${runtime}")
  endif()
  include("${CMAKE_CURRENT_LIST_DIR}/rust-target.cmake")
  dpl_rust_target(target)
endif()
if(NOT target)
  message(FATAL_ERROR "libdpl cannot tell Rust's name for ${CMAKE_SYSTEM_NAME} on "
    "'${CMAKE_SYSTEM_PROCESSOR}': set DPL_RUST_TARGET to one from `rustc --print target-list`")
endif()

set(folder "${PROJECT_BINARY_DIR}/cargo")
set(target_options --target ${target})
set(subfolder ${target}/)
if(DEFINED ENV{CARGO_TARGET_DIR})
  get_filename_component(folder "$ENV{CARGO_TARGET_DIR}" ABSOLUTE)
  # When building for Cargo's own platform, ask just what `make` does, and so reuse its work.
  execute_process(COMMAND "${DPL_CARGO}" --version --verbose OUTPUT_VARIABLE about)
  if(about MATCHES "host: ${target}\n" AND NOT DEFINED ENV{CARGO_BUILD_TARGET})
    set(target_options "")
    set(subfolder "")
  endif()
endif()

set(archive lib<name>.a)
if(target MATCHES "-msvc$")
  set(archive <name>.lib)
endif()
string(REPLACE <name> dpl full_archive ${archive})
string(REPLACE <name> dpl_lite lite_archive ${archive})

# Cargo runs at every build, since only it knows what is out of date. It always optimises, because
# the arithmetic is far too slow otherwise.
function(dpl_add_cargo name target_dir outputs)
  add_custom_target(${name}
    COMMAND "${DPL_CARGO}" ${ARGN} --locked ${target_options} --target-dir "${target_dir}"
    BYPRODUCTS ${outputs}
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
    USES_TERMINAL VERBATIM)
endfunction()

set(profile release)
if(CMAKE_SYSTEM_NAME MATCHES "^Generic")
  set(profile small)
endif()
set(cargo_lite_library "${folder}/lite/${subfolder}${profile}/${lite_archive}")
dpl_add_cargo(dpl_lite_cargo "${folder}/lite" "${cargo_lite_library}"
  build --manifest-path lite/Cargo.toml --profile ${profile})

if(DPL_LITE_ONLY)
  return()
endif()

set(cargo_library "${folder}/${subfolder}release/${full_archive}")
if(DPL_COMMAND)
  set(cargo_command "${folder}/${subfolder}release/dpl${CMAKE_EXECUTABLE_SUFFIX}")
  set(linker "")
  if(CMAKE_CROSSCOMPILING AND NOT MSVC)
    # One of the command's dependencies has assembly code, which needs the target's C compiler too.
    set(linker --config "target.${target}.linker='${CMAKE_C_COMPILER}'"
      --config "env.CC_${target}='${CMAKE_C_COMPILER}'")
  endif()
  dpl_add_cargo(dpl_cargo "${folder}" "${cargo_library};${cargo_command}" build --release ${linker})
else()
  dpl_add_cargo(dpl_cargo "${folder}" "${cargo_library}" build --release --lib)
endif()
