"""The Unitree Go2, over the vendor's own DDS topics. It has not run on a real one."""

import quadrille  # noqa: F401 - it keeps this package's released names importable too
