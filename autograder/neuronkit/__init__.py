"""Auto-graded exercises with fair marks and feedback that names the mistake."""
