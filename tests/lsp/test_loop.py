"""The order of the loop's work, and how it is cancelled."""

from concurrent.futures import Future
from functools import partial

import pytest

from acc_lsp.lsp.loop import Loop, Priority
from acc_lsp.lsp.waiting import in_thread, result_of


def drain(loop):
    while loop.work():
        pass


def stop(*_):
    raise SystemExit


def steps(done, name, count=2):
    try:
        for _ in range(count):
            done.append(name)
            yield
    except GeneratorExit:
        done.append(f"{name} closed")
        raise


def test_work_is_done_in_the_order_of_its_urgency():
    loop, done = Loop(), []
    loop.when_idle(partial(done.append, "idle"))
    loop.when_idle(stop)
    loop.start("background", steps(done, "background", 1))
    for name in "ab":
        loop.start(name, steps(done, name), Priority.ANSWER)
    loop.urgent["key"] = partial(done.append, "urgent")
    loop.call_later("key", 0, partial(done.append, "timer"))
    loop.call_soon(partial(done.append, "message"))
    with pytest.raises(SystemExit):
        loop.run()
    assert done == ["message", "timer", "urgent", "a", "b", "a", "b", "background", "idle"]


def test_a_key_replaces_what_had_it():
    loop, done = Loop(), []
    loop.start("task", steps(done, "old"))
    loop.work()
    loop.start("task", steps(done, "new", 1))
    loop.call_later("timer", 0, partial(done.append, "early"))
    loop.call_later("timer", 0.01, stop)
    drain(loop)
    with pytest.raises(SystemExit):
        loop.run()
    assert done == ["old", "old closed", "new"]


def test_a_task_sleeps_until_its_future_is_done():
    loop, results, future = Loop(), [], Future()
    loop.start("task", result_of(future), on_result=results.append)
    drain(loop)
    assert loop.is_running("task")
    assert not loop.has_work
    future.set_result(7)
    drain(loop)
    assert results == [7]


def test_cancelling_a_task_cancels_what_it_waits_for():
    loop, future = Loop(), Future()
    loop.start("task", result_of(future), on_result=stop, on_error=stop)
    drain(loop)
    loop.cancel("task")
    drain(loop)
    assert future.cancelled()


def test_a_task_may_replace_itself():
    loop, done = Loop(), []

    def replacing():
        loop.start("task", steps(done, "new", 1))
        yield from steps(done, "old")

    loop.start("task", replacing())
    drain(loop)
    assert done == ["old", "old closed", "new"]


def test_a_threads_error_reaches_the_task_and_the_end_closes_the_rest():
    loop, done = Loop(), []

    def waiting():
        try:
            yield Future()
        finally:
            done.append("closed")

    def failed(error):
        done.append(type(error))
        stop()

    loop.start("waiting", waiting())
    loop.start("thread", in_thread(lambda: 1 / 0), on_error=failed)
    loop.at_exit(partial(done.append, "exit"))
    with pytest.raises(SystemExit):
        loop.run()
    assert done == [ZeroDivisionError, "closed", "exit"]
