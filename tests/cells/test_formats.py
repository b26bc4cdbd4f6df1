import gzip

import numpy as np
import pandas as pd
import pytest
from scipy import io, sparse

import localgrn as lg
from localgrn.io.expression.matrix import from_frame

anndata, h5py = pytest.importorskip("anndata"), pytest.importorskip("h5py")

COUNTS = np.array([[1, 0, 2], [0, 3, 0], [4, 0, 0], [90, 80, 70]])
IDS, SYMBOLS = ["E1", "E2", "E3", "AB1"], ["CD3D", "SPI1", "CD3D", "CD3"]
KINDS, BARCODES = ["Gene Expression"] * 3 + ["Antibody Capture"], ["AAAC-1", "AAAG-1", "AAAT-1"]
WANTED = pd.DataFrame(COUNTS[:3].T.astype(float), BARCODES, ["CD3D", "SPI1", "CD3D-1"])


def write_tenx(folder, start="", values=COUNTS, pack=True):
    folder.mkdir(parents=True, exist_ok=True)
    io.mmwrite(folder / f"{start}matrix.mtx", sparse.coo_array(values))
    (folder / f"{start}features.tsv").write_text(
        "\n".join(map("\t".join, zip(IDS, SYMBOLS, KINDS, strict=True)))
    )
    (folder / f"{start}barcodes.tsv").write_text("\n".join(BARCODES) + "\n")
    for path in list(folder.glob(f"{start}*.[mt][ts][xv]")) * pack:
        path.with_name(path.name + ".gz").write_bytes(gzip.compress(path.read_bytes()))
        path.unlink()
    return folder


def test_a_tenx_folder_by_any_of_its_names(tmp_path):
    folder = write_tenx(tmp_path / "outs/filtered_feature_bc_matrix")
    write_tenx(tmp_path / "outs/raw_feature_bc_matrix", values=2 * COUNTS)
    for source in (folder, folder / "matrix.mtx.gz", folder.parent, tmp_path):
        pd.testing.assert_frame_equal(found := lg.read_expression(source), WANTED)
    assert "1 Antibody Capture" in " ".join(from_frame(found).notes)
    by_id = lg.read_expression(folder, id_column="gene_ids")
    assert list(by_id) == IDS[:3]
    assert from_frame(by_id).symbols["E2"] == "SPI1"


def test_downloads_from_geo_and_cells_in_rows(tmp_path):
    write_tenx(tmp_path, "GSM1_", 2 * COUNTS)
    write_tenx(tmp_path, "GSM2_", COUNTS.T, pack=False)
    pd.testing.assert_frame_equal(lg.read_expression(tmp_path / "GSM2_matrix.mtx"), WANTED)
    with pytest.raises(lg.InputError, match=r"several matrices: GSM1_matrix\.mtx\.gz, GSM2"):
        lg.read_expression(tmp_path)


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        ("barcodes.tsv", None, "no barcodes.tsv beside it"),
        ("barcodes.tsv", "A\n", "4 x 3, but features.tsv has 4 lines and barcodes.tsv 1"),
        ("matrix.mtx", "%%MatrixMarket matrix coordinate integer general\n4 3 5\n1 1 1\n", "cut short"),
        ("matrix.mtx", "%%MatrixMarket matrix coordinate integer general\n4 3 1\n9 1 1\n", "damaged"),
        ("matrix.mtx", "%%MatrixMarket matrix coordinate integer general\n", "damaged"),
        ("matrix.mtx", "%%MatrixMarket matrix coordinate integer general\n4 7000000 1\n", "past the limits"),
    ],
)
def test_a_broken_folder_is_named(tmp_path, name, content, said):
    path = write_tenx(tmp_path, pack=False) / name
    path.unlink() if content is None else path.write_text(content)
    with pytest.raises(lg.InputError, match=said):
        lg.read_expression(tmp_path)


@pytest.mark.parametrize("version", [2, 3])
def test_cell_rangers_hdf5(tmp_path, version):
    values = sparse.csc_array(COUNTS[: version + 1])
    texts = {"features/id": IDS, "features/name": SYMBOLS, "features/feature_type": KINDS}
    texts = texts if version == 3 else {"genes": IDS[:3], "gene_names": SYMBOLS[:3]}
    with h5py.File(tmp_path / "cells.h5", "w") as file:
        group = file.create_group("matrix" if version == 3 else "GRCh38")
        group.update({name: getattr(values, name) for name in ("data", "indices", "indptr", "shape")})
        group.update({name: np.array(cells, "S") for name, cells in (texts | {"barcodes": BARCODES}).items()})
    pd.testing.assert_frame_equal(lg.read_expression(tmp_path / "cells.h5"), WANTED)


def test_loom_with_its_layers_and_cell_attributes(tmp_path):
    with h5py.File(path := tmp_path / "cells.loom", "w") as file:
        file.update(
            {"matrix": COUNTS[:3], "layers/spliced": 2 * COUNTS[:3], "col_attrs/umap": np.zeros((3, 2))}
        )
        file.update({"row_attrs/Gene": SYMBOLS[:3], "row_attrs/Accession": IDS[:3]})
        file.update({"col_attrs/CellID": BARCODES, "col_attrs/type": ["B", "T", "T"]})
    pd.testing.assert_frame_equal(found := lg.read_expression(path), WANTED)
    assert from_frame(found).sheet.to_dict("list") == {"type": ["B", "T", "T"]}
    assert lg.read_expression(path, layer="spliced", id_column="Accession")["E3"].tolist() == [8, 0, 0]


@pytest.mark.parametrize("stored", [False, True])
def test_an_anndatas_raw_counts_are_picked(tmp_path, stored):
    counts, logs = sparse.csr_matrix(COUNTS.T), np.log1p(COUNTS.T)

    def read(data, **options):
        data.write_h5ad(tmp_path / "cells.h5ad")
        found = lg.read_expression(tmp_path / "cells.h5ad" if stored else data, **options)
        return found.to_numpy().tolist(), " ".join(from_frame(found).notes)

    layered = anndata.AnnData(logs, layers={"spliced": 2 * counts, "counts": counts})
    values, said = read(layered)
    assert (values, said[:29]) == (COUNTS.T.tolist(), "Read the raw counts in counts")
    assert read(layered, layer="X")[0] == logs.tolist()
    for raw, expected in ((counts, COUNTS.T), (logs, logs)):
        scaled = anndata.AnnData((logs - 1)[:, :2])
        scaled.raw = anndata.AnnData(raw)
        assert read(scaled)[0] == expected.tolist()


def test_the_made_up_files(shared):
    for name in ("tenx_folder/filtered_feature_bc_matrix", "loom/cells.loom"):
        assert "Read 60 genes and 150" in lg.infer(shared / "inputs/made_up" / name, progress=False).summary
