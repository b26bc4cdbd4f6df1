<tool id="localgrn_dream4" name="DREAM4 comparison" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>of network methods (localgrn)</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="edam" operation="operation_2428"/>
    <expand macro="r_requirements"/>
    <command detect_errors="exit_code"><![CDATA[
@START@
mkdir challenge_files &&
#for $file in $data
    #set $file_name = re.sub(r'[^\w.-]', '_', str($file.element_identifier))
    ln -s '$file' 'challenge_files/$file_name' &&
#end for
localgrn benchmark dream4
--data challenge_files
--output benchmark
--kinds '$kinds'
--networks '$networks'
--methods '$methods'
--threads "\${GALAXY_SLOTS:-1}"
--seed $advanced.seed
--figure-format $advanced.figure_format
    ]]></command>
    <inputs>
        <param argument="--data" type="data_collection" collection_type="list" format="tabular,tsv,txt" label="The challenge's files" help="A list of the expression files and gold standards, under their own names."/>
        <param argument="--kinds" type="select" multiple="true" optional="false" label="Kinds of data in the list">
            <option value="multifactorial" selected="true">Multifactorial</option>
            <option value="knockouts" selected="true">Knockouts</option>
            <option value="knockdowns" selected="true">Knockdowns</option>
        </param>
        <param argument="--networks" type="select" multiple="true" optional="false" label="Networks in the list">
            <option value="1" selected="true">1</option>
            <option value="2" selected="true">2</option>
            <option value="3" selected="true">3</option>
            <option value="4" selected="true">4</option>
            <option value="5" selected="true">5</option>
        </param>
        <param argument="--methods" type="select" multiple="true" optional="false" label="Methods" help="An R method that is not installed is skipped. The slow ones take minutes for each set.">
            <option value="regnet" selected="true">REGNET</option>
            <option value="regnet-paper" selected="true">REGNET as published</option>
            <option value="dbomm" selected="true">DBoMM</option>
            <option value="dbomm-paper" selected="true">DBoMM as published</option>
            <option value="infer" selected="true">The localgrn ensemble</option>
            <option value="pearson" selected="true">Pearson correlation</option>
            <option value="spearman" selected="true">Spearman correlation</option>
            <option value="kendall" selected="true">Kendall correlation</option>
            <option value="euclidean" selected="true">Euclidean distance</option>
            <option value="mi" selected="true">Mutual information</option>
            <option value="partial-pearson" selected="true">Partial Pearson correlation</option>
            <option value="partial-spearman" selected="true">Partial Spearman correlation</option>
            <option value="genenet" selected="true">GeneNet (R)</option>
            <option value="simone" selected="true">simone (R)</option>
            <option value="genie3" selected="true">GENIE3 (R, slow)</option>
            <option value="mclust" selected="true">mclust (R, slow)</option>
            <option value="g1dbn" selected="true">G1DBN (R, slow)</option>
        </param>
        <section name="advanced" title="Advanced">
            <expand macro="seed"/>
            <expand macro="figure_format"/>
        </section>
    </inputs>
    <outputs>
        <expand macro="table" name="skipped" path="benchmark/skipped.tsv" title="skipped" columns="method,set,reason"/>
        <expand macro="table" name="runs" path="benchmark/runs.tsv" title="runs" columns="method,kind,network,average_precision,chance,auroc,precision,recall,accuracy,empty_accuracy,n_edges,directed_average_precision,directed_auroc,seconds"/>
        <expand macro="figure" name="times" stem="benchmark/time" title="time"/>
        <expand macro="figure" name="figure" stem="benchmark/accuracy" title="accuracy"/>
        <expand macro="table" name="means" path="benchmark/summary.tsv" title="means" columns="kind,method,average_precision,chance,auroc,precision,recall,accuracy,empty_accuracy,n_edges,directed_average_precision,directed_auroc,seconds,networks"/>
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
