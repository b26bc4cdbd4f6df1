- doc: Uses the named columns, and finds edges with a lag of one step.
  job:
    Expression: {class: File, path: ../../localgrn/test-data/course_expression.tsv, filetype: tabular}
    Sample sheet: {class: File, path: ../../localgrn/test-data/course_samples.tsv, filetype: tabular}
    Column of times: minutes
    Column of flasks or subjects: flask
  outputs:
    Summary:
      asserts:
        - {that: has_text, text: "column minutes: 8 series (flask) with 88 steps of 15."}
    Edges:
      asserts:
        - {that: has_text_matching, expression: '\tknown\t[^\n]*\t15\n'}
    Eigengenes:
      asserts:
        - {that: has_n_lines, n: 97}
