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
    ]]></command>
    <inputs>
        <expand macro="modules_inputs"/>
    </inputs>
    <outputs>
        <expand macro="table" name="hubs" path="modules/hubs.tsv" title="hubs" columns="gene,module,degree,module_degree"/>
        <expand macro="table" name="genes" path="modules/genes.tsv" title="genes" columns="gene,module,degree,module_degree"/>
        <expand macro="figure" name="figure" stem="modules/heatmap" title="heat map"/>
        <expand macro="table" name="modules" path="modules/modules.tsv" title="modules" columns="module,genes,edges,hubs"/>
    </outputs>
    <tests>
        <test expect_num_outputs="4">
            <param name="network" value="network.npz" ftype="npz"/>
            <param name="method" value="hierarchical"/>
            <section name="advanced">
                <param name="n_modules" value="3"/>
            </section>
            <output name="hubs" ftype="tabular">
                <assert_contents>
                    <has_text_matching expression="module_degree\ntf[ABC]\t"/>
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

The *network* output of any localgrn tool.

**Output**

- *heat map*: the scores, with the modules outlined.
- *genes*: each gene's module and number of edges. The tool *Enrichment of modules* takes this table.
- *hubs*: the same, best connected first.
- *modules*: numbered from the largest. For example::

    module  genes  edges  hubs
    1       24     61     lexA, recA, sulA
    ]]></help>
    <expand macro="citations"/>
</tool>
