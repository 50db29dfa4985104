"""The table of a sweep over one setting of the search, and over seeds."""

from trajopt.markup.table import Table
from trajopt.markup.text import fixed, given
from trajopt.studies.rows import is_solved, quartiles
from trajopt.studies.study import Study
from trajopt.tables.columns import aligned, assemble, measured, numbers
from trajopt.tables.studies import field_column


def settings_table(study: Study, lang: str) -> Table:
    """Give a row for each value of the first field, with the medians of its solved runs."""
    field = study.fields[0]
    column, values = field_column(field, lang), list(dict.fromkeys(study.column(field)))
    runs = [[row for row in study.rows if row[field] == value] for value in values]
    solved = [list(filter(is_solved, rows)) for rows in runs]

    def medians(name: str) -> list[float | None]:
        return [quartiles(rows, name)[f"{name}_median"] for rows in solved]

    filled = [
        (column, list(map(given, values))),
        numbers("runs", lang, aligned(map(len, runs))),
        numbers("solved", lang, aligned(map(len, solved))),
        numbers("search_iterations", lang, (fixed(n, 0) for n in medians("search_iterations"))),
        numbers("search_seconds", lang, (fixed(s, 3) for s in medians("search_seconds")), "s"),
        measured("metric.cost", lang, medians("objective")),
    ]
    return assemble("settings", lang, filled, field=str(column.heading).lower())
