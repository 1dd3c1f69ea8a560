cmake_minimum_required(VERSION 3.21)
project(scale LANGUAGES CXX)

option(USE_ROCM "Build for AMD GPUs" ON)
if(USE_ROCM)
  find_package(HipifyRs REQUIRED)
  enable_language(HIP)
else()
  enable_language(CUDA)
  include_directories(${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
endif()

add_library(scale SHARED src/scale.cu src/devices.cpp)
target_include_directories(scale PUBLIC include)
set_target_properties(scale PROPERTIES WINDOWS_EXPORT_ALL_SYMBOLS ON)

add_executable(demo src/main.cpp)
target_link_libraries(demo PRIVATE scale)

if(USE_ROCM)
  hipify_target(scale)
  hipify_target(demo)
endif()
