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
