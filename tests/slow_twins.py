"""Slow, obvious versions of the kernels, written from the methods' descriptions."""

import numpy as np
from scipy import stats


def best_split(x, y, whole_x, whole_y, paper):
    """x is samples x genes. Returns the gene and threshold, or None."""
    n, offers = len(y), []
    for gene in range(x.shape[1]):
        order = np.argsort(x[:, gene], kind="stable")
        values, targets, best = x[order, gene], y[order], None
        for k in range(max(1, n // 5) + 1, n - max(1, n // 5)):
            if values[k] - values[k - 1] >= 1e-10:
                cost = sum(len(side) / n * np.var(side - side[0]) ** 0.2 for side in np.split(targets, [k]))
                if best is None or cost < best[0] * (1 - 1e-11):
                    best = (cost, gene, (values[k - 1] + values[k]) / 2)
        offers += [best] if best else []
    if not offers:
        return None
    if paper:
        holder = offers[0]
        for offer in offers:
            holder = offer if offer[0] < holder[0] - 1e-6 else holder
        return holder[1:]
    tied = [offer for offer in offers if offer[0] <= min(offers)[0] + 1e-9 * np.var(y) ** 0.2]
    return max(tied, key=lambda offer: round(abs(np.corrcoef(whole_x[:, offer[1]], whole_y)[0, 1]), 9))[1:]


def node_model(x, y, genes):
    """Returns the intercept and a slope for every gene."""

    def fit(genes):
        z = (x[:, genes] - x[:, genes].mean(axis=0)) / x[:, genes].std(axis=0, ddof=1)
        b = np.linalg.solve(z.T @ z + 1e-8 * np.eye(len(genes)), z.T @ (y - y.mean()))
        return b, ((y - y.mean() - z @ b) ** 2).sum()

    genes = sorted(genes)
    while genes and np.abs(fit(genes)[0]).max() / y.std(ddof=1) > 1.5:
        del genes[np.abs(fit(genes)[0]).argmax()]
    parameters, full_error = len(genes) + 1, fit(genes)[1]

    def akaike(genes):
        return (len(y) - parameters) * fit(genes)[1] / full_error + 2 * (len(genes) + 1)

    while genes:
        fewer = list(np.delete(genes, np.abs(fit(genes)[0]).argmin()))
        if not akaike(fewer) < akaike(genes):
            break
        genes = fewer
    slopes = np.zeros(x.shape[1])
    slopes[genes] = fit(genes)[0] / x[:, genes].std(axis=0, ddof=1)
    return np.append(y.mean() - slopes @ x.mean(axis=0), slopes)


def model_tree(x, y, paper):
    """Returns the leaves from left to right: their conditions, samples and smoothed model."""

    def penalty(n, v):
        return (n + 2 * v) / (n - v) if n > v else 10

    def build(rows):
        node = {"rows": rows, "genes": set(), "v": 1, "error": y[rows].std()}
        node["model"] = np.append(y[rows].mean(), np.zeros(x.shape[1]))
        if (
            len(rows) < 4
            or y[rows].std() < 0.05 * y.std()
            or not (split := best_split(x[rows], y[rows], x, y, paper))
        ):
            return node
        goes_left = x[rows, split[0]] <= split[1]
        sides = build(rows[goes_left]), build(rows[~goes_left])
        node["genes"] = {split[0]} | sides[0]["genes"] | sides[1]["genes"]
        model = node["model"] = node_model(x[rows], y[rows], node["genes"])
        own = {
            "v": 1 + np.count_nonzero(model[1:]),
            "error": np.sqrt(np.mean((y[rows] - model[0] - x[rows] @ model[1:]) ** 2)),
        }
        below = {
            "v": sides[0]["v"] + sides[1]["v"] + 1,
            "error": np.sqrt(sum(len(side["rows"]) * side["error"] ** 2 for side in sides) / len(rows)),
        }
        expected = [penalty(len(rows), option["v"]) * option["error"] for option in (own, below)]
        if expected[0] <= expected[1] or expected[0] < 1e-5 * y.std():
            return node | own
        return node | below | {"split": split, "sides": sides}

    def leaves(node, path):
        if "split" not in node:
            return [(path, node["rows"], node["model"])]
        return [
            (rule, rows, (len(side["rows"]) * model + 15 * node["model"]) / (len(side["rows"]) + 15))
            for side in node["sides"]
            for rule, rows, model in leaves(side, [*path, node["split"]])
        ]

    return leaves(build(np.arange(len(y))), [])


def regnet_tests(frame, paper, theta=100):
    """Every test that REGNET makes: source, target, p-value and tau."""
    tests = []
    for target in frame:
        kept = frame[frame[target].notna()]
        others = kept.drop(columns=target)
        x, y = others.fillna((kept if paper else frame).mean()).to_numpy(), kept[target].to_numpy()
        leaves = model_tree(x, y, paper)
        error = sum(np.abs(y[rows] - model[0] - x[rows] @ model[1:]).sum() for _, rows, model in leaves)
        for _, rows, model in leaves if 100 * error / np.abs(y - y.mean()).sum() < theta - 1e-9 else []:
            for source in others.columns[model[1:] != 0]:
                pair = kept.iloc[rows][[source, target]].dropna()
                if pair.nunique().min() > 1:
                    test = stats.kendalltau(pair[source], pair[target])
                    tests.append((source, target, test.pvalue, test.statistic))
    return tests


def regularised_mixture(points, ridge=0.2, tolerance=7e-4, patience=5, most_steps=40):
    """Grow a mixture of samples x 2. Returns its components, log-likelihood, and that of the genes apart."""
    n = len(points)

    def estimate(shares):
        mean = shares @ points / shares.sum()
        scatter = (shares * (points - mean).T) @ (points - mean)
        return shares.sum(), mean, (scatter + ridge * np.eye(2)) / (shares.sum() + 1)

    def densities(mixture):
        return np.array(
            [size / n * stats.multivariate_normal(mean, cov).pdf(points) for size, mean, cov in mixture]
        )

    def converge(mixture, needed):
        previous = -np.inf
        for step in range(most_steps + 1):
            each = densities(mixture)
            likelihood = np.log(each.sum(axis=0)).sum()
            gain = likelihood - previous
            if (
                abs(gain) < tolerance * (1 + abs(likelihood))
                or likelihood + patience * gain < needed
                or step == most_steps
            ):
                break
            mixture, previous = [estimate(shares) for shares in each / each.sum(axis=0)], likelihood
        return likelihood, mixture

    size, mean, cov = single = estimate(np.ones(n))
    apart = np.log(densities([(size, mean, np.diag(np.diag(cov)))])).sum()
    best, current, failures = (1, np.log(densities([single])).sum()), [single], 0
    for components in range(2, 10):
        needed = best[1] + 3 * (components - best[0]) * np.log(n)
        widest = int(np.argmax([part[0] * np.linalg.eigvalsh(part[2])[1] for part in current]))
        weight, centre, spread = current[widest]
        variances, axes = np.linalg.eigh(spread)
        step = 0.8 * np.sqrt(variances[1]) * axes[:, 1]
        halves = [(weight / 2, centre + way * step, spread - np.outer(step, step)) for way in (-1, 1)]
        likelihood, current = converge([*current[:widest], *halves, *current[widest + 1 :]], needed)
        if components == 2:
            scale = np.sqrt(cov[0, 0] * cov[1, 1])
            tilted = [
                scale * np.tanh(np.arctanh(cov[0, 1] / scale) + np.arctanh(tilt)) for tilt in (-0.7, 0.7)
            ]
            cross = [(n / 2, mean, np.array([[cov[0, 0], xy], [xy, cov[1, 1]]])) for xy in tilted]
            likelihood, current = max(
                (likelihood, current), converge(cross, max(needed, likelihood)), key=lambda fit: fit[0]
            )
        best, failures = ((components, likelihood), 0) if likelihood > needed else (best, failures + 1)
        if failures == 2:
            break
    return *best, apart


def merged_classes(points):
    """The partitions of samples x 2 that hierarchical merging passes through, by their number of classes."""
    n = len(points)
    scaled = (points - points.mean(axis=0)) / points.std(axis=0, ddof=1)
    _, singular, axes = np.linalg.svd(scaled, full_matrices=False)
    z = scaled @ axes.T / np.sqrt(singular)

    def cost(members):
        scatter = np.cov(z[members].T, ddof=0) * len(members)
        determinant = np.linalg.det(scatter / len(members)) if len(members) > 2 else 0
        return len(members) * np.log(
            determinant + (np.trace(scatter) + (z**2).sum() / (2 * n)) / len(members)
        )

    classes, partitions = [[sample] for sample in range(n)], {}
    while len(classes) > 1:
        pairs = [(a, b) for i, a in enumerate(classes) for b in classes[:i]]
        a, b = min(pairs, key=lambda pair: cost(pair[0] + pair[1]) - cost(pair[0]) - cost(pair[1]))
        classes = [members for members in classes if members not in (a, b)] + [a + b]
        partitions[len(classes)] = classes
    return partitions
