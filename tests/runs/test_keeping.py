import weakref

import numpy as np

from engine.runs import keeping
from engine.runs.keeping import keep_result


class Model:
    calls = 0

    @keep_result
    def weights(self, size):
        self.calls += 1
        return np.zeros(size, np.uint8)


def test_a_result_is_computed_once_for_each_model_and_keeps_none_alive():
    one, other = Model(), Model()
    assert one.weights(3) is one.weights(3) is not other.weights(3)
    gone = weakref.ref(one)
    del one
    assert gone() is None


def test_large_results_push_older_ones_out_and_many_small_ones_stay():
    model = Model()
    for size in [*range(500), *range(500)]:
        model.weights(size)
    assert model.calls == 500
    for more in range(5):
        model.weights(keeping.RESULT_BYTES // 4 + more)
    model.weights(0)
    assert model.calls == 506
