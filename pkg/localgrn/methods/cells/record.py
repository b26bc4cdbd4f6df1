"""The record of `infer` on single cells."""

from dataclasses import replace

from localgrn.core.method import Test
from localgrn.methods.ensemble.record import INFER

INFER_CELLS = replace(
    INFER,
    implementation="cells.method:CellEnsemble",
    score="the geometric mean of how alike the two genes lie along the cells' leading axes, their correlation with "
    "those axes damped, and the variance that the source removes in forward selection, weighted by its success against "
    "the target's other candidates",
    papers=(),
    origin="It worked from the correlations of log-normalised levels among cells of like depth",
    tested="That rate refers to a test of whether two genes correlate at all, by at least 0.05, and says nothing of "
    "whether they do so directly.",
    of_cells=True,
    signed=True,
    noiseless=False,
    test=Test.ADJUSTED_P,
    adjustment="Hochberg",
)
