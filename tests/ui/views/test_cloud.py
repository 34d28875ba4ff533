import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ui.views.camera import Camera
from ui.views.cloud import Cloud, Layer, pick, rasterise

WHITE, BLACK = np.ones(4, np.float32), np.array([0, 0, 0, 1], np.float32)
SIZE = (60, 40)


def random_layer(seed, count, size):
    random = np.random.default_rng(seed)
    colours = np.column_stack([random.integers(0, 256, (count, 3)) / 255, np.ones(count)])
    positions = random.uniform(-1.3, 1.3, (count, 3)).astype(np.float32)
    return Layer(np.arange(count), positions, colours.astype(np.float32), size)


def layers_of(cloud, highlighted=None, marked=None, most=1000):
    labels = np.zeros(len(cloud.placed), dtype=np.intp)
    colours = np.array([BLACK, BLACK])
    return cloud.layers(
        colours, labels, marked, highlighted, background=WHITE, ink=BLACK, most=most
    )


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.integers(0, 99), st.integers(1, 40), st.floats(1, 12), st.floats(-180, 180))
def test_raster_equals_painting_discs_from_far_to_near(seed, count, size, azimuth):
    layer, camera = random_layer(seed, count, size), Camera(azimuth=azimuth)
    seen = camera.project(layer.positions, *SIZE)
    expected = np.zeros((SIZE[1], SIZE[0], 4), np.uint8)
    rows, columns = np.indices(expected.shape[:2])
    for point in np.argsort(-seen[:, 2]):
        x, y = np.floor(seen[point, :2])
        disc = (columns - x) ** 2 + (rows - y) ** 2 <= (size / 2) ** 2
        expected[disc] = (layer.colours[point] * 255).round()
    assert np.array_equal(rasterise([layer], camera, SIZE, 1), expected)


def test_the_nearer_of_two_points_in_line_is_picked():
    positions = np.array([[0, 0, -0.5], [0, 0, 0.5]], np.float32)
    layers = [Layer(np.array([7, 8]), positions, np.array([BLACK, BLACK]), 4)]
    assert pick(layers, Camera(0, 0), SIZE, 30, 20) == 8
    assert pick(layers, Camera(180, 0), SIZE, 30, 20) == 7
    assert pick(layers, Camera(0, 0), SIZE, 5, 5) == -1


def test_zooming_keeps_the_place_under_the_pointer():
    camera, point = Camera(), np.array([[0.3, 0.2, 0.4]], np.float32)
    before = camera.project(point, 200, 200)[0, :2]
    camera.magnify(3, ((before[0] - 100) / 100, (100 - before[1]) / 100))
    assert camera.project(point, 200, 200)[0, :2] == pytest.approx(before, abs=1e-3)


def test_a_highlighted_item_is_drawn_even_if_the_sample_lacks_it():
    cloud = Cloud(np.random.default_rng(0).normal(size=(5000, 3)))
    assert sum(len(layer.items) for layer in layers_of(cloud)) == 1000
    assert layers_of(cloud, highlighted=cloud.order[-1:])[-1].items.tolist() == [cloud.order[-1]]


@pytest.mark.parametrize(
    "positions",
    [np.ones((1, 3)), np.full((9, 2), 1e6), np.vstack([np.eye(3)] * 99 + [[1e9, 0, 0]])],
    ids=["one point", "all the same", "far outlier"],
)
def test_awkward_clouds_stay_in_front_of_the_eye(positions):
    cloud = Cloud(positions)
    assert len(cloud.order) == len(positions)
    assert np.abs(Camera().project(cloud.positions(cloud.order), *SIZE)[:, 2]).max() < 1


def test_rows_without_a_place_are_never_drawn():
    cloud = Cloud(np.array([[0, 0, 0], [np.nan, 0, 0], [1, 1, 1]]))
    drawn = np.concatenate([layer.items for layer in layers_of(cloud, np.array([0, 1]))])
    assert set(drawn) == {0, 2}


def test_a_pale_cluster_stands_out_when_it_is_highlighted():
    cloud = Cloud(np.random.default_rng(0).normal(size=(200, 3)))
    pale = np.array([[0.9, 0.9, 1, 1]] * 2, dtype=np.float32)
    faded, chosen = cloud.layers(
        pale, np.zeros(200, np.intp), None, np.arange(50), background=WHITE, ink=BLACK, most=200
    )
    assert faded.colours[0, :3].min() > 0.95 and chosen.colours[0, :3].max() < 0.7
