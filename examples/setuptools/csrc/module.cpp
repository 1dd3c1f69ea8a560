#include <Python.h>

#include "saxpy.h"

static PyObject* py_device_count(PyObject*, PyObject*) {
    int count = 0;
    return PyLong_FromLong(cudaGetDeviceCount(&count) == cudaSuccess ? count : 0);
}

static PyObject* py_saxpy(PyObject*, PyObject* args) {
    float a, x, y;
    if (!PyArg_ParseTuple(args, "fff", &a, &x, &y)) return nullptr;
    cudaError_t status = saxpy(a, x, &y);
    if (status != cudaSuccess) return PyErr_Format(PyExc_RuntimeError, "%s", cudaGetErrorName(status));
    return PyFloat_FromDouble(y);
}

static PyMethodDef methods[] = {
    {"device_count", py_device_count, METH_NOARGS, "How many GPUs there are."},
    {"saxpy", py_saxpy, METH_VARARGS, "saxpy(a, x, y) computes a * x + y on the GPU."},
    {},
};
static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "_C", nullptr, -1, methods};

PyMODINIT_FUNC PyInit__C() { return PyModule_Create(&definition); }
