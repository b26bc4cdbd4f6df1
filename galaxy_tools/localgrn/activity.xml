<tool id="localgrn_activity" name="Regulator activity" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>in each sample, from its targets (localgrn)</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="edam"/>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
@ACTIVITY_LINKS@
localgrn activity --output activity.tsv @ACTIVITY_ARGUMENTS@ > '$summary'
@NAME_COLUMNS@ activity=activity.tsv
    ]]></command>
    <inputs>
        <expand macro="activity_inputs"/>
    </inputs>
    <outputs>
        <expand macro="summary"/>
        <expand macro="table" name="activity" path="activity.tsv" title="activity"/>
    </outputs>
    <tests>
        <test expect_num_outputs="2">
            <conditional name="source">
                <param name="kind" value="table"/>
                <param name="expression" value="expression.tsv" ftype="tabular"/>
            </conditional>
            <param name="regulons" value="network.npz" ftype="npz"/>
            <output name="summary" ftype="txt">
                <assert_contents>
                    <has_text text="Scored 3 of 3 regulators"/>
                </assert_contents>
            </output>
            <output name="activity" ftype="tabular">
                <assert_contents>
                    <has_n_lines n="81"/>
                    <has_text_matching expression="^sample\ttfA\ttfB\ttfC\ns01\t"/>
                </assert_contents>
            </output>
        </test>
        <test expect_num_outputs="2">
            <conditional name="source">
                <param name="kind" value="table"/>
                <param name="expression" value="expression.tsv" ftype="tabular"/>
            </conditional>
            <param name="regulons" value="pathways.gmt" ftype="tabular"/>
            <output name="activity" ftype="tabular">
                <assert_contents>
                    <has_text_matching expression="^sample\tpathway_A\tpathway_B\tpathway_C\n"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Estimates each regulator's activity in each sample. It is high where the regulator's activated targets are up and its
repressed ones down.

@HELP_REGULONS@

**Output**

- *activity*: a row for each sample and a column for each regulator. Values are relative to the other samples: each
  regulator has mean 0, and one with random targets would have a spread near 1.
- *summary*: what was read, and how many regulators and edges were matched.
    ]]></help>
    <expand macro="citations"/>
</tool>
