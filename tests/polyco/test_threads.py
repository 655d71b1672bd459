"""One resolver in several threads."""

import gc
import threading
from concurrent.futures import ThreadPoolExecutor

from threadpoolctl import threadpool_info, threadpool_limits

from polyco.core.pipeline import Core


def test_runs_that_overlap_leave_blas_and_the_collector_as_they_were(resolver, monkeypatch):
    """The first run ends while the second, which began during it, goes on."""
    run, first_in, second_in, first_out = Core.run, threading.Event(), threading.Event(), threading.Event()

    def overlapping(*arguments):
        entered, awaited = (second_in, first_out) if first_in.is_set() else (first_in, second_in)
        entered.set()
        assert awaited.wait(60) and not gc.isenabled()
        return run(*arguments)

    monkeypatch.setattr(Core, "run", overlapping)
    with threadpool_limits(2, user_api="blas"), ThreadPoolExecutor(2) as threads:
        first = threads.submit(resolver, "Ida sang. She left.")
        assert first_in.wait(60)
        second = threads.submit(resolver, "Ida sang. She left.")
        first.add_done_callback(lambda _: first_out.set())
        assert first.result().entities == second.result().entities
        assert all(x["num_threads"] == 2 for x in threadpool_info() if x["user_api"] == "blas")
        assert gc.isenabled()
