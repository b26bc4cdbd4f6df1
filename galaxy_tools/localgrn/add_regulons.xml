<tool id="localgrn_add_regulons" name="Add regulons" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>(localgrn)</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="edam"/>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
@ADD_REGULONS_LINKS@
localgrn add-regulons --output output @ADD_REGULONS_ARGUMENTS@ > '$summary'
    ]]></command>
    <inputs>
        <expand macro="add_regulons_inputs"/>
    </inputs>
    <outputs>
        <expand macro="summary"/>
        <data name="table" format="tabular" from_work_dir="output" label="${tool.name} on ${on_string}: table"/>
    </outputs>
    <help><![CDATA[
**What it does**

Put a network's edges, its regulons and each cell's activity into the cells' own object.

An AnnData is changed in place: `obs` gains a column such as "Regulon(SPI1)" for each regulator, and the rest goes
to `obsm`, `varp` and `uns`. Any other input makes a new one. R gives its Seurat or SingleCellExperiment back.
    ]]></help>
    <expand macro="citations"/>
</tool>
