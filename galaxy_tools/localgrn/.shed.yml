name: localgrn
owner: localgrn
description: Gene networks from expression data, with the samples in which each edge holds
long_description: |
  Infers gene networks with model trees (REGNET), Gaussian mixtures (DBoMM), an ensemble of both, and
  correlation and R baselines. Further tools explain an edge, find modules and their enriched terms, extract
  promoters, export for Cytoscape, and judge networks against known edges.
# Placeholders, until the project has a public address.
homepage_url: https://example.org/localgrn
remote_repository_url: https://example.org/localgrn/tree/main/galaxy_tools/localgrn
type: unrestricted
categories:
  - Systems Biology
  - Transcriptomics
