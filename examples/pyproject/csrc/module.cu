#include <Python.h>

#include "reduce.cuh"

__device__ int total;

__global__ void add_lanes() {
    int sum = sum_over_warp(threadIdx.x);
    if (threadIdx.x == 0) total = sum;
}

static PyObject* warp_sum(PyObject*, PyObject*) {
    int result = 0, gpus = 0;
    cudaError_t status = cudaGetDeviceCount(&gpus);
    if (status == cudaSuccess) {
        add_lanes<<<1, 32>>>();
        status = cudaMemcpyFromSymbol(&result, total, sizeof result);
    }
    if (status != cudaSuccess) return PyErr_Format(PyExc_RuntimeError, "%s", cudaGetErrorName(status));
    return PyLong_FromLong(result);
}

static PyMethodDef methods[] = {{"warp_sum", warp_sum, METH_NOARGS, "Adds the numbers of a warp's lanes."}, {}};
static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "_C", nullptr, -1, methods};

PyMODINIT_FUNC PyInit__C() { return PyModule_Create(&definition); }
