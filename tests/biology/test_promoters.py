import re

import numpy as np
import pandas as pd
import pytest

from localgrn import InputError
from localgrn.api.biology import promoters

BASES = "".join(np.random.default_rng(0).choice(list("ACGT"), 1000))
GENES = {
    "first": (6, 50, "+"),
    "a": (101, 150, "+"),
    "b": (161, 200, "+"),
    "c": (301, 350, "-"),
    "d": (361, 400, "-"),
    "last": (951, 997, "+"),
}


def reverse(bases):
    return bases[::-1].translate(str.maketrans("ACGT", "TGCA"))


@pytest.fixture
def find(tmp_path, network_of):
    def run(targets, *, circular=False, fasta=None, sources=("R",), **options):
        gff = ["##gff-version 3", f"chr\t.\tregion\t1\t1000\t.\t+\t.\tIs_circular={str(circular).lower()}"]
        for name, (start, end, strand) in GENES.items():
            gff.append(
                f"chr\t.\tgene\t{start}\t{end}\t.\t{strand}\t.\tID=gene-{name};Name={name};locus_tag=t%2C{name}"
            )
            gff.append(f"chr\t.\tCDS\t{start + 3}\t{end}\t.\t{strand}\t0\tParent=gene-{name};Name={name}")
        (tmp_path / "genes.gff").write_text("\n".join([*gff, "##FASTA", ">chr", "ACGT"]))
        wrapped = "\r\n".join(re.findall(".{1,60}", BASES.lower()))
        (tmp_path / "genome.fa").write_text(fasta or f">other\nACGT\n>chr a circle\n{wrapped}\n")
        network = network_of([(source, gene) for source in sources for gene in targets], directed=True)
        return promoters(
            network,
            tmp_path / "genome.fa",
            tmp_path / "genes.gff",
            **{"length": 20, "min_operons": 1} | options,
        )

    return run


def test_sequences_lie_just_before_the_gene_on_its_strand(find):
    found = find(["a", "t,c", "first", "unknown"])
    assert (
        found.fasta("R")
        == f">a chr:81-100(+)\n{BASES[80:100]}\n>t_c chr:351-370(-)\n{reverse(BASES[350:370])}\n"
    )
    assert "unknown" in found.notes[1] and "first" in found.notes[2]


def test_a_circular_genome_wraps(find):
    row = find(["first"], circular=True).table.iloc[0]
    assert (row.sequence, row.start, row.end) == (BASES[-15:] + BASES[:5], 986, 5)


def test_an_operon_gives_the_promoter_of_its_first_gene_once(find):
    operons = pd.DataFrame(
        {"gene": ["a", "b", "c", "d", "first", "last"], "operon": ["ab", "ab", "dc", "dc", "o", "o"]}
    )
    table = find(["b", "a", "c", "first"], operons=operons, circular=True).table
    assert table.targets.tolist() == ["b, a", "c", "first"]
    assert table.sequence.tolist() == [BASES[80:100], reverse(BASES[400:420]), BASES[930:950]]
    assert find(["a", "b", "c"], operons=operons, min_operons=3).table.empty
    assert find(["c", "a", "b"], operons=operons, max_operons=1).table.operon.tolist() == ["dc"]


def test_files_stay_in_the_folder_and_only_our_own_are_replaced(find, tmp_path):
    folder = tmp_path / "out"
    find(["a"], sources=["../up", "lexA", "LexA"]).save(folder)
    assert {path.name for path in folder.glob("*.fasta")} == {"_._up.fasta", "LexA.fasta", "lexA~2.fasta"}
    (folder / "mine.fasta").write_text(">x\n")
    with pytest.raises(InputError, match="force="):
        find(["a"]).save(folder)
    find(["a"]).save(folder, force=True)
    assert {path.name for path in folder.glob("*.fasta")} == {"R.fasta", "mine.fasta"}


@pytest.mark.parametrize(
    ("fasta", "message"),
    [
        (">1\nACGT\n", "lie on chr"),
        (">chr\nACGT\n", "has 4 bases"),
        ("ACGT", "not FASTA"),
        (">chr\n" + "E" * 999, "not DNA"),
    ],
)
def test_a_wrong_genome_is_named(find, fasta, message):
    with pytest.raises(InputError, match=message):
        find(["a"], fasta=fasta)


def test_foreign_ids_are_named(find):
    with pytest.raises(InputError, match="same kind of id"):
        find(["ENSG1"])


def test_known_lexa_targets_carry_the_sos_box(shared, network_of):
    folder = shared / "data/ecoli_precise"
    targets = ["recA", "sulA", "umuC", "recN", "uvrB", "dinB", "ruvB", "yebG"]
    network = network_of([("lexA", gene) for gene in targets], directed=True)
    table = promoters(
        network, folder / "genome.fasta.gz", folder / "genome.gff3.gz", operons=folder / "genes.tsv"
    ).table
    assert table.sequence.str.len().tolist() == [150] * 8
    assert table.sequence.str.contains("CTG.{10}CAG|CTG.{10}CAA|TTG.{10}CAG").all()


@pytest.mark.parametrize("parts", [[(951, 1000), (1, 40)], [(1, 40), (951, 1000)], [(951, 1040)]])
@pytest.mark.parametrize(("strand", "expected"), [("+", BASES[930:950]), ("-", reverse(BASES[40:60]))])
def test_a_gene_across_the_origin_has_its_promoter_before_its_start(
    tmp_path, network_of, parts, strand, expected
):
    lines = ["chr\t.\tregion\t1\t1000\t.\t+\t.\tIs_circular=true"]
    lines += [f"chr\t.\tgene\t{start}\t{end}\t.\t{strand}\t.\tID=a" for start, end in parts]
    (gff := tmp_path / "genes.gff").write_text("\n".join(lines))
    (genome := tmp_path / "genome.fa").write_text(f">chr\n{BASES}\n")
    found = promoters(network_of([("R", "a")], directed=True), genome, gff, length=20, min_operons=1)
    assert found.table.sequence.tolist() == [expected]


def test_an_edited_file_of_an_earlier_run_stays(find, tmp_path):
    find(["a"], sources=["old", "edited"]).save(folder := tmp_path / "out")
    (folder / "edited.fasta").write_text(">mine\n")
    find(["a"]).save(folder, force=True)
    assert {path.name for path in folder.glob("*.fasta")} == {"R.fasta", "edited.fasta"}
    (folder / ".localgrn.json").unlink()
    find(["a"], sources=["new"]).save(folder, force=True)
    assert {path.name for path in folder.glob("*.fasta")} == {"new.fasta", "edited.fasta"}
