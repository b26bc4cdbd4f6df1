<tool id="localgrn_export" name="Export a network" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>for Cytoscape, pySCENIC and other programs (localgrn)</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="edam" operation="operation_0335"/>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
@EXPORT_LINKS@
localgrn export --output exported @EXPORT_ARGUMENTS@
    ]]></command>
    <inputs>
        <expand macro="export_inputs"/>
    </inputs>
    <outputs>
        <data name="exported" format="tabular" from_work_dir="exported" label="${tool.name} on ${on_string}: ${format}">
            <change_format>
                <when input="format" value="graphml" format="xml"/>
                <when input="format" value="sif" format="sif"/>
                <when input="format" value="cx2" format="json"/>
                <when input="format" value="xlsx" format="xlsx"/>
            </change_format>
        </data>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <param name="network" value="network.npz" ftype="npz"/>
            <param name="format" value="graphml"/>
            <output name="exported" ftype="xml">
                <assert_contents>
                    <is_valid_xml/>
                    <has_text_matching expression="source=&quot;(tfA|a1)&quot; target=&quot;(tfA|a1)&quot;"/>
                </assert_contents>
            </output>
        </test>
        <test expect_num_outputs="1">
            <param name="network" value="filtered.tsv" ftype="tabular"/>
            <param name="format" value="graphml"/>
            <output name="exported" ftype="xml">
                <assert_contents>
                    <has_text text="edgedefault=&quot;undirected&quot;"/>
                    <has_text text="&lt;edge " n="7"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Writes the edges of a network for another program.

**Input**

The *network* output of any localgrn tool, or any table of edges, such as its *edges* after Galaxy's Filter or Sort.

**Output**

The edges that passed the cut. GraphML, CX2 and the workbook hold every column of the edge table, and the workbook
keeps ids such as ``SEPT2`` from becoming dates. The matrix holds every score that the network kept. SIF looks like::

    lexA  represses  recA
    crp   activates  malT

Galaxy ends a downloaded GraphML file in ``.xml`` and a CX2 file in ``.json``. Rename them to ``.graphml`` and ``.cx2``
for programs that go by the ending.
    ]]></help>
    <expand macro="citations"/>
</tool>
