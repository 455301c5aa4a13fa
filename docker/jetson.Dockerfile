# The command line, the library and the tests for an Orin with JetPack 6. Build it on the Jetson.
# JETPACK_IMAGE is the full name of NVIDIA's l4t-jetpack image for the Jetson's release, such as r36.4.0.
ARG JETPACK_IMAGE
FROM ${JETPACK_IMAGE}
WORKDIR /opt/tussock
ENV CUDAARCHS=87 CUDAFLAGS=-lineinfo PATH=/opt/tussock/build/tools/bin:$PATH

COPY scripts/setup scripts/toolchain.sh scripts/conda-tools scripts/conda_install.py scripts/
RUN scripts/setup test && rm -rf /var/lib/apt/lists/* /root/.cache

COPY . .
# The parallel level is low, because the smallest Orin has 4 GB of memory for six cores.
ARG CMAKE_BUILD_PARALLEL_LEVEL=2
RUN scripts/build -DTUSSOCK_TESTS=ON -DTUSSOCK_BENCHMARKS=ON && cmake --install build/local
# The installed library is replaced with one built by JetPack's GCC, which cannot link a library built by GCC 16.
RUN cmake --preset robot && cmake --build --preset robot && cmake --install build/robot && rm -rf build/robot
CMD ["tussock", "doctor"]
