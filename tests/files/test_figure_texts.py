"""Users' names in figures."""

import warnings
from xml.etree import ElementTree

import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from matplotlib import font_manager
from matplotlib.text import Text

import localgrn as lg
from localgrn.view import fonts
from localgrn.view.style import save_figure

# Ideographs so rare that a machine's own fonts lack them.
IN_OUR_FONT, IN_NO_FONT = "\U00031350", "\U00031351\U00031352"


@pytest.fixture
def installed_font(tmp_path, monkeypatch):
    pen = TTGlyphPen(None)
    pen.moveTo((0, 0)), pen.lineTo((500, 700)), pen.lineTo((900, 0)), pen.closePath()
    glyphs = dict.fromkeys([".notdef", "ideograph"], pen.glyph())
    font = FontBuilder(1000)
    font.setupGlyphOrder(list(glyphs))
    font.setupCharacterMap({ord(IN_OUR_FONT): "ideograph"})
    font.setupGlyf(glyphs)
    font.setupHorizontalMetrics(dict.fromkeys(glyphs, (1000, 0)))
    font.setupHorizontalHeader(ascent=800, descent=-200)
    font.setupNameTable({"familyName": "Made Up", "styleName": "Regular", "psName": "MadeUp"})
    font.setupOS2()
    font.setupPost()
    font.save(path := str(tmp_path / "font.ttf"))
    monkeypatch.setattr(font_manager, "findSystemFonts", lambda: [path])
    monkeypatch.setattr(font_manager.fontManager, "ttflist", list(font_manager.fontManager.ttflist))
    yield "Made Up"
    fonts._installed.cache_clear()
    fonts._families_for.cache_clear()


def figures_with(mark):
    made = lg.simulate(6, 60, conditional=0.5)
    sheet = made.samples[["treatment"]].add_suffix(mark) + mark
    network = lg.dbomm(made.expression.add_suffix(mark), samples=sheet, progress=False)
    source, target = network.edges.iloc[0, :2]
    yield network.plot()
    yield network.explain(source, target, colour_by=f"treatment{mark}").plot()
    yield network.tree(target).plot()
    yield lg.modules(network).plot()
    yield lg.compare({mark: network}, network.edges).plot()


def test_a_control_character_leaves_every_svg_well_formed(tmp_path):
    for figure in figures_with("\x01x"):
        save_figure(figure, tmp_path / "a.svg")
        assert "\ufffdx" in "".join(ElementTree.parse(tmp_path / "a.svg").getroot().itertext())


def test_an_installed_font_supplies_the_glyphs(installed_font, tmp_path, caplog):
    fonts._installed.cache_clear()
    with warnings.catch_warnings(action="error"):
        for figure in figures_with(IN_OUR_FONT):
            save_figure(figure, tmp_path / "a.png")
            named = [text for text in figure.findobj(Text) if IN_OUR_FONT in text.get_text()]
            assert named and all(installed_font in text.get_fontfamily() for text in named)
    assert not caplog.records


def test_missing_glyphs_get_one_warning(tmp_path):
    with pytest.warns(UserWarning, match="No installed font has") as caught:
        save_figure(next(figures_with(IN_NO_FONT)), tmp_path / "a.pdf")
    assert len(caught) == 1
