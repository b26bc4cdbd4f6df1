<macros>
    <token name="@TOOL_VERSION@">0.2.0</token>
    <token name="@VERSION_SUFFIX@">0</token>
    <token name="@PROFILE@">26.0</token>
    <token name="@TABLES@">tabular,tsv,csv,txt,xlsx</token>
    <token name="@EDGE_COLUMNS@">source,target,score,q_value,sign</token>
    <token name="@CONTEXT_COLUMNS@">pattern,n_samples,pearson_r,context</token>
    <xml name="edam" token_operation="operation_2437">
        <edam_topics>
            <edam_topic>topic_0203</edam_topic>
            <edam_topic>topic_0602</edam_topic>
        </edam_topics>
        <edam_operations>
            <edam_operation>@OPERATION@</edam_operation>
        </edam_operations>
    </xml>
    <xml name="requirements">
        <requirements>
            <requirement type="package" version="@TOOL_VERSION@">localgrn</requirement>
            <yield/>
        </requirements>
        <version_command><![CDATA[localgrn --version]]></version_command>
    </xml>
    <xml name="r_requirements">
        <expand macro="requirements">
            <requirement type="package" version="3.6.6">rpy2</requirement>
            <requirement type="package" version="1.2.17">r-genenet</requirement>
            <requirement type="package" version="6.1.2">r-mclust</requirement>
        </expand>
    </xml>

    <!-- Commands. Inputs are linked under plain names, so that messages name them. -->
    <token name="@START@"><![CDATA[
#import re
#from shlex import quote
export MPLCONFIGDIR="\${MPLCONFIGDIR:-\$PWD/.matplotlib}" &&
    ]]></token>
    <token name="@START_FROM_NETWORK@"><![CDATA[
@START@
ln -s '$network' network.npz &&
    ]]></token>
    <token name="@LINK_SAMPLES@"><![CDATA[
#if $samples
    ln -s '$samples' sample_sheet &&
#end if
    ]]></token>
    <token name="@LINK_REGULATORS@"><![CDATA[
#if $regulators
    ln -s '$regulators' regulator_list &&
#end if
    ]]></token>
    <token name="@SAMPLES@"><![CDATA[
#if $samples
    --samples sample_sheet
#end if
    ]]></token>
    <token name="@REGULATORS@"><![CDATA[
#if $regulators
    --regulators regulator_list
#end if
    ]]></token>
    <token name="@START_FROM_EXPRESSION@"><![CDATA[
@START@
#if $source.kind == 'table'
    ln -s '$source.expression' expression_data &&
#else
    mkdir expression_data &&
    #for $file in $source.files
        #set $sample = re.sub(r'^\.|[/\x00-\x1f]', '_', str($file.element_identifier))
        ln -s '$file' ${quote('expression_data/' + $sample)} &&
    #end for
#end if
@LINK_REGULATORS@
@LINK_SAMPLES@
#if $preparing.genes
    ln -s '$preparing.genes' gene_list &&
#end if
    ]]></token>
    <!-- An empty per-gene or transform is left out: the published procedures apply them only when given. -->
    <token name="@INFERENCE_OPTIONS@"><![CDATA[
expression_data
--output result
--quiet
--threads "\${GALAXY_SLOTS:-1}"
@REGULATORS@
@SAMPLES@
#if $reading.genes_in
    --genes-in $reading.genes_in
#end if
#if $reading.id_column
    --id-column ${quote(str($reading.id_column))}
#end if
#if $reading.duplicates
    --duplicates $reading.duplicates
#end if
#if $reading.sheet
    --sheet ${quote(str($reading.sheet))}
#end if
#if $reading.layer
    --layer ${quote(str($reading.layer))}
#end if
#for $mark in $reading.marks
    --na ${quote(str($mark.na))}
#end for
#if $preparing.transform
    --transform $preparing.transform
#end if
#for $effect in $preparing.effects
    --adjust ${quote(str($effect.adjust))}
#end for
#if $preparing.replicates
    --replicates ${quote(str($preparing.replicates))}
#end if
#if str($preparing.top_variable)
    --top-variable $preparing.top_variable
#end if
#if $preparing.genes
    --genes gene_list
#end if
#if str($advanced.per_gene)
    --per-gene $advanced.per_gene
#end if
$advanced.keep_all
--seed $advanced.seed
    ]]></token>
    <token name="@SUMMARISE@"><![CDATA[
&& localgrn summary result --figure 'figure.$advanced.figure_format' > '$summary'
    ]]></token>

    <!-- Inputs -->
    <!-- Names reach the shell through shlex.quote. The sanitizer would change their quotes and Greek letters. -->
    <xml name="as_typed">
        <sanitizer sanitize="false"/>
        <validator type="regex" message="Use one line of text, without tabs.">[^\x00-\x1f]*\Z</validator>
    </xml>
    <xml name="required_as_typed">
        <expand macro="as_typed"/>
        <validator type="empty_field"/>
    </xml>
    <xml name="network">
        <param name="network" type="data" format="npz" label="Network" help="The 'network' output of a localgrn tool."/>
    </xml>
    <xml name="samples" token_help="Left empty, the sheet that the network was inferred with.">
        <param argument="--samples" type="data" format="@TABLES@" optional="true" label="Sample sheet" help="@HELP@"/>
    </xml>
    <xml name="regulators" token_help="Left empty, those that the network was inferred with.">
        <param argument="--regulators" type="data" format="@TABLES@" optional="true" label="Regulators" help="@HELP@"/>
    </xml>
    <xml name="fdr" token_help="The share of the reported edges that may be due to chance.">
        <param argument="--fdr" type="float" value="0.05" min="0" max="1" label="False discovery rate" help="@HELP@"/>
    </xml>
    <xml name="seed">
        <param argument="--seed" type="integer" value="0" min="0" label="Random seed" help="The same seed gives the same result."/>
    </xml>
    <xml name="paper" token_help="">
        <param argument="--paper" type="boolean" truevalue="--paper" falsevalue="" checked="false" label="Follow the paper exactly" help="@HELP@"/>
    </xml>
    <xml name="figure_format">
        <param name="figure_format" type="select" label="Figure format">
            <option value="png" selected="true">PNG</option>
            <option value="pdf">PDF</option>
        </param>
    </xml>
    <xml name="expression">
        <conditional name="source">
            <param name="kind" type="select" label="The expression data are">
                <option value="table" selected="true">One table of all samples</option>
                <option value="files">A collection with one count file for each sample</option>
            </param>
            <when value="table">
                <param name="expression" type="data" format="@TABLES@,tabular.gz,gz,h5ad,parquet" label="Expression table" help="Counts or normalised values, with genes in rows or in columns."/>
            </when>
            <when value="files">
                <param name="files" type="data_collection" collection_type="list" format="tabular,tsv,csv,txt" label="Count files" help="From featureCounts, HTSeq or STAR. The elements' names become the samples' names."/>
            </when>
        </conditional>
        <expand macro="regulators" help="A list of genes, such as transcription factors. Only these may be the source of an edge."/>
        <expand macro="samples" help="A header, and a row for each sample. It lets later tools name the conditions in which an edge holds."/>
    </xml>
    <xml name="extras">
        <param name="extras" type="select" multiple="true" optional="true" display="checkboxes" label="Further outputs" help="Galaxy displays the report only if its administrator allows HTML from this tool. It can always be downloaded.">
            <option value="report">Interactive report (HTML)</option>
            <option value="record">Record of the run (JSON)</option>
        </param>
    </xml>
    <xml name="inference_sections" token_per_gene="Left empty, 50." token_transform="Left empty, it is chosen from the values.">
        <expand macro="extras"/>
        <section name="reading" title="Advanced: reading the table">
            <param argument="--genes-in" type="select" optional="true" label="The genes are in" help="Left empty, this is recognised. The job asks if it is in doubt.">
                <option value="rows">Rows</option>
                <option value="columns">Columns</option>
            </param>
            <param argument="--id-column" type="text" optional="true" label="Column of gene ids" help="Its name, or its number from 1. Left empty, the first column of text.">
                <expand macro="as_typed"/>
            </param>
            <param argument="--duplicates" type="select" optional="true" label="For a repeated gene id, take" help="Left empty, repeated ids are an error.">
                <option value="mean">The mean</option>
                <option value="sum">The sum</option>
                <option value="max">The row with the highest mean</option>
                <option value="first">The first row</option>
            </param>
            <param argument="--sheet" type="text" optional="true" label="Sheet of an xlsx workbook" help="Its name, or its number from 1.">
                <expand macro="as_typed"/>
            </param>
            <param argument="--layer" type="text" optional="true" label="Layer of an h5ad file" help="Left empty, X.">
                <expand macro="as_typed"/>
            </param>
            <repeat name="marks" title="Mark of a missing value" help="Empty cells, NA, NaN and the like are known already.">
                <param argument="--na" type="text" optional="false" label="Value" help="Such as -1.">
                    <expand macro="required_as_typed"/>
                </param>
            </repeat>
        </section>
        <section name="preparing" title="Advanced: preparing the values">
            <param argument="--transform" type="select" optional="true" label="Transform" help="@TRANSFORM@">
                <option value="auto">Choose from the values</option>
                <option value="none">None</option>
                <option value="log">Logarithm</option>
                <option value="counts">Counts: correct for depth and take the logarithm</option>
                <option value="rank">Ranks</option>
            </param>
            <repeat name="effects" title="Effect to remove" help="Such as the batch. This needs a sample sheet.">
                <param argument="--adjust" type="text" optional="false" label="Column of the sample sheet">
                    <expand macro="required_as_typed"/>
                </param>
            </repeat>
            <param argument="--replicates" type="text" optional="true" label="Average replicates by" help="A column of the sample sheet. Samples that share its value are averaged.">
                <expand macro="as_typed"/>
            </param>
            <param argument="--top-variable" type="integer" optional="true" min="2" label="Keep only this many most variable genes" help="The regulators are kept too."/>
            <param argument="--genes" type="data" format="@TABLES@" optional="true" label="Keep only these genes"/>
        </section>
        <section name="advanced" title="Advanced: method and outputs">
            <yield/>
            <param argument="--per-gene" type="integer" optional="true" min="0" label="Partners of each gene" help="An edge must be among this many strongest of one of its genes; 0 sets no limit. @PER_GENE@"/>
            <param argument="--keep-all" type="boolean" truevalue="--keep-all" falsevalue="" checked="false" label="List every scored pair" help="No cut and no limit, for benchmarks and clustering."/>
            <expand macro="seed"/>
            <expand macro="figure_format"/>
        </section>
    </xml>
    <xml name="paper_sections">
        <expand macro="inference_sections" per_gene="Left empty, 50, or no limit when following the paper." transform="Left empty, it is chosen from the values, or none when following the paper.">
            <yield/>
        </expand>
    </xml>

    <!-- Outputs -->
    <xml name="table" tokens="name,path,title,columns">
        <data name="@NAME@" format="tabular" from_work_dir="@PATH@" label="${tool.name} on ${on_string}: @TITLE@">
            <actions>
                <action name="column_names" type="metadata" default="@COLUMNS@"/>
            </actions>
        </data>
    </xml>
    <xml name="figure" tokens="name,stem,title" token_choice="advanced.figure_format">
        <data name="@NAME@" format="png" from_work_dir="@STEM@.p*" label="${tool.name} on ${on_string}: @TITLE@">
            <change_format>
                <when input="@CHOICE@" value="pdf" format="pdf"/>
            </change_format>
        </data>
    </xml>
    <xml name="summary">
        <data name="summary" format="txt" label="${tool.name} on ${on_string}: summary"/>
    </xml>
    <xml name="result" token_columns="@EDGE_COLUMNS@">
        <data name="record" format="json" from_work_dir="result/run.json" label="${tool.name} on ${on_string}: record of the run">
            <filter>extras and 'record' in extras</filter>
        </data>
        <data name="report" format="html" from_work_dir="result/report.html" label="${tool.name} on ${on_string}: report">
            <filter>extras and 'report' in extras</filter>
        </data>
        <data name="result" format="npz" from_work_dir="result/network.npz" label="${tool.name} on ${on_string}: network"/>
        <expand macro="summary"/>
        <expand macro="figure" name="figure" stem="figure" title="figure"/>
        <expand macro="table" name="edges" path="result/edges.tsv" title="edges" columns="@COLUMNS@"/>
    </xml>

    <!-- Tests -->
    <xml name="is_png" token_name="figure">
        <output name="@NAME@" ftype="png">
            <assert_contents>
                <has_image_width min="400"/>
                <has_image_height min="300"/>
            </assert_contents>
        </output>
    </xml>
    <xml name="is_pdf" token_name="figure">
        <output name="@NAME@" ftype="pdf">
            <assert_contents>
                <has_size min="3000"/>
            </assert_contents>
        </output>
    </xml>
    <xml name="has_planted_edge">
        <has_text_matching expression="\n(tfA\ta1|a1\ttfA)\t[^\t]+\t[^\t]*\t1\s"/>
    </xml>

    <!-- Help -->
    <token name="@HELP_INPUT@"><![CDATA[
**Input**

A table of expression values, as tabular, CSV, xlsx or h5ad. Genes may be in rows or in columns. Counts are
recognised and normalised. A collection of featureCounts, HTSeq or STAR files serves too. ::

    gene   s1     s2     s3     ...
    lexA   8.11   9.52   8.77
    recA   10.43  11.90  10.86

The *regulators* are gene ids, one on each line. The *sample sheet* has a header and a row for each sample::

    sample  treatment  batch
    s1      control    b1
    s2      heat       b1
    ]]></token>
    <token name="@HELP_OUTPUT@"><![CDATA[
**Output**

- *edges*: one edge on each row, strongest first. A larger ``score`` is stronger, ``q_value`` is the false discovery
  rate at that edge, and ``sign`` says whether the two genes rise together (1) or not (-1).
- *figure*: the strongest edges, with genes coloured by module.
- *summary*: what was read, left out and found. Read it first: it points out batches and other likely troubles.
- *network*: the file that the other localgrn tools take. It is not meant to be viewed.
    ]]></token>
    <token name="@HELP_CONTEXTS@"><![CDATA[
An edge's ``pattern`` is *global* if it holds in all samples, *local* if only in some, and *reversing* if its sign
differs between them. ``context`` says where, and the tool *Explain an edge* shows it. For example::

    source  target  score  q_value  sign  pattern  n_samples  pearson_r  context
    lexA    recA    33.6   0.004    1     global   120        0.91       all samples
    crp     malT    26.9   0.004    1     local    67         0.56       positive where crp <= 9.556
    ]]></token>
    <xml name="cite_regnet">
        <citation type="bibtex">@article{regnet,
            author = {Nepomuceno-Chamorro, I. A. and Aguilar-Ruiz, J. S. and Riquelme, J. C.},
            title = {Inferring gene regression networks with model trees},
            journal = {BMC Bioinformatics}, volume = {11}, pages = {517}, year = {2010},
            doi = {10.1186/1471-2105-11-517}}</citation>
    </xml>
    <xml name="cite_dbomm">
        <citation type="bibtex">@article{dbomm,
            author = {Zhang, Q. and Fan, X. and Wang, Y. and Sun, M. and Sun, S. S. M. and Guo, D.},
            title = {A model-based method for gene dependency measurement},
            journal = {PLoS ONE}, volume = {7}, number = {7}, pages = {e40918}, year = {2012},
            doi = {10.1371/journal.pone.0040918}}</citation>
    </xml>
    <xml name="citations">
        <citations>
            <expand macro="cite_regnet"/>
            <expand macro="cite_dbomm"/>
            <yield/>
        </citations>
    </xml>
</macros>
