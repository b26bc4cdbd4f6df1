"""The example studies, from stand-ins for their published files that are served on loopback."""

import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
from click.testing import CliRunner

import localgrn as lg
from localgrn.api.verb import VERBS
from localgrn.cli.app import app
from localgrn.datasets import examples
from localgrn.datasets.downloads import Source
from localgrn.io.ownership import checksum

ECOLI = {
    "log_tpm.csv": ",s1,s2\nb1,1.23456,2\nb2,3,4\nb3,5,6\nb4,7,8\n",
    "sample_table.csv": "Sample ID,condition\ns2,heat\ns1,control\n",
    "gene_table.csv": ",gene_name,operon\nb1,lexA,one\nb2,hns,two\nb3,ins,two\nb4,ins,\n",
    "trn.csv": "regulator,gene_id,effect\nFMN,b1,-\nh-NS;lexA,b3,+\nlexA,b1,-\nlexA,b2,?\n",
    "genome.fasta": ">chr\nACGT\n",
    "genome.gff3": "##gff-version 3\n",
}


@pytest.fixture
def served(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(examples, "cache", lambda name: tmp_path / "cache")
    (folder := tmp_path / "served").mkdir()
    for name, text in ECOLI.items():
        (folder / name).write_text(text)
    recipe = examples.RECIPES["ecoli"]
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        checksums = {name: checksum(folder / name) for name in recipe.sources[0].checksums}
        source = Source(f"http://127.0.0.1:{server.server_port}/", checksums)
        monkeypatch.setitem(examples.RECIPES, "ecoli", recipe._replace(sources=(source,)))
        yield folder
        server.shutdown()


def test_a_study_comes_once_and_is_put_in_order(served, tmp_path):
    assert CliRunner().invoke(app, ["example", "ecoli", "-o", str(out := tmp_path / "out")]).exit_code == 0
    assert (out / "genome.fasta").read_text() == ECOLI["genome.fasta"]
    served.rename(tmp_path / "gone")
    study = lg.example("ecoli")
    assert study.expression.loc["s1"].to_dict() == {"lexA": 1.235, "hns": 3, "b3": 5, "b4": 7}
    assert study.samples["condition"].tolist() == ["control", "heat"]
    assert study.known.to_numpy().tolist() == [["hns", "b3", 1], ["lexA", "b3", 1], ["lexA", "hns", 0]]
    assert (out / "regulators.txt").read_text().split() == study.regulators == ["hns", "lexA"]


def test_a_changed_or_missing_file_is_refused(served):
    assert len(lg.example("ecoli", data=served).known) == 3
    (served / "trn.csv").write_text("something else")
    with pytest.raises(lg.InputError, match=r"(?s)trn\.csv.*SHA256.*data="):
        lg.example("ecoli")
    with pytest.raises(lg.InputError, match=r"trn\.csv is not the published file"):
        lg.example("ecoli", data=served)
    (served / "trn.csv").unlink()
    with pytest.raises(lg.InputError, match=r"holds no trn\.csv\. Add it from http"):
        lg.example("ecoli", data=served)


def test_every_study_that_is_offered_has_a_recipe():
    assert list(VERBS["example"].options["name"].choices) == list(examples.RECIPES)
