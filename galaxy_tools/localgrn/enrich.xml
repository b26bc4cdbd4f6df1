<tool id="localgrn_enrich" name="Enrichment of modules" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>or regulons in GO terms or gene sets (localgrn)</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="edam" operation="operation_2436"/>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
@ENRICH_LINKS@
localgrn enrich --output terms.tsv @ENRICH_ARGUMENTS@ > '$summary'
@NAME_COLUMNS@ enriched=terms.tsv
    ]]></command>
    <inputs>
        <expand macro="enrich_inputs"/>
    </inputs>
    <outputs>
        <expand macro="summary"/>
        <expand macro="table" name="enriched" path="terms.tsv" title="terms"/>
    </outputs>
    <tests>
        <test expect_num_outputs="2">
            <param name="network" value="network.npz" ftype="npz"/>
            <conditional name="terms">
                <param name="kind" value="annotations"/>
                <param name="annotations" value="annotations.tsv" ftype="tabular"/>
                <param name="ontology" value="ontology.obo" ftype="obo"/>
            </conditional>
            <conditional name="tested">
                <param name="groups" value="regulons"/>
            </conditional>
            <output name="summary" ftype="txt">
                <assert_contents>
                    <has_text text="Tested 3 terms in 3 groups"/>
                </assert_contents>
            </output>
            <output name="enriched" ftype="tabular">
                <assert_contents>
                    <has_n_lines n="4"/>
                    <has_text_matching expression="\ntfB\tGO:0000002\tresponse to tfB\t"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Tests each module or regulon of a network for each term, with Fisher's one-sided test. The background is all the genes
that the network scored.

**Input**

The *network* output of any localgrn tool, and either annotations or gene sets that use the same gene ids. With an
ontology, a gene also carries the ancestors of its terms. A table of annotations looks like::

    gene  term
    lexA  GO:0009432
    recA  GO:0009432

**Output**

- *terms*: a row for each group and enriched term, with the genes that they share. ``q_value`` is the false discovery
  rate within the group. ``westfall_young`` is the share of random gene sets in which any term does as well.
- *summary*: how many genes had an annotation, and each group's best term.
    ]]></help>
    <expand macro="citations"/>
</tool>
