# Makes a shared and a static library out of the static one that Cargo builds, by the rules in rules.mk.
# `name` is dpl or dpl_lite. Each function installs its library, and sets the variables that describe
# it in the templates.

# dpl_add_shared(name alias cargo_library functions) sets <name>_shared, and on Windows <name>_import.
function(dpl_add_shared name alias cargo_library functions)
  dpl_rule(shared ${system}.shared)
  dpl_rule(flags ${system}.flags)
  dpl_system_libraries(system_libraries ${name})
  foreach(function IN LISTS functions)
    dpl_rule(export ${system}.export)
    list(APPEND flags ${export})
  endforeach()

  set(library ${name}_shared)
  add_library(${library} SHARED packaging/resident.c)
  add_library(dpl::${alias} ALIAS ${library})
  add_dependencies(${library} ${name}_cargo)
  set_target_properties(${library} PROPERTIES OUTPUT_NAME ${name} EXPORT_NAME ${alias} DEBUG_POSTFIX "")
  target_include_directories(${library} INTERFACE "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
  target_link_libraries(${library} PRIVATE "${cargo_library}" ${system_libraries})
  target_link_options(${library} PRIVATE ${flags})

  set(${name}_shared ${INSTALL_LIBDIR}/${shared} PARENT_SCOPE)
  if(WIN32)
    dpl_rule(import ${system}.link)
    set(${name}_shared ${INSTALL_BINDIR}/${shared} PARENT_SCOPE)
    set(${name}_import ${INSTALL_LIBDIR}/${import} PARENT_SCOPE)
    list(JOIN functions "\n" lines)
    file(GENERATE OUTPUT "${PROJECT_BINARY_DIR}/${name}.def" CONTENT "EXPORTS\n${lines}\n")
    target_sources(${library} PRIVATE "${PROJECT_BINARY_DIR}/${name}.def")
    set_target_properties(${library} PROPERTIES PREFIX "" WINDOWS_EXPORT_ALL_SYMBOLS OFF)
  elseif(NOT system MATCHES "^Android$")
    set_target_properties(${library} PROPERTIES SOVERSION ${MAJOR} MACHO_CURRENT_VERSION ${VERSION}
      INSTALL_NAME_DIR @rpath BUILD_WITH_INSTALL_NAME_DIR ON)
  endif()

  install(TARGETS ${library} EXPORT dpl_targets RUNTIME DESTINATION ${INSTALL_BINDIR}
    LIBRARY DESTINATION ${INSTALL_LIBDIR} ARCHIVE DESTINATION ${INSTALL_LIBDIR})
endfunction()

# dpl_system_libraries(result name). With llvm-mingw, Rust unwinds through a library of LLVM's.
function(dpl_system_libraries result name)
  dpl_rule(libraries ${system}.${name})
  if(name STREQUAL "dpl" AND target MATCHES "-gnullvm$")
    list(APPEND libraries -lunwind)
  endif()
  set(${result} "${libraries}" PARENT_SCOPE)
endfunction()

# dpl_seal_command(result input output exports) gives the command that copies a static library with
# Rust's own symbols hidden. Where the tools cannot hide them, it only copies.
function(dpl_seal_command result input output exports)
  set(command "${CMAKE_COMMAND}" -E env "AR=${CMAKE_AR}" "OBJCOPY=${CMAKE_OBJCOPY}")
  set(files "${input}" "${output}" "${exports}")
  if(WIN32 AND CMAKE_C_COMPILER_ID STREQUAL GNU)
    list(APPEND command "NM=${CMAKE_NM}" "${CMAKE_COMMAND}"
      -P "${PROJECT_SOURCE_DIR}/packaging/seal.cmake" ${files})
  elseif(WIN32 OR CMAKE_HOST_WIN32 OR CMAKE_C_COMPILER_ID MATCHES "^(IAR|ARMCC|ARMClang|TI.*)$")
    set(command "${CMAKE_COMMAND}" -E copy "${input}" "${output}")
  else()
    list(APPEND command sh "${PROJECT_SOURCE_DIR}/packaging/seal.sh" ${CMAKE_SYSTEM_NAME} ${files}
      "${CMAKE_C_COMPILER}")
    string(REGEX MATCH "^[^-]+" processor ${target})
    string(REPLACE aarch64 arm64 processor ${processor})
    if(target MATCHES "-ios-sim$|^x86_64-apple-ios$")
      list(APPEND command --target=${processor}-apple-ios14.0-simulator)
    elseif(target MATCHES "-ios$")
      list(APPEND command --target=${processor}-apple-ios10.0)
    elseif(APPLE)
      list(APPEND command -arch ${processor})
    elseif(CMAKE_C_COMPILER_TARGET AND CMAKE_C_COMPILE_OPTIONS_TARGET)
      list(APPEND command ${CMAKE_C_COMPILE_OPTIONS_TARGET}${CMAKE_C_COMPILER_TARGET})
    endif()
  endif()
  set(${result} ${command} PARENT_SCOPE)
endfunction()

# dpl_add_static(name alias cargo_library functions) sets <name>_static and <name>_needs.
function(dpl_add_static name alias cargo_library functions)
  dpl_rule(file ${system}.static)
  dpl_system_libraries(system_libraries ${name})
  set(library "${PROJECT_BINARY_DIR}/lib/${file}")
  set(exports "${PROJECT_BINARY_DIR}/${name}-exports.txt")
  list(JOIN functions "\n" lines)
  file(GENERATE OUTPUT "${exports}" CONTENT "${lines}\n")
  file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/lib")

  dpl_seal_command(seal "${cargo_library}" "${library}" "${exports}")
  add_custom_command(OUTPUT "${library}" COMMAND ${seal} VERBATIM
    DEPENDS ${name}_cargo "${cargo_library}" "${exports}" packaging/seal.sh packaging/seal.cmake)
  add_custom_target(${name}_archive ALL DEPENDS "${library}")

  add_library(dpl::${alias} STATIC IMPORTED GLOBAL)
  add_dependencies(dpl::${alias} ${name}_archive)
  set_target_properties(dpl::${alias} PROPERTIES
    IMPORTED_LOCATION "${library}"
    INTERFACE_INCLUDE_DIRECTORIES "${PROJECT_SOURCE_DIR}/include"
    INTERFACE_LINK_LIBRARIES "${system_libraries}")
  install(FILES "${library}" DESTINATION ${INSTALL_LIBDIR})
  list(JOIN system_libraries " " needs)
  set(${name}_needs "${needs}" PARENT_SCOPE)
  set(${name}_static ${INSTALL_LIBDIR}/${file} PARENT_SCOPE)
endfunction()
