<tool id="localgrn_baseline" name="Baseline network" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>from correlation, distance or mutual information (localgrn)</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="edam" operation="operation_3463"/>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
@BASELINE_LINKS@
localgrn baseline --output result @BASELINE_ARGUMENTS@
@SUMMARISE@
    ]]></command>
    <inputs>
        <expand macro="baseline_inputs"/>
    </inputs>
    <outputs>
        <expand macro="result"/>
    </outputs>
    <tests>
        <test expect_num_outputs="4">
            <param name="measure" value="spearman"/>
            <conditional name="source">
                <param name="kind" value="files"/>
                <param name="files">
                    <collection type="list">
                        <element name="s01" value="s01.counts.tsv" ftype="tabular"/>
                        <element name="s02 &quot;b&quot;" value="s02.counts.tsv" ftype="tabular"/>
                        <element name="s03's" value="s03.counts.tsv" ftype="tabular"/>
                        <element name="s04 $(exit 9)" value="s04.counts.tsv" ftype="tabular"/>
                        <element name="s05 α" value="s05.counts.tsv" ftype="tabular"/>
                        <element name="s06/x" value="s06.counts.tsv" ftype="tabular"/>
                        <element name=".s07" value="s07.counts.tsv" ftype="tabular"/>
                        <element name="-s08" value="s08.counts.tsv" ftype="tabular"/>
                    </collection>
                </param>
            </conditional>
            <section name="preparing">
                <param name="transform" value="log"/>
            </section>
            <section name="advanced">
                <param name="keep_all" value="true"/>
            </section>
            <output name="summary" ftype="txt">
                <assert_contents>
                    <has_text text="25 genes and 8 samples"/>
                    <has_text text="__no_feature"/>
                    <has_text text="Spearman"/>
                </assert_contents>
            </output>
            <output name="edges" ftype="tabular">
                <assert_contents>
                    <expand macro="has_planted_edge"/>
                    <has_n_lines n="301"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Infers an undirected gene network from a plain measure of each pair, to compare the other methods with. The cut is
the same as theirs: a false discovery rate that is estimated by shuffling.

A *partial* correlation is the weakest of a pair's correlations, plain or given any one third gene, which removes
many indirect edges. Mutual information uses ten bins of equal width.

@HELP_INPUT@
@HELP_OUTPUT@
    ]]></help>
    <expand macro="citations"/>
</tool>
