label: What differs between two groups
doc: >-
  For a cohort with two groups and some known edges. Infers a network with those as a prior, finds the regulators whose
  activity differs between the groups, and the pairs of genes whose relation does.
inputs:
  Expression:
    type: data
    doc: A table of counts or normalised values, with genes in rows or in columns.
  Sample sheet:
    type: data
    doc: A header, and a row for each sample with its group.
  Column of groups:
    type: string
    doc: The title of the sample sheet's column that holds the groups, such as treatment.
  Known edges:
    type: data
    doc: A regulator and a target on each row, as in CollecTRI or RegulonDB, with the same gene ids as the table.
  Regulators:
    type: data
    optional: true
    doc: A list of genes, such as transcription factors. Only these may be the source of an edge.
outputs:
  Edges: Infer the network/edges
  Network: Infer the network/result
  Summary: Infer the network/summary
  Report: Infer the network/report
  Drivers: Find drivers/drivers
  Heat map of drivers: Find drivers/figure
  Rewired pairs: Find rewired pairs/edges
  Rewired regulators: Rank the regulators/regulators
steps:
  Infer the network:
    tool_id: localgrn_infer
    doc: Ranks the known edges by these data, and finds new targets.
    in:
      source|expression: Expression
      samples: Sample sheet
      prior: Known edges
      regulators: Regulators
    state:
      extras: [report]
  Find drivers:
    tool_id: localgrn_drivers
    doc: Tests each regulator's activity, as its known targets show it, against the groups.
    in:
      source|expression: Expression
      regulons: Known edges
      samples: Sample sheet
      by: Column of groups
  Find rewired pairs:
    tool_id: localgrn_rewiring
    doc: Tests every pair for a difference in correlation between the groups.
    in:
      source|expression: Expression
      samples: Sample sheet
      by: Column of groups
      regulators: Regulators
  Rank the regulators:
    tool_id: localgrn_rewired_regulators
    doc: By how much of each one's regulon changes.
    in:
      network: Find rewired pairs/result
