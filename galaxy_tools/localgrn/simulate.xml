<tool id="localgrn_simulate" name="Simulate expression data" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>with a known network (localgrn)</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="edam" operation="operation_2426"/>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
localgrn simulate
--output simulation
--n-genes $n_genes
--n-samples $n_samples
--conditional $conditional
--counts $counts
#if str($advanced.n_regulators)
    --n-regulators $advanced.n_regulators
#end if
--in-degree $advanced.in_degree
$advanced.hubs
--noise $advanced.noise
--biological-noise $advanced.biological_noise
--knockouts $advanced.knockouts
--seed $advanced.seed
    ]]></command>
    <inputs>
        <param argument="--n-genes" type="integer" value="100" min="2" label="Genes"/>
        <param argument="--n-samples" type="integer" value="100" min="2" label="Samples"/>
        <param argument="--conditional" type="float" value="0" min="0" max="1" label="Share of edges that depend on the treatment" help="These act only in the treated samples, or reverse there."/>
        <param argument="--counts" type="select" label="Values">
            <option value="none" selected="true">Log2 levels</option>
            <option value="bulk">Bulk read counts</option>
            <option value="sparse">Sparse counts, as from single cells</option>
        </param>
        <section name="advanced" title="Advanced">
            <param argument="--n-regulators" type="integer" optional="true" min="1" label="Regulators" help="Left empty, a fifth of the genes."/>
            <param argument="--in-degree" type="float" value="2" min="0" label="Mean number of regulators of a gene"/>
            <param argument="--hubs" type="boolean" truevalue="--hubs" falsevalue="--no-hubs" checked="true" label="Give a few regulators most of the targets"/>
            <param argument="--noise" type="float" value="0.2" min="0" label="Measurement noise" help="As a share of a gene's standard deviation."/>
            <param argument="--biological-noise" type="float" value="0.5" min="0" label="Biological noise" help="A gene's own variation, over that of its regulation."/>
            <param argument="--knockouts" type="integer" value="0" min="0" label="Samples with one gene knocked out"/>
            <expand macro="seed"/>
        </section>
    </inputs>
    <outputs>
        <data name="truth" format="tabular" from_work_dir="simulation/truth.tsv" label="Simulated true edges">
            <actions>
                <action name="column_names" type="metadata" default="regulator,target,sign,context"/>
            </actions>
        </data>
        <data name="regulators" format="txt" from_work_dir="simulation/regulators.txt" label="Simulated regulators"/>
        <data name="samples" format="tabular" from_work_dir="simulation/samples.tsv" label="Simulated sample sheet">
            <actions>
                <action name="column_names" type="metadata" default="sample,batch,treatment,strain,age"/>
            </actions>
        </data>
        <data name="expression" format="tabular" from_work_dir="simulation/expression.tsv" label="Simulated expression"/>
    </outputs>
    <tests>
        <test expect_num_outputs="4">
            <param name="n_genes" value="20"/>
            <param name="n_samples" value="12"/>
            <param name="conditional" value="1"/>
            <param name="counts" value="bulk"/>
            <section name="advanced">
                <param name="n_regulators" value="5"/>
                <param name="hubs" value="false"/>
            </section>
            <output name="truth" ftype="tabular">
                <assert_contents>
                    <has_text_matching expression="\t(treated|reversed)\n"/>
                </assert_contents>
            </output>
            <output name="regulators" ftype="txt">
                <assert_contents>
                    <has_n_lines n="5"/>
                </assert_contents>
            </output>
            <output name="samples" ftype="tabular">
                <assert_contents>
                    <has_n_lines n="13"/>
                </assert_contents>
            </output>
            <output name="expression" ftype="tabular">
                <assert_contents>
                    <has_n_lines n="21"/>
                    <has_text_matching expression="\nG01(\t\d+){12}\n"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Makes expression data from a random network, to try the other tools on or to test a method. Regulators lie in three
layers above the other genes, and a gene's level is a sum of Hill functions of its regulators. There are no feedback
loops, so the data are easier than real ones.

**Output**

The *expression* table with genes in rows, the *regulators*, a *sample sheet* in which only ``treatment`` has an effect,
and the *true edges*::

    regulator  target  sign  context
    G06        G11     1     treated
    G06        G16     -1    all
    ]]></help>
    <expand macro="citations"/>
</tool>
