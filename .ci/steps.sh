# shellcheck shell=bash
# The steps of .ci/run. Step NAME is the function step_NAME, which builds what it needs. Each can run on a fresh clone.

# shellcheck disable=SC2034  # .ci/run reads it.
readonly steps_with_real_data=(test python vision asan tsan)

list_steps() {
  cat << 'END'
test       scripts/test: a release build with CUDA for Orin if there is a toolkit, and all tests
no-gpu     scripts/test-gpu fails when no GPU is visible
old-cpu    a CPU without AVX passes the tests on known shapes, and gives the same labels (x86 only)
package    scripts/test-package: install prefix, .deb and FetchContent, static and shared
robot      scripts/test-robot: g++-11, CMake 3.22, Eigen 5 and libstdc++ 6.0.30
python     scripts/test-python: the wheel, and pip install from a git URL beside ouster-sdk
vision     scripts/test-vision: the terrain network
ros2       scripts/test-ros2: the ROS 2 node
demo       scripts/demo
fuzz       scripts/fuzz: three seconds for each fuzz target
bootstrap  scripts/setup installs a working GCC and CMake where the system's are older
arm        scripts/test-arm: CUDA 12.6 compiles for Orin, and NEON gives the same results (x86 only)
asan       the tests of the library and the emulated CUDA back end, with ASan and UBSan
tsan       the same tests with TSan
lint       scripts/lint: format, includes, shell, python, docker, docs, headers and tidy
END
}

is_step() { [[ $(type -t "step_$1") == function ]]; }
is_x86() { [[ $(uname -m) == x86_64 ]]; }

# build_local "TARGET..." configures build/local with CI's options. They remain in its cache for the scripts.
build_local() {
  TUSSOCK_TARGETS=$1 scripts/build -DTUSSOCK_{TESTS,WERROR}=ON
}

build_with_sanitizer() {
  cmake --preset "$1" --log-level=WARNING -DTUSSOCK_WERROR=ON
  cmake --build --preset "$1" --parallel "$(nproc)"
}

test_with_sanitizer() {
  build_with_sanitizer "$1"
  ctest --preset "$1" --parallel "$(nproc)"
}

step_test() {
  build_local tussock
  scripts/test
}

step_no-gpu() {
  local log=build/no-gpu.log
  mkdir -p build
  if CUDA_VISIBLE_DEVICES=-1 scripts/test-gpu &> $log; then
    echo "scripts/test-gpu passed without a GPU." >&2 && return 1
  fi
  grep -E '^gpu +FAILED|^Found no CUDA toolkit' $log || { cat $log && return 1; }
}

step_old-cpu() {
  is_x86 || return 0
  local emulator=(qemu-x86_64 -cpu Nehalem) bin=build/local/bin output_directory=build/local/nehalem
  local test_program=obstacles_test test_filter='HoughShape.*'
  build_local "tussock_cli $test_program"
  "${emulator[@]}" $bin/$test_program --gtest_brief=1 --gtest_filter="$test_filter" | tee $output_directory.log
  grep -q 'PASSED.* [1-9][0-9]* tests' $output_directory.log  # A filter that matches no test also passes.
  rm -rf $output_directory
  $bin/tussock simulate --out $output_directory/scene
  $bin/tussock run $output_directory/scene --out $output_directory/native --backend cpu
  "${emulator[@]}" $bin/tussock run $output_directory/scene --out $output_directory/emulated --backend cpu
  cmp $output_directory/{native,emulated}/000000.pcd
}

step_package() { scripts/test-package; }
step_robot() { scripts/test-robot; }

step_python() {
  build_local tussock_cli  # The tests compare the package with the command line.
  scripts/test-python
}

ensure_wheel() { compgen -G 'build/python/dist/*.whl' > /dev/null || scripts/test-python --collect-only --quiet; }

step_vision() {
  ensure_wheel
  scripts/test-vision
}

step_ros2() {
  ensure_wheel
  scripts/test-ros2
}

step_demo() { scripts/demo; }
step_fuzz() { scripts/fuzz 3; }
step_bootstrap() { scripts/test-setup; }
step_arm() { if is_x86; then scripts/test-arm; fi; }
step_asan() { test_with_sanitizer asan; }
step_tsan() { test_with_sanitizer tsan; }
step_lint() { scripts/lint; }
