# A synthetic submission.
import numpy as np


from scipy.special import expit


def sigmoid(z):
    return expit(z)


# attempt 7e3a0ea6e1
def forward(X, w, b):
    z = X @ w + b
    a = sigmoid(z)
    return a, z


# attempt 56b2217139
def bce_loss(a, y, eps=1e-8):
    total = 0.0
    for p, label in zip(a, y):
        p = min(max(p, eps), 1 - eps)
        if label == 1:
            total -= np.log(p)
        else:
            total -= np.log(1 - p)
    return total / len(y)


# attempt ae5cc0ff06
def gradients(X, y, w, b):
    err = sigmoid(X @ w + b) - y
    return np.mean(X * err[:, None], axis=0), np.mean(err)


# attempt 132b558fd
def check_grad(X, y, w, b, dw, db, h=1e-6):
    theta = np.append(w, b)
    f = lambda t: bce_loss(forward(X, t[:-1], t[-1])[0], y)
    numeric = [(f(theta + e) - f(theta - e)) / (2 * h) for e in h * np.eye(theta.size)]
    return float(np.abs(np.append(dw, db) - numeric).max())


# attempt d8bd37929d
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


# attempt 7e34893498
def relu_gradients(x, w, b, target):
    z = np.dot(w, x) + b
    if z <= 0:
        return target ** 2, np.zeros_like(w), 0.0
    return (z - target) ** 2, 2 * (z - target) * x, 2 * (z - target)


q1_gradient = 0


q1_why = "C"


q2_cannot = "b"


q2_data = [(-1, 0), (1, 1)]


q3_parameters = 769


q4_z = "−0.8"


q4_a = 0.31


q4_new_z = 1.2


q4_new_a = 0.77


q5_first_loss = np.log(2)


q5_xor = "B, E"


q1_in_words = "The ReLU is flat there, so nothing gets updated."


q2_in_words = "It shifts the line."
