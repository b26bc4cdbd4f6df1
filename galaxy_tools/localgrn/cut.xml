<tool id="localgrn_cut" name="Cut a network again" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>more strictly or loosely, with no new fit (localgrn)</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="edam" operation="operation_3695"/>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
@CUT_LINKS@
localgrn cut --output result @CUT_ARGUMENTS@
@SUMMARISE@
    ]]></command>
    <inputs>
        <expand macro="cut_inputs"/>
    </inputs>
    <outputs>
        <expand macro="result"/>
    </outputs>
    <tests>
        <test expect_num_outputs="4">
            <param name="network" value="network.npz" ftype="npz"/>
            <conditional name="rule">
                <param name="by" value="score"/>
                <param name="min_score" value="200"/>
            </conditional>
            <output name="summary" ftype="txt">
                <assert_contents>
                    <has_text text="at least 200"/>
                </assert_contents>
            </output>
            <output name="edges" ftype="tabular">
                <assert_contents>
                    <expand macro="has_planted_edge"/>
                    <has_n_lines n="4"/>
                </assert_contents>
            </output>
        </test>
        <test expect_num_outputs="4">
            <param name="network" value="network.npz" ftype="npz"/>
            <param name="genes" value="regulators.txt" ftype="txt"/>
            <param name="direct" value="--no-direct"/>
            <param name="top" value="2"/>
            <param name="sign" value="1"/>
            <conditional name="rule">
                <param name="by" value="same"/>
            </conditional>
            <output name="summary" ftype="txt">
                <assert_contents>
                    <has_text text="Only the 2 strongest positive edges of tfA"/>
                </assert_contents>
            </output>
            <output name="edges" ftype="tabular">
                <assert_contents>
                    <has_n_lines n="3"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Chooses other edges from the scores that a network keeps, in seconds. For example, cut a network that was inferred at
a false discovery rate of 0.05 again at 0.01, or keep each gene's 5 strongest partners. If the cut needs more than the
network kept, the message says which run would give it.

It can also keep the edges of chosen genes, which the figure then shows with their neighbours, or those of one pattern or
sign. For the output of *Infer a network*, it moves between the direct edges and every dependence.

**Input**

The *network* output of any localgrn tool. Known edges have a regulator and a target on each row::

    lexA  recA
    crp   malT

@HELP_OUTPUT@
    ]]></help>
    <expand macro="citations"/>
</tool>
