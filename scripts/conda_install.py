"""Creates an environment from conda-forge on a machine without micromamba. scripts/conda-tools runs it.

conda_install.py PREFIX PACKAGE...
"""

import asyncio
import os
import sys

import rattler


async def create_environment(prefix: str, packages: list[str]) -> None:
    records = await rattler.solve(["conda-forge"], packages, virtual_packages=rattler.VirtualPackage.detect())
    await rattler.install(records, prefix, show_progress=sys.stderr.isatty())


if __name__ == "__main__":
    asyncio.run(create_environment(sys.argv[1], sys.argv[2:]))
    os._exit(0)  # Skips interpreter finalisation, during which py-rattler's worker threads can abort the process.
