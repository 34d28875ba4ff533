import io
from dataclasses import replace
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from blanket_desktop.figures import fonts
from blanket_desktop.figures.figure import HIDDEN, Axis, Figure
from blanket_desktop.figures.files import picture
from blanket_desktop.figures.layout import lay_out, page_parts
from blanket_desktop.figures.marks import Bars, Cells, Histogram, Line, Points, Tiles
from blanket_desktop.figures.packing import squarify
from blanket_desktop.figures.palette import BLUE, GREY, ORANGE, channels, distinct_colours
from blanket_desktop.figures.scene import Box, Boxes, Stroke, Style, Words
from tests.gallery import THEMES, gallery

STYLE = Style(10, lambda text, bold: 0.55 * len(text), 2)
GALLERY = gallery()
# Machado, Oliveira and Fernandes (2009), at full severity, on linear RGB.
SIGHTS = {
    "normal": np.eye(3),
    "protan": [[0.1523, 1.0526, -0.2049], [0.1145, 0.7863, 0.0992], [-0.0039, -0.0481, 1.052]],
    "deutan": [[0.3673, 0.8606, -0.228], [0.2801, 0.6725, 0.0474], [-0.0118, 0.0429, 0.9689]],
    "tritan": [[1.2555, -0.0767, -0.1788], [-0.0784, 0.9308, 0.1476], [0.0047, 0.6914, 0.3039]],
}
CONES = [[0.4122, 0.5363, 0.0514], [0.2119, 0.6807, 0.1074], [0.0883, 0.2817, 0.63]]
OKLAB = [[0.2105, 0.7936, -0.0041], [1.978, -2.4286, 0.4506], [0.0259, 0.7828, -0.8087]]


def shapes(figure, kind, width=560):
    return [each for each in lay_out(figure, STYLE, width).shapes if isinstance(each, kind)]


def words(figure):
    return [each.text for each in shapes(figure, Words)]


@pytest.mark.parametrize("sight", SIGHTS)
@pytest.mark.parametrize(("count", "least"), [(2, 15), (8, 7), (25, 5)])
def test_colours_stay_apart_for_every_kind_of_sight(sight, count, least):
    rgb = np.array([channels(each) for each in [GREY, *distinct_colours(count)]]) / 255
    linear = np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
    seen = np.clip(linear @ np.transpose(SIGHTS[sight]), 0, 1)
    places = 100 * np.cbrt(seen @ np.transpose(CONES)) @ np.transpose(OKLAB)
    assert min(np.linalg.norm(a - b) for a, b in combinations(places, 2)) > least


@pytest.mark.parametrize("name", GALLERY)
@pytest.mark.parametrize("width", [300, 900])
def test_level_words_stay_on_the_page_and_off_each_other(name, width):
    scene, boxes = lay_out(GALLERY[name], STYLE, width), []
    for each in scene.shapes:
        if isinstance(each, Words) and each.text and not each.angle:
            length, height = STYLE.width(each.text) * each.scale, 10 * each.scale
            boxes.append(Box(each.x - each.anchor * length, each.y - height / 2, length, height))
    for box in boxes:
        assert min(box.left, box.top, width - box.right, scene.height - box.bottom) > -0.1
    for a, b in combinations(boxes, 2):
        assert max(a.left - b.right, b.left - a.right, a.top - b.bottom, b.top - a.bottom) > -0.1


@pytest.mark.parametrize("name", GALLERY)
def test_every_kind_is_an_svg_with_real_text(name):
    drawing = ElementTree.fromstring(picture(GALLERY[name], ".svg").data)
    assert GALLERY[name].title in [each.text for each in drawing.findall(".//{*}text")]


def test_users_text_stays_text_and_equal_figures_are_equal_files():
    names = ["$5 and $\\frac$", "</text><script>", "bell\x07 \ud800"]
    figure = Figure("A & B", [Bars([1, 2, 3])], y=Axis(names=names))
    texts = ElementTree.fromstring(picture(figure, ".svg").data).findall(".//{*}text")
    assert {*names[:2], "bell␇ \ufffd", "A & B"} <= {each.text for each in texts}
    for suffix in (".svg", ".pdf"):
        assert picture(figure, suffix) == picture(figure, suffix)


def test_a_png_has_300_dpi_and_many_points_keep_their_places():
    x, y = np.random.default_rng(0).random((2, 20_000))
    colours = np.where((x > 0.5) & (y > 0.5), ORANGE, BLUE)
    drawn = picture(Figure("", [Points(x, y, colours, size=1)], HIDDEN, HIDDEN), ".png")
    image = Image.open(io.BytesIO(drawn.data)).convert("RGB")
    assert image.info["dpi"][0] == pytest.approx(300, abs=0.1)
    assert image.width == pytest.approx(drawn.width / 72 * 300, abs=1)
    right, top = image.width * 3 // 4, image.height // 4
    assert list(image.getpixel((right, top))) == channels(ORANGE)
    assert list(image.getpixel((right, 3 * top))) == channels(BLUE)


def test_a_letter_gets_a_font_that_has_it():
    assert fonts._font(fonts.families_for("Ա")[-1]).get_char_index(ord("Ա"))


