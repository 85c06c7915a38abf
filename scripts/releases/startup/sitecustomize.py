"""Python runs this first in each process of an `Installation`, which puts this folder on its path."""

import os
import time
from pathlib import Path
from typing import Any

import time_machine
from celery.signals import task_success


@task_success.connect
def record_success(sender: Any, **_: Any) -> None:
    """A sweep redoes a lost message's work, so only this record shows that the message itself was run."""
    with Path(os.environ["RELEASE_TASK_LOG"]).open("a") as log:
        print(sender.request.id, file=log)


# An offset rather than a moment, so that processes started at different times agree.
time_machine.travel(time.time() + float(os.environ["RELEASE_CLOCK_OFFSET"])).start()
