<tool id="localgrn_r_baseline" name="R baseline network" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>with GeneNet, simone, G1DBN, mclust or GENIE3 (localgrn)</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="edam"/>
    <expand macro="r_requirements"/>
    <command detect_errors="exit_code"><![CDATA[
@R_BASELINE_LINKS@
localgrn baseline --output result @R_BASELINE_ARGUMENTS@
@SUMMARISE@
    ]]></command>
    <inputs>
        <expand macro="r_baseline_inputs"/>
    </inputs>
    <outputs>
        <expand macro="result"/>
    </outputs>
    <tests>
        <test expect_num_outputs="4">
            <conditional name="package">
                <param name="measure" value="genenet"/>
                <param name="probability" value="0.7"/>
            </conditional>
            <conditional name="source">
                <param name="kind" value="table"/>
                <param name="expression" value="expression.tsv" ftype="tabular"/>
            </conditional>
            <section name="advanced">
                <param name="keep_all" value="true"/>
            </section>
            <output name="summary" ftype="txt">
                <assert_contents>
                    <has_text text="GeneNet"/>
                </assert_contents>
            </output>
            <output name="edges" ftype="tabular">
                <assert_contents>
                    <expand macro="has_planted_edge"/>
                    <has_n_lines n="301"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Runs one of five R packages on the same input as the other localgrn tools, and gives the same kind of result. Each
network is cut by its package's own rule. R uses one core: mclust, G1DBN and GENIE3 take minutes for 100 genes.

G1DBN needs a time series. Give it a sample sheet with a column ``time`` and, for several courses, ``series``.
Only GeneNet fills the column ``q_value``.

@HELP_INPUT@
@HELP_OUTPUT@
    ]]></help>
    <expand macro="citations">
        <citation type="bibtex">@article{genenet,
            author = {Schäfer, J. and Strimmer, K.},
            title = {A shrinkage approach to large-scale covariance matrix estimation and implications for functional genomics},
            journal = {Statistical Applications in Genetics and Molecular Biology}, volume = {4}, pages = {32}, year = {2005},
            doi = {10.2202/1544-6115.1175}}</citation>
        <citation type="bibtex">@article{simone,
            author = {Chiquet, J. and Smith, A. and Grasseau, G. and Matias, C. and Ambroise, C.},
            title = {SIMoNe: Statistical Inference for MOdular NEtworks},
            journal = {Bioinformatics}, volume = {25}, pages = {417--418}, year = {2009},
            doi = {10.1093/bioinformatics/btn637}}</citation>
        <citation type="bibtex">@article{g1dbn,
            author = {Lèbre, S.},
            title = {Inferring dynamic genetic networks with low order independencies},
            journal = {Statistical Applications in Genetics and Molecular Biology}, volume = {8}, pages = {9}, year = {2009},
            doi = {10.2202/1544-6115.1294}}</citation>
        <citation type="bibtex">@article{mclust,
            author = {Scrucca, L. and Fop, M. and Murphy, T. B. and Raftery, A. E.},
            title = {mclust 5: clustering, classification and density estimation using Gaussian finite mixture models},
            journal = {The R Journal}, volume = {8}, pages = {289--317}, year = {2016},
            doi = {10.32614/RJ-2016-021}}</citation>
        <citation type="bibtex">@article{genie3,
            author = {Huynh-Thu, V. A. and Irrthum, A. and Wehenkel, L. and Geurts, P.},
            title = {Inferring regulatory networks from expression data using tree-based methods},
            journal = {PLoS ONE}, volume = {5}, pages = {e12776}, year = {2010},
            doi = {10.1371/journal.pone.0012776}}</citation>
    </expand>
</tool>
