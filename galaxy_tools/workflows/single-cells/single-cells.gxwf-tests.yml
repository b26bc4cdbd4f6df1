- doc: Finds the regulon that marks B cells, and the edge that holds in T cells alone.
  job:
    Cells: {class: File, path: ../../localgrn/test-data/cells.h5ad, filetype: h5ad}
    Regulators: {class: File, path: ../../localgrn/test-data/regulators.txt, filetype: txt}
    Column of cell types: cell_type
  outputs:
    Specific regulons:
      asserts:
        - {that: has_text, text: "B cell: tfB ("}
    Shared and specific edges:
      asserts:
        - {that: has_text_matching, expression: '\ntfC\tc1\t[^\t]+\t1\tspecific\t[^\t]+\tT cell\t'}
