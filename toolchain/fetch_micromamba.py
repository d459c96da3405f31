"""Install conda-forge's micromamba into the folder given, on a machine that has no conda."""

import asyncio
import os
import sys

from rattler import VirtualPackage, install, solve


async def fetch(prefix: str) -> None:
    records = await solve(
        ["conda-forge"], ["micromamba=2"], virtual_packages=VirtualPackage.detect()
    )
    await install(records, prefix, show_progress=False)


if __name__ == "__main__":
    asyncio.run(fetch(sys.argv[1]))
    os._exit(0)  # the threads of rattler can crash an interpreter that is shutting down
