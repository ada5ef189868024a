# A synthetic submission.
import numpy as np


# attempt aafd68373b
def sigmoid(z):
    return 0.5 * (1 + np.tanh(z / 2))


# attempt b42955d6f0
def forward(X, w, b):
    z = X @ w + b
    a = sigmoid(z)
    return a, z


def bce_loss(a, y, eps=1e-8):
    return -np.mean(y * np.log(a) + (1 - y) * np.log(1 - a))


# attempt 6b56d050cd
def gradients(X, y, w, b):
    m = X.shape[0]
    A, Z = forward(X, w, b)
    dZ = A - y
    dw = (1 / m) * np.dot(X.T, dZ)
    db = (1 / m) * np.sum(dZ)
    return dw, db


# attempt 515b4b1b75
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


# attempt 5db8dee081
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


# attempt 8d5685d624
def relu_gradients(x, w, b, target):
    z = (w * x).sum() + b
    a = max(0, z)
    loss = (a - target) ** 2
    dL_da = 2 * (a - target)
    da_dz = 1 if z > 0 else 0
    dz_dw = x
    return loss, dL_da * da_dz * dz_dw, dL_da * da_dz


q1_gradient = 0


q1_why = "c"


q2_cannot = "B"


q2_data = [(-1, 0), (1, 1)]


q3_parameters = 769


q4_z = -0.8


q4_a = 0.69


q4_new_z = 1.2


q4_new_a = 0.77


q5_first_loss = 0.693


q5_xor = "eb"


q1_in_words = "The gradient is too small."


q2_in_words = "It shifts the line."
