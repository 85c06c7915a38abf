"""The one way to run background work that a person waits for, with progress, retries and cancelling.

It may import `models`, `web`, `files`, `presets`, `telemetry` and the layers below them.
Other packages import only the names below.
"""

from knowledge.jobs.queue import one_at_a_time, queue_after_commit
from knowledge.jobs.runner import cancel_job, due_jobs, run_if_due, start_job

__all__ = ["cancel_job", "due_jobs", "one_at_a_time", "queue_after_commit", "run_if_due", "start_job"]
