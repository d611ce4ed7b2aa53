"""The steps of training, with their validations and checkpoints."""

import logging
import time
from pathlib import Path

from agents.tuning.course import Course
from agents.tuning.learner import Learner
from escape_eval.store.files import replace_file, save
from escape_eval.store.tuning import CHECKPOINT_FILE, RECORD_FILE, Progress, Standing, TuneRecord

logger = logging.getLogger("escape_eval")

_LOG_SECONDS = 15.0


class Training:
    def __init__(self, learner: Learner, course: Course, record: TuneRecord, folder: Path) -> None:
        self._learner, self._course, self._record, self._folder = learner, course, record, folder
        spent = record.reports[-1].cpu_seconds if record.reports else 0.0
        self._cpu_start = time.process_time() - spent

    def run(self, end: int, every: int) -> TuneRecord:
        record, losses = self._record, []
        if record.step:
            logger.info("resuming at step %d of %d", record.step, record.steps)
            self._learner.restore(self._folder / CHECKPOINT_FILE)
            self._publish()
        else:
            logger.info("checking %d levels", len(record.training))
            for example in self._course.preview():
                self._learner.passes(example)
            self._report(0, [])
        started = logged = time.monotonic()
        try:
            for step in range(record.step + 1, end + 1):
                rate = record.settings.rate(step - 1, record.steps)
                losses.append(self._learner.learn(self._course.batch(step - 1), rate))
                if step % every == 0 or step == end:
                    self._report(step, losses)
                    self._checkpoint()
                    losses = []
                elif time.monotonic() - logged >= _LOG_SECONDS:
                    logged = time.monotonic()
                    left = (logged - started) / (step - record.step) * (end - step) / 60
                    line = "step %d/%d, loss %.3f, about %.0f min left"
                    logger.info(line, step, record.steps, losses[-1], left)
        except (KeyboardInterrupt, OSError) as error:
            error.add_note("the same command resumes from the last checkpoint")
            raise
        return self._record

    def _report(self, step: int, losses: list[float]) -> None:
        parts = [f"step {step}/{self._record.steps}"]
        loss = sum(losses) / len(losses) if losses else None
        if loss is not None:
            parts.append(f"mean loss {loss:.3f}")
        validation_loss = exact = None
        if self._record.validation:
            validation_loss, exact = self._learner.assess(self._course.validation())
            parts.append(f"validation loss {validation_loss:.3f}, {exact:.0%} word for word")
        report = Standing(
            step=step,
            loss=loss,
            validation_loss=validation_loss,
            validation_exact=exact,
            cpu_seconds=round(time.process_time() - self._cpu_start, 1),
        )
        self._record = self._record.model_copy(update={"reports": (*self._record.reports, report)})
        logger.info("%s", ", ".join(parts))

    def _checkpoint(self) -> None:
        progress = Progress(version=1, run=self._record.digest(), reports=self._record.reports)
        state = self._learner.state({"progress": progress.model_dump_json()})
        replace_file(self._folder / CHECKPOINT_FILE, [state])
        self._publish()

    def _publish(self) -> None:
        """The record goes last: once it says that training is complete, the adapter is there."""
        for name, content in self._learner.adapter_files().items():
            replace_file(self._folder / name, [content])
        save(self._folder / RECORD_FILE, self._record)
