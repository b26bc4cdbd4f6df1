import numpy as np
import pytest

import localgrn as lg


@pytest.mark.parametrize(("method", "least"), [("dbomm", 0.28), ("regnet", 0.20)])
def test_undirected_average_precision_on_dream4(shared, method, least):
    folder, precisions = shared / "data/dream4/size100_multifactorial", []
    for net in range(1, 6):
        network = getattr(lg, method)(
            folder / f"insilico_size100_{net}_multifactorial.tsv", keep_all=True, progress=False
        )
        truth = folder / f"DREAM4_GoldStandard_InSilico_Size100_multifactorial_{net}.tsv"
        precisions.append(lg.evaluate(network, truth, directed=False).average_precision)
    assert np.mean(precisions) >= least


@pytest.mark.parametrize(("with_regulators", "least"), [(True, 0.84), (False, 0.76)])
def test_infer_on_simulations(with_regulators, least):
    """Each floor is about 5% under the measured mean, and far above Pearson's."""
    ours, pearson = [], []
    for seed in range(40, 44):
        made = lg.simulate(100, 100, conditional=0.1, seed=seed)
        options = {
            "regulators": made.regulators if with_regulators else None,
            "keep_all": True,
            "progress": False,
        }
        networks = lg.infer(made.expression, **options), lg.baseline(made.expression, "pearson", **options)
        for found, network in zip((ours, pearson), networks, strict=True):
            found.append(lg.evaluate(network, made.truth, directed=True).average_precision)
    assert np.mean(ours) >= max(least, 1.2 * np.mean(pearson))


def test_the_default_network_on_dream4(shared):
    folder, precisions, f1s = shared / "data/dream4/size100_multifactorial", [], []
    for net in range(1, 6):
        network = lg.infer(folder / f"insilico_size100_{net}_multifactorial.tsv", progress=False)
        truth = folder / f"DREAM4_GoldStandard_InSilico_Size100_multifactorial_{net}.tsv"
        precisions.append(lg.evaluate(network, truth, directed=False).precision)
        judged = lg.evaluate(network, truth)
        f1s.append(2 / (1 / judged.precision + 1 / judged.recall))
    assert np.mean(precisions) >= 0.7
    assert np.mean(f1s) >= 0.27


def test_named_knockouts_give_edges_on_dream4(shared):
    folder = shared / "data/dream4/size100"
    x = lg.read_expression(folder / "insilico_size100_3_knockouts.tsv", genes_in="columns")
    network = lg.infer(x, samples={"knockout": list(x.columns)}, progress=False)
    judged = lg.evaluate(network, folder / "DREAM4_GoldStandard_InSilico_Size100_3.tsv")
    assert judged.n_edges > 30
    assert judged.precision > 0.6
