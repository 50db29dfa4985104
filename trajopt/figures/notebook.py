"""A result as a notebook shows it: its picture and a summary."""

import base64
from html import escape

from trajopt.costs import terms_in
from trajopt.figures.paths import path
from trajopt.figures.saving import render
from trajopt.quantities import quantity
from trajopt.result import Result
from trajopt.wording import say, worded

SUMMARY = (*terms_in("headline"), "clearance")


def to_html(result: Result, lang: str = "en") -> str:
    """Give HTML that needs no other file. The user's text in it is escaped."""
    rows = [(say("notebook.status", lang), say(f"status.{result.status}", lang))]
    for name in SUMMARY:
        if (value := result.metrics.get(name)) is not None:
            measure = quantity(f"metric.{name}", lang)
            rows.append((measure.name, measure.text(value, ".4g")))
    if "total" in result.seconds:
        rows.append((quantity("run.seconds", lang).name, f"{result.seconds['total']:.2f} s"))
    cells = "".join(f"<tr><th>{escape(key)}</th><td>{escape(text)}</td></tr>" for key, text in rows)
    picture = base64.b64encode(render(path(result, lang=lang), "png", dpi=200)).decode("ascii")
    name, message = escape(result.problem.name or ""), escape(worded(result.message, lang))
    return (
        '<div style="display: flex; flex-wrap: wrap; gap: 1em; align-items: center">'
        f'<img src="data:image/png;base64,{picture}" alt="{name}" width="630">'
        # Notebooks typeset what lies between dollar signs, unless it has these classes.
        '<div class="tex2jax_ignore mathjax_ignore">'
        f"<strong>{name}</strong><table>{cells}</table><p>{message}</p></div></div>"
    )
