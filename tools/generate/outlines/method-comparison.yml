label: Compare methods on known edges
doc: >-
  Infers a network with REGNET, DBoMM, the ensemble and Pearson correlation, and judges all four against
  known edges in one table and one precision-recall plot.
inputs:
  Expression:
    type: data
    doc: A table of counts or normalised values, with genes in rows or in columns.
  Known edges:
    type: data
    doc: A regulator and a target on each row.
  Regulators:
    type: data
    optional: true
    doc: A list of genes, such as transcription factors. Only these may be the source of an edge.
outputs:
  Measures: Judge the networks/measures
  Precision-recall curves: Judge the networks/figure
  Summary: Judge the networks/summary
  REGNET edges: REGNET/edges
  DBoMM edges: DBoMM/edges
  Ensemble edges: Ensemble/edges
  Pearson edges: Pearson/edges
steps:
  REGNET:
    tool_id: localgrn_regnet
    doc: One model tree for each gene.
    in:
      source|expression: Expression
      regulators: Regulators
  DBoMM:
    tool_id: localgrn_dbomm
    doc: A Gaussian mixture for each pair.
    in:
      source|expression: Expression
      regulators: Regulators
  Ensemble:
    tool_id: localgrn_infer
    doc: The recommended method.
    in:
      source|expression: Expression
      regulators: Regulators
  Pearson:
    tool_id: localgrn_baseline
    doc: The baseline.
    in:
      source|expression: Expression
      regulators: Regulators
    state:
      measure: pearson
  Judge the networks:
    tool_id: localgrn_evaluate
    doc: Direction does not count, since three of the methods give none.
    in:
      truth: Known edges
      networks_0|network: REGNET/result
      networks_1|network: DBoMM/result
      networks_2|network: Ensemble/result
      networks_3|network: Pearson/result
    state:
      networks:
        - {title: REGNET}
        - {title: DBoMM}
        - {title: Ensemble}
        - {title: Pearson}
