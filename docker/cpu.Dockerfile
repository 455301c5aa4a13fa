# The command line and the library without CUDA, for x86 or Arm. The image also has the GCC 16 that built them.
FROM debian:12-slim
WORKDIR /opt/tussock
ENV PATH=/opt/tussock/build/tools/bin:$PATH

COPY scripts/setup scripts/toolchain.sh scripts/conda-tools scripts/conda_install.py scripts/
RUN scripts/setup build && rm -rf /var/lib/apt/lists/* /root/.cache

COPY . .
RUN scripts/build && cmake --install build/local && rm -rf build/local
CMD ["tussock", "doctor"]
