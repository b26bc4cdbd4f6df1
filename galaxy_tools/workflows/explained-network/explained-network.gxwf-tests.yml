- doc: Finds the planted edges, the one that reverses under heat, and the planted modules.
  job:
    Expression: {class: File, path: ../../localgrn/test-data/expression.tsv, filetype: tabular}
    Sample sheet: {class: File, path: ../../localgrn/test-data/samples.tsv, filetype: tabular}
    Gene sets: {class: File, path: ../../localgrn/test-data/pathways.gmt, filetype: tabular}
    Regulators: {class: File, path: ../../localgrn/test-data/regulators.txt, filetype: txt}
  outputs:
    Edges:
      asserts:
        - {that: has_text, text: "tfA\ta1\t"}
    Network figure:
      asserts:
        - {that: has_image_width, min: 400}
    Edges by condition:
      asserts:
        - {that: has_text, text: "treatment\theat\ttfA\tit's $(id)"}
    Modules:
      asserts:
        - {that: has_n_lines, n: 4}
    Heat map:
      asserts:
        - {that: has_image_width, min: 400}
    Enriched terms:
      asserts:
        - {that: has_text, text: pathway_A}
        - {that: has_text, text: pathway_B}
        - {that: has_text, text: pathway_C}
