<tool id="localgrn_simulate" name="Simulate expression data" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>with a known network (localgrn)</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="edam" operation="operation_2426"/>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
@SIMULATE_LINKS@
localgrn simulate --output simulation @SIMULATE_ARGUMENTS@
@NAME_COLUMNS@
    truth=simulation/truth.tsv
    samples=simulation/samples.tsv
    expression=simulation/expression.tsv
    ]]></command>
    <inputs>
        <expand macro="simulate_inputs"/>
    </inputs>
    <outputs>
        <data name="truth" format="tabular" from_work_dir="simulation/truth.tsv" label="Simulated true edges"/>
        <data name="regulators" format="txt" from_work_dir="simulation/regulators.txt" label="Simulated regulators"/>
        <data name="samples" format="tabular" from_work_dir="simulation/samples.tsv" label="Simulated sample sheet"/>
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
loops, so the data are easier than real ones. With *Times in each series*, the samples are time courses.

**Output**

The *expression* table with genes in rows, the *regulators*, a *sample sheet* in which only ``treatment`` has an effect,
and the *true edges*::

    regulator  target  sign  context
    G06        G11     1     treated
    G06        G16     -1    all
    ]]></help>
    <expand macro="citations"/>
</tool>
