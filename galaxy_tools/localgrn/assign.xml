<tool id="localgrn_assign" name="Place new samples" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>in the contexts of an edge (localgrn)</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="edam" operation="operation_3927"/>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
@ASSIGN_LINKS@
localgrn assign --output contexts.tsv @ASSIGN_ARGUMENTS@
@NAME_COLUMNS@ contexts=contexts.tsv
    ]]></command>
    <inputs>
        <expand macro="assign_inputs"/>
    </inputs>
    <outputs>
        <expand macro="table" name="contexts" path="contexts.tsv" title="contexts"/>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <param name="network" value="network.npz" ftype="npz"/>
            <conditional name="source">
                <param name="kind" value="table"/>
                <param name="expression" value="expression.tsv" ftype="tabular"/>
            </conditional>
            <param name="first" value="tfA"/>
            <param name="second" value="it's $(id) α"/>
            <param name="samples" value="samples.tsv" ftype="tabular"/>
            <output name="contexts" ftype="tabular">
                <assert_contents>
                    <has_n_lines n="81"/>
                    <has_text_matching expression="\ns02\t\d\tin treatment = heat\t-1\n"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Says which of an edge's contexts each new sample is in.

**Input**

A *network*, two of its genes, and the new samples' expression, in the same form as the network's own. Without their
sample sheet, a context that a sheet names is told by its marker genes.

**Output**

Each sample with its context's number, rule and sign. The number is 0 if it cannot be placed.
    ]]></help>
    <expand macro="citations"/>
</tool>
