label: What marks each cell type
doc: >-
  For single cells. Infers a network, writes its regulons and each cell's activity into a new AnnData, ranks each type's
  most specific regulons, and says which edges are shared between the types.
inputs:
  Cells:
    type: data
    doc: Counts, as an h5ad, loom or Cell Ranger h5 file.
  Regulators:
    type: data
    doc: A list of genes, such as transcription factors.
  Column of cell types:
    type: string
    doc: The title of the column that holds the types, in the file's own annotations or in the sample sheet.
  Sample sheet:
    type: data
    optional: true
    doc: A row for each barcode with its type, if the file of cells lacks that.
outputs:
  Edges: Infer the network/edges
  Network: Infer the network/result
  Summary: Infer the network/summary
  Report: Infer the network/report
  Cells with regulons: Add regulons/cells
  Specific regulons: Add regulons/summary
  Heat map of regulons: Add regulons/figure
  Shared and specific edges: Compare the types/comparison
steps:
  Infer the network:
    tool_id: localgrn_infer
    doc: From all cells.
    in:
      source|expression: Cells
      samples: Sample sheet
      regulators: Regulators
    state:
      extras: [report]
  Add regulons:
    tool_id: localgrn_add_regulons
    doc: Scores each regulon in each cell, for scanpy to plot.
    in:
      source|expression: Cells
      regulons: Infer the network/result
      samples: Sample sheet
      by: Column of cell types
  Compare the types:
    tool_id: localgrn_infer_by
    doc: One network for each type.
    in:
      source|expression: Cells
      samples: Sample sheet
      regulators: Regulators
      by: Column of cell types
