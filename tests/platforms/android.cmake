# Clang and LLD for Android, without the NDK and so without Android's C library.
# platform.sh names the processor.
set(CMAKE_SYSTEM_NAME Android)
set(CMAKE_SYSTEM_VERSION 1) # This stops CMake from looking for the NDK.
set(CMAKE_C_COMPILER "${CMAKE_CURRENT_LIST_DIR}/android-cc")
find_program(CMAKE_OBJCOPY llvm-objcopy REQUIRED)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
set(CMAKE_SHARED_LINKER_FLAGS_INIT -nostdlib)
set(WITHOUT_C_LIBRARY ON)
