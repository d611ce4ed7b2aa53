"""The NLVR protocol: its figures, its predictions file, and choosing a prompt.

- Groups come in a fixed shuffled order, with Tower and Scatter in proportion.
- A positive is the prediction "true". An unanswered image is wrong, and in none of the four counts.
- Consistency is the share of wholly played groups with every image right.
- The official metrics_images.py gives no score unless every image of the split is there.
- Examples for `shots`, and the sample on which a prompt is chosen, come from the last tenth of the
  groups and are not scored. To score a whole split, take them from another, with `shots_from` or
  `--sample-from`. If you pass a chosen prompts file to `escape run` yourself, use another split.
- The paper draws new examples for each item. Here they are fixed for a run, so that a back end
  computes them once.

Set ESCAPE_NLVR_DIR to the dev split's folder to run the tests on it.
"""

from escape_eval.nlvr.figures import Counts, SentenceFigures, sentence_figures
from escape_eval.nlvr.predictions import write_predictions

__all__ = ["Counts", "SentenceFigures", "sentence_figures", "write_predictions"]
