<tool id="localgrn_regnet" name="REGNET" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>gene network from model trees (localgrn)</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="edam"/>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
@REGNET_LINKS@
localgrn regnet --output result @REGNET_ARGUMENTS@
@SUMMARISE@
    ]]></command>
    <inputs>
        <expand macro="regnet_inputs"/>
    </inputs>
    <outputs>
        <expand macro="result"/>
    </outputs>
    <tests>
        <test expect_num_outputs="4">
            <conditional name="source">
                <param name="kind" value="table"/>
                <param name="expression" value="expression.tsv" ftype="tabular"/>
            </conditional>
            <param name="samples" value="samples.tsv" ftype="tabular"/>
            <section name="preparing">
                <repeat name="effects">
                    <param name="adjust" value="lab's batch"/>
                </repeat>
            </section>
            <output name="result" ftype="npz">
                <assert_contents>
                    <has_archive_member path=".*\.npy"/>
                </assert_contents>
            </output>
            <output name="summary" ftype="txt">
                <assert_contents>
                    <has_text text="REGNET found"/>
                    <has_text text="lab's batch"/>
                </assert_contents>
            </output>
            <expand macro="is_png"/>
            <output name="edges" ftype="tabular">
                <metadata name="column_names" value="source,target,score,q_value,sign,pattern,n_samples,pearson_r,context,by_p_value,context_q_value,direction"/>
                <assert_contents>
                    <expand macro="has_planted_edge"/>
                </assert_contents>
            </output>
        </test>
        <test expect_failure="true" expect_exit_code="2">
            <conditional name="source">
                <param name="kind" value="table"/>
                <param name="expression" value="broken.tsv" ftype="tabular"/>
            </conditional>
            <assert_stderr>
                <has_text_matching expression="Expression table \(broken\.tsv\), line 4 \(a2\), column s04: .*high"/>
                <not_has_text text="Traceback"/>
            </assert_stderr>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Infers an undirected gene network from one M5' model tree for each gene. A tree splits the samples into groups and
fits a linear model in each, so it finds relations that hold in some samples only. Each gene in a group's model is
tested against the tree's gene with Kendall's tau. The score is -log10 of the smallest p-value.

@HELP_INPUT@
@HELP_OUTPUT@
@HELP_CONTEXTS@
    ]]></help>
    <citations>
        <expand macro="cite_regnet"/>
    </citations>
</tool>
