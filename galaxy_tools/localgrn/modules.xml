<tool id="localgrn_modules" name="Find modules" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>and hubs in a network (localgrn)</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="edam" operation="operation_3432"/>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
@MODULES_LINKS@
localgrn modules --output modules --figure-format $advanced.figure_format @MODULES_ARGUMENTS@
@NAME_COLUMNS@
    eigengenes=modules/eigengenes.tsv
    traits=modules/traits.tsv
    hubs=modules/hubs.tsv
    genes=modules/genes.tsv
    modules=modules/modules.tsv
    ]]></command>
    <inputs>
        <expand macro="modules_inputs"/>
    </inputs>
    <outputs>
        <expand macro="table" name="eigengenes" path="modules/eigengenes.tsv" title="eigengenes"/>
        <expand macro="table" name="traits" path="modules/traits.tsv" title="traits"/>
        <expand macro="figure" name="trait_figure" stem="modules/traits" title="modules by trait"/>
        <expand macro="table" name="hubs" path="modules/hubs.tsv" title="hubs"/>
        <expand macro="table" name="genes" path="modules/genes.tsv" title="genes"/>
        <expand macro="figure" name="figure" stem="modules/heatmap" title="heat map"/>
        <expand macro="table" name="modules" path="modules/modules.tsv" title="modules"/>
    </outputs>
    <tests>
        <test expect_num_outputs="7">
            <param name="network" value="network.npz" ftype="npz"/>
            <param name="method" value="hierarchical"/>
            <section name="advanced">
                <param name="n_modules" value="3"/>
            </section>
            <output name="eigengenes" ftype="tabular">
                <assert_contents>
                    <has_n_lines n="81"/>
                    <has_line line="sample&#009;1&#009;2&#009;3"/>
                </assert_contents>
            </output>
            <output name="traits" ftype="tabular">
                <assert_contents>
                    <has_n_lines n="7"/>
                    <has_text_matching expression="\n1\ttreatment\theat\t"/>
                </assert_contents>
            </output>
            <expand macro="is_png" name="trait_figure"/>
            <output name="hubs" ftype="tabular">
                <assert_contents>
                    <has_text_matching expression="module_degree\tkme\ntf[ABC]\t"/>
                </assert_contents>
            </output>
            <output name="genes" ftype="tabular">
                <assert_contents>
                    <has_text_matching expression="\ntfA\t1\t"/>
                    <has_text_matching expression="\na1\t1\t"/>
                </assert_contents>
            </output>
            <expand macro="is_png"/>
            <output name="modules" ftype="tabular">
                <assert_contents>
                    <has_n_lines n="4"/>
                    <has_text_matching expression="\n1\t9\t\d+\ttfA"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Groups the genes that have an edge into modules, and finds the best-connected genes (hubs). Direction is ignored.

**Input**

The *network* output of any localgrn tool. A *sample sheet* is needed only if the network was made without one.

To group only some edges, filter the *edges* table and give it under *Only these edges*.

**Output**

- *heat map*: the scores, with the modules outlined.
- *eigengenes*: each module's first principal component, with a row for each sample.
- *traits* and *modules by trait*: each eigengene's correlation with each column of the sample sheet.
- *genes*: each gene's module, number of edges and correlation with the eigengene (``kme``).
  The tool *Enrichment of modules* takes this table.
- *hubs*: the same, best connected first.
- *modules*: numbered from the largest. For example::

    module  genes  edges  hubs
    1       24     61     lexA, recA, sulA
    ]]></help>
    <expand macro="citations"/>
</tool>
