<tool id="localgrn_cut" name="Cut a network again" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>more strictly or loosely, with no new fit (localgrn)</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="edam" operation="operation_3695"/>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
@START_FROM_NETWORK@
#if $rule.by in ('precision', 'recall')
    ln -s '$rule.truth' known_edges &&
#end if
localgrn cut network.npz
--output result
#if $rule.by == 'fdr'
    --fdr $rule.fdr
#elif $rule.by == 'score'
    --min-score $rule.min_score
#elif $rule.by == 'precision'
    --truth known_edges --precision $rule.precision
#elif $rule.by == 'recall'
    --truth known_edges --recall $rule.recall
#end if
#if str($per_gene)
    --per-gene $per_gene
#end if
@SUMMARISE@
    ]]></command>
    <inputs>
        <expand macro="network"/>
        <conditional name="rule">
            <param name="by" type="select" label="Cut by">
                <option value="fdr" selected="true">False discovery rate</option>
                <option value="score">Score</option>
                <option value="precision">Precision on known edges</option>
                <option value="recall">Recall of known edges</option>
                <option value="same">The same rule as before</option>
            </param>
            <when value="fdr">
                <param argument="--fdr" type="float" min="0" max="1" label="False discovery rate" help="Such as 0.01 for a stricter cut, or 0.1 for a looser one."/>
            </when>
            <when value="score">
                <param argument="--min-score" type="float" label="Least score"/>
            </when>
            <when value="precision">
                <param argument="--truth" type="data" format="@TABLES@,sif" label="Known edges" help="A regulator and a target on each row."/>
                <param argument="--precision" type="float" min="0" max="1" label="Precision" help="Keep as many edges as possible while this share of them is known."/>
            </when>
            <when value="recall">
                <param argument="--truth" type="data" format="@TABLES@,sif" label="Known edges" help="A regulator and a target on each row."/>
                <param argument="--recall" type="float" min="0" max="1" label="Recall" help="Keep as few edges as hold this share of the known ones."/>
            </when>
            <when value="same"/>
        </conditional>
        <param argument="--per-gene" type="integer" optional="true" min="0" label="Partners of each gene" help="An edge must be among this many strongest of one of its genes. Left empty, as before."/>
        <expand macro="extras"/>
        <section name="advanced" title="Advanced">
            <expand macro="figure_format"/>
        </section>
    </inputs>
    <outputs>
        <expand macro="result"/>
    </outputs>
    <tests>
        <test expect_num_outputs="4">
            <param name="network" value="network.npz" ftype="npz"/>
            <conditional name="rule">
                <param name="by" value="score"/>
                <param name="min_score" value="200"/>
            </conditional>
            <output name="summary" ftype="txt">
                <assert_contents>
                    <has_text text="at least 200"/>
                </assert_contents>
            </output>
            <output name="edges" ftype="tabular">
                <assert_contents>
                    <expand macro="has_planted_edge"/>
                    <has_n_lines n="4"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Chooses other edges from the scores that a network keeps, in seconds. For example, cut a network that was inferred at
a false discovery rate of 0.05 again at 0.01, or keep each gene's 5 strongest partners. If the cut needs more than the
network kept, the message says which run would give it.

**Input**

The *network* output of any localgrn tool. Known edges have a regulator and a target on each row::

    lexA  recA
    crp   malT

@HELP_OUTPUT@
    ]]></help>
    <expand macro="citations"/>
</tool>
