# The environment of `make test-r`. simone, G1DBN and GENIE3 are not on conda-forge; their tests skip.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.14
  - uv
  - rpy2
  - r-base=4.5
  - r-genenet
  - r-mclust
  # The R package, and its checks.
  - r-reticulate>=1.41
  - r-igraph
  - r-matrix
  - r-png
  - r-dplyr
  - r-tibble
  - r-seuratobject>=5
  - r-testthat
  - r-withr
  - r-processx
  - r-knitr
  - r-rmarkdown
  - r-lintr
  - r-roxygen2=8.1.0
  - pandoc
  - qpdf
  # What Debian's Bioconductor classes import.
  - r-matrixstats
  - r-rcurl
