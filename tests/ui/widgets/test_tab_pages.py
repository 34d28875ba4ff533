from PySide6.QtWidgets import QLabel, QSizePolicy, QWidget

from ui.widgets.layouts import column
from ui.widgets.tab_pages import TabPages


class Counting(QWidget):
    paints = 0

    def paintEvent(self, event):
        self.paints += 1


def test_a_label_repaints_only_itself_but_a_corner_and_a_larger_page_get_room(qtbot):
    pages, page, caption, picture, corner = TabPages(), QWidget(), QLabel(), Counting(), QLabel("a")
    caption.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
    page.setLayout(column(caption, (picture, 1)))
    pages.addTab(page, "Page")
    pages.setCornerWidget(corner)
    pages.resize(400, 300)
    qtbot.addWidget(pages)
    with qtbot.waitExposed(pages):
        pages.show()
    for text in ("one", "two"):
        caption.setText(text)
        qtbot.wait(60)
    before = picture.paints
    caption.setText("a much longer caption")
    qtbot.wait(60)
    assert picture.paints == before

    corner.setText("a wider corner")
    qtbot.waitUntil(lambda: corner.width() == corner.sizeHint().width())
    picture.setMinimumHeight(500)
    qtbot.waitUntil(lambda: pages.minimumSizeHint().height() > 500)
