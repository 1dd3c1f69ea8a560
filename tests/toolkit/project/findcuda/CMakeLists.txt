cmake_minimum_required(VERSION 3.12)
project(shapes LANGUAGES C CXX)
find_package(CUDA 11 REQUIRED)

include_directories(../include ../vendor)
list(APPEND CUDA_NVCC_FLAGS -gencode arch=compute_70,code=sm_70 -O2)
cuda_add_executable(app ../src/scale.cu ../src/main.cpp ../src/opaque.cpp ../src/plain.c thrust.cu)
cuda_add_cublas_to_target(app)
