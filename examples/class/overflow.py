# A synthetic submission.
import numpy as np


def sigmoid(z):
    return 1 / (1 + np.exp(-z))


# attempt b13192b704
def forward(inputs, weights, bias):
    scores = np.dot(inputs, weights) + bias
    return sigmoid(scores), scores


# attempt f49aea6429
def bce_loss(a, y, eps=1e-8):
    a = np.clip(a, eps, 1 - eps)
    return -(y @ np.log(a) + (1 - y) @ np.log(1 - a)) / y.size


# attempt 725822cb77
def gradients(X, y, w, b):
    err = sigmoid(X @ w + b) - y
    return np.mean(X * err[:, None], axis=0), np.mean(err)


# attempt efcefe2a1f
def check_grad(X, y, w, b, dw, db, h=1e-6):
    theta = np.append(w, b)
    f = lambda t: bce_loss(forward(X, t[:-1], t[-1])[0], y)
    numeric = [(f(theta + e) - f(theta - e)) / (2 * h) for e in h * np.eye(theta.size)]
    return float(np.abs(np.append(dw, db) - numeric).max())


# attempt fcb91ee9e5
def train_neuron(X, y, lr=0.5, steps=200, verbose=True):
    w = np.zeros(X.shape[1])
    b = 0.0
    history = []
    for t in range(steps):
        a, _ = forward(X, w, b)
        history.append(bce_loss(a, y))
        dw, db = gradients(X, y, w, b)
        w = w - lr * np.asarray(dw)
        b = b - lr * db
        if verbose and t % 20 == 0:
            print("step", t, "loss", history[-1])
    return w, b, history


# attempt f4597a1ecf
def relu_gradients(x, w, b, target):
    z = float(x @ w + b)
    a = max(0.0, z)
    dz = 2 * (a - target) if z > 0 else 0.0
    return (a - target) ** 2, dz * x, dz


q1_gradient = 0


q1_why = "C"


q2_cannot = "b"


q2_data = [(1, 0), (2, 1)]


q3_parameters = 768 + 1


q4_z = -0.8


q4_a = 0.31


q4_new_z = 1.2


q4_new_a = 0.77


q5_first_loss = 0.693


q5_xor = "B"


q1_in_words = "The gradient is too small."


q2_in_words = "It shifts the line."
