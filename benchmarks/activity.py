"""Activity and drivers against decoupler, which must be installed. See docs/activity.md."""

import time
import warnings

import numpy as np
import pandas as pd
from scipy import sparse
from threadpoolctl import threadpool_limits

import localgrn as lg
from common import ONE_CORE, header, row, run_parts

warnings.simplefilter("ignore")
KNOCKOUTS = {
    "fur__delfur_fe2": "fur__wt_fe",
    "acid__delgadx_ph5": "acid__wt_ph5",
    "acid__delgadw_ph5": "acid__wt_ph5",
    "acid__delgade_ph5": "acid__wt_ph5",
    "oxidative__deloxyr_pq": "oxidative__wt_pq",
    "oxidative__delsoxr_pq": "oxidative__wt_pq",
    "oxidative__delsoxs_pq": "oxidative__wt_pq",
    "nac_ntrc__bw_delnac_csn": "nac_ntrc__wt_csn",
    "nac_ntrc__bw_delnac_cytd": "nac_ntrc__wt_cytd",
    "nac_ntrc__bw_delnac_gln": "nac_ntrc__wt_gln",
    "misc__bw_delcbl": "omics__bw_glc",
    "misc__bw_delfabr": "omics__bw_glc",
    "misc__bw_delfadr": "omics__bw_glc",
    "ompr__bw_delompr_nacl": "ompr__wt_nacl",
    "minspan__bw_delcra_glc": "minspan__wt_glc",
    "minspan__bw_delmntr": "minspan__wt_glc",
    "cra_crp__delcra_ac": "cra_crp__wt_ac",
    "cra_crp__delcra_fru": "cra_crp__wt_fru",
    "cra_crp__delcra_glc": "control__wt_glc",
    "crp__delcrp_fru": "crp__wt_fru",
    "crp__delcrp_glyc": "crp__wt_glyc",
    "crp__delcrp_glc": "control__wt_glc",
    "ica__bw_delpurR_cytd": "ica__cytd_rib",
}
"""Each deletion in PRECISE, with the nearest condition that has the gene."""


def table(path):
    return pd.read_csv(path, sep="\t")


def public(data, name):
    return table(data / name / "expression.tsv.xz"), table(data / name / "samples.tsv")


def for_decoupler(regulons):
    return regulons.set_axis(["source", "target", "weight"], axis=1).drop_duplicates(["source", "target"])


def scores(x, regulons, centred=True):
    """Ours and the peer's. decoupler scores each sample alone, so it is given each gene less its mean."""
    import decoupler

    yield "localgrn", lg.activity(x, regulons)
    x = (x - x.mean() if centred else x).rename(index=str)
    for name in ("ulm", "mlm"):
        try:
            found = getattr(decoupler.mt, name)(
                x[x.any(axis=1)], for_decoupler(regulons), tmin=1, empty=False
            )[0]
        except np.linalg.LinAlgError, AssertionError:  # MLM refuses regulons that others add up to.
            continue
        yield name.upper(), found.reindex(x.index)


def ranked(title, name, changes):
    """`changes` has each experiment's scores, with the regulator that should come first."""
    places = np.array([(found > found[regulator]).sum() / (len(found) - 1) for found, regulator in changes])
    row(title, name, len(places), f"{np.mean(places == 0):.0%}", 1 - places.mean())


def perturbations(data):
    header("Data", "Method", "Experiments", "Ranks first", "Mean AUROC")
    x, sheet = public(data, "yeast_induction")
    for name, found in scores(x, table(data / "yeast_induction/regulons.tsv"), centred=False):
        induced = [(found.iloc[i], factor) for i, factor in enumerate(sheet["perturbed"]) if factor in found]
        ranked("yeast_induction", name, induced)
    x, sheet = public(data, "ecoli_precise")
    known = table(data / "ecoli_precise/trn_original.tsv")
    known = known.assign(
        regulator=known["regulator"].str.lower(), effect=known["effect"].map({"+": 1, "-": -1})
    )
    conditions = sheet["sample"].str.replace(r"__\d+$", "", regex=True).to_numpy()
    for name, found in scores(x, known.dropna().set_axis(["regulator", "target", "sign"], axis=1)):
        means = found.groupby(conditions).mean()
        falls = [
            (means.loc[control] - means.loc[deleted], deleted.partition("del")[2].split("_")[0].lower())
            for deleted, control in KNOCKOUTS.items()
        ]
        ranked("ecoli_precise", name, falls)


