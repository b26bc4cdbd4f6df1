<tool id="localgrn_enrich" name="Enrichment of modules" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>or regulons in GO terms or gene sets (localgrn)</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="edam" operation="operation_2436"/>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
@START_FROM_NETWORK@
#if $terms.kind == 'annotations'
    ln -s '$terms.annotations' annotations &&
    #if $terms.ontology
        ln -s '$terms.ontology' ontology &&
    #end if
#else
    ln -s '$terms.gene_sets' gene_sets &&
#end if
#if $tested.groups == 'table'
    ln -s '$tested.modules' modules &&
#elif $tested.groups == 'regulons' and $tested.regulators
    ln -s '$tested.regulators' regulator_list &&
#end if
localgrn enrich network.npz
--output terms.tsv
#if $terms.kind == 'annotations'
    --annotations annotations
    #if $terms.ontology
        --ontology ontology
    #end if
#else
    --gene-sets gene_sets
#end if
#if $tested.groups == 'table'
    --modules modules
#else
    --groups $tested.groups
#end if
#if $tested.groups == 'regulons' and $tested.regulators
    --regulators regulator_list
#end if
--fdr $fdr
--min-size $advanced.min_size
--min-term-size $advanced.min_term_size
#if str($advanced.max_term_size)
    --max-term-size $advanced.max_term_size
#end if
--permutations $advanced.permutations
--seed $advanced.seed
> '$summary'
    ]]></command>
    <inputs>
        <expand macro="network"/>
        <conditional name="terms">
            <param name="kind" type="select" label="Terms come from">
                <option value="annotations" selected="true">Annotations, such as GO's</option>
                <option value="sets">Gene sets (GMT)</option>
            </param>
            <when value="annotations">
                <param argument="--annotations" type="data" format="@TABLES@,tabular.gz,gz" label="Annotations" help="A GAF file, or a table with a gene and a term on each row."/>
                <param argument="--ontology" type="data" format="obo" optional="true" label="Ontology" help="Such as go-basic.obo. GO annotations need it."/>
            </when>
            <when value="sets">
                <param argument="--gene-sets" type="data" format="tabular,txt" label="Gene sets" help="A GMT file: on each row a name, a description and the genes."/>
            </when>
        </conditional>
        <conditional name="tested">
            <param name="groups" type="select" label="Groups of genes to test">
                <option value="communities" selected="true">Communities (Louvain)</option>
                <option value="components">Connected components</option>
                <option value="hierarchical">Hierarchical clustering</option>
                <option value="regulons">Regulons: each regulator's targets</option>
                <option value="table">The output of 'Find modules'</option>
            </param>
            <when value="communities"/>
            <when value="components"/>
            <when value="hierarchical"/>
            <when value="regulons">
                <expand macro="regulators"/>
            </when>
            <when value="table">
                <param argument="--modules" type="data" format="tabular" label="Modules" help="The 'genes' output of 'Find modules'."/>
            </when>
        </conditional>
        <expand macro="fdr" help="List the terms up to this q-value; 1 lists all."/>
        <section name="advanced" title="Advanced">
            <param argument="--min-size" type="integer" value="3" min="1" label="Smallest group to test"/>
            <param argument="--min-term-size" type="integer" value="3" min="1" label="Fewest measured genes of a term"/>
            <param argument="--max-term-size" type="integer" optional="true" min="1" label="Most measured genes of a term"/>
            <param argument="--permutations" type="integer" value="1000" min="0" label="Random gene sets" help="For the Westfall-Young adjustment."/>
            <expand macro="seed"/>
        </section>
    </inputs>
    <outputs>
        <expand macro="summary"/>
        <expand macro="table" name="enriched" path="terms.tsv" title="terms" columns="group,term,name,namespace,overlap,group_size,term_size,fold,p_value,q_value,westfall_young,genes"/>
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
