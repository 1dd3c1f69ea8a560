project('shapes', 'c', 'cpp', 'cuda')
cuda = dependency('cuda', version: '>=12', modules: ['cublas'])
executable(
  'app',
  'src/scale.cu', 'src/main.cpp', 'src/opaque.cpp', 'src/plain.c',
  include_directories: ['include', include_directories('vendor', is_system: true)],
  dependencies: cuda,
)
