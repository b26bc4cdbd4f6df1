"""The records of the native baselines."""

from localgrn.core.method import MethodRecord

PEARSON = MethodRecord(
    "pearson", "Pearson correlation", "baselines.linear:Pearson", "the absolute value of Pearson's r"
)
NATIVE_BASELINES = (
    PEARSON,
    MethodRecord(
        "spearman",
        "Spearman correlation",
        "baselines.ranked:Spearman",
        "the absolute value of Spearman's rho",
    ),
    MethodRecord(
        "kendall", "Kendall correlation", "baselines.ranked:Kendall", "the absolute value of Kendall's tau-b"
    ),
    MethodRecord(
        "euclidean",
        "Euclidean distance",
        "baselines.linear:Euclidean",
        "minus the Euclidean distance",
        signed=False,
    ),
    MethodRecord(
        "mi",
        "Mutual information",
        "baselines.information:MutualInformation",
        "the mutual information in nats, on ten bins of equal width",
        signed=False,
    ),
    MethodRecord(
        "partial-pearson",
        "Partial Pearson correlation",
        "baselines.partial:PartialPearson",
        "the least absolute Pearson correlation, plain or given any single third gene",
    ),
    MethodRecord(
        "partial-spearman",
        "Partial Spearman correlation",
        "baselines.partial:PartialSpearman",
        "the least absolute Spearman correlation, plain or given any single third gene",
    ),
)
