# %% [markdown]
# # Your first network
#
# One neuron lost to XOR. Three neurons beat it, but you had to choose their nine numbers yourself. Today a network
# finds its own numbers. Then the same code, with not a line changed, learns to read handwriting.
#
# The network has two layers. `H` **hidden** units each look at the inputs, and one sigmoid neuron looks at what they
# say. The hidden units use tanh in place of a step, because a step has no slope to learn from.
#
# | name | shape | what it holds |
# |---|---|---|
# | `X`, `y` | `(N, d)`, `(N,)` | `N` examples of `d` features, and their labels, each 0.0 or 1.0 |
# | `params["W1"]` | `(d, H)` | the hidden weights, with one column for each hidden unit |
# | `params["b1"]` | `(H,)` | the hidden biases |
# | `params["w2"]` | `(H,)` | the output neuron's weights |
# | `params["b2"]` | a number | the output neuron's bias |
#
# **How this is marked.** There are four functions and a class to write, a plot to draw, and a goal to reach. Hidden
# tests try your code on inputs of many sizes, down to `N = 1`, `d = 1` and `H = 1`.
#
# - Any correct way of writing them earns full marks. Loops, helpers and `print` are all fine.
# - Keep each name, the parameters and their defaults. If you define something twice, the last counts.
# - Return your results, and leave the arrays and dicts that you are given unchanged.
# - Shapes count: `(N, 1)` is not `(N,)`. So do the keys of a dict, in spelling and in number.
# - Build on your earlier functions. A mistake in one is charged once, and not again wherever you use it.


# %% [markdown]
# **Imports.** Graded code may use `numpy`, `matplotlib`, `tqdm` and Python's standard library. A function that uses any
# other import loses its points. An import that goes unused costs nothing.
#
# **Checking your work.** Run `python selfcheck.py` in this folder whenever you like. It tries a few public examples,
# and names common mistakes. The hidden tests try more, so a pass does not promise full marks. To see the demos, run
# `python first_network.py`. When you are done, hand in this file.


# %%
import matplotlib.pyplot as plt
import numpy as np


# %% [markdown]
# Two old friends come ready-made. Use them wherever you like.


# %%
def sigmoid(z):
    """The sigmoid of every entry of z."""
    return 1 / (1 + np.exp(-np.clip(z, -500, 500)))


def mean_loss(z, y):
    """The mean cross-entropy, straight from the scores z. z and y have shape (N,)."""
    return float(np.mean(np.logaddexp(0, z) - np.multiply(y, z)))


# %% [markdown]
# ## 1. Measure any slope: `numeric_gradient`
#
# Your first lie detector knew about one loss, of one neuron. This one is handed the function itself, so it will serve
# for every network that you ever write. For each entry of x in turn, move that entry a little each way, and hold the
# others still:
#
#     ∂f/(∂x_i) ≈ (f(x with x_i + h) - f(x with x_i - h))/(2h)
#
# `x` may be a matrix. `for index in np.ndindex(x.shape)` visits every entry of an array of any shape, as `x[index]`.
#
# **`numeric_gradient` is worth 16 points.**


# %%
def numeric_gradient(f, x, h=1e-5):
    """The two-sided finite difference of f, for each entry of x.

    f: a function that takes an array with the shape of x, and returns one number.
    x: an array of floats, of one or two dimensions.  h: the step, which may be large or small.
    Returns an array with the shape of x.

    Example: numeric_gradient(lambda v: v[0] * v[1] ** 2, np.array([2.0, 3.0])) is about [9.0, 12.0].
    """
    # Replace the next line with your code.
    raise NotImplementedError


# %% [markdown]
# ## 2. Break the tie: `init_params`
#
# One neuron could start at zero. A network cannot: hidden units that start alike get the same gradient, and stay alike
# for ever. So the weights start at random, from a normal distribution with a mean of 0. A unit with more inputs adds
# up more of them, so each is made smaller, and the score stays where tanh still has a slope:
#
# $$\text{standard deviation} = \frac{\text{scale}}{\sqrt{\text{the unit's number of inputs}}}$$
#
# Random need not mean unrepeatable. `rng = np.random.default_rng(7)` makes a **generator**, and
# `rng.normal(0, 0.5, size=(2, 3))` draws the same six numbers from it on every run. Use the generator that you are
# given, and no other. The `*` below means that `scale` must be passed by name, as in `scale=2.0`.
#
# **`init_params` is worth 14 points.**


