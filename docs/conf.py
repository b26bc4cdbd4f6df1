"""The settings of the site that `make docs` builds."""

from localgrn import __version__ as release  # noqa: F401

project = "localgrn"
copyright = "The localgrn developers"
extensions = ["myst_parser", "sphinx.ext.autodoc", "numpydoc"]
html_theme = "furo"
html_title = "localgrn"
default_role = "literal"
myst_heading_anchors = 3
autodoc_member_order = "bysource"
autodoc_typehints = "none"
numpydoc_show_class_members = False
