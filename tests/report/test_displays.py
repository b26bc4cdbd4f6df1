import pandas as pd

from report.pages import HOSTILE


def test_notebooks_show_tables_and_figures_with_names_as_text(hostile):
    why, tree = hostile.explain(HOSTILE["x"], HOSTILE["y"]), hostile.tree(HOSTILE["y"])
    for shown, figures in ((hostile, 0), (why, 1), (tree, 1)):
        html = shown._repr_html_()
        assert html.count("<img") == html.count("data:image/png") == figures
        assert "<script" not in html
    assert "&lt;u&gt;drug" in why._repr_html_()


def test_figures_hold_every_sample_and_edge(network):
    why = network.explain("x", "y")
    points = why.plot().axes[0].collections
    assert [len(group.get_offsets()) for group in points] == why.contexts["size"].tolist()
    axes = network.plot().axes[0]
    assert len(axes.patches) == len(network.edges)
    assert (
        len(axes.collections[0].get_offsets())
        == pd.concat([network.edges["source"], network.edges["target"]]).nunique()
    )
