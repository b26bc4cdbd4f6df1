<tool id="localgrn_infer" name="Infer a network" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>with the localgrn ensemble (recommended)</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="edam"/>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
@INFER_LINKS@
localgrn infer --output result @INFER_ARGUMENTS@
@SUMMARISE@
    ]]></command>
    <inputs>
        <expand macro="infer_inputs"/>
    </inputs>
    <outputs>
        <expand macro="result" columns="@EDGE_COLUMNS@,stability,@CONTEXT_COLUMNS@,evidence,probability,direction,alternatives"/>
    </outputs>
    <tests>
        <test expect_num_outputs="6">
            <conditional name="source">
                <param name="kind" value="table"/>
                <param name="expression" value="expression.h5ad" ftype="h5ad"/>
            </conditional>
            <param name="regulators" value="regulators.txt" ftype="txt"/>
            <param name="extras" value="report,record"/>
            <section name="advanced">
                <param name="figure_format" value="pdf"/>
                <param name="seed" value="3"/>
            </section>
            <output name="record" ftype="json">
                <assert_contents>
                    <has_text text="&quot;seed&quot;: 3"/>
                </assert_contents>
            </output>
            <output name="report" ftype="html">
                <assert_contents>
                    <has_text text="&lt;/html&gt;"/>
                    <has_text text="tfA"/>
                </assert_contents>
            </output>
            <output name="summary" ftype="txt">
                <assert_contents>
                    <has_text text="25 genes and 80 samples, with 3 regulators"/>
                    <has_text text="direct edges"/>
                </assert_contents>
            </output>
            <expand macro="is_pdf"/>
            <output name="edges" ftype="tabular">
                <assert_contents>
                    <has_text_matching expression="\ntfA\ta1\t[^\t]+\t[^\t]+\t1\t"/>
                    <has_text_matching expression="\na1\t" negate="true"/>
                </assert_contents>
            </output>
        </test>
        <test expect_num_outputs="4">
            <conditional name="source">
                <param name="kind" value="table"/>
                <param name="expression" value="course_expression.tsv" ftype="tabular"/>
            </conditional>
            <param name="samples" value="course_samples.tsv" ftype="tabular"/>
            <param name="extras" value=""/>
            <section name="preparing">
                <param name="time" value="minutes"/>
                <repeat name="each_series">
                    <param name="series" value="flask"/>
                </repeat>
            </section>
            <output name="summary" ftype="txt">
                <assert_contents>
                    <has_text text="column minutes: 8 series (flask) with 88 steps of 15."/>
                </assert_contents>
            </output>
            <output name="edges" ftype="tabular">
                <assert_contents>
                    <has_text text="&#9;lag&#10;"/>
                    <has_text_matching expression="\tknown\t[^\n]*\t15(\.0)?\n"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Infers a network of direct edges, and says in which samples each holds. An edge is left out if the target's other
regulators explain it away. Start here unless you need one published method.
A list of regulators makes the run faster and the directions more reliable.

@HELP_INPUT@
@HELP_OUTPUT@
@HELP_CONTEXTS@
``q_value`` only says that two genes depend on each other. ``probability`` says whether they do so directly; it is no
proof of regulation, and is optimistic on real data. ``direction`` is *known* or a *guess*, ``alternatives`` names regulators
that fit about as well, and ``stability`` is the share of the subsamples that support the edge.

For a time course, give a sample sheet with each sample's time and its flask or subject. Each edge then gets a ``lag``.
    ]]></help>
    <expand macro="citations"/>
</tool>
