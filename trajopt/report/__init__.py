"""A problem's whole story: `report.pdf`, with its figures, tables and equations as files."""

from trajopt.report.gathering import TOPICS
from trajopt.report.writing import Report, write_report

__all__ = ["TOPICS", "Report", "write_report"]
