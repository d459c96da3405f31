# The conda-forge half of the environment that ./quadrille makes. The PyPI half is
# toolchain/requirements.txt.
channels:
  - conda-forge
dependencies:
  - python=3.11
  - cmake=4.4.4
  - coal=3.0.2
  - colcon-common-extensions=0.3.0
  - cxx-compiler=2.0.0
  - example-robot-data=4.4.0
  - gz-sim8=8.10.0
  - make=4.4.1
  - numba=0.68.0
  - numpy=2.4.6
  - pillow=12.3.0
  - pinocchio=3.9.0
  - pip=26.2.1
  - pkg-config=0.29.2
  - proxsuite=0.7.2
  - pyyaml=6.0.3
  - scipy=1.17.1
  - setuptools=79.0.1  # 80 breaks colcon's --symlink-install
  - shapely=2.1.2
