- doc: Bears the prior out, and finds the one pair that reverses under heat.
  job:
    Expression: {class: File, path: ../../localgrn/test-data/expression.tsv, filetype: tabular}
    Sample sheet: {class: File, path: ../../localgrn/test-data/samples.tsv, filetype: tabular}
    Column of groups: treatment
    Known edges: {class: File, path: ../../localgrn/test-data/truth.tsv, filetype: tabular}
  outputs:
    Summary:
      asserts:
        - {that: has_text, text: "22 of them were given, and 0 are new"}
    Drivers:
      asserts:
        - {that: has_n_lines, n: 4}
    Rewired pairs:
      asserts:
        - {that: has_text_matching, expression: '\n(tfA\tit.s \$|it.s [^\t]+\ttfA)[^\n]+\treversed\t'}
    Rewired regulators:
      asserts:
        - {that: has_text, text: tfA}
