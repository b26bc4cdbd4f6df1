<tool id="localgrn_promoters" name="Promoters of targets" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>for motif discovery (localgrn)</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="edam" operation="operation_2121"/>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
@PROMOTERS_LINKS@
localgrn promoters --output promoters @PROMOTERS_ARGUMENTS@
@NAME_COLUMNS@ places=promoters/promoters.tsv
    ]]></command>
    <inputs>
        <expand macro="promoters_inputs"/>
    </inputs>
    <outputs>
        <expand macro="table" name="places" path="promoters/promoters.tsv" title="table"/>
        <collection name="sequences" type="list" label="${tool.name} on ${on_string}: sequences">
            <discover_datasets pattern="(?P&lt;designation&gt;.+)\.fasta$" directory="promoters" format="fasta"/>
        </collection>
    </outputs>
    <tests>
        <test expect_num_outputs="2">
            <param name="network" value="network.npz" ftype="npz"/>
            <param name="genome" value="genome.fasta" ftype="fasta"/>
            <param name="gff" value="genes.gff3" ftype="gff3"/>
            <param name="length" value="10"/>
            <output name="places" ftype="tabular">
                <assert_contents>
                    <has_text_matching expression="\ntfA\ta1\ta1\tchr\t351\t360\t\+\tTTGACATATA\t"/>
                </assert_contents>
            </output>
            <output_collection name="sequences" type="list" count="3">
                <element name="tfA" ftype="fasta">
                    <assert_contents>
                        <has_line line="TTGACATATA"/>
                    </assert_contents>
                </element>
            </output_collection>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Extracts the sequence before each target of each regulator, so that a tool such as MEME can look for the regulator's
binding motif.

**Input**

The *network* output of a localgrn tool, a genome and its genes. An undirected network needs regulators, given here or
when it was inferred. Genes are found in the GFF3 file by id, locus tag, name or synonym. Operons look like::

    gene  operon
    lacZ  lacZYA
    lacY  lacZYA

**Output**

- *sequences*: a collection with one FASTA file for each regulator, strongest edges first.
- *table*: every sequence's place and targets.
    ]]></help>
    <expand macro="citations"/>
</tool>
