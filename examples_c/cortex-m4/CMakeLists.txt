# Firmware that classifies or learns with libdpl_lite. docs/lite.md says how to build and run it.
cmake_minimum_required(VERSION 3.18)
project(firmware C ASM)

set(MODEL_FILE "" CACHE FILEPATH "A small model of the digits, such as examples_c/budget.c saves")
get_filename_component(libdpl ../.. ABSOLUTE)
add_subdirectory("${libdpl}" libdpl)

# add_firmware(name code ram sources...): a program that must fit in so many bytes.
function(add_firmware name code ram)
  add_executable(${name} board.c ${ARGN})
  target_link_libraries(${name} PRIVATE dpl::lite)
  target_compile_options(${name} PRIVATE -Os -Wall -Wextra -Werror)
  target_link_options(${name} PRIVATE --specs=nano.specs -nostartfiles
    LINKER:--gc-sections,--defsym=CODE_SIZE=${code},--defsym=RAM_SIZE=${ram}
    -T "${PROJECT_SOURCE_DIR}/board.ld")
endfunction()

add_firmware(learn 96000 96000 learn.c)
if(MODEL_FILE)
  add_firmware(digits 64000 32000 main.c flash.S)
  set_source_files_properties(flash.S PROPERTIES OBJECT_DEPENDS "${MODEL_FILE}"
    COMPILE_DEFINITIONS "MODEL_FILE=\"${MODEL_FILE}\";DIGITS_FILE=\"${libdpl}/data/digits.csv\"")
endif()
