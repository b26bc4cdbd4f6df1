"""The readers of everything that accompanies a matrix."""

from localgrn.expression.edge_lists import read_edges
from localgrn.expression.gene_lists import read_gene_list
from localgrn.expression.sheets import align_sheet, read_sample_sheet
from localgrn.expression.small_tables import read_text_table

__all__ = ["align_sheet", "read_edges", "read_gene_list", "read_sample_sheet", "read_text_table"]