def simulation(seed, samples=200, false=0.3, shared=1.0, coupled=0.0, shift=0, genes=1000, regulators=60):
    """Every other regulon shares 60% of its neighbour's targets. `coupled` ties the activities to the shared axes."""
    rng, weights = np.random.default_rng(seed), np.zeros((regulators, genes))
    for each in range(regulators):
        size = int(np.clip(rng.lognormal(3, 0.8), 6, 300))
        weights[each, rng.choice(genes, size, replace=False)] = rng.choice([1, 1, 1, -1], size)
        if each % 2:
            weights[each] = np.where(rng.random(genes) < 0.6, weights[each - 1], weights[each])
    axes = rng.normal(size=(3, samples))
    truth = np.sqrt(1 - coupled) * rng.normal(size=(regulators, samples))
    truth += np.sqrt(coupled / 3) * rng.normal(size=(regulators, 3)) @ axes
    truth[::10, ::2] += shift
    real = weights * (rng.random(weights.shape) > false) * rng.gamma(2, 0.35, weights.shape)
    loadings = shared * rng.normal([0.7, 0, 0], 0.6, (genes, 3))
    x = (real.T @ truth + loadings @ axes + rng.normal(size=(genes, samples))) * rng.lognormal(
        0, 0.4, (genes, 1)
    )
    sources, targets = np.nonzero(weights)
    regulons = pd.DataFrame({"regulator": sources, "target": targets, "sign": weights[sources, targets]})
    regulons = regulons.assign(
        regulator="R" + regulons["regulator"].astype(str), target="G" + regulons["target"].astype(str)
    )
    return pd.DataFrame(x.T).add_prefix("G"), regulons, pd.DataFrame(truth.T).add_prefix("R")


def simulations(_):
    header("Simulation: mean r with the true activity", "localgrn", "ULM", "MLM", "localgrn, no signs given")
    settings = {
        "No false edge, no shared axis": {"false": 0, "shared": 0},
        "30% false edges, three shared axes": {},
        "70% false edges": {"false": 0.7},
        "12 samples": {"samples": 12},
        "Activities follow the shared axes": {"coupled": 0.5},
    }
    for title, setting in settings.items():
        found = []
        for seed in range(100, 105):
            x, regulons, truth = simulation(seed, **setting)
            each = [*dict(scores(x, regulons)).values(), lg.activity(x, regulons.drop(columns="sign"))]
            found.append([one.reset_index(drop=True).corrwith(truth).mean() for one in each])
        row(title, *np.mean(found, axis=0))


def shuffled(title, x, regulons, labels, rounds=100, **options):
    rng, counts = np.random.default_rng(0), []
    for _ in range(rounds):
        sheet = pd.DataFrame({"label": labels(rng)}, x.index)
        counts.append(
            (lg.drivers(x, regulons, samples=sheet, by="label", **options)["q_value"] <= 0.05).sum()
        )
    row(title, f"{np.count_nonzero(counts)} of {rounds}", float(np.mean(counts)))


def drivers(data):
    collectri, (x, sheet) = table(data / "human/collectri.tsv"), public(data, "leukaemia")
    found = lg.drivers(x, collectri, samples=sheet, by="lineage")
    print(found.head(25).to_string(), *found.attrs["notes"], sep="\n")
    header("Random regulons on lineage", "q <= 0.05", "Specific too")
    for seed in range(5):
        mixed = x.set_axis(np.random.default_rng(seed).permutation(x.columns), axis=1)
        found = lg.drivers(mixed, collectri, samples=sheet, by="lineage")
        row(seed, (found["q_value"] <= 0.05).sum(), (found["specific_q_value"] <= 0.05).sum())


def planted(_):
    """Every tenth regulator is `shift` standard deviations higher in half of the samples."""
    header(
        "Planted drivers", "Found", "False share at q <= 0.05", "Found as specific", "False share of those"
    )
    settings = {
        "No false edge": {"samples": 100, "shift": 2, "false": 0},
        "30% false edges": {"samples": 100, "shift": 2},
        "The same, 3 against 3": {"samples": 6, "shift": 8},
    }
    for title, setting in settings.items():
        found = []
        for seed in range(100, 120):
            x, regulons, _ = simulation(seed, **setting)
            found.append(lg.drivers(x, regulons, samples=pd.DataFrame({"half": x.index % 2}), by="half"))
        found = pd.concat(found)
        true = found["regulator"].str.endswith("0")
        passed = [found[q] <= 0.05 for q in ("q_value", "specific_q_value")]
        row(
            title,
            *(f"{share:.0%}" for each in passed for share in (each[true].mean(), 1 - true[each].mean())),
        )


