- doc: Without a list of regulators, every method ranks the planted edges far above chance (0.07).
  job:
    Expression: {class: File, path: ../../localgrn/test-data/expression.tsv, filetype: tabular}
    Known edges: {class: File, path: ../../localgrn/test-data/truth.tsv, filetype: tabular}
  outputs:
    Measures:
      asserts:
        - {that: has_n_lines, n: 5}
        - {that: has_text_matching, expression: '\nREGNET\t(1|0\.[3-9]\d*)\t'}
        - {that: has_text_matching, expression: '\nDBoMM\t(1|0\.[3-9]\d*)\t'}
        - {that: has_text_matching, expression: '\nEnsemble\t(1|0\.[3-9]\d*)\t'}
        - {that: has_text_matching, expression: '\nPearson\t(1|0\.[3-9]\d*)\t'}
    Precision-recall curves:
      asserts:
        - {that: has_image_width, min: 400}
