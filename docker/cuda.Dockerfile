# The command line, the library and the tests for x86 with CUDA, and an OpenCV that has cudaimgproc.
FROM nvidia/cuda:12.6.3-devel-ubuntu22.04 AS base
WORKDIR /opt/tussock
ENV PATH=/opt/tussock/build/tools/bin:$PATH
COPY scripts/setup scripts/toolchain.sh scripts/conda-tools scripts/conda_install.py scripts/
RUN scripts/setup test && rm -rf /var/lib/apt/lists/* /root/.cache

# This OpenCV has every module that the tests and benchmarks use, so no program mixes it with Ubuntu's. It is built with
# Ubuntu's GCC, because nvcc rejects GCC 16.
FROM base AS opencv
ARG OPENCV_VERSION=4.12.0
WORKDIR /opt/opencv
RUN git clone --depth 1 --branch "$OPENCV_VERSION" https://github.com/opencv/opencv.git && \
    git clone --depth 1 --branch "$OPENCV_VERSION" https://github.com/opencv/opencv_contrib.git && \
    cmake -S opencv -B build -G Ninja -DCMAKE_BUILD_TYPE=Release -DOPENCV_EXTRA_MODULES_PATH=/opt/opencv/opencv_contrib/modules \
      -DCMAKE_C_COMPILER=/usr/bin/gcc -DCMAKE_CXX_COMPILER=/usr/bin/g++ -DCUDA_HOST_COMPILER=/usr/bin/gcc \
      -DBUILD_LIST=calib3d,cudaimgproc,cudev,imgproc,ml -DWITH_CUDA=ON -DCUDA_ARCH_BIN=7.5 -DCUDA_ARCH_PTX=7.5 \
      -DWITH_IPP=OFF -DBUILD_TESTS=OFF -DBUILD_PERF_TESTS=OFF -DBUILD_opencv_apps=OFF && \
    cmake --build build && \
    DESTDIR=/opt/opencv/installed cmake --install build

FROM base
COPY --from=opencv /opt/opencv/installed/usr/local /usr/local
RUN ldconfig
COPY . .
# No GPU is visible during the build, so the code is for Turing and, through PTX, for all later GPUs. scripts/test-gpu rebuilds it.
ENV CUDAFLAGS=-lineinfo
RUN scripts/build -DTUSSOCK_TESTS=ON -DTUSSOCK_BENCHMARKS=ON && cmake --install build/local
CMD ["tussock", "doctor"]
