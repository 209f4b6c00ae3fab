"""What the user sees during a call: notes, progress and what runs print. It also turns Ctrl-C into a cancellation."""

import signal
import sys
import threading
import time
from types import FrameType, TracebackType
from typing import Any, Optional

from ._library import Observer, OnLog, OnNote, OnProgress, OnRun, decode

QUIET_S = 0.7
STAGES = "checking", "running", "drawing the report"


class Watch:
    """An observer for one call of the library. Use it in a `with` statement."""

    def __init__(self, quiet: bool) -> None:
        self.notes: list[str] = []
        self.failures: dict[int, str] = {}
        self.interrupted = False
        self._quiet = quiet
        # A notebook would leave a red box where the progress was on standard error.
        self._stream = sys.stdout if "ipykernel" in sys.modules else sys.stderr
        self._shows_progress = not quiet and ("ipykernel" in sys.modules or (sys.stderr and sys.stderr.isatty()))
        self._start_s = time.monotonic()
        self._shown = ""
        self._handler: Any = None
        self.observer = Observer(on_run=OnRun(self._on_run), on_progress=OnProgress(self._on_progress),
                                 on_note=OnNote(self._on_note), on_log=OnLog(self._on_log))

    def __enter__(self) -> "Watch":
        # Python would raise KeyboardInterrupt inside a callback, from where it cannot pass through the library.
        if threading.current_thread() is threading.main_thread() and callable(signal.getsignal(signal.SIGINT)):
            self._handler = signal.signal(signal.SIGINT, self._interrupt)
        return self

    def __exit__(self, kind: Optional[type], exception: Optional[BaseException], _: Optional[TracebackType]) -> None:
        if self._handler is not None:
            signal.signal(signal.SIGINT, self._handler)
        self._show("")
        del self.observer  # its callbacks refer to this object
        if self.interrupted and exception is not None:
            raise KeyboardInterrupt from None

    def _interrupt(self, number: int, frame: Optional[FrameType]) -> None:
        self.interrupted = True

    def _show(self, line: str) -> None:
        if line != self._shown:
            print(f"\r{line:{len(self._shown)}}", end="" if line else "\r", file=self._stream, flush=True)
        self._shown = line

    def _on_progress(self, context: object, pointer: Any) -> bool:
        progress = pointer.contents
        if self._shows_progress and time.monotonic() - self._start_s > QUIET_S:
            runs = f", {progress.done} of {progress.total} runs" if progress.total > 1 else ""
            self._show(STAGES[progress.stage] + (f": {progress.fraction:.0%}{runs}" if progress.total else ""))
        return not self.interrupted

    def _on_run(self, context: object, run: int, status: bytes, advice: bytes) -> bool:
        if status == b"failed":
            self.failures[run] = decode(advice)
        return not self.interrupted

    def _on_note(self, context: object, note: bytes) -> None:
        self.note(decode(note))

    def note(self, text: str) -> None:
        self.notes.append(text)
        if not self._quiet:
            self._show("")
            print(f"note: {self.notes[-1]}", file=sys.stderr)

    def _on_log(self, context: object, run: int, text: bytes) -> None:
        self._show("")
        print(decode(text), end="")
