"""Running tasks in worker processes.

The standard pools cannot say which task a dead worker held, nor stop a task that is running.
"""

import multiprocessing
import os
import signal
import sys
import threading
import traceback
from collections.abc import Callable, Generator, Iterable
from multiprocessing.connection import Connection, wait
from typing import Any, TypeVar

Task = TypeVar("Task")
Answer = TypeVar("Answer")


class WorkerDied(RuntimeError):
    """A worker process ended without answering."""


def available_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def run_tasks(
    work: Callable[[Task], Answer], tasks: Iterable[Task], jobs: int
) -> Generator[tuple[Task, Answer], None, None]:
    """Yield each task with its answer, as they finish. Closing the generator ends the workers.

    One job runs in this process. `work` is sent to each worker once, and tasks as they are needed.
    """
    if jobs == 1:
        yield from ((task, work(task)) for task in tasks)
        return
    workers: list[_Worker] = []
    busy: dict[Any, _Worker] = {}
    try:
        for task in tasks:
            if len(workers) < jobs:
                workers.append(worker := _Worker(work))
                finished = []
            else:
                worker = busy.pop(wait(busy)[0])
                finished = [worker.collect()]
            worker.assign(task)
            busy[worker.pipe] = worker
            yield from finished
        while busy:
            yield busy.pop(wait(busy)[0]).collect()
    finally:
        for worker in workers:
            worker.stop()


class _Worker:
    def __init__(self, work: Callable[[Any], Any]) -> None:
        # Forking needs no `__main__` guard and shares loaded kernels, but is safe only on Linux.
        default = "fork" if sys.platform == "linux" else "spawn"
        chosen = multiprocessing.get_start_method(allow_none=True)
        context: Any = multiprocessing.get_context(chosen or default)
        self.pipe, far_end = context.Pipe()
        self._process = context.Process(target=_serve, args=(work, far_end), daemon=True)
        self._process.start()
        far_end.close()

    def assign(self, task: Any) -> None:
        self._task = task
        try:
            self.pipe.send(task)
        except OSError:
            raise self._death() from None

    def collect(self) -> tuple[Any, Any]:
        try:
            answer = self.pipe.recv()
        except (EOFError, OSError):
            raise self._death() from None
        if isinstance(answer, Exception):
            raise answer
        return self._task, answer

    def stop(self) -> None:
        self._process.kill()
        self._process.join()
        self.pipe.close()

    def _death(self) -> WorkerDied:
        self._process.join(timeout=5)
        code = self._process.exitcode
        cause = f"signal {-code}" if code and code < 0 else f"exit code {code}"
        return WorkerDied(
            f"a worker process died ({cause}) during {self._task}: "
            "a bot may have crashed Python or run out of memory"
        )


def _serve(work: Callable[[Any], Any], pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # on Ctrl-C, the parent ends its workers
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    while True:
        try:
            task = pipe.recv()
        except EOFError:
            return
        try:
            answer = work(task)
        except Exception as error:
            error.add_note(f"In a worker process:\n{traceback.format_exc()}")
            answer = error
        sys.stdout.flush()  # what bots printed would be lost when the worker is stopped
        pipe.send(answer)


def _exit_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)
