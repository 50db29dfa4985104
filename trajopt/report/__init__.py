"""A problem's whole story: `report.pdf`, with its figures, tables and equations as files."""

from trajopt.report.build import Report, write_report
from trajopt.report.evidence import TOPICS

__all__ = ["TOPICS", "Report", "write_report"]
