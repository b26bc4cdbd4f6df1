"""Gene lists, sample sheets and edge lists."""

import os
from collections.abc import Sequence
from typing import Any

import pandas as pd

from localgrn.files import PathLike


def read_text_table(path: PathLike) -> pd.DataFrame:
    """Read a small table as text cells. The first row is the header."""
    return pd.read_csv(path, sep="\t", dtype=str, keep_default_na=False)


def read_gene_list(source: Any) -> list[str]:
    """Read gene ids."""
    if isinstance(source, str | os.PathLike):
        source = pd.read_csv(source, sep="\t", dtype=str, keep_default_na=False, header=None)[0]
    return list(dict.fromkeys(map(str, source)))


def read_sample_sheet(source: Any) -> pd.DataFrame:
    """Read a frame indexed by sample."""
    sheet = source if isinstance(source, pd.DataFrame) else pd.read_csv(source, sep="\t", index_col=0)
    return sheet.set_axis(sheet.index.map(str))


def align_sheet(source: Any, sample_ids: Sequence[str]) -> pd.DataFrame:
    """Give the sheet's rows in the order of `sample_ids`."""
    sheet = read_sample_sheet(source)
    return sheet.loc[list(sample_ids)] if sample_ids[0] in sheet.index else sheet.set_axis(list(sample_ids))


def read_edges(source: Any) -> pd.DataFrame:
    """Read an edge list as source, target and perhaps score."""
    table = source
    if not isinstance(source, pd.DataFrame):
        table = pd.read_csv(source, sep="\t", dtype=str, keep_default_na=False, header=None)
        table = table[1:] if table.iloc[0, 0] in ("source", "regulator", "TF", "Gene1") else table
    edges = pd.DataFrame({"source": table.iloc[:, 0].astype(str), "target": table.iloc[:, 1].astype(str)})
    if table.shape[1] > 2 and (score := pd.to_numeric(table.iloc[:, 2], errors="coerce")).notna().all():
        edges["score"] = score.astype(float)
    return edges.reset_index(drop=True)