def test_bars_are_in_proportion_and_answer_with_their_keys():
    boxes = np.vstack([each.boxes for each in shapes(GALLERY["themes"], Boxes)])
    values = GALLERY["themes"].marks[0].values
    np.testing.assert_allclose(boxes[:, 2] / boxes[0, 2], values / values[0])
    scene = lay_out(GALLERY["themes"], STYLE, 560)
    assert [scene.hit(left + 1, top + 1).key for left, top, *_ in boxes] == list(range(len(THEMES)))


@pytest.mark.parametrize(
    ("axis", "values", "expected"),
    [
        (Axis(kind="percent"), [0, 0.004], {"0.10%", "0.30%"}),
        (Axis(kind="log"), [0.4, 12], {"0.5", "1", "10"}),
        (Axis(kind="count"), [2, 4], {"2", "3", "4"}),
        (Axis(kind="date"), np.array(["2023-11", "2024-02"], "M8[M]"), {"Nov 2023", "Jan 2024"}),
        (Axis(kind="date"), np.array(["2024-01-03", "2024-02-06"], "M8[D]"), {"8 Jan 2024"}),
    ],
)
def test_ticks_suit_their_axis(axis, values, expected):
    assert expected <= set(words(Figure("", [Line(values, [0, 1])], axis, HIDDEN)))


def test_a_line_is_cut_where_it_leaves_the_plot():
    figure = Figure("", [Line([0, 1, 2], [1, -1, 1])], HIDDEN, replace(HIDDEN, range=(0, 1)))
    (line,) = shapes(figure, Stroke)
    x = line.x[np.isfinite(line.x)]
    np.testing.assert_allclose((x - x[0]) / np.ptp(x), [0, 0.25, 0.75, 1], atol=1e-3)


@given(
    st.lists(st.floats(-1e30, 1e30, width=64) | st.sampled_from([np.nan, np.inf]), max_size=4),
    st.sampled_from(["number", "count", "percent", "log"]),
    st.integers(1, 600),
)
def test_any_values_can_be_drawn_in_any_room(values, kind, room):
    values, names = np.array(values), Axis(names=["name"] * len(values))
    for figure in (
        Figure("", [Line(values, values, band=(values, values))], Axis("", kind), Axis("", kind)),
        Figure("", [Histogram(np.arange(len(values) + 1), values)], square=True),
        Figure("", [Bars(values, texts=names.names)], Axis("", kind), names),
        Figure("", [Cells(values[:, None])], Axis(names=["x"]), names),
        Figure("", [Tiles(values, names.names)]),
    ):
        scene = lay_out(figure, STYLE, room, room)
        placed = [(each.x, each.y) for each in scene.shapes if isinstance(each, Words)]
        assert np.isfinite(scene.height) and np.isfinite(placed).all()


@given(st.lists(st.integers(1, 1000), min_size=1, max_size=40))
def test_tiles_share_their_box_in_proportion(sizes):
    tiles = squarify(np.array(sizes, float), Box(0, 0, 300, 200))
    for place, size in enumerate(sizes):
        assert tiles[place].width * tiles[place].height == pytest.approx(6e4 * size / sum(sizes))
        assert tiles[place].right < 300.001 and tiles[place].bottom < 200.001


def test_a_large_heat_map_is_cut_into_pages_that_show_each_number_once():
    values = np.arange(70 * 25).reshape(70, 25)
    names = [f"A rather long name of a cluster {'x' * 20}"] * 70
    texts = [[f"{value}%" for value in row] for row in values]
    figure = Figure("", [Cells(values, texts)], Axis(names=names[:25]), Axis(names=names))
    shown = [text for part in page_parts(figure) for text in words(part) if text.endswith("%")]
    assert sorted(shown) == sorted(np.ravel(texts))


@pytest.mark.parametrize("count", range(2, 13))
def test_a_heat_map_with_long_names_keeps_its_numbers_on_a_page(count):
    texts = [[f"▲{10 + column}%" for column in range(count)]] * 17
    across = Axis(names=["Community health services (n=1,625)"] * count)
    down = Axis(names=["Patients, appointments and mental health team"] * 17)
    figure = Figure("", [Cells(np.ones((17, count)), texts)], across, down)
    shapes = [each for part in page_parts(figure) for each in lay_out(part, STYLE, 567).shapes]
    written = [each.text for each in shapes if isinstance(each, Words)]
    assert sum("▲" in text for text in written) == 17 * count
    assert sum("(n=1,625)" in text for text in written) == count


@pytest.mark.parametrize("width", range(130, 260, 10))
def test_months_do_not_collide_in_a_narrow_chart(width):
    months = np.arange("2021-04", "2022-10", dtype="M8[M]")
    figure = Figure("", [Line(months, np.arange(18))], Axis(kind="date"))
    words = [each for each in lay_out(figure, STYLE, width).shapes if isinstance(each, Words)]
    ticks = [each for each in words if each.anchor == 0.5 and each.text]
    assert any("2022" in each.text for each in ticks)
    for a, b in combinations(ticks, 2):
        assert b.x - a.x > (STYLE.width(a.text) + STYLE.width(b.text)) / 2
