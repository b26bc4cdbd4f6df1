<tool id="localgrn_dream4" name="DREAM4 comparison" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>of network methods (localgrn)</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="edam" operation="operation_2428"/>
    <expand macro="r_requirements"/>
    <command detect_errors="exit_code"><![CDATA[
@DREAM4_LINKS@
localgrn benchmark dream4 --output benchmark --figure-format $advanced.figure_format @DREAM4_ARGUMENTS@
@NAME_COLUMNS@
    skipped=benchmark/skipped.tsv
    runs=benchmark/runs.tsv
    means=benchmark/summary.tsv
    ]]></command>
    <inputs>
        <expand macro="dream4_inputs"/>
    </inputs>
    <outputs>
        <expand macro="table" name="skipped" path="benchmark/skipped.tsv" title="skipped"/>
        <expand macro="table" name="runs" path="benchmark/runs.tsv" title="runs"/>
        <expand macro="figure" name="times" stem="benchmark/time" title="time"/>
        <expand macro="figure" name="figure" stem="benchmark/accuracy" title="accuracy"/>
        <expand macro="table" name="means" path="benchmark/summary.tsv" title="means"/>
    </outputs>
    <tests>
        <test expect_num_outputs="5">
            <param name="data">
                <collection type="list">
                    <element name="insilico_size100_2_knockouts.tsv" value="challenge_expression.tsv" ftype="tabular"/>
                    <element name="DREAM4_GoldStandard_InSilico_Size100_2.tsv" value="challenge_truth.tsv" ftype="tabular"/>
                </collection>
            </param>
            <param name="kinds" value="knockouts"/>
            <param name="networks" value="2"/>
            <param name="methods" value="pearson,genenet"/>
            <section name="advanced">
                <param name="figure_format" value="pdf"/>
            </section>
            <output name="skipped" ftype="tabular">
                <assert_contents>
                    <has_n_lines n="1"/>
                </assert_contents>
            </output>
            <output name="runs" ftype="tabular">
                <assert_contents>
                    <has_text_matching expression="\npearson\tknockouts\t2\t0\.[5-9]"/>
                    <has_text_matching expression="\ngenenet\tknockouts\t2\t"/>
                </assert_contents>
            </output>
            <expand macro="is_pdf" name="times"/>
            <expand macro="is_pdf"/>
            <output name="means" ftype="tabular">
                <assert_contents>
                    <has_n_lines n="3"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Runs the chosen methods with their defaults on the 100-gene sets of the DREAM4 in-silico challenge, and judges each
against its gold standard.

**Input**

Upload the challenge's files and build a list of them, keeping their names and endings. Each set needs its expression
file and its gold standard. For network 1::

    insilico_size100_1_multifactorial.tsv  DREAM4_GoldStandard_InSilico_Size100_multifactorial_1.tsv
    insilico_size100_1_knockouts.tsv       DREAM4_GoldStandard_InSilico_Size100_1.tsv
    insilico_size100_1_knockdowns.tsv      DREAM4_GoldStandard_InSilico_Size100_1.tsv
    insilico_size100_1_timeseries.tsv      DREAM4_GoldStandard_InSilico_Size100_1.tsv

To compare methods on other data, use *Evaluate networks*.

**Output**

- *means* and *runs*: the measures of each method, over the networks and for each one.
- *accuracy* and *time*: figures of the average precision and the seconds. R always uses one core.
- *skipped*: what could not run, and why.
    ]]></help>
    <expand macro="citations">
        <citation type="bibtex">@article{dream4,
            author = {Marbach, D. and Prill, R. J. and Schaffter, T. and Mattiussi, C. and Floreano, D. and Stolovitzky, G.},
            title = {Revealing strengths and weaknesses of methods for gene network inference},
            journal = {Proceedings of the National Academy of Sciences}, volume = {107}, pages = {6286--6291}, year = {2010},
            doi = {10.1073/pnas.0913357107}}</citation>
    </expand>
</tool>
