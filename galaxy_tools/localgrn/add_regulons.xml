<tool id="localgrn_add_regulons" name="Add regulons" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>and each cell's activity to an AnnData (localgrn)</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="edam"/>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
@ADD_REGULONS_LINKS@
localgrn add-regulons --output regulons.h5ad
#if $by
    --figure 'heatmap.$advanced.figure_format'
#end if
@ADD_REGULONS_ARGUMENTS@ > '$summary'
    ]]></command>
    <inputs>
        <expand macro="add_regulons_inputs"/>
    </inputs>
    <outputs>
        <expand macro="summary"/>
        <data name="figure" format="png" from_work_dir="heatmap.p*" label="${tool.name} on ${on_string}: heat map">
            <filter>by</filter>
            <change_format>
                <when input="advanced.figure_format" value="pdf" format="pdf"/>
            </change_format>
        </data>
        <data name="cells" format="h5ad" from_work_dir="regulons.h5ad" label="${tool.name} on ${on_string}: AnnData"/>
    </outputs>
    <tests>
        <test expect_num_outputs="3">
            <expand macro="tenx_cells"/>
            <param name="regulons" value="truth.tsv" ftype="tabular"/>
            <output name="summary" ftype="txt">
                <assert_contents>
                    <has_text text="Scored 3 of 3 regulators"/>
                    <has_text text="B cell: tfB ("/>
                </assert_contents>
            </output>
            <expand macro="is_png"/>
            <output name="cells" ftype="h5ad">
                <assert_contents>
                    <has_h5_keys keys="obsm/localgrn_activity,varp/localgrn_weights,uns/localgrn/specific"/>
                </assert_contents>
            </output>
        </test>
        <test expect_num_outputs="2">
            <conditional name="source">
                <param name="kind" value="table"/>
                <param name="expression" value="expression.h5ad" ftype="h5ad"/>
            </conditional>
            <param name="regulons" value="network.npz" ftype="npz"/>
            <output name="cells" ftype="h5ad">
                <assert_contents>
                    <has_h5_keys keys="obs/treatment,uns/localgrn/edges"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Scores each regulator's activity in each cell, and writes a new AnnData that scanpy's tools can plot. With a column of
cell types, it also ranks each type's most specific regulons.

@HELP_REGULONS@

**Output**

- *AnnData*: all that an h5ad input held. ``obs`` gains a column such as ``Regulon(SPI1)`` for each regulator, to colour
  a UMAP by. ``obsm['localgrn_activity']`` has the same values, and ``uns['localgrn']`` the edges, the regulons and the
  ranking.
- *heat map*: how well each regulon's activity tells each type from the rest, as an AUROC.
- *summary*: what was matched, and each type's five most specific regulons.
    ]]></help>
    <expand macro="citations"/>
</tool>
