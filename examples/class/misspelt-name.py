# A synthetic submission.
import numpy as np


# attempt 5914ace1cb
def sigmoid(z):
    z = np.asarray(z, dtype=float)
    e = np.exp(-np.abs(z))
    return np.where(z >= 0, 1 / (1 + e), e / (1 + e))


# attempt f46b911f97
def forward(X, w, b):
    z = np.zeros(len(X))
    for i in range(len(X)):
        z[i] = np.dot(X[i], w) + b
    return sigmoid(z), z


# attempt 1fe29aacea
def bce_loss(a, y, eps=1e-12):
    p = np.minimum(np.maximum(a, eps), 1 - eps)
    total = np.sum(y * np.log(p) + (1 - y) * np.log(1 - p))
    return float(-total / len(y))


# attempt f68fa624f7
def gradients(X, y, w, b):
    err = sigmoid(X @ w + b) - y
    return np.mean(X * err[:, None], axis=0), np.mean(err)


def check_gradient(X, y, w, b, dw, db, h=1e-6):
    def loss_at(weights, bias):
        a, _ = forward(X, weights, bias)
        return bce_loss(a, y)

    worst = abs(db - (loss_at(w, b + h) - loss_at(w, b - h)) / (2 * h))
    for i in range(len(w)):
        step = np.zeros(len(w))
        step[i] = h
        numeric = (loss_at(w + step, b) - loss_at(w - step, b)) / (2 * h)
        worst = max(worst, abs(dw[i] - numeric))
    return float(worst)


# attempt 5b61502dee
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


# attempt d2c4cba038
def relu_gradients(x, w, b, target):
    z = float(x @ w + b)
    a = max(0.0, z)
    dz = 2 * (a - target) if z > 0 else 0.0
    return (a - target) ** 2, dz * x, dz


q1_gradient = 0.0


q1_why = "D"


q2_cannot = "B"


q2_data = [(-3.0, 1), (-1.0, 0), (2.0, 0)]


q3_parameters = 768


q4_z = "−0.8"


q4_a = 0.69


q4_new_z = 0.8 - 0.7 + 1.5 - 0.4


q4_new_a = 0.23


q5_first_loss = 0.5


q5_xor = "B"


q1_in_words = "The ReLU is flat there, so nothing gets updated."


q2_in_words = "It shifts the line."
