# docker compose -f docker/compose.yaml run --build --rm SERVICE
name: tussock

x-gpu-tests: &gpu-tests
  command: [scripts/test-gpu]
  volumes:
    - ../out/gpu:/opt/tussock/out/gpu

services:
  gpu-tests:
    <<: *gpu-tests
    image: tussock:cuda
    build: {context: .., dockerfile: docker/cuda.Dockerfile}
    # The program is run by name, so that the run fails if the build omitted it.
    command: [sh, -c, scripts/test-gpu && TUSSOCK_REQUIRE_GPU=1 build/local/bin/opencv_cuda_test]
    deploy:
      resources:
        reservations:
          devices:
            - {driver: nvidia, count: 1, capabilities: [gpu]}

  jetson-tests:
    <<: *gpu-tests
    image: tussock:jetson
    build:
      context: ..
      dockerfile: docker/jetson.Dockerfile
      args: [JETPACK_IMAGE]
    runtime: nvidia

  cpu:
    image: tussock:cpu
    build: {context: .., dockerfile: docker/cpu.Dockerfile}
