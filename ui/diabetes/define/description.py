"""The setting, eligibility and dates of a study, for its report."""

from collections.abc import Callable

from PySide6.QtWidgets import QFormLayout, QLineEdit

from ..session import Description

_EXAMPLES = Description(
    "Such as: six general practices in Leeds",
    "Such as: adults without known diabetes",
    "Such as: January 2019 to June 2023",
)


class DescriptionForm(QFormLayout):
    def __init__(self, describe: Callable[[Description], object]) -> None:
        super().__init__()
        self.setVerticalSpacing(5)
        self.fields: dict[str, QLineEdit] = {}
        for name, example in _EXAMPLES._asdict().items():
            field = self.fields[name] = QLineEdit(placeholderText=example)
            field.textEdited.connect(
                lambda: describe(Description(*(each.text() for each in self.fields.values())))
            )
            self.addRow(name.capitalize(), field)

    def show_description(self, description: Description) -> None:
        for field, text in zip(self.fields.values(), description, strict=True):
            if field.text() != text:
                field.setText(text)