def nulls(data):
    collectri, (x, sheet) = table(data / "human/collectri.tsv"), public(data, "leukaemia")
    learnt = lg.infer(x, regulators=data / "leukaemia/regulators.txt", **ONE_CORE)
    header("Shuffled labels", "Runs with any q <= 0.05", "Mean findings")
    shuffled("leukaemia, lineage, CollecTRI", x, collectri, lambda rng: rng.permutation(sheet["lineage"]))
    shuffled("leukaemia, lineage, own network", x, learnt, lambda rng: rng.permutation(sheet["lineage"]))
    shuffled("leukaemia, age", x, collectri, lambda rng: rng.permutation(sheet["age"]))
    shuffled(
        "leukaemia, mol.biol (74 to 5 samples)", x, collectri, lambda rng: rng.permutation(sheet["mol.biol"])
    )
    rng, sheet = np.random.default_rng(0), pd.DataFrame({"label": list("aaabbb")})
    few = (x.sample(6, random_state=rng, ignore_index=True) for _ in range(100))
    counts = [
        (lg.drivers(each, collectri, samples=sheet, by="label")["q_value"] <= 0.05).sum() for each in few
    ]
    row("leukaemia, any 3 against 3", f"{np.count_nonzero(counts)} of 100", float(np.mean(counts)))
    x, sheet = public(data, "ecoli_precise")
    known, conditions = (
        table(data / "ecoli_precise/truth.tsv"),
        pd.factorize(sheet["project"] + sheet["condition"])[0],
    )
    shuffled("ecoli_precise, 5 samples", x, known, lambda rng: rng.permutation(len(x)) < 5, 40)
    shuffled(
        "ecoli_precise, by condition, replicates unnamed",
        x,
        known,
        lambda rng: rng.choice(list("ab"), 300)[conditions],
        40,
    )


def depth(data):
    """Half of the cells keep 40% of their reads."""
    collectri, (x, _) = table(data / "human/collectri.tsv"), public(data, "pbmc")
    rng = np.random.default_rng(0)
    thin = rng.random(len(x)) < 0.5
    thinned = x.mask(np.broadcast_to(thin[:, None], x.shape), rng.binomial(x, 0.4))
    found = lg.drivers(thinned, collectri, samples=pd.DataFrame({"thin": thin}), by="thin")
    header("Drivers of depth", "Of", "Mean r of a thinned cell's activities with its own")
    before, after = (lg.activity(each, collectri, min_targets=5)[thin] for each in (x, thinned))
    row((found["q_value"] <= 0.05).sum(), len(found), before.corrwith(after).mean())


def cpu_seconds(call, repeats):
    times = []
    for _ in range(repeats):
        start = time.process_time()
        call()
        times.append(time.process_time() - start)
    return min(times)


def speed(data):
    """pbmc's cells, drawn again, and its genes repeated under the names of 6,692 of CollecTRI's targets."""
    import anndata
    import decoupler

    collectri, (x, _) = table(data / "human/collectri.tsv"), public(data, "pbmc")
    genes = collectri["target"].unique()[:6692]
    counts = sparse.csr_matrix(x.to_numpy(np.float32))[:, np.arange(len(genes)) % x.shape[1]]
    logs = sparse.csr_matrix(counts.multiply(1e4 / counts.sum(axis=1))).log1p()
    net = for_decoupler(collectri)
    header("Cells", "Values", "Regulons", "CPU seconds", "ULM", "Ratio")
    for cells, repeats in ((3000, 5), (100_000, 1)):
        for kind, values in (("counts", counts), ("logged", logs)):
            adata = anndata.AnnData(values[np.arange(cells) % len(x)], var=pd.DataFrame(index=genes))
            with threadpool_limits(1):
                ours = cpu_seconds(lambda: lg.activity(adata, collectri, min_targets=5), repeats)  # noqa: B023
                # In one batch, 100,000 cells do not fit in memory.
                peer = cpu_seconds(lambda: decoupler.mt.ulm(adata, net, tmin=5, bsize=10_000), repeats)  # noqa: B023
            row(f"{cells:,}", kind, adata.obsm["score_ulm"].shape[1], ours, peer, f"{peer / ours:.1f}x")


if __name__ == "__main__":
    run_parts(__doc__, perturbations, simulations, drivers, planted, nulls, depth, speed)
