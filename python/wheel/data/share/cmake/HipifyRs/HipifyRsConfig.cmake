# find_package(HipifyRs) gives hipify_target(), hipify() and get_hipified_list(). See docs/cmake.md.

if(CMAKE_VERSION VERSION_LESS 3.21)
  set(HipifyRs_FOUND FALSE)
  set(HipifyRs_NOT_FOUND_MESSAGE "HipifyRs needs CMake 3.21 or later, which has the HIP language")
  return()
endif()
cmake_policy(VERSION 3.21...4.0)

# pip installs the program in a new place for each isolated build, so no earlier place is cached.
if(HIPIFY_RS_BIN)
  set(_hipify_rs_program "${HIPIFY_RS_BIN}")
elseif(NOT "$ENV{HIPIFY_RS_BIN}" STREQUAL "")
  file(TO_CMAKE_PATH "$ENV{HIPIFY_RS_BIN}" _hipify_rs_program)
else()
  unset(_hipify_rs_program)
  find_program(_hipify_rs_program hipify-rs NO_CACHE HINTS "${CMAKE_CURRENT_LIST_DIR}/../../.." PATH_SUFFIXES bin Scripts)
endif()
# The choice stays with the build folder, because CMake also configures again on its own, in any environment.
set(HIPIFY_RS_SIMULATE "" CACHE STRING "The GPU to simulate on the CPU, or nothing for a real build")
if(NOT "$ENV{HIPIFY_RS_SIMULATE}" STREQUAL "")
  set_property(CACHE HIPIFY_RS_SIMULATE PROPERTY VALUE "$ENV{HIPIFY_RS_SIMULATE}")
endif()
if(HIPIFY_RS_SIMULATE AND SKBUILD AND NOT SKBUILD_STATE STREQUAL "editable"
    AND NOT "$ENV{HIPIFY_RS_SIMULATE_WHEEL}" STREQUAL "1")
  message(FATAL_ERROR "HIPIFY_RS_SIMULATE is set, so this wheel would run only on this machine, and on no GPU. "
    "Unset it, install with -e, or ask for such a wheel with HIPIFY_RS_SIMULATE_WHEEL=1.")
endif()
execute_process(
  COMMAND "${CMAKE_COMMAND}" -E env "HIPIFY_RS_SIMULATE=${HIPIFY_RS_SIMULATE}" "${_hipify_rs_program}" cmake tools
  RESULT_VARIABLE _hipify_rs_status OUTPUT_VARIABLE _hipify_rs_tools ERROR_VARIABLE _hipify_rs_error)
if(NOT _hipify_rs_status EQUAL 0)
  set(HipifyRs_FOUND FALSE)
  string(CONCAT HipifyRs_NOT_FOUND_MESSAGE
    "cannot run hipify-rs (${_hipify_rs_program}): ${_hipify_rs_status} ${_hipify_rs_error}\n"
    "Put it on PATH, or set HIPIFY_RS_BIN.")
  return()
endif()
# Properties, because the functions may be called from any directory.
set_property(GLOBAL PROPERTY _HIPIFY_RS_PROGRAM "${_hipify_rs_program}")
string(JSON _hipify_rs_options GET "${_hipify_rs_tools}" nvcc_options)
set_property(GLOBAL PROPERTY _HIPIFY_RS_NVCC_OPTIONS "${_hipify_rs_options}")

# Defaults for a later enable_language(HIP).
string(JSON _hipify_rs_clang GET "${_hipify_rs_tools}" clang)
if(_hipify_rs_clang AND NOT CMAKE_HIP_COMPILER AND NOT DEFINED ENV{HIPCXX})
  set(CMAKE_HIP_COMPILER "${_hipify_rs_clang}" CACHE FILEPATH "HIP compiler")
endif()
if(_hipify_rs_clang AND CMAKE_HIP_COMPILER STREQUAL _hipify_rs_clang)
  # CMake's trials of the compiler get none of our flags, so these keep it to its own ROCm.
  string(JSON _hipify_rs_rocm GET "${_hipify_rs_tools}" rocm)
  string(JSON _hipify_rs_device_libs GET "${_hipify_rs_tools}" device_libs)
  set(ENV{HIP_PATH} "${_hipify_rs_rocm}")
  if(_hipify_rs_device_libs)
    set(ENV{HIP_DEVICE_LIB_PATH} "${_hipify_rs_device_libs}")
  endif()
endif()
if(NOT DEFINED CMAKE_HIP_ARCHITECTURES AND "$ENV{PYTORCH_ROCM_ARCH}" MATCHES "gfx")
  string(REGEX MATCHALL "[^;, ]+" _hipify_rs_architectures "$ENV{PYTORCH_ROCM_ARCH}")
  set(CMAKE_HIP_ARCHITECTURES "${_hipify_rs_architectures}" CACHE STRING "HIP architectures")
endif()
string(JSON _hipify_rs_simulator GET "${_hipify_rs_tools}" simulator)
set_property(GLOBAL PROPERTY _HIPIFY_RS_SIMULATOR "${_hipify_rs_simulator}")
string(JSON _hipify_rs_options GET "${_hipify_rs_tools}" simulated_link)
set_property(GLOBAL PROPERTY _HIPIFY_RS_SIMULATED_LINK "${_hipify_rs_options}")
if(HIPIFY_RS_SIMULATE)
  message(STATUS "hipify-rs: kernels will run on the CPU, as ${HIPIFY_RS_SIMULATE}; -DHIPIFY_RS_SIMULATE= ends that")
  set(CMAKE_HIP_ARCHITECTURES "${HIPIFY_RS_SIMULATE}")
endif()

include("${CMAKE_CURRENT_LIST_DIR}/HipifyFlags.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/HipifyTarget.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/Hipify.cmake")
