import pandas as pd
import pytest
from click.testing import CliRunner

from localgrn import InputError, simulate
from localgrn.api.benchmark import dream4
from localgrn.cli.app import benchmark
from localgrn.methods.rbridge.caller import set_r_caller


def test_the_command_writes_its_tables_and_names_what_it_skipped(tmp_path, request):
    made = simulate(20, 60)
    made.expression.to_csv(tmp_path / "insilico_size100_2_knockouts.tsv", sep="\t", index=False)
    gold = made.truth[["regulator", "target"]].assign(edge=1)
    gold.to_csv(tmp_path / "DREAM4_GoldStandard_InSilico_Size100_2.tsv", sep="\t", index=False, header=False)
    set_r_caller(lambda function, arguments: {"error": "absent"})
    request.addfinalizer(lambda: set_r_caller(None))
    out = tmp_path / "out"
    options = ["--methods", "simone,pearson,regnet-paper", "--kinds", "knockouts", "--networks", "2"]
    done = CliRunner().invoke(
        benchmark, ["dream4", "--data", str(tmp_path), "-o", str(out), *options], catch_exceptions=False
    )
    runs = pd.read_csv(out / "runs.tsv", sep="\t")
    assert runs.method.tolist() == ["regnet-paper", "pearson"]
    assert (runs.average_precision > 2 * runs.chance).all()
    assert (
        "Skipped (see skipped.tsv): simone" in done.output
        and "install.packages" in (out / "skipped.tsv").read_text()
    )
    assert all((out / name).read_bytes().startswith(b"\x89PNG") for name in ("accuracy.png", "time.png"))


def test_pearson_has_its_known_figures_on_the_real_sets(shared):
    summary = dream4(shared / "data/dream4", methods=["pearson"]).summary.set_index("kind")
    expected = {"multifactorial": 0.266, "knockouts": 0.187, "knockdowns": 0.114}
    assert summary.average_precision["timeseries"] == pytest.approx(0.148, abs=5e-3)
    assert summary.average_precision.drop("timeseries").to_dict() == pytest.approx(expected, abs=1e-3)
    assert summary.directed_average_precision["multifactorial"] == pytest.approx(0.143, abs=5e-4)


def test_an_unknown_method_is_refused_before_any_download():
    with pytest.raises(InputError, match=r"methods= must be one of .*'deal'"):
        dream4(methods=["deal"])
