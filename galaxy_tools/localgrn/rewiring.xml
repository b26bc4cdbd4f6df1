<tool id="localgrn_rewiring" name="Rewiring between groups" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>pairs of genes whose correlation differs (localgrn)</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="edam"/>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
@REWIRING_LINKS@
localgrn rewiring --output result @REWIRING_ARGUMENTS@
@SUMMARISE@
    ]]></command>
    <inputs>
        <expand macro="rewiring_inputs"/>
    </inputs>
    <outputs>
        <expand macro="result"/>
    </outputs>
    <tests>
        <test expect_num_outputs="4">
            <conditional name="source">
                <param name="kind" value="table"/>
                <param name="expression" value="expression.tsv" ftype="tabular"/>
            </conditional>
            <param name="samples" value="samples.tsv" ftype="tabular"/>
            <param name="by" value="treatment"/>
            <section name="preparing">
                <repeat name="conditions">
                    <param name="where" value="lab's batch!=y"/>
                </repeat>
            </section>
            <output name="edges" ftype="tabular">
                <assert_contents>
                    <has_text_matching expression="it's \$\(id\) α.*\treversed\theat\t0\.9"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Tests every pair of genes for a difference in correlation between the groups of a sample sheet's column, such as treated
and control, or along an amount, such as a dose. Differences in means or spreads alone count for nothing.

@HELP_INPUT@
@HELP_OUTPUT@

An edge's ``change`` is *gained*, *lost* or *reversed* in its ``group``, against the reference group. If it holds in both,
it is *stronger* or *weaker*. Each group's r, slope and size follow. The tool *Rank rewired regulators* takes the network.
    ]]></help>
    <expand macro="citations"/>
</tool>
