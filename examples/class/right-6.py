# A synthetic submission.
import numpy as np


# attempt 656472f1a3
def sigmoid(z):
    return np.exp(-np.logaddexp(0, -z))


# attempt 1a64e50cad
def forward(X, w, b):
    z = (X * w).sum(axis=1) + b
    a = sigmoid(z)
    return (a, z)


# attempt 66a260cd0b
def bce_loss(a, y, eps=1e-8):
    a = np.clip(a, eps, 1 - eps)
    return float(-np.mean(y * np.log(a) + (1 - y) * np.log(1 - a)))


# attempt 1130cbc97d
def gradients(X, y, w, b):
    m = X.shape[0]
    A, Z = forward(X, w, b)
    dZ = A - y
    dw = (1 / m) * np.dot(X.T, dZ)
    db = (1 / m) * np.sum(dZ)
    return dw, db


# attempt 2970ccec31
def check_grad(X, y, w, b, dw, db, h=1e-6):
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


# attempt 99570dc195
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


# attempt 1a358ca0
def relu_gradients(x, w, b, target):
    z = sum(xi * wi for xi, wi in zip(x, w)) + b
    a = z if z > 0 else 0.0
    g = 2 * (a - target) if z > 0 else 0.0
    return (a - target) ** 2, [g * xi for xi in x], g


q1_gradient = 0


q1_why = "C"


q2_cannot = "b"


q2_data = [(1, 0), (2, 1)]


q3_parameters = 769


q4_z = -0.8


q4_a = "0,31"


q4_new_z = 1.2


q4_new_a = 0.7685


q5_first_loss = 0.693


q5_xor = "eb"


q1_in_words = "It is dead."


q2_in_words = "It moves the threshold away from zero."
