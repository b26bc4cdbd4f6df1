<tool id="localgrn_conditions" name="Edges by condition" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>that hold under one treatment, tissue or time (localgrn)</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="edam" operation="operation_3927"/>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
@CONDITIONS_LINKS@
localgrn conditions --output conditions.tsv @CONDITIONS_ARGUMENTS@
@NAME_COLUMNS@ conditions=conditions.tsv
    ]]></command>
    <inputs>
        <expand macro="conditions_inputs"/>
    </inputs>
    <outputs>
        <expand macro="table" name="conditions" path="conditions.tsv" title="edges"/>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <param name="network" value="network.npz" ftype="npz"/>
            <param name="samples" value="samples.tsv" ftype="tabular"/>
            <output name="conditions" ftype="tabular">
                <assert_contents>
                    <has_text_matching expression="\ntreatment\theat\t.*it's \$\(id\) α.*\treversing\t-1\t"/>
                    <not_has_text text="lab's batch"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Lists the edges that hold under each value in the sample sheet, and differ from the other samples.

**Input**

The *network* output of a localgrn tool, and a sample sheet unless the network was inferred with one.

**Output**

A row for each value and edge. ``sign`` is the edge's sign under that value, and r and the slope are given
inside and outside it. The table is empty if no edge is specific to a value. Its first columns look like::

    column     value  source  target  pattern    sign
    treatment  heat   rpoH    dnaK    local      1
    treatment  heat   crp     malT    reversing  -1
    ]]></help>
    <expand macro="citations"/>
</tool>
