<tool id="localgrn_tree" name="Model tree of a gene" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>as rules and a figure (localgrn)</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="edam" operation="operation_3659"/>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
@TREE_LINKS@
localgrn tree --figure 'tree.$advanced.figure_format' @TREE_ARGUMENTS@ > '$rules'
    ]]></command>
    <inputs>
        <expand macro="tree_inputs"/>
    </inputs>
    <outputs>
        <data name="rules" format="txt" label="${tool.name} on ${on_string}: rules"/>
        <expand macro="figure" name="figure" stem="tree" title="figure"/>
    </outputs>
    <tests>
        <test expect_num_outputs="2">
            <param name="network" value="network.npz" ftype="npz"/>
            <param name="gene" value="a1"/>
            <section name="advanced">
                <param name="figure_format" value="pdf"/>
            </section>
            <output name="rules" ftype="txt">
                <assert_contents>
                    <has_text_matching expression="a1 = .* \* tfA"/>
                </assert_contents>
            </output>
            <expand macro="is_pdf"/>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Shows the M5' model tree that predicts one gene from the others, as REGNET grows it.

**Input**

The *network* output of any localgrn tool, and one of its genes.

**Output**

A *figure* of the tree, and its *rules*: each group of samples with its linear model. A tree with no split reads::

    ALWAYS (80 samples)
      recA = 0.09 + 0.99 * lexA
    ]]></help>
    <citations>
        <expand macro="cite_regnet"/>
    </citations>
</tool>
