# What only tests and benchmarks need from conda-forge, added to environment.yml. The PyPI half is
# checks.txt.
channels:
  - conda-forge
dependencies:
  - biome=2.4.10
  - nodejs=26.2.0
  - sdformat14-python=14.8.0
  - typescript=5.9.3
