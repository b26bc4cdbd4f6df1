<tool id="localgrn_groupings" name="Groups of samples" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>in which edges hold, with their markers (localgrn)</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="edam" operation="operation_3927"/>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
@GROUPINGS_LINKS@
localgrn groupings --output groupings.tsv @GROUPINGS_ARGUMENTS@
@NAME_COLUMNS@ groupings=groupings.tsv
    ]]></command>
    <inputs>
        <expand macro="groupings_inputs"/>
    </inputs>
    <outputs>
        <expand macro="table" name="groupings" path="groupings.tsv" title="groups"/>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <param name="network" value="network.npz" ftype="npz"/>
            <output name="groupings" ftype="tabular">
                <assert_contents>
                    <has_text_matching expression="\ntreatment = \w+\t40\t1\t0\t0\t1\t"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Describes each group of samples that is the context of a local or reversing edge in a *network*.

**Output**

A row for each group: how many edges hold only inside it, only outside it or reverse, the conditions and genes that mark
it, and its samples.
    ]]></help>
    <expand macro="citations"/>
</tool>
