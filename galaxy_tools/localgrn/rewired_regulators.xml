<tool id="localgrn_rewired_regulators" name="Rank rewired regulators" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>by how much of their regulon changes (localgrn)</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="edam" operation="operation_3927"/>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
@REWIRED_REGULATORS_LINKS@
localgrn rewired-regulators --output regulators.tsv @REWIRED_REGULATORS_ARGUMENTS@
@NAME_COLUMNS@ regulators=regulators.tsv
    ]]></command>
    <inputs>
        <expand macro="rewired_regulators_inputs"/>
    </inputs>
    <outputs>
        <expand macro="table" name="regulators" path="regulators.tsv" title="regulators"/>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <param name="network" value="rewired.npz" ftype="npz"/>
            <output name="regulators" ftype="tabular">
                <assert_contents>
                    <has_text_matching expression="weaker\ntfA\t1\t8\t0\.125\t0\t0\t1\t"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Ranks the regulators in the *network* output of *Rewiring between groups*.

**Output**

A row for each regulator with a rewired edge. ``regulon`` counts the genes that it is correlated with in any group, and
``changed`` those whose edge is rewired. A small regulon ranks lower than its ``share`` alone would put it.
    ]]></help>
    <expand macro="citations"/>
</tool>
