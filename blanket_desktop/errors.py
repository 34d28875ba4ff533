"""The one error type for problems that the user can fix."""

from .messages import with_flag


class BlanketError(Exception):
    """`message` names the file, the line or cell, the cause and the remedy.

    With an `option` it is a question, which that keyword of the API settles: a script is told the
    option's flag, and the window shows its control. `column` is the column in question.
    """

    def __init__(self, message: str, *, option: str = "", column: str = "") -> None:
        super().__init__(message)
        self.message, self.option, self.column = message, option, column

    def __str__(self) -> str:
        return with_flag(self.message, self.option)
