# %% [markdown]
# # Your first network
#
# One neuron lost to XOR. Three neurons beat it, but you had to choose their nine numbers yourself. Today a network
# finds its own numbers. Then the same code, with not a line changed, learns to read handwriting.
#
# The network has two layers. `H` **hidden** units each look at the inputs, and one sigmoid neuron looks at what they
# say. The hidden units use $\tanh$ in place of a step, because a step has no slope to learn from.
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
# for every network that you ever write. For each entry of $x$ in turn, move that entry a little each way, and hold the
# others still:
#
# $$\frac{\partial f}{\partial x_i} \approx \frac{f(x \text{ with } x_i + h) - f(x \text{ with } x_i - h)}{2h}$$
#
# `x` may be a matrix. `for index in np.ndindex(x.shape)` visits every entry of an array of any shape, as `x[index]`.


# %%
def numeric_gradient(f, x, h=1e-5):
    """The two-sided finite difference of f, for each entry of x.

    f: a function that takes an array with the shape of x, and returns one number.
    x: an array of floats, of one or two dimensions.  h: the step, which may be large or small.
    Returns an array with the shape of x.

    Example: numeric_gradient(lambda v: v[0] * v[1] ** 2, np.array([2.0, 3.0])) is about [9.0, 12.0].
    """
    # BEGIN SOLUTION
    slopes = np.empty(x.shape)
    for entry in np.ndindex(x.shape):
        nudge = np.zeros(x.shape)
        nudge[entry] = h
        slopes[entry] = (f(x + nudge) - f(x - nudge)) / (2 * h)
    return slopes
    # END SOLUTION


# %% [markdown]
# ## 2. Break the tie: `init_params`
#
# One neuron could start at zero. A network cannot: hidden units that start alike get the same gradient, and stay alike
# for ever. So the weights start at random, from a normal distribution with a mean of 0. A unit with more inputs adds
# up more of them, so each is made smaller, and the score stays where $\tanh$ still has a slope:
#
# $$\text{standard deviation} = \frac{\text{scale}}{\sqrt{\text{the unit's number of inputs}}}$$
#
# Random need not mean unrepeatable. `rng = np.random.default_rng(7)` makes a **generator**, and
# `rng.normal(0, 0.5, size=(2, 3))` draws the same six numbers from it on every run. Use the generator that you are
# given, and no other. The `*` below means that `scale` must be passed by name, as in `scale=2.0`.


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
    # BEGIN SOLUTION
    first = rng.normal(0, scale / np.sqrt(d), (d, hidden))
    second = rng.normal(0, scale / np.sqrt(hidden), hidden)
    return {"W1": first, "b1": np.zeros(hidden), "w2": second, "b2": 0.0}
    # END SOLUTION


# %% [markdown]
# ## 3. There: `forward_pass`
#
# Each layer does what your one neuron did. The output neuron just takes $h$ where it used to take $X$:
#
# $$h = \tanh(X W_1 + b_1) \qquad\qquad z = h \, w_2 + b_2 \qquad\qquad a = \sigma(z)$$
#
# Keep all three, in a dict called the **cache**. You will need them on the way back.


# %%
def forward_pass(params, X):
    """What each layer says about each row of X.

    params: a dict like that of `init_params`, with any values.  X: shape (N, d).
    Returns a dict with just these keys: "h", of shape (N, H), and "z" and "a", each of shape (N,).

    Example: W1 = [[0.5, -1]], b1 = [0, 1], w2 = [1, 2], b2 = 0.5 and X = [[2]] give
    h = [[0.7616, -0.7616]], z = [-0.2616] and a = [0.4350].
    """
    # BEGIN SOLUTION
    said = np.tanh(X @ params["W1"] + params["b1"])
    scores = said @ params["w2"] + params["b2"]
    return {"h": said, "z": scores, "a": sigmoid(scores)}
    # END SOLUTION


# %% [markdown]
# ## 4. And back again: `backward_pass`
#
# You know the output neuron's gradient already. Write $\delta$ for the slope of the *mean* loss with respect to each
# example's score:
#
# $$\delta = \frac{a - y}{N} \qquad\qquad \frac{\partial L}{\partial w_2} = h^{\top} \delta \qquad\qquad
# \frac{\partial L}{\partial b_2} = \sum_i \delta_i$$
#
# Nobody tells a hidden unit what it should have said. It takes a share of the output's blame instead, in proportion
# to the weight that joins them, and passes that through the slope of its own $\tanh$. For example $i$ and unit $j$:
#
# $$\Delta_{ij} = \delta_i \cdot (w_2)_j \cdot (1 - h_{ij}^2) \qquad\qquad
# \frac{\partial L}{\partial W_1} = X^{\top} \Delta \qquad\qquad
# \frac{\partial L}{\partial (b_1)_j} = \sum_i \Delta_{ij}$$
#
# That is **backpropagation**. Before you write it, work out the shape of $\Delta$. `np.outer` may help you to build it.
# The point is the calculus, so this function may not call `numeric_gradient`.


