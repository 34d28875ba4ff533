import io
import pickle
from dataclasses import dataclass

import numpy as np

from ui.workers.wire import send_job


@dataclass
class Result:
    points: np.ndarray
    cache: dict


def test_a_result_whose_caches_fill_while_it_is_sent_arrives():
    result = Result(np.arange(100_000), {"first": np.ones(100_000), "second": 2})

    class Busy(io.BytesIO):
        def write(self, data):
            vars(result)[f"cached_{self.tell()}"] = result.cache[self.tell()] = 1
            return super().write(data)

    send_job(stream := Busy(), result)
    arrived = pickle.loads(stream.getvalue())
    assert np.array_equal(arrived.points, result.points) and arrived.cache["second"] == 2
