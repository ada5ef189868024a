from inputs import XOR, hidden_units_suffice, run_network

from neuronkit.suite import require, share


def run(student):
    return run_network(student.xor_network(any_shape=True))


def test_hidden_units(student):
    """The hidden units move the four corners to places that one line can split"""
    require(hidden_units_suffice(student.xor_network(any_shape=True)), "No output unit could get XOR from these.")


def test_three_corners(student):
    """The network does as well as one neuron can: three corners out of four"""
    require(sum(run(student)[1] == XOR) >= 3, "At least two corners are wrong.")


@share(3)
def test_four_corners(student):
    """The network gets all four corners right"""
    require(all(run(student)[1] == XOR), "At least one corner is wrong.")