# %%
def init_params(d, hidden, rng, *, scale=1.0):
    """The starting parameters of a network with d inputs and `hidden` hidden units.

    d, hidden: ints, 1 or more.  rng: a NumPy generator.  scale: a float above 0.
    Returns a dict with just these keys. From rng, draw W1 first (whole, or row by row), then w2, and nothing else.
      "W1": shape (d, hidden), normal, with a standard deviation of scale / sqrt(d).
      "b1": shape (hidden,), all zero.
      "w2": shape (hidden,), normal, with a standard deviation of scale / sqrt(hidden).
      "b2": the number 0.0.

    Example: init_params(1, 2, np.random.default_rng(0)) gives
    W1 = [[0.1257, -0.1321]], b1 = [0.0, 0.0], w2 = [0.4528, 0.0742] and b2 = 0.0.
    """
    # Replace the next line with your code.
    raise NotImplementedError


# %% [markdown]
# ## 3. There: `forward_pass`
#
# Each layer does what your one neuron did. The output neuron just takes h where it used to take X:
#
#     h = tanh(X W_1 + b_1)
#     z = h w_2 + b_2
#     a = σ(z)
#
# Keep all three, in a dict called the **cache**. You will need them on the way back.
#
# **`forward_pass` is worth 12 points.**


# %%
def forward_pass(params, X):
    """What each layer says about each row of X.

    params: a dict like that of `init_params`, with any values.  X: shape (N, d).
    Returns a dict with just these keys: "h", of shape (N, H), and "z" and "a", each of shape (N,).

    Example: W1 = [[0.5, -1]], b1 = [0, 1], w2 = [1, 2], b2 = 0.5 and X = [[2]] give
    h = [[0.7616, -0.7616]], z = [-0.2616] and a = [0.4350].
    """
    # Replace the next line with your code.
    raise NotImplementedError


# %% [markdown]
# ## 4. And back again: `backward_pass`
#
# You know the output neuron's gradient already. Write δ for the slope of the *mean* loss with respect to each
# example's score:
#
#     δ = (a - y)/N
#     ∂L/(∂w_2) = h^T δ
#     ∂L/(∂b_2) = Σ_i δ_i
#
# Nobody tells a hidden unit what it should have said. It takes a share of the output's blame instead, in proportion
# to the weight that joins them, and passes that through the slope of its own tanh. For example i and unit j:
#
#     Δ_(ij) = δ_i · (w_2)_j · (1 - h_(ij)^2)
#     ∂L/(∂W_1) = X^T Δ
#     ∂L/(∂(b_1)_j) = Σ_i Δ_(ij)
#
# That is **backpropagation**. Before you write it, work out the shape of Δ. `np.outer` may help you to build it.
# The point is the calculus, so this function may not call `numeric_gradient`.
#
# **`backward_pass` is worth 22 points.**


# %%
def backward_pass(params, cache, X, y):
    """The gradient of the mean loss with respect to every parameter, by the chain rule.

    params, X: as in `forward_pass`.  cache: what a correct `forward_pass` returns for them.  y: shape (N,).
    Returns a dict with the keys of params. Each gradient has the shape of its parameter.

    Example: the example of `forward_pass`, with y = [1], gives the gradients
    W1 = [[-0.4746, -0.9492]], b1 = [-0.2373, -0.4746], w2 = [-0.4303, 0.4303] and b2 = -0.5650.
    """
    # forbidden: numeric_gradient
    # Replace the next line with your code.
    raise NotImplementedError


# %% [markdown]
# ### Put it on trial
#
# The next cells measure each gradient with your `numeric_gradient`, and compare it with your calculus. All four numbers
# should be below `1e-6`. If only `W1` and `b1` are off, look at Δ.


