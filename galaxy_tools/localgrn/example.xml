<tool id="localgrn_example" name="Get example data" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>from the studies in localgrn's manual</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="edam" operation="operation_2422"/>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
@EXAMPLE_LINKS@
XDG_CACHE_HOME="\$PWD/.cache" localgrn example --output study @EXAMPLE_ARGUMENTS@ > '$summary'
@NAME_COLUMNS@
    known=study/known.tsv
    samples=study/samples.tsv
    expression=study/expression.tsv
#if $name == 'ecoli'
    operons=study/operons.tsv
#end if
    ]]></command>
    <inputs>
        <expand macro="example_inputs"/>
    </inputs>
    <outputs>
        <data name="summary" format="txt" label="${name}: about"/>
        <data name="genome" format="fasta" from_work_dir="study/genome.fasta" label="${name}: genome">
            <filter>name == 'ecoli'</filter>
        </data>
        <data name="gff" format="gff3" from_work_dir="study/genome.gff3" label="${name}: genes">
            <filter>name == 'ecoli'</filter>
        </data>
        <data name="operons" format="tabular" from_work_dir="study/operons.tsv" label="${name}: operons">
            <filter>name == 'ecoli'</filter>
        </data>
        <data name="known" format="tabular" from_work_dir="study/known.tsv" label="${name}: known edges"/>
        <data name="regulators" format="txt" from_work_dir="study/regulators.txt" label="${name}: regulators"/>
        <data name="samples" format="tabular" from_work_dir="study/samples.tsv" label="${name}: sample sheet"/>
        <data name="expression" format="tabular" from_work_dir="study/expression.tsv" label="${name}: expression"/>
    </outputs>
    <tests>
        <test expect_failure="true" expect_exit_code="2">
            <param name="name" value="ecoli"/>
            <section name="advanced">
                <param name="data">
                    <collection type="list">
                        <element name="log_tpm.csv" value="expression.csv" ftype="csv"/>
                    </collection>
                </param>
            </section>
            <assert_stderr>
                <has_text text="log_tpm.csv is not the published file"/>
            </assert_stderr>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Downloads a public study from pinned addresses, and checks each file's SHA-256. The job needs a network, unless you
give the published files under *Advanced*.

**Output**

The *expression* table with genes in rows, a *sample sheet*, the *regulators* and *known edges*. *about* says whom to cite.

Try the workflow *What differs between two groups* on the leukaemia study, with the column ``lineage``.
    ]]></help>
    <expand macro="citations"/>
</tool>
