#include <Python.h>

#include <ATen/core/Tensor.h>
#include <c10/cuda/CUDAStream.h>
#include <torch/library.h>

#include "kernel.h"

static at::Tensor twice(const at::Tensor& input) {
    if (!input.is_cuda()) return input.mul(2);
    at::Tensor output = input.clone(at::MemoryFormat::Contiguous);
    double_on_gpu(output.data_ptr<float>(), output.numel(), c10::cuda::getCurrentCUDAStream(output.get_device()));
    return output;
}

TORCH_LIBRARY(twice, library) { library.def("twice", twice); }

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "_C", nullptr, -1};

PyMODINIT_FUNC PyInit__C() { return PyModule_Create(&definition); }
