"""Grading inside otter-grader, Gradescope and nbgrader. These tools start us, and never run a student's code."""
