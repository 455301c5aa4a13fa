name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: true

jobs:
  ci:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    container:
      image: debian:12
      # The ROS 2 test creates a network namespace, and TSan disables address randomisation. Docker's default seccomp
      # profile forbids both.
      options: --security-opt seccomp=unconfined --cap-add SYS_ADMIN --security-opt apparmor=unconfined
    env:
      TUSSOCK_DATA: /opt/tussock-data
    steps:
      - name: Install the prerequisites of the checkout and the download
        run: apt-get update && apt-get install --yes --no-install-recommends ca-certificates curl git
      - uses: actions/checkout@v6
      # The real data is not in the repository, because its licences restrict redistribution. The secret
      # TUSSOCK_DATA_URL is the address of a private .tar.gz of the data directory, with kitti/ and the other data sets at
      # its top level. CI fails without it. Pull requests from forks receive no secrets, so a maintainer must push them
      # to a branch of this repository.
      - name: Download the real data
        env:
          TUSSOCK_DATA_URL: ${{ secrets.TUSSOCK_DATA_URL }}
        shell: bash
        run: |
          mkdir -p "$TUSSOCK_DATA"
          curl --fail --silent --show-error --location "${TUSSOCK_DATA_URL:?the repository secret is not set}" |
            tar --extract --gzip --directory "$TUSSOCK_DATA"
      - name: Run all steps
        run: |
          git config --global --add safe.directory '*'
          .ci/run
