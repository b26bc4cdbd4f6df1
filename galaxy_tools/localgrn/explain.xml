<tool id="localgrn_explain" name="Explain an edge" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>by the samples in which it holds (localgrn)</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="edam" operation="operation_3927"/>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
@EXPLAIN_LINKS@
localgrn explain --output explanation --figure-format $advanced.figure_format @EXPLAIN_ARGUMENTS@ > '$summary'
@NAME_COLUMNS@
    membership=explanation/membership.tsv
    conditions=explanation/conditions.tsv
    contexts=explanation/contexts.tsv
    ]]></command>
    <inputs>
        <expand macro="explain_inputs"/>
    </inputs>
    <outputs>
        <expand macro="table" name="membership" path="explanation/membership.tsv" title="samples"/>
        <expand macro="table" name="conditions" path="explanation/conditions.tsv" title="conditions"/>
        <expand macro="table" name="contexts" path="explanation/contexts.tsv" title="contexts"/>
        <expand macro="summary"/>
        <expand macro="figure" name="figure" stem="explanation/scatter" title="scatter"/>
    </outputs>
    <tests>
        <test expect_num_outputs="5">
            <param name="network" value="network.npz" ftype="npz"/>
            <param name="first" value="tfA"/>
            <param name="second" value="it's $(id) α"/>
            <param name="colour_by" value="lab's batch"/>
            <output name="membership" ftype="tabular">
                <assert_contents>
                    <has_n_lines n="81"/>
                </assert_contents>
            </output>
            <output name="conditions" ftype="tabular">
                <assert_contents>
                    <has_text_matching expression="\ttreatment\theat\t"/>
                </assert_contents>
            </output>
            <output name="contexts" ftype="tabular">
                <assert_contents>
                    <has_text_matching expression="\t40\t-1\t"/>
                    <has_text_matching expression="\t40\t1\t"/>
                </assert_contents>
            </output>
            <output name="summary" ftype="txt">
                <assert_contents>
                    <has_text text="it's $(id) α"/>
                    <has_text text="reversing"/>
                </assert_contents>
            </output>
            <expand macro="is_png"/>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Says in which samples two genes are related, and what marks those samples. The genes need not have an edge.

**Input**

The *network* output of any localgrn tool, and two of its genes. With a sample sheet, given here or when the network
was inferred, the groups of samples are matched to conditions.

**Output**

- *scatter*: the samples, coloured by group (context) or by a column of the sample sheet, with each group's line.
- *summary*: the account in words.
- *contexts*: each group's rule, size, sign and slope.
- *samples*: each sample's context and the two genes' levels.
- *conditions*: the values of the sample sheet that mark a context. For example::

    context  column     value  effect  share_inside  share_outside  q_value
    1        treatment  heat   0.92    0.97          0.05           3.7e-18
    ]]></help>
    <expand macro="citations"/>
</tool>
