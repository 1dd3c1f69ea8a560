CUDA_HOME ?= /usr/local/cuda
FLAGS = -Iinclude -MMD -MP

app: scale.o main.o opaque.o plain.o
	g++ -o $@ $^ -L$(CUDA_HOME)/lib64 $(LIBRARIES) -lnvidia-ml -Wl,-Bstatic -lcudart_static -Wl,-Bdynamic

%.o: src/%.cu
	$(CUDA_HOME)/bin/nvcc -arch=sm_70 $(FLAGS) -isystem vendor -c $< -o $@

%.o: src/%.cpp
	g++ -Wall -Wextra -Werror $(FLAGS) $(DEFINES) -I$(CUDA_HOME)/include -c $<

%.o: src/%.c
	gcc $(FLAGS) -c $<

LIBRARIES = -lcublas
-include *.d
