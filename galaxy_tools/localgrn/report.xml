<tool id="localgrn_report" name="Write a report" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>with its drivers and module traits tested (localgrn)</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="edam" operation="operation_3927"/>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
@REPORT_LINKS@
localgrn report --output report.html @REPORT_ARGUMENTS@
    ]]></command>
    <inputs>
        <expand macro="report_inputs"/>
    </inputs>
    <outputs>
        <data name="report" format="html" from_work_dir="report.html" label="${tool.name} on ${on_string}: report"/>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <param name="network" value="network.npz" ftype="npz"/>
            <param name="title" value="Heat &amp; $(id) α"/>
            <output name="report" ftype="html">
                <assert_contents>
                    <has_text text="&lt;title&gt;Heat &amp;amp; $(id) α"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Writes the page in which you can look up any gene or edge of a *network*. Unlike the report that comes with a run, it also
tests the regulators' activities and the modules against each column of the sample sheet.

**Output**

One HTML file that works offline. Galaxy displays it only if its administrator allows HTML from this tool, and it can always
be downloaded. It holds your expression levels and sample sheet, so share it as you would those.
    ]]></help>
    <expand macro="citations"/>
</tool>
