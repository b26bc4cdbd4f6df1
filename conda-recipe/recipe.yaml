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
    - python 3.11.*
    - hatchling >=1.27
    - pip
  run:
    - python >=3.11
    - anndata >=0.11
    - biopython >=1.83
    - click >=8.2
    - filelock >=3.13
    - ftfy >=6.2
    - jinja2 >=3.1
    - joblib >=1.4
    - matplotlib-base >=3.8
    - networkx >=3.2
    - numba >=0.62,<0.69
    - numpy >=2.0
    - obonet >=1.1
    - pandas >=2.2
    - pooch >=1.8
    - psutil >=5.9
    - pyarrow >=16
    - python-calamine >=0.12
    - rdata >=1.0
    - rich >=13.7
    - scipy >=1.13
    - statsmodels >=0.14.2
    - threadpoolctl >=3.5
    - xlsxwriter >=3.2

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
