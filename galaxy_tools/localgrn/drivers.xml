<tool id="localgrn_drivers" name="Drivers" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>(localgrn)</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="edam"/>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
@DRIVERS_LINKS@
localgrn drivers --output output @DRIVERS_ARGUMENTS@ > '$summary'
    ]]></command>
    <inputs>
        <expand macro="drivers_inputs"/>
    </inputs>
    <outputs>
        <expand macro="summary"/>
        <data name="table" format="tabular" from_work_dir="output" label="${tool.name} on ${on_string}: table"/>
    </outputs>
    <help><![CDATA[
**What it does**

Find the regulators whose activity goes with a column of the sample sheet.

Each group is set against all other samples, and an amount gets a slope. Activities are estimated without that
column, so regulons that were learnt from the same samples may be used.
    ]]></help>
    <expand macro="citations"/>
</tool>
