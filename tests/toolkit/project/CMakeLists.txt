cmake_minimum_required(VERSION 3.24)
set(CMAKE_CUDA_ARCHITECTURES native CACHE STRING "")
project(shapes LANGUAGES C CXX CUDA)
find_package(CUDAToolkit 12 REQUIRED)

add_library(vendor::lanes INTERFACE IMPORTED)
target_include_directories(vendor::lanes INTERFACE "${PROJECT_SOURCE_DIR}/vendor")

add_library(kernels STATIC src/scale.cu src/times.cu)
set_target_properties(kernels PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
target_compile_definitions(kernels PRIVATE SEPARATE)
target_include_directories(kernels PUBLIC include)
target_link_libraries(kernels PRIVATE vendor::lanes PUBLIC CUDA::cudart)

add_executable(app src/main.cpp src/opaque.cpp src/plain.c)
target_link_libraries(app PRIVATE kernels CUDA::cublas CUDA::nvml)

add_library(module OBJECT src/module.cu)
set_target_properties(module PROPERTIES CUDA_PTX_COMPILATION ON)
add_executable(loader src/loader.c)
target_link_libraries(loader PRIVATE CUDA::cuda_driver)

enable_testing()
add_test(NAME app COMMAND app)
add_test(NAME loader COMMAND loader $<TARGET_OBJECTS:module>)
set_tests_properties(app PROPERTIES PASS_REGULAR_EXPRESSION "^21 with 32 lanes of 32 on sm_80")
set_tests_properties(loader PROPERTIES PASS_REGULAR_EXPRESSION "^sum 642")
