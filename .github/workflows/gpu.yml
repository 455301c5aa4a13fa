name: GPU

# Pull requests do not trigger this workflow, because those from forks would run untrusted code on the runner.
on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: gpu-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    runs-on: [self-hosted, linux, x64, gpu]
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v6
      - name: Build the image
        run: docker compose -f docker/compose.yaml build gpu-tests
      - name: Run the tests, compute-sanitizer and the benchmarks
        # If Docker created the directory, root would own it and the next checkout could not remove it.
        run: |
          mkdir -p out/gpu
          docker compose -f docker/compose.yaml run --rm gpu-tests
      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() }}
        with:
          name: gpu-logs
          path: out/gpu
