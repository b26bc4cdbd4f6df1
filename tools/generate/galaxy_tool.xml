<tool id="localgrn_%tool%" name="%name%" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>(localgrn)</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="edam"/>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
@%TOOL%_LINKS@
localgrn %command% @%TOOL%_ARGUMENTS@ > '$summary'
    ]]></command>
    <inputs>
        <expand macro="%tool%_inputs"/>
    </inputs>
    <outputs>
        %outputs%
    </outputs>
    <help><![CDATA[
**What it does**

%about%
    ]]></help>
    <expand macro="citations"/>
</tool>
