# Build with: rattler-build build --recipe conda-recipe --channel conda-forge
# To submit it, put the published archive and its checksum under source, and the real address under about.
context:
  version: "0.3.0"

package:
  name: localgrn
  version: ${{ version }}

source:
  path: ..

build:
  number: 0
  noarch: python
  script: python -m pip install . --no-deps --no-build-isolation -vv
  python:
    entry_points:
      - localgrn = localgrn.cli.app:main

requirements:
  host:
    - python 3.14.*
    - hatchling >=1.27
    - pip
  run:
    - python >=3.14
    - anndata >=0.14
    - biopython >=1.89
    - click >=8.5
    - filelock >=4.7
    - ftfy >=6.3
    - jinja2 >=3.1
    - joblib >=1.6
    - matplotlib-base >=3.11
    - networkx >=3.7
    - numba >=0.68,<0.69
    - numpy >=2.5
    - obonet >=1.3
    - pandas >=3.1
    - pooch >=1.9
    - psutil >=7.2
    - pyarrow >=27.0
    - python-calamine >=0.12
    - rdata >=1.1
    - rich >=15.0
    - scipy >=1.18
    - statsmodels >=0.15
    - threadpoolctl >=3.8
    - xlsxwriter >=3.3

tests:
  - python:
      imports:
        - localgrn
      pip_check: true
  - script:
      - localgrn simulate -o simulated --n-genes 20
      - localgrn regnet simulated/expression.tsv -o result
      - localgrn evaluate result --truth simulated/truth.tsv

about:
  homepage: https://example.org/localgrn
  summary: Gene networks from expression data, with the samples in which each edge holds
  description: |
    localgrn compiles its kernels on first use, which takes up to half a minute. Where the installed package is
    read-only, as on a Galaxy server or in a container, set NUMBA_CACHE_DIR to a writable folder that jobs share.
  license: MIT
  license_file: LICENSE
