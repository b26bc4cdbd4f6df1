<tool id="localgrn_evaluate" name="Evaluate networks" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>against known edges (localgrn)</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="edam" operation="operation_2428"/>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
@START@
ln -s '$truth' known_edges &&
#if $advanced.genes
    ln -s '$advanced.genes' gene_list &&
#end if
#set $regulators = $advanced.regulators
@LINK_REGULATORS@
#for $number, $entry in enumerate($networks, 1)
    ln -s '$entry.network' network_$number &&
#end for
localgrn evaluate
#for $number, $entry in enumerate($networks, 1)
    network_$number
    --name ${quote(str($entry.title) or '%d. %s' % ($number, $entry.network.element_identifier))}
#end for
--truth known_edges
--output measures.tsv
--plot 'curves.$advanced.figure_format'
$direction
--restrict $restrict
#if $advanced.genes
    --genes gene_list
#end if
@REGULATORS@
$advanced.symmetric
--rank-by $advanced.rank_by
> '$summary'
    ]]></command>
    <inputs>
        <repeat name="networks" title="Network" min="1">
            <param name="network" type="data" format="npz,@TABLES@,sif" label="Network or edge list" help="For a localgrn result, choose its 'network' output: it knows which pairs were scored."/>
            <param name="title" argument="--name" type="text" optional="true" label="Name in the plot" help="Left empty, the dataset's name.">
                <expand macro="as_typed"/>
            </param>
        </repeat>
        <param argument="--truth" type="data" format="@TABLES@,sif" label="Known edges" help="A regulator and a target on each row."/>
        <param name="direction" type="select" label="An edge must point the right way">
            <option value="" selected="true">If every network is directed</option>
            <option value="--directed">Yes</option>
            <option value="--undirected">No</option>
        </param>
        <param argument="--restrict" type="select" label="Pairs that count" help="Where few genes have been studied, their true edges would count as wrong.">
            <option value="none" selected="true">All</option>
            <option value="genes">Those among the genes of the known edges</option>
            <option value="regulators">The known regulators against the genes of the known edges</option>
        </param>
        <section name="advanced" title="Advanced">
            <param argument="--genes" type="data" format="@TABLES@" optional="true" label="Count pairs among these genes" help="Left empty, the measured genes."/>
            <expand macro="regulators" help="Count only these as sources. Left empty, the networks' own."/>
            <param argument="--symmetric" type="boolean" truevalue="--symmetric" falsevalue="" checked="false" label="The edge lists are undirected"/>
            <param argument="--rank-by" type="select" label="Strong scores in an edge list are">
                <option value="largest" selected="true">The largest</option>
                <option value="absolute">The farthest from 0</option>
                <option value="smallest">The smallest, as for p-values</option>
            </param>
            <expand macro="figure_format"/>
        </section>
    </inputs>
    <outputs>
        <expand macro="summary"/>
        <expand macro="figure" name="figure" stem="curves" title="precision-recall curves"/>
        <expand macro="table" name="measures" path="measures.tsv" title="measures" columns="name,average_precision,chance,auroc,precision,recall,accuracy,empty_accuracy,directed,n_edges,n_correct,n_known,n_ranked,n_pairs,real_mean,real_sd,background_mean,background_sd,t_statistic,t_p_value"/>
    </outputs>
    <tests>
        <test expect_num_outputs="3">
            <repeat name="networks">
                <param name="network" value="network.npz" ftype="npz"/>
                <param name="title" value="it's $(id) α"/>
            </repeat>
            <repeat name="networks">
                <param name="network" value="pearson.tsv" ftype="tabular"/>
            </repeat>
            <param name="truth" value="truth.tsv" ftype="tabular"/>
            <param name="direction" value="--undirected"/>
            <output name="summary" ftype="txt">
                <assert_contents>
                    <has_text text="22 known edges"/>
                </assert_contents>
            </output>
            <expand macro="is_png"/>
            <output name="measures" ftype="tabular">
                <assert_contents>
                    <has_n_lines n="3"/>
                    <has_text_matching expression="\nit's \$\(id\) α\t(1|0\.9\d*)\t"/>
                    <has_text_matching expression="\n2\. pearson\.tsv\t0\.9"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Judges one or more networks against known edges, on the pairs that all of them could have found.

**Input**

Each network is the *network* output of a localgrn tool, or anyone's edge list: source, target and perhaps a score.
The known edges have a regulator and a target on each row. A third column of 0, as in DREAM's files, marks a non-edge::

    G1  G2  1
    G1  G3  0

**Output**

- *measures*: a row for each network. ``average_precision`` and ``auroc`` judge the ranking; read the first beside
  ``chance``. ``precision`` and ``recall`` judge the edges that passed the cut.
- *precision-recall curves*: all networks in one plot.
- *summary*: the same in words, with what was left out.

To rank all pairs, as published benchmarks do, infer the networks with *List every scored pair*.
    ]]></help>
    <expand macro="citations"/>
</tool>
