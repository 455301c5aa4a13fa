# shellcheck shell=bash
# Puts the GCC and CMake that scripts/setup installs, if any, at the front of PATH. The scripts source this file, and a
# user sources it before running cmake or pip directly:
#
#   source scripts/toolchain.sh
PATH=$(dirname "$(dirname "$(realpath "${BASH_SOURCE[0]:-$0}")")")/build/tools/bin:$PATH
export PATH
