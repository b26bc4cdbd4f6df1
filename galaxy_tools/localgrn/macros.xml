<macros>
    <import>macros_generated.xml</import>
    <token name="@TOOL_VERSION@">0.3.0</token>
    <token name="@VERSION_SUFFIX@">0</token>
    <token name="@PROFILE@">26.0</token>
    <token name="@TABLES@">tabular,tsv,csv,txt,xlsx</token>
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

    <!-- Commands. An input's link has its field's label and its dataset's name, so that messages give both. -->
    <token name="@START@"><![CDATA[
#import re
#from shlex import quote
#set $link_name = lambda label, dataset: quote('%s (%s)' % (label, re.sub(r'[/\x00-\x1f]', '_', str(dataset.element_identifier))[:50]))
export LOCALGRN_INTERFACE=galaxy MPLCONFIGDIR="\${MPLCONFIGDIR:-\$PWD/.matplotlib}" &&
    ]]></token>
    <token name="@LINK_NETWORK@"><![CDATA[
#set $network_link = $link_name('Network', $network)
ln -s '$network' $network_link &&
    ]]></token>
    <token name="@LINK_EXPRESSION@"><![CDATA[
#if $source.kind == 'table'
    #set $expression_link = $link_name('Expression table', $source.expression)
    ln -s '$source.expression' $expression_link &&
#elif $source.kind == 'tenx'
    #set $expression_link = $link_name('Matrix', $source.matrix)
    mkdir $expression_link &&
    ln -s '$source.matrix' $expression_link/matrix.mtx &&
    ln -s '$source.features' $expression_link/features.tsv &&
    ln -s '$source.barcodes' $expression_link/barcodes.tsv &&
#else
    #set $expression_link = quote('Count files')
    mkdir $expression_link &&
    #for $file in $source.files
        #set $sample = re.sub(r'^\.|[/\x00-\x1f]', '_', str($file.element_identifier))
        ln -s '$file' $expression_link/${quote($sample)} &&
    #end for
#end if
    ]]></token>
    <token name="@LINK_NETWORKS@"><![CDATA[
#set $networks_link = ''
#for $number, $entry in enumerate($networks, 1)
    #set $link = $link_name('Network %d' % $number, $entry.network)
    #set $networks_link += ' ' + $link
    ln -s '$entry.network' $link &&
#end for
    ]]></token>
    <token name="@NETWORKS_NAMES@"><![CDATA[
#for $number, $entry in enumerate($networks, 1)
    --name ${quote(str($entry.title) or '%d. %s' % ($number, $entry.network.element_identifier))}
#end for
    ]]></token>
    <!-- Followed by NAME=PATH for each table, since a table's columns depend on the run. -->
    <token name="@NAME_COLUMNS@"><![CDATA[&& python '$__tool_directory__/column_names.py']]></token>
    <token name="@SUMMARISE@"><![CDATA[
&& localgrn summary result --figure 'figure.$advanced.figure_format' > '$summary'
@NAME_COLUMNS@ edges=result/edges.tsv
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
    <xml name="network_or_edges">
        <param name="network" type="data" format="npz,@TABLES@,sif" label="Network or table of edges" help="The 'network' output of a localgrn tool, or its 'edges' after any filtering or sorting."/>
    </xml>
    <xml name="networks">
        <repeat name="networks" title="Network" min="1">
            <param name="network" type="data" format="npz,@TABLES@,sif" label="Network or edge list" help="For a localgrn result, choose its 'network' output: it knows which pairs were scored."/>
            <param name="title" argument="--name" type="text" optional="true" label="Name in the plot" help="Left empty, the dataset's name.">
                <expand macro="as_typed"/>
            </param>
        </repeat>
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
                <option value="tenx">Single cells as a matrix, features and barcodes (10x)</option>
            </param>
            <when value="table">
                <param name="expression" type="data" format="@TABLES@,tabular.gz,gz,h5ad,h5,loom,parquet" label="Expression table" help="Counts or normalised values, with genes in rows or in columns."/>
            </when>
            <when value="files">
                <param name="files" type="data_collection" collection_type="list" format="tabular,tsv,csv,txt" label="Count files" help="From featureCounts, HTSeq or STAR. The elements' names become the samples' names."/>
            </when>
            <when value="tenx">
                <param name="matrix" type="data" format="mtx,gz" label="Matrix" help="matrix.mtx"/>
                <param name="features" type="data" format="tabular,tsv,txt,tabular.gz,gz" label="Features" help="features.tsv or genes.tsv"/>
                <param name="barcodes" type="data" format="tabular,tsv,txt,tabular.gz,gz" label="Barcodes" help="barcodes.tsv"/>
            </when>
        </conditional>
    </xml>
    <xml name="extras">
        <param name="extras" type="select" multiple="true" optional="true" display="checkboxes" label="Further outputs" help="Galaxy displays the report only if its administrator allows HTML from this tool. It can always be downloaded.">
            <option value="report">Interactive report (HTML)</option>
            <option value="record">Record of the run (JSON)</option>
        </param>
    </xml>

    <!-- Outputs -->
    <xml name="table" tokens="name,path,title">
        <data name="@NAME@" format="tabular" from_work_dir="@PATH@" label="${tool.name} on ${on_string}: @TITLE@"/>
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
    <xml name="result">
        <data name="record" format="json" from_work_dir="result/run.json" label="${tool.name} on ${on_string}: record of the run">
            <filter>extras and 'record' in extras</filter>
        </data>
        <data name="report" format="html" from_work_dir="result/report.html" label="${tool.name} on ${on_string}: report">
            <filter>extras and 'report' in extras</filter>
        </data>
        <expand macro="summary"/>
        <expand macro="figure" name="figure" stem="figure" title="figure"/>
        <expand macro="table" name="edges" path="result/edges.tsv" title="edges"/>
        <!-- Last, since a form preselects the newest dataset that fits. -->
        <data name="result" format="npz" from_work_dir="result/network.npz" label="${tool.name} on ${on_string}: network"/>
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
    <xml name="tenx_cells">
        <conditional name="source">
            <param name="kind" value="tenx"/>
            <param name="matrix" value="matrix.mtx" ftype="mtx"/>
            <param name="features" value="features.tsv" ftype="tabular"/>
            <param name="barcodes" value="barcodes.tsv" ftype="txt"/>
        </conditional>
        <param name="samples" value="cell_types.tsv" ftype="tabular"/>
        <param name="by" value="cell_type"/>
    </xml>
    <xml name="has_planted_edge">
        <has_text_matching expression="\n(tfA\ta1|a1\ttfA)\t[^\t]+\t[^\t]*\t1\s"/>
    </xml>

    <!-- Help -->
    <token name="@HELP_INPUT@"><![CDATA[
**Input**

A table of expression values, as tabular, CSV, xlsx or h5ad. Genes may be in rows or in columns. Counts are
recognised and normalised. A collection of featureCounts, HTSeq or STAR files serves too, and so do single
cells from Cell Ranger or in a loom file. ::

    gene   s1     s2     s3     ...
    lexA   8.11   9.52   8.77
    recA   10.43  11.90  10.86

The *regulators* are gene ids, one on each line. The *sample sheet* has a header and a row for each sample::

    sample  treatment  batch
    s1      control    b1
    s2      heat       b1
    ]]></token>
    <token name="@HELP_REGULONS@"><![CDATA[
**Input**

A table of expression values, as for *Infer a network*. The *regulons* are the *network* output of a localgrn tool, a
GMT file, or an edge list with an optional sign and weight. A regulator need not be a measured gene. ::

    regulator  target  sign
    lexA       recA    -1
    crp        malT    1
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
differs between them. It is *between* if it is only a difference between clusters, and *unclear* if the data cannot tell.
``context`` says where, and the tool *Explain an edge* shows it. For example::

    source  target  score  q_value  sign  pattern  n_samples  pearson_r  context
    lexA    recA    33.6   0.004    1     global   120        0.91       all samples
    crp     malT    26.9   0.004    1     local    67         0.56       positive in medium = rich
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
