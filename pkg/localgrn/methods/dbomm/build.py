"""Chooses between the default DBoMM and the published one."""

from localgrn.expression.dataset import Dataset
from localgrn.methods.base import Method


def build(data: Dataset, score: str, paper: bool, seed: int) -> Method:
    if paper:
        from localgrn.methods.dbomm.published import PublishedDbomm

        return PublishedDbomm(data, score, seed)
    from localgrn.methods.dbomm.regularised import Dbomm

    return Dbomm(data, score)
