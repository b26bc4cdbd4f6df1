"""The files of a simulated or a public study."""

from functools import partial

import pandas as pd

from localgrn.io.export.text import write_table
from localgrn.io.files import Writers


def study_files(
    expression: pd.DataFrame, samples: pd.DataFrame, regulators: list[str], **more: pd.DataFrame
) -> Writers:
    """Writers of expression.tsv (genes in rows), samples.tsv, regulators.txt, and a file for each further table."""
    tables = {
        "expression": expression.T.rename_axis("gene").reset_index(),
        "samples": samples.reset_index(),
        **more,
    }
    return {
        **{f"{name}.tsv": partial(write_table, table, exact=True) for name, table in tables.items()},
        "regulators.txt": partial(write_table, pd.DataFrame({"gene": regulators}), header=False),
    }
