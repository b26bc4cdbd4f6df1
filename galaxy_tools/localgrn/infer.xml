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
        <expand macro="result"/>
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
                <param name="expression" value="expression.tsv" ftype="tabular"/>
            </conditional>
            <param name="prior" value="truth.tsv" ftype="tabular"/>
            <section name="reading">
                <repeat name="taken">
                    <param name="columns" value="s*"/>
                </repeat>
                <repeat name="dropped">
                    <param name="drop_columns" value="s01"/>
                </repeat>
                <param name="names" value="symbols.tsv" ftype="tabular"/>
            </section>
            <output name="summary" ftype="txt">
                <assert_contents>
                    <has_text text="The first sample is s02"/>
                    <has_text text="Gene symbols (symbols.tsv) gives symbols to 2"/>
                    <has_text text="22 of them were given, and 0 are new"/>
                </assert_contents>
            </output>
            <output name="edges" ftype="tabular">
                <assert_contents>
                    <has_text_matching expression="\ntfA\ta1\t[^\n]+\tgiven\t[^\n]+\tALPHA\tFirst\n"/>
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

With *known edges as a prior*, ``origin`` says whether an edge was given or is new, and ``support`` whether the target
follows the regulator's own level or its activity.

For a time course, give a sample sheet with each sample's time and its flask or subject. Each edge then gets a ``lag``.
    ]]></help>
    <expand macro="citations"/>
</tool>
