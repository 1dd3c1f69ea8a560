from hipify_rs.torch import BuildExtension, CUDAExtension  # was: from torch.utils.cpp_extension import ...
from setuptools import setup

setup(
    name="twice",
    version="1.0",
    packages=["twice"],
    ext_modules=[
        CUDAExtension(
            "twice._C",
            ["csrc/ops.cpp", "csrc/kernel.cu"],
            extra_compile_args={"cxx": ["-g0"], "nvcc": ["-O3", "--expt-relaxed-constexpr", "-DWITH_CUDA"]},
        )
    ],
    cmdclass={"build_ext": BuildExtension},
)
