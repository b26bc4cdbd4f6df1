import numpy as np
import pytest

from localgrn import read_expression
from localgrn.core.errors import InputError
from localgrn.io.edge_lists import read_edges
from made_up import prepare

READINGS = {
    "GSE42872_series_matrix.txt.gz": (33297, 6, "7892501", "GSM1052615", 7.24559),
    "featurecounts_yeast.txt": (300, 24, "YDL246C", "alignment/WT_1A.sorted.bam", 10),
    "all_aml_train.gct": (300, 38, "AFFX-BioB-5_at", "ALL_19769_B-cell", -214),
    "p100_v13.gct": (96, 96, "10011_DYRK_Y321_IYQY[+80]IQSR", "PM7-27493-001A01-3", 0.918157217057044),
    "write_table_dream4.tsv": (100, 421, "G1", "wt", 0.1399892),
    "write_table_trfs.txt": (292, 24, "mature-mt_tRNA-Ala-TGC", "Reads.1", 141),
    "leukemia_duplicates.txt": (258, 48, "MAPK3", "ALL_1", 1633.6),
    "cyano_result.cdt": (90, 5, "sll1578", "0", 0),
    "decimal_comma.csv2": (300, 15, "216705_s_at", "GSM26878.CEL", 6.34749299732666),
    "gene_expression.xlsx": (461, 48, "FGB", "CT_18", 13.9764321259171),
}


@pytest.mark.parametrize("name", READINGS)
def test_files_as_users_bring_them(shared, name):
    x = read_expression(shared / "inputs" / name, duplicates="first" if "duplicates" in name else None)
    assert (x.shape[1], x.shape[0], x.columns[0], x.index[0], x.iloc[0, 0]) == READINGS[name]


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("GSE99709_series_matrix.txt.gz", "RNA-Seq-counts"),
        ("htseq_counts.tsv", "one sample"),
        ("star_ReadsPerGene.out.tab", "one sample"),
        ("leukemia_duplicates.txt", "CXCR5.*id_column='NAME'"),
    ],
)
def test_files_that_give_no_network(shared, name, cause):
    with pytest.raises(InputError, match=cause):
        read_expression(shared / "inputs" / name)


@pytest.mark.parametrize(
    ("name", "shape"),
    [
        ("ecoli_m3d/expression.tsv.xz", (524, 1146)),
        ("ecoli_precise/expression.tsv.xz", (278, 3923)),
        ("yeast/tavazoie_expression.tsv", (17, 2884)),
        ("yeast/yeast_tavazoie.txt", (17, 2884)),
        ("yeast/spellman_expression.tsv.xz", (77, 6178)),
        ("syntren/c3net400/expression.tsv.xz", (800, 400)),
        ("syntren/syntren300/expression.tsv.xz", (800, 300)),
        ("syntren/minet_syn50/expression.tsv", (100, 50)),
        ("dream4/size10/insilico_size10_1_timeseries.tsv", (105, 10)),
        ("dream4/size100/insilico_size100_2_knockouts.tsv", (100, 100)),
    ],
)
def test_benchmark_sets_are_read_and_left_alone(shared, name, shape):
    x = read_expression(shared / "data" / name)
    data = prepare(x, keep_order=True)
    assert x.shape == shape
    clear = (x[data.genes] == 0).mean().to_numpy() < 0.1  # A gene that is often off gets a common floor.
    assert clear.mean() > 0.8
    np.testing.assert_array_equal(data.values[clear], x[data.genes].T[clear])


def test_sheet_and_truth_of_a_benchmark_set(shared):
    folder = shared / "data" / "ecoli_precise"
    data = prepare(folder / "expression.tsv.xz", samples=folder / "samples.tsv", keep_order=True)
    assert data.sheet["sample"].iloc[2] == "fur__wt_dpd__1"
    assert read_edges(folder / "truth.tsv").shape == (7961, 2)