# %%
def backward_pass(params, cache, X, y):
    """The gradient of the mean loss with respect to every parameter, by the chain rule.

    params, X: as in `forward_pass`.  cache: what a correct `forward_pass` returns for them.  y: shape (N,).
    Returns a dict with the keys of params. Each gradient has the shape of its parameter.

    Example: the example of `forward_pass`, with y = [1], gives the gradients
    W1 = [[-0.4746, -0.9492]], b1 = [-0.2373, -0.4746], w2 = [-0.4303, 0.4303] and b2 = -0.5650.
    """
    # forbidden: numeric_gradient
    # BEGIN SOLUTION
    miss = (cache["a"] - y) / len(y)
    blame = np.outer(miss, params["w2"]) * (1 - cache["h"] ** 2)
    return {"W1": X.T @ blame, "b1": blame.sum(axis=0), "w2": miss @ cache["h"], "b2": miss.sum()}
    # END SOLUTION


# %% [markdown]
# ### Put it on trial
#
# The next cells measure each gradient with your `numeric_gradient`, and compare it with your calculus. All four numbers
# should be below `1e-6`. If only `W1` and `b1` are off, look at $\Delta$.


# %% folded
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
    check_backward_pass()

# %% [markdown]
# ## 5. Put it together: `Network`
#
# A **class** keeps a network's settings and what it has learnt in one object, which its methods call `self`. With `fit`
# to learn and `predict` to answer, yours is used just as the models of scikit-learn are. The learning is the gradient
# descent that you know, with four parameters to update in place of two.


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
        # BEGIN SOLUTION
        self.params, self.losses = init_params(X.shape[1], self.hidden, np.random.default_rng(self.seed)), []
        for _ in range(self.steps):
            cache = forward_pass(self.params, X)
            self.losses += [mean_loss(cache["z"], y)]
            slopes = backward_pass(self.params, cache, X, y)
            self.params = {key: value - self.lr * slopes[key] for key, value in self.params.items()}
        return self
        # END SOLUTION

    def predict(self, X):
        """The label that the fitted network gives to each row of X: 1 where a > 0.5, and otherwise 0.

        X: shape (M, d), for any M.
        Returns an array of shape (M,). Ints, floats, and True and False are all fine.
        """
        # BEGIN SOLUTION
        return np.where(forward_pass(self.params, X)["a"] > 0.5, 1, 0)
        # END SOLUTION


# %% [markdown]
# ### Watch it learn XOR
#
# Here is the same network after more and more steps. Nobody has told it which lines to draw.


# %% folded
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
    watch_xor(hidden=4, seed=0)

# %% [markdown]
# Two hidden units were enough by hand. Try `hidden=2` with a few seeds. Does gradient descent always find the answer
# that you know is there?

# %% question xor_plot
# title: 6. How many hidden units does XOR need?
# ask: >
#   Fit three networks to `X, y = read_xor()`, with 1, 2 and 8 hidden units, and the other settings at their defaults.
#   Draw their three loss curves in one plot, with labelled axes and a legend. A member of staff marks it.
# kind: plot
# rubric: >
#   Three loss curves in one plot (4), labelled axes (2), and a legend that gives the sizes (2). The curve for 1 unit
#   stays near 0.69, and the other two fall close to 0 (2), unless a mistake in the code, which is charged there,
#   prevents it.
if __name__ == "__main__":
    for units in (1, 2, 8):
        plt.plot(Network(hidden=units).fit(*read_xor()).losses, label=f"hidden = {units}")
    plt.gca().set(title="Learning XOR", xlabel="step", ylabel="mean loss")
    plt.legend()
    plt.show()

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


# %% folded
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
    try_settings({"hidden": 2, "lr": 0.1, "steps": 100})

# %%
# A dict of the same form, with just the keys "hidden", "lr" and "steps".
digit_settings = {"hidden": 12, "lr": 1.75, "steps": 280}  # SOLUTION

# %%
if __name__ == "__main__":
    try_settings(digit_settings)
