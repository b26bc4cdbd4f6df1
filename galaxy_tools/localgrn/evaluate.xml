<tool id="localgrn_evaluate" name="Evaluate networks" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>against known edges (localgrn)</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="edam" operation="operation_2428"/>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
@EVALUATE_LINKS@
localgrn evaluate --output measures.tsv --plot 'curves.$advanced.figure_format' @EVALUATE_ARGUMENTS@ > '$summary'
@NAME_COLUMNS@ measures=measures.tsv
    ]]></command>
    <inputs>
        <expand macro="evaluate_inputs"/>
    </inputs>
    <outputs>
        <expand macro="summary"/>
        <expand macro="figure" name="figure" stem="curves" title="precision-recall curves"/>
        <expand macro="table" name="measures" path="measures.tsv" title="measures"/>
    </outputs>
    <tests>
        <test expect_num_outputs="3">
            <repeat name="networks">
                <param name="network" value="network.npz" ftype="npz"/>
                <param name="title" value="it's $(id) α"/>
            </repeat>
            <repeat name="networks">
                <param name="network" value="pearson.tsv" ftype="tabular"/>
            </repeat>
            <param name="truth" value="truth.tsv" ftype="tabular"/>
            <output name="summary" ftype="txt">
                <assert_contents>
                    <has_text text="22 known edges"/>
                </assert_contents>
            </output>
            <expand macro="is_png"/>
            <output name="measures" ftype="tabular">
                <assert_contents>
                    <has_n_lines n="3"/>
                    <has_text_matching expression="\nit's \$\(id\) α\t(1|0\.9\d*)\t"/>
                    <has_text_matching expression="\n2\. pearson\.tsv\t0\.9"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Judges one or more networks against known edges, on the pairs that all of them could have found.

**Input**

Each network is the *network* output of a localgrn tool, or anyone's edge list: source, target and perhaps a score.
The known edges have a regulator and a target on each row. A third column of 0, as in DREAM's files, marks a non-edge::

    G1  G2  1
    G1  G3  0

**Output**

- *measures*: a row for each network. ``average_precision`` and ``auroc`` judge the ranking; read the first beside
  ``chance``. ``precision`` and ``recall`` judge the edges that passed the cut.
- *precision-recall curves*: all networks in one plot.
- *summary*: the same in words, with what was left out.

To rank all pairs, as published benchmarks do, infer the networks with *List every scored pair*.
    ]]></help>
    <expand macro="citations"/>
</tool>
