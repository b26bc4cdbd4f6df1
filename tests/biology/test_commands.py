import pandas as pd
import pytest
from click.testing import CliRunner

import localgrn as lg
from localgrn import simulate
from localgrn.cli.app import app


@pytest.fixture
def made(tmp_path, monkeypatch):
    """Six regulators with their own targets, and the network saved as `out`."""
    monkeypatch.chdir(tmp_path)
    made = simulate(40, 150, n_regulators=6, in_degree=1, hubs=False)
    lg.baseline(made.expression, "pearson", regulators=made.regulators, fdr=0.01, progress=False).save("out")
    return made


def run(line):
    done = CliRunner().invoke(app, line.split(), catch_exceptions=False)
    assert done.exit_code == 0, done.output


def test_modules_then_enrichment_find_the_true_regulons(made):
    made.truth[["target", "regulator"]].to_csv("terms.tsv", sep="\t", index=False)
    run("modules out -o m --method hierarchical")
    run("enrich out --annotations terms.tsv --modules m/genes.tsv -o saved.tsv")
    run("enrich out --annotations terms.tsv --groups hierarchical -o fresh.tsv")
    saved, fresh = (pd.read_csv(name, sep="\t") for name in ("saved.tsv", "fresh.tsv"))
    pd.testing.assert_frame_equal(saved, fresh)
    assert made.truth.regulator.value_counts().index[0] in set(saved.term[saved.westfall_young < 0.05])


def test_promoters_cover_the_true_targets(made, tmp_path):
    starts = {gene: 100 * i + 51 for i, gene in enumerate(made.expression)}
    (tmp_path / "g.gff").write_text(
        "".join(f"c\t.\tgene\t{s}\t{s + 9}\t.\t+\t.\tID={g}\n" for g, s in starts.items())
    )
    (tmp_path / "g.fa").write_text(">c\n" + "ACGT" * 1000)
    run("promoters out --genome g.fa --gff g.gff --length 10 -o p")
    hub = made.truth.regulator.value_counts().index[0]
    fasta = (tmp_path / f"p/{hub}.fasta").read_text()
    for gene in made.truth.target[made.truth.regulator == hub]:
        assert f">{gene} c:{starts[gene] - 10}-{starts[gene] - 1}(+)\nACGTACGTAC\n" in fasta
