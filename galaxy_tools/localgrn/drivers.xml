<tool id="localgrn_drivers" name="Find drivers" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>whose activity goes with a condition (localgrn)</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="edam"/>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
@DRIVERS_LINKS@
localgrn drivers --output drivers.tsv --figure 'heatmap.$advanced.figure_format' @DRIVERS_ARGUMENTS@ > '$summary'
@NAME_COLUMNS@ drivers=drivers.tsv
    ]]></command>
    <inputs>
        <expand macro="drivers_inputs"/>
    </inputs>
    <outputs>
        <expand macro="summary"/>
        <expand macro="figure" name="figure" stem="heatmap" title="heat map"/>
        <expand macro="table" name="drivers" path="drivers.tsv" title="drivers"/>
    </outputs>
    <tests>
        <test expect_num_outputs="3">
            <conditional name="source">
                <param name="kind" value="table"/>
                <param name="expression" value="expression.tsv" ftype="tabular"/>
            </conditional>
            <param name="regulons" value="truth.tsv" ftype="tabular"/>
            <param name="samples" value="states.tsv" ftype="tabular"/>
            <param name="by" value="state"/>
            <output name="summary" ftype="txt">
                <assert_contents>
                    <has_text text="the activity of 1 regulator goes with state"/>
                </assert_contents>
            </output>
            <expand macro="is_png"/>
            <output name="drivers" ftype="tabular">
                <assert_contents>
                    <has_n_lines n="4"/>
                    <has_text_matching expression="specific_q_value\ntfB\tinduced\t"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Finds the regulators whose activity goes with a column of the sample sheet. Each group is set against all other
samples, and an amount gets a slope. Regulons that were learnt from the same samples may be used.

@HELP_REGULONS@

The *sample sheet* has a header and a row for each sample. Name a batch under *Effect to remove*. For single cells,
name the column of specimens under *Column of the cells' donors*.

**Output**

- *drivers*: strongest first. ``effect`` is the difference in activity. Of two groups, ``value`` is the one in which
  the regulator is more active. Where a condition moves most genes, even random regulons get a small ``q_value``;
  ``specific_q_value`` also asks that the targets move more than random genes do.
- *heat map*: the strongest regulators' activity in each sample.
- *summary*: what was read, matched and found.
    ]]></help>
    <expand macro="citations"/>
</tool>
