"""The papers that the help pages and the report cite."""

REGNET_PAPER = (
    "Nepomuceno-Chamorro IA, Aguilar-Ruiz JS, Riquelme JC (2010). Inferring gene regression networks with "
    "model trees. BMC Bioinformatics 11:517. doi:10.1186/1471-2105-11-517"
)


DBOMM_PAPER = (
    "Zhang Q, Fan X, Wang Y, Sun M, Sun SSM, Guo D (2012). A model-based method for gene dependency "
    "measurement. PLoS ONE 7(7):e40918. doi:10.1371/journal.pone.0040918"
)
LOUVAIN_PAPER = (
    "Blondel VD, Guillaume JL, Lambiotte R, Lefebvre E (2008). Fast unfolding of communities in large "
    "networks. Journal of Statistical Mechanics P10008."
)


FDR_PAPER = (
    "Benjamini Y, Hochberg Y (1995). Controlling the false discovery rate: a practical and powerful approach "
    "to multiple testing. Journal of the Royal Statistical Society B 57:289-300."
)
