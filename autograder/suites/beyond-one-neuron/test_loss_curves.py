from neuronkit.suite import mark_answer


def test_match(student, question):
    """Runs once for each curve."""
    mark_answer(student, question)
