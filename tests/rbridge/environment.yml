# The environment of `make test-r`. simone, G1DBN and GENIE3 are not on conda-forge; their tests skip.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - pip
  - r-base=4.4
  - r-genenet
  - r-mclust
  - rpy2
