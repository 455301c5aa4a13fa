"""Runs the cases of tussock_benchmarks in a child process. bench/server.h describes the protocol."""

import subprocess
import tempfile
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from suite.results import BenchError
from suite.sequences import KittiSequence

Samples = dict[str, list[float]]  # The measured values of each metric, keyed by a name such as "total_ms".
Scan = NDArray[np.float32]  # N x 4: x, y, z and intensity.


class BenchmarkClient:
    def __init__(self, program_directory: Path, sequences: Iterable[KittiSequence]) -> None:
        arguments = (f"{sequence.name}={sequence.path}" for sequence in sequences)
        command = [str(program_directory / "tussock_benchmarks"), "--serve", *arguments]
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def close(self) -> None:
        self._process.communicate()

    def send_request(self, request: str) -> dict[str, str]:
        assert self._process.stdin and self._process.stdout
        if self._process.poll() is None:
            print(request, file=self._process.stdin, flush=True)
        response = {}
        while (line := self._process.stdout.readline()) != "\n":
            if not line:
                raise BenchError(f"tussock_benchmarks exited with status {self._process.wait()}")
            key, _, response[key] = line.rstrip().partition("\t")
        if "error" in response:
            raise BenchError(response["error"])
        return response

    def run_case(self, case: str, step_count: int) -> Samples:
        response = self.send_request(f"run {case} {step_count}")
        return {metric: list(map(float, values.split())) for metric, values in response.items()}

    def read_scans(self, workload: str) -> list[Scan]:
        """Return the scans of `workload`, or an empty list if it is image-only."""
        with tempfile.TemporaryDirectory() as directory:
            self.send_request(f"save {workload} {directory}")
            return [np.fromfile(path, np.float32).reshape(-1, 4) for path in sorted(Path(directory).iterdir())]
