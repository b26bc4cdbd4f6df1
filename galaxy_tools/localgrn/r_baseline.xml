<tool id="localgrn_r_baseline" name="R baseline network" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>with GeneNet, simone, G1DBN, mclust or GENIE3 (localgrn)</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="edam"/>
    <expand macro="r_requirements"/>
    <command detect_errors="exit_code"><![CDATA[
@START_FROM_EXPRESSION@
localgrn baseline $package.measure
@INFERENCE_OPTIONS@
#if $package.measure == 'genenet'
    --probability $package.probability
#elif $package.measure == 'simone'
    --criterion $package.criterion
    --n-penalties $package.n_penalties
    $package.clustering
#elif $package.measure == 'g1dbn'
    --alpha1 $package.alpha1
    --alpha2 $package.alpha2
    --estimator $package.estimator
#elif $package.measure == 'mclust'
    --max-components $package.max_components
#else
    --n-trees $package.n_trees
    --tree-method $package.tree_method
    --split-genes $package.split_genes
    --min-weight $package.min_weight
    --max-links $package.max_links
#end if
@SUMMARISE@
    ]]></command>
    <inputs>
        <conditional name="package">
            <param name="measure" type="select" label="R package" help="simone, G1DBN and GENIE3 run only where the administrator has installed them.">
                <option value="genenet" selected="true">GeneNet: shrunken partial correlations</option>
                <option value="simone">simone: sparse Gaussian graphical model</option>
                <option value="g1dbn">G1DBN: dynamic Bayesian network, for time series</option>
                <option value="mclust">mclust: the published DBoMM score</option>
                <option value="genie3">GENIE3: random forests</option>
            </param>
            <when value="genenet">
                <param argument="--probability" type="float" value="0.8" min="0" max="1" label="Least probability of an edge" help="1 minus the local false discovery rate."/>
            </when>
            <when value="simone">
                <param argument="--criterion" type="select" label="Choose the network by">
                    <option value="BIC" selected="true">BIC</option>
                    <option value="AIC">AIC</option>
                </param>
                <param argument="--n-penalties" type="integer" value="100" min="2" max="100000" label="Penalties to try"/>
                <param argument="--clustering" type="boolean" truevalue="--clustering" falsevalue="" checked="false" label="Weight the penalties by a clustering of the genes"/>
            </when>
            <when value="g1dbn">
                <param argument="--alpha1" type="float" value="0.5" min="0" max="1" label="Largest p-value at step 1"/>
                <param argument="--alpha2" type="float" value="0.05" min="0" max="1" label="Largest p-value at step 2"/>
                <param argument="--estimator" type="select" label="Regression">
                    <option value="ls" selected="true">Least squares</option>
                    <option value="huber">Huber's robust regression</option>
                    <option value="tukey">Tukey's robust regression</option>
                </param>
            </when>
            <when value="mclust">
                <param argument="--max-components" type="integer" value="9" min="1" max="50" label="Most components of a mixture"/>
            </when>
            <when value="genie3">
                <param argument="--n-trees" type="integer" value="1000" min="1" max="1000000" label="Trees for each target"/>
                <param argument="--tree-method" type="select" label="Kind of forest">
                    <option value="RF" selected="true">Random forest</option>
                    <option value="ET">Extra-trees</option>
                </param>
                <param argument="--split-genes" type="select" label="Regulators tried at each split">
                    <option value="sqrt" selected="true">The square root of their number</option>
                    <option value="all">All</option>
                </param>
                <param argument="--min-weight" type="float" value="0" min="0" max="1" label="Keep links heavier than"/>
                <param argument="--max-links" type="integer" value="100000" min="1" max="1000000000" label="Keep at most this many links"/>
            </when>
        </conditional>
        <expand macro="expression"/>
        <expand macro="inference_sections"/>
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
