"""Chooses between one tree for each gene and many."""

from localgrn.errors import InputError
from localgrn.expression.dataset import Dataset
from localgrn.methods.base import Method
from localgrn.methods.regnet.method import Regnet


def build(data: Dataset, theta: float | None, rounds: int | None, paper: bool, seed: int) -> Method:
    if rounds is None:
        return Regnet(data, theta, paper)
    if paper:
        raise InputError("The paper grows one tree for each gene. Give either rounds or paper, not both.")
    from localgrn.methods.regnet.repeated import RepeatedRegnet

    return RepeatedRegnet(data, theta, rounds, seed)
