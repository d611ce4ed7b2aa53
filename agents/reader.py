"""A model that takes the answer out of a reply which the rules could not read."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor

from agents.backends.base import Backend, ContextOverflow, Decoding, WholeText
from agents.options import restating_tokens
from agents.pooling import read_fitting
from agents.prompts import Prompts
from agents.reading import usable_text
from escape_env.answers.text import plain
from levels.frozen import Frozen
from levels.question import Question

# Characters from each end of a long reply.
_END = 3000


class Extraction(Frozen):
    """What a reader made of one reply."""

    reader: str
    text: WholeText
    """The reader's own reply, which the rules then score. Empty if it gave no fitting answer."""


class Reader:
    """It gets the question and the reply: no picture to solve from, and never the truth."""

    def __init__(self, model: Backend, workers: int = 1) -> None:
        self._model, self._workers, self._prompts = model, workers, Prompts()
        self._done: dict[tuple[str, Question], Extraction] = {}

    def read(self, reply: str, question: Question) -> Extraction:
        if (reply, question) not in self._done:
            text = self._ask(plain(reply).text.strip(), question)
            self._done[reply, question] = Extraction(reader=self._model.info.name, text=text)
        return self._done[reply, question]

    def read_ahead(self, replies: Iterable[tuple[str, Question]]) -> None:
        """Keep a server busy. `read` then has the results at hand."""
        if self._workers > 1:
            with ThreadPoolExecutor(self._workers) as pool:
                list(pool.map(lambda pair: self.read(*pair), dict.fromkeys(replies)))

    def _ask(self, said: str, question: Question) -> str:
        # With nothing to read, whatever the reader said would be a guess of its own.
        if not said:
            return ""
        if len(said) > 2 * _END:
            said = f"{said[:_END]}\n[...]\n{said[-_END:]}"
        shape = self._prompts.fill(f"shape_{question.task}", options=", ".join(question.options))
        prompt = self._prompts.fill("reader", question=question.text, reply=said, shape=shape)
        try:
            (reply,) = self._model.generate(
                [], [prompt], Decoding(max_tokens=restating_tokens(question))
            )
        except ContextOverflow:
            return ""
        text = usable_text(reply)
        declines = plain(text).text.strip().lower().startswith("none")
        # A code that does not fit the lock is the reader's invention, as likely as not.
        return "" if declines or not read_fitting(reply, question) else text