# %%
def check_backward_pass():
    """Print how far each gradient is from its measurement, on a small random network."""
    rng = np.random.default_rng(1)
    X, y, params = rng.normal(size=(5, 2)), np.array([0.0, 1.0, 1.0, 0.0, 1.0]), init_params(2, 3, rng)
    claimed = backward_pass(params, forward_pass(params, X), X, y)
    for key, value in params.items():

        def loss_with(other, key=key, value=value):
            return mean_loss(forward_pass(params | {key: other.reshape(np.shape(value))}, X)["z"], y)

        measured = numeric_gradient(loss_with, np.array(value, dtype=float, ndmin=1))
        print(f"{key} is off by {np.abs(np.subtract(claimed[key], measured)).max():.1e}")


# %%
if __name__ == "__main__":
    try:
        check_backward_pass()
    except NotImplementedError:
        print("This demo needs a function that is not written yet.")
    except Exception as problem:
        print(f"This demo stopped with {problem!r}. The self-check will help you to find the cause.")


# %% [markdown]
# ## 5. Put it together: `Network`
#
# A **class** keeps a network's settings and what it has learnt in one object, which its methods call `self`. With `fit`
# to learn and `predict` to answer, yours is used just as the models of scikit-learn are. The learning is the gradient
# descent that you know, with four parameters to update in place of two.
#
# **`Network` is worth 18 points.**


# %%
class Network:
    """A network with one hidden layer, which sorts examples into two classes.

    Example: net = Network(hidden=2, lr=1.0, steps=2).fit(X, y), with X = [[1], [-1]] and y = [1, 0], gives
    net.losses = [0.6700, 0.6123], and net.predict(X) gives [1, 0].
    """

    def __init__(self, hidden=4, lr=1.0, steps=300, seed=0):
        self.hidden, self.lr, self.steps, self.seed = hidden, lr, steps, seed

    def fit(self, X, y):
        """Full-batch gradient descent, for exactly `self.steps` updates, which is 1 or more.

        X: shape (N, d).  y: shape (N,).
        Every call starts afresh, from `init_params` with its default scale and a new np.random.default_rng(self.seed).
        Sets self.params to the dict of parameters after the last update.
        Sets self.losses to a list with the mean loss of each step, taken before that step's update.
        Returns self.
        """
        # Replace the next line with your code.
        raise NotImplementedError

    def predict(self, X):
        """The label that the fitted network gives to each row of X: 1 where a > 0.5, and otherwise 0.

        X: shape (M, d), for any M.
        Returns an array of shape (M,). Ints, floats, and True and False are all fine.
        """
        # Replace the next line with your code.
        raise NotImplementedError


# %% [markdown]
# ### Watch it learn XOR
#
# Here is the same network after more and more steps. Nobody has told it which lines to draw.


# %%
def read_xor():
    table = np.loadtxt("data/xor.csv", delimiter=",", skiprows=1)
    return table[:, :2], table[:, 2]


def watch_xor(hidden, seed):
    """Shade the plane by the network's probability, at four moments of its training."""
    X, y = read_xor()
    across, up = np.meshgrid(*[np.linspace(-0.5, 1.5, 40)] * 2)
    _, panels = plt.subplots(1, 4, figsize=(12, 3.4), sharey=True, layout="constrained")
    for axes, steps in zip(panels, [1, 30, 60, 300], strict=True):
        net = Network(hidden=hidden, lr=1.0, steps=steps, seed=seed).fit(X, y)
        grid = np.reshape(forward_pass(net.params, np.column_stack([across.ravel(), up.ravel()]))["a"], across.shape)
        axes.contourf(across, up, grid, levels=np.linspace(0, 1, 12), cmap="RdBu_r", alpha=0.35)
        if grid.min() < 0.5 < grid.max():
            axes.contour(across, up, grid, levels=[0.5], colors="black")
        axes.scatter(*X[y == 0].T, marker="o", color="tab:blue", label="y = 0")
        axes.scatter(*X[y == 1].T, marker="x", color="tab:red", label="y = 1")
        axes.set(title=f"step {steps}: {np.sum(net.predict(X) == y)} of 4 right", xlabel="x1")
    panels[0].set_ylabel("x2")
    panels[0].legend(loc="lower center", ncols=2)
    plt.show()


# %%
if __name__ == "__main__":
    try:
        watch_xor(hidden=4, seed=0)
    except NotImplementedError:
        print("This demo needs a function that is not written yet.")
    except Exception as problem:
        print(f"This demo stopped with {problem!r}. The self-check will help you to find the cause.")


