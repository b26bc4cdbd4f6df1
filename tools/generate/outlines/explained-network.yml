label: From expression to an explained network
doc: >-
  Infers a gene network, lists the edges that are specific to each condition, finds modules and tests them
  for gene sets.
inputs:
  Expression:
    type: data
    doc: A table of counts or normalised values, with genes in rows or in columns.
  Sample sheet:
    type: data
    doc: A header, and a row for each sample with its conditions.
  Gene sets:
    type: data
    doc: A GMT file, such as GO terms or pathways, with the same gene ids as the table.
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
  Edges by condition: Match edges to conditions/conditions
  Modules: Find modules/modules
  Genes in modules: Find modules/genes
  Heat map: Find modules/figure
  Enriched terms: Test the modules/enriched
steps:
  Infer the network:
    tool_id: localgrn_infer
    doc: The ensemble, at a false discovery rate of 0.05.
    in:
      source|expression: Expression
      samples: Sample sheet
      regulators: Regulators
    state:
      extras: [report]
  Match edges to conditions:
    tool_id: localgrn_conditions
    doc: Uses the sample sheet that is stored in the network.
    in:
      network: Infer the network/result
  Find modules:
    tool_id: localgrn_modules
    doc: Communities of genes, with their hubs.
    in:
      network: Infer the network/result
  Test the modules:
    tool_id: localgrn_enrich
    doc: Fisher's test of each module against each gene set.
    in:
      network: Infer the network/result
      terms|gene_sets: Gene sets
      tested|modules: Find modules/genes
    state:
      terms: {kind: sets}
      tested: {groups: table}
