"""Widgets, layout and wording. No maths."""
