"""The export formats, free of heavy imports so that front ends can list them."""

FORMATS = {
    "graphml": "GraphML, for Cytoscape, Gephi and igraph",
    "sif": "SIF, for Cytoscape",
    "cx2": "CX2, for Cytoscape and NDEx",
    "pyscenic": "pySCENIC adjacencies",
    "beeline": "BEELINE rankedEdges.csv",
    "dream": "DREAM challenge predictions",
    "gmt": "GMT regulons, each source's activated and repressed targets",
    "xlsx": "A workbook in which every id is text",
    "matrix": "The matrix of scores, sources in rows",
    "tsv": "The edge table",
}

SUFFIXES = {
    ".graphml": "graphml",
    ".sif": "sif",
    ".cx2": "cx2",
    ".gmt": "gmt",
    ".xlsx": "xlsx",
    ".tsv": "tsv",
    ".csv": "tsv",
}
"""The file endings that name a format."""
