"""Takes one Job from standard input and reports on standard output."""

from collections.abc import Callable

from anima_models import child
from anima_models.training.job import Failed, Job


def _train(job: Job, tell: Callable[[object], None]) -> None:
    from anima_models.training.trainer.fitting import fit

    for report in fit(job):
        tell(report)


if __name__ == "__main__":
    child.work_in_background(_train, Failed)
