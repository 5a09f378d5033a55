cmake_minimum_required(VERSION 3.16)
project(consumer C CXX)

find_package(dpl 2 QUIET)
if(dpl_FOUND)
  message(FATAL_ERROR "version ${dpl_VERSION} passed for version 2")
endif()
find_package(dpl 1.0 REQUIRED)

add_executable(cmake_shared consumer.cpp)
target_compile_features(cmake_shared PRIVATE cxx_std_17)
target_link_libraries(cmake_shared PRIVATE dpl::dpl)

add_executable(cmake_static consumer.c)
target_link_libraries(cmake_static PRIVATE dpl::dpl_static)