# %% [markdown]
# Two hidden units were enough by hand. Try `hidden=2` with a few seeds. Does gradient descent always find the answer
# that you know is there?


# %%
# 6. How many hidden units does XOR need? (10 points, marked by hand)
#
# Fit three networks to `X, y = read_xor()`, with 1, 2 and 8 hidden units, and the other settings at their defaults.
# Draw their three loss curves in one plot, with labelled axes and a legend. A member of staff marks it.
# Your answer to xor_plot:
...  # Replace this line with your code.


# %% [markdown]
# ## 7. Real handwriting: `digit_settings`
#
# Each example is now a handwritten digit, as 8 × 8 pixels, and the question is whether it is **odd**. Like XOR, this
# is too much for a straight line, since a 1, a 3 and a 7 look nothing alike. One neuron gets about 90% right.
#
# A network can learn its training examples by heart, so it is judged on others. The rows are split three ways:
#
# | rows | where | what they are for |
# |---|---|---|
# | 500 for training | `digits_training.csv` | `fit` learns from these |
# | 500 for practice | `digits_practice.csv` | you compare settings on these |
# | 797 held out | with the grader | your mark comes from these |
#
# Choose settings that get **at least 94% of the held-out rows** right. Reaching 92% earns half of the marks. You may
# have 1 to 16 hidden units, 1 to 300 steps, and a learning rate above 0 and up to 2. The grader trains a correct
# `Network` with your settings and `seed=0`, just as `try_settings` does. Type in the numbers that you choose, since the
# grader has no time to repeat a long search for them.
#
# The held-out score will differ a little from your practice score, so leave a margin, and aim for 96% in practice.
# The self-check only sees whether your settings are allowed.
#
# *The digits are from E. Alpaydin and C. Kaynak (1998),
# [Optical Recognition of Handwritten Digits](https://doi.org/10.24432/C50P49), UCI Machine Learning Repository, under
# [CC BY 4.0](https://creativecommons.org/licenses/by/4.0/). We shuffled and split the part that scikit-learn holds.*


# %%
def read_digits(name):
    """The pixels, scaled to lie between 0 and 1, and the labels: 1.0 for an odd digit."""
    table = np.loadtxt(name, delimiter=",", skiprows=1)
    return table[:, :-1] / 16, table[:, -1] % 2


def try_settings(settings):
    """Train with these settings, then draw the loss beside some practice digits that the network gets wrong."""
    (X, y), (new_X, new_y) = read_digits("digits_training.csv"), read_digits("digits_practice.csv")
    net = Network(**settings).fit(X, y)
    wrong = net.predict(new_X) != new_y
    left, right = plt.figure(figsize=(10, 3.5), layout="constrained").subfigures(1, 2)
    left.suptitle(f"{np.mean(net.predict(X) == y):.1%} right in training, {1 - wrong.mean():.1%} in practice")
    left.add_subplot(xlabel="step", ylabel="training loss").plot(net.losses)
    right.suptitle("Some that it gets wrong")
    for place, (pixels, label) in enumerate(zip(new_X[wrong][:10], new_y[wrong][:10], strict=True), start=1):
        axes = right.add_subplot(2, 5, place, title="is odd" if label else "is even", xticks=[], yticks=[])
        axes.imshow(pixels.reshape(8, 8), cmap="gray_r")
    plt.show()


# %%
if __name__ == "__main__":
    try:
        try_settings({"hidden": 2, "lr": 0.1, "steps": 100})
    except NotImplementedError:
        print("This demo needs a function that is not written yet.")
    except Exception as problem:
        print(f"This demo stopped with {problem!r}. The self-check will help you to find the cause.")


# %% [markdown]
# **`digit_settings` is worth 8 points.**


# %%
# A dict of the same form, with just the keys "hidden", "lr" and "steps".
digit_settings = ...


# %%
if __name__ == "__main__":
    try:
        try_settings(digit_settings)
    except NotImplementedError:
        print("This demo needs a function that is not written yet.")
    except Exception as problem:
        print(f"This demo stopped with {problem!r}. The self-check will help you to find the cause.")
