"""The HTML report, which compares our results with those published in Utt & Padó 2011."""

from polysemy.experiments.report.page import write_report

__all__ = ["write_report"]
