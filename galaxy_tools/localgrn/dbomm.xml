<tool id="localgrn_dbomm" name="DBoMM" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>gene network from Gaussian mixtures (localgrn)</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="edam"/>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
@DBOMM_LINKS@
localgrn dbomm --output result @DBOMM_ARGUMENTS@
@SUMMARISE@
    ]]></command>
    <inputs>
        <expand macro="dbomm_inputs"/>
    </inputs>
    <outputs>
        <expand macro="result"/>
    </outputs>
    <tests>
        <test expect_num_outputs="5">
            <conditional name="source">
                <param name="kind" value="table"/>
                <param name="expression" value="expression.csv" ftype="csv"/>
            </conditional>
            <param name="regulators" value="regulators.txt" ftype="txt"/>
            <param name="paper" value="true"/>
            <param name="extras" value="record"/>
            <output name="record" ftype="json">
                <assert_contents>
                    <has_text text="&quot;transform&quot;: &quot;none&quot;"/>
                    <has_text text="&quot;per_gene&quot;: null"/>
                </assert_contents>
            </output>
            <output name="edges" ftype="tabular">
                <assert_contents>
                    <expand macro="has_planted_edge"/>
                    <has_text_matching expression="it's \$\(id\) α.*\treversing\t"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Infers an undirected gene network by fitting a Gaussian mixture to each pair of genes. The score is how much better
the pair is described together than apart, by the Bayesian information criterion (BIC). It finds relations that
correlation misses, such as one whose sign reverses between conditions.

@HELP_INPUT@
@HELP_OUTPUT@
@HELP_CONTEXTS@
    ]]></help>
    <citations>
        <expand macro="cite_dbomm"/>
    </citations>
</tool>
