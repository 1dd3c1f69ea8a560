# A project for nvcc that knows nothing of HIP.
NVCC ?= nvcc
NVCCFLAGS = -O2 -std=c++17 -Iinclude -gencode arch=compute_80,code=sm_80 --use_fast_math --expt-relaxed-constexpr \
    --extended-lambda --threads 2 -lineinfo --ptxas-options=-O3 -U__CUDA_NO_HALF_OPERATORS__ -Xcompiler -fPIC,-Wall

all: libscale.so program separate linked_apart

%.o: src/%.cu
	$(NVCC) $(NVCCFLAGS) -MMD -MP -c $< -o $@
%.o: src/%.cpp
	$(NVCC) $(NVCCFLAGS) -MMD -MP -c $< -o $@
%.rdc.o: src/%.cu
	$(NVCC) $(NVCCFLAGS) -dc $< -o $@

libscale.so: scale.o
	$(NVCC) -shared $^ -o $@
program: main.o libscale.so
	$(NVCC) main.o -L. -lscale -o $@
libcallee.a: callee.rdc.o
	$(NVCC) -lib $^ -o $@
separate: caller.rdc.o libcallee.a
	$(NVCC) -arch=sm_80 $^ -o $@
device.o: caller.rdc.o callee.rdc.o
	$(NVCC) -arch=sm_80 -dlink $^ -o $@
linked_apart: caller.rdc.o callee.rdc.o device.o
	$(NVCC) -arch=sm_80 $^ -o $@

-include $(wildcard *.d)
