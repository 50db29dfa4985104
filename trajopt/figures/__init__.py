"""Figures fit to print. Importing them changes no matplotlib setting, and none needs pyplot."""

from trajopt.figures.animation import animate
from trajopt.figures.drawing import draw, save_scene, solve_figures
from trajopt.figures.results import FIGURES
from trajopt.figures.saving import save
from trajopt.figures.subjects import NothingToDraw

__all__ = ["FIGURES", "NothingToDraw", "animate", "draw", "save", "save_scene", "solve_figures"]
