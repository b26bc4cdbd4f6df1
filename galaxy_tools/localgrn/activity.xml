<tool id="localgrn_activity" name="Activity" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>(localgrn)</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="edam"/>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
@ACTIVITY_LINKS@
localgrn activity --output output @ACTIVITY_ARGUMENTS@ > '$summary'
    ]]></command>
    <inputs>
        <expand macro="activity_inputs"/>
    </inputs>
    <outputs>
        <expand macro="summary"/>
        <data name="table" format="tabular" from_work_dir="output" label="${tool.name} on ${on_string}: table"/>
    </outputs>
    <help><![CDATA[
**What it does**

Estimate each regulator's activity in each sample, from the levels of its targets.

Activity is high where a regulator's activated targets are up and its repressed ones down. It is relative to the
other samples: each regulator has mean 0, and one with random targets would have a spread near 1.
    ]]></help>
    <expand macro="citations"/>
</tool>
