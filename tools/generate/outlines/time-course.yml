label: What acts first in a time course
doc: >-
  Infers a network in which a regulator's level explains its target's later change, with each edge's lag, and groups
  the genes into modules.
inputs:
  Expression:
    type: data
    doc: A table of counts or normalised values, with genes in rows or in columns.
  Sample sheet:
    type: data
    doc: A header, and a row for each sample with its time and its flask or subject.
  Column of times:
    type: string
    doc: The title of the sample sheet's column that holds the times, such as minutes.
  Column of flasks or subjects:
    type: string
    doc: The title of the column that says which samples belong together. If all do, type none.
  Regulators:
    type: data
    optional: true
    doc: A list of genes, such as transcription factors. Only these may be the source of an edge.
outputs:
  Edges: Infer the network/edges
  Network: Infer the network/result
  Network figure: Infer the network/figure
  Summary: Infer the network/summary
  Report: Infer the network/report
  Modules: Find modules/modules
  Eigengenes: Find modules/eigengenes
steps:
  Infer the network:
    tool_id: localgrn_infer
    doc: Allows for drift and shared trends, and uses the order of the samples for direction.
    in:
      source|expression: Expression
      samples: Sample sheet
      preparing|time: Column of times
      preparing|each_series_0|series: Column of flasks or subjects
      regulators: Regulators
    state:
      extras: [report]
      preparing: {each_series: [{}]}
  Find modules:
    tool_id: localgrn_modules
    doc: Communities of genes. Each one's eigengene is its course over the samples.
    in:
      network: Infer the network/result
