"""What the tab's pages share."""

from ...frame.follower import Follower
from ..session import Change, Session


class Panel(Follower[Change]):
    def __init__(self, session: Session, interests: Change) -> None:
        super().__init__(session, interests)
        self.session = session
