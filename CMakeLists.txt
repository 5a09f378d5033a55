# libdpl for FetchContent, add_subdirectory and `cmake --install`: see docs/building.md.
# It defines dpl::dpl and dpl::dpl_static, as the installed package does.
cmake_minimum_required(VERSION 3.18...3.31)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS Cargo.toml include/dpl.h)
file(STRINGS Cargo.toml VERSION REGEX "^version = " LIMIT_COUNT 1)
string(REGEX MATCH "[0-9.]+" VERSION "${VERSION}")
project(dpl VERSION ${VERSION} LANGUAGES C)
set(MAJOR ${PROJECT_VERSION_MAJOR})

include(packaging/cargo.cmake)

# The functions that the header declares.
file(READ include/dpl.h header)
string(REGEX MATCHALL "\n[a-z][^\n(;]*[ *]dpl_[a-z0-9_]+\\(" functions "${header}")
list(TRANSFORM functions REPLACE ".*[ *](dpl_[a-z0-9_]+)\\($" "\\1")
list(JOIN functions "\n" lines)
set(exports "${PROJECT_BINARY_DIR}/exports.txt")
file(GENERATE OUTPUT "${exports}" CONTENT "${lines}\n")

# The shared library is linked here from Cargo's static one, as in packaging/library.mk.
add_library(dpl_shared SHARED packaging/resident.c)
add_library(dpl::dpl ALIAS dpl_shared)
add_dependencies(dpl_shared dpl_cargo)
set_target_properties(dpl_shared PROPERTIES OUTPUT_NAME dpl EXPORT_NAME dpl DEBUG_POSTFIX "")
target_include_directories(dpl_shared INTERFACE "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
set(STATIC_FILE lib/libdpl.a)
set(forced ${functions})

if(WIN32)
  set(SHARED_FILE bin/dpl.dll)
  set(system_libraries kernel32 ntdll userenv ws2_32 dbghelp bcrypt advapi32)
  file(GENERATE OUTPUT "${PROJECT_BINARY_DIR}/dpl.def" CONTENT "EXPORTS\n${lines}\n")
  target_sources(dpl_shared PRIVATE "${PROJECT_BINARY_DIR}/dpl.def")
  set_target_properties(dpl_shared PROPERTIES PREFIX "" WINDOWS_EXPORT_ALL_SYMBOLS OFF)
  if(MINGW)
    set(IMPORT_FILE lib/libdpl.dll.a)
    list(TRANSFORM system_libraries PREPEND -l)
    target_link_options(dpl_shared PRIVATE -static-libgcc -static LINKER:--gc-sections,--strip-debug)
  else()
    set(IMPORT_FILE lib/dpl.lib)
    set(STATIC_FILE lib/dpl_static.lib)
    list(TRANSFORM system_libraries APPEND .lib)
    target_link_options(dpl_shared PRIVATE LINKER:/OPT:REF)
  endif()
elseif(APPLE)
  set(SHARED_FILE lib/libdpl.${MAJOR}.dylib)
  set(system_libraries -liconv -lm)
  set_target_properties(dpl_shared PROPERTIES SOVERSION ${MAJOR} MACHO_CURRENT_VERSION ${VERSION}
    INSTALL_NAME_DIR @rpath BUILD_WITH_INSTALL_NAME_DIR ON)
  list(TRANSFORM forced PREPEND LINKER:-u,_)
  target_link_options(dpl_shared PRIVATE ${forced} "LINKER:-exported_symbol,_dpl_*,-dead_strip")
else()
  set(SHARED_FILE lib/libdpl.so.${MAJOR})
  set(system_libraries -lpthread -lm -ldl -lrt -lutil)
  set_target_properties(dpl_shared PROPERTIES SOVERSION ${MAJOR})
  list(TRANSFORM forced PREPEND LINKER:--undefined=)
  target_link_options(dpl_shared PRIVATE ${forced} -static-libgcc
    "LINKER:--version-script=${PROJECT_SOURCE_DIR}/packaging/dpl.map"
    LINKER:--gc-sections,--as-needed,--strip-debug,-z,nodelete,-z,relro,-z,now)
endif()
target_link_libraries(dpl_shared PRIVATE "${cargo_library}" ${system_libraries})

# The static library is Cargo's with Rust's own symbols hidden, where the linker can do that.
set(static_library "${PROJECT_BINARY_DIR}/${STATIC_FILE}")
set(seal "${CMAKE_COMMAND}" -E env "AR=${CMAKE_AR}" "OBJCOPY=${CMAKE_OBJCOPY}")
set(files "${cargo_library}" "${static_library}" "${exports}")
if(NOT WIN32)
  list(APPEND seal sh "${PROJECT_SOURCE_DIR}/packaging/seal.sh" ${CMAKE_SYSTEM_NAME} ${files}
    "${CMAKE_C_COMPILER}")
  if(APPLE)
    list(APPEND seal -arch ${architecture})
  elseif(CMAKE_C_COMPILER_TARGET AND CMAKE_C_COMPILE_OPTIONS_TARGET)
    list(APPEND seal ${CMAKE_C_COMPILE_OPTIONS_TARGET}${CMAKE_C_COMPILER_TARGET})
  endif()
elseif(CMAKE_C_COMPILER_ID STREQUAL GNU)
  list(APPEND seal "NM=${CMAKE_NM}" "${CMAKE_COMMAND}"
    -P "${PROJECT_SOURCE_DIR}/packaging/seal.cmake" ${files})
else()
  set(seal "${CMAKE_COMMAND}" -E copy "${cargo_library}" "${static_library}")
endif()
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
add_custom_command(OUTPUT "${static_library}" COMMAND ${seal} VERBATIM
  DEPENDS dpl_cargo "${cargo_library}" "${exports}" packaging/seal.sh packaging/seal.cmake)
add_custom_target(dpl_archive ALL DEPENDS "${static_library}")

add_library(dpl::dpl_static STATIC IMPORTED GLOBAL)
add_dependencies(dpl::dpl_static dpl_archive)
set_target_properties(dpl::dpl_static PROPERTIES
  IMPORTED_LOCATION "${static_library}"
  INTERFACE_INCLUDE_DIRECTORIES "${PROJECT_SOURCE_DIR}/include"
  INTERFACE_LINK_LIBRARIES "${system_libraries}")

# The tree that `make install` gives, from the same templates.
list(JOIN system_libraries " " STATIC_DEPS)
foreach(file dpl.pc dpl-config.cmake dpl-config-version.cmake)
  configure_file(packaging/${file}.in ${file} @ONLY)
endforeach()
install(TARGETS dpl_shared EXPORT dpl_targets
  RUNTIME DESTINATION bin LIBRARY DESTINATION lib ARCHIVE DESTINATION lib)
install(FILES "${static_library}" DESTINATION lib)
install(FILES include/dpl.h include/dpl.hpp DESTINATION include)
install(FILES "${PROJECT_BINARY_DIR}/dpl.pc" DESTINATION lib/pkgconfig)
install(FILES "${PROJECT_BINARY_DIR}/dpl-config.cmake" "${PROJECT_BINARY_DIR}/dpl-config-version.cmake"
  DESTINATION lib/cmake/dpl)
install(FILES LICENSE-MIT LICENSE-APACHE DESTINATION share/doc/libdpl)
# Never installed. It lets a parent project export targets that link to dpl::dpl.
install(EXPORT dpl_targets NAMESPACE dpl:: DESTINATION lib/cmake/dpl COMPONENT dpl_unused EXCLUDE_FROM_ALL)
