from hipify_rs.setuptools import BuildExtension, HipExtension
from setuptools import setup

setup(
    packages=["saxpy"],
    ext_modules=[
        HipExtension(
            "saxpy._C",
            ["csrc/module.cpp", "csrc/saxpy.cu"],
            extra_compile_args={"cxx": ["-O2"], "nvcc": ["-O3", "--use_fast_math", "-arch=sm_80"]},
        )
    ],
    cmdclass={"build_ext": BuildExtension},
)
