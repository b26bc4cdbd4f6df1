<tool id="localgrn_infer_by" name="Infer a network for each group" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>such as each cell type (localgrn)</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="edam"/>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
@INFER_BY_LINKS@
localgrn infer --output result @INFER_BY_ARGUMENTS@ &&
mkdir networks edges &&
for folder in result/*/; do
    name=\$(basename "\$folder") &&
    mv "\$folder/network.npz" "networks/\$name" &&
    mv "\$folder/edges.tsv" "edges/\$name" || exit 1;
done
@NAME_COLUMNS@ groups=result/networks.tsv comparison=result/comparison.tsv
    ]]></command>
    <inputs>
        <expand macro="infer_by_inputs"/>
    </inputs>
    <outputs>
        <collection name="networks" type="list" label="${tool.name} on ${on_string}: networks">
            <discover_datasets pattern="__designation__" directory="networks" format="npz"/>
        </collection>
        <collection name="edges" type="list" label="${tool.name} on ${on_string}: edges">
            <discover_datasets pattern="__designation__" directory="edges" format="tabular"/>
        </collection>
        <expand macro="table" name="groups" path="result/networks.tsv" title="groups"/>
        <expand macro="table" name="comparison" path="result/comparison.tsv" title="shared and specific edges"/>
    </outputs>
    <tests>
        <test expect_num_outputs="4">
            <expand macro="tenx_cells"/>
            <param name="regulators" value="regulators.txt" ftype="txt"/>
            <output_collection name="networks" type="list" count="2"/>
            <output_collection name="edges" type="list" count="2">
                <element name="B_cell" ftype="tabular">
                    <assert_contents>
                        <expand macro="has_planted_edge"/>
                    </assert_contents>
                </element>
            </output_collection>
            <output name="groups" ftype="tabular">
                <assert_contents>
                    <has_text text="10 cells, where a network needs 50"/>
                </assert_contents>
            </output>
            <output name="comparison" ftype="tabular">
                <assert_contents>
                    <has_text_matching expression="\ntfA\ta1\t[^\t]+\t1\tshared\t"/>
                    <has_text_matching expression="\ntfC\tc1\t[^\t]+\t1\tspecific\t[^\t]+\tT cell\t"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Infers one network for each value of a column of the sample sheet, such as the cell type. All have the same genes and
scale. For an h5ad file, ``obs`` is the sample sheet.

@HELP_INPUT@

**Output**

- *shared and specific edges*: each pair that any network lists. It is *specific* if its correlation differs between the
  groups (``q_value``), *shared* if it holds alike in several, *exclusive* if only one group has both genes, and otherwise
  *unclear*. ``holds_in`` names the groups.
- *groups*: each value's size and number of edges, or why it has no network.
- *edges* and *networks*: for each group, as from *Infer a network*.
    ]]></help>
    <expand macro="citations"/>
</tool>
