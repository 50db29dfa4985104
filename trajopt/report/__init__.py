"""A problem's whole story: `report.pdf`, with its figures, tables and equations as files."""

from trajopt.report.build import Report, write_report
from trajopt.report.outline import TOPICS, Paper, load_paper

__all__ = ["TOPICS", "Paper", "Report", "load_paper", "write_report"]
