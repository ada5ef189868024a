# A synthetic submission.
import numpy as np


# attempt 57e00902c7
def sigmoid(z):
    return np.exp(-np.logaddexp(0, -z))


# attempt 9b49b64a08
def forward(X, w, b):
    z = X @ w + b
    a = sigmoid(z)
    return a, z


# attempt 831e398f10
def bce_loss(a, y, eps=1e-8):
    total = 0.0
    for p, label in zip(a, y):
        p = min(max(p, eps), 1 - eps)
        if label == 1:
            total -= np.log(p)
        else:
            total -= np.log(1 - p)
    return total / len(y)


# attempt c12a3af4d4
def gradients(X, y, w, b):
    a, _ = forward(X, w, b)
    dw = np.zeros_like(w)
    db = 0.0
    for i in range(len(y)):
        dw += (a[i] - y[i]) * X[i]
        db += a[i] - y[i]
    return dw / len(y), db / len(y)


# attempt ee26e87555
def check_grad(X, y, w, b, dw, db, h=1e-6):
    w = w.copy()
    diffs = []
    for j in range(len(w)):
        old = w[j]
        w[j] = old + h
        up = bce_loss(forward(X, w, b)[0], y)
        w[j] = old - h
        down = bce_loss(forward(X, w, b)[0], y)
        w[j] = old
        diffs.append(abs((up - down) / (2 * h) - dw[j]))
    up = bce_loss(forward(X, w, b + h)[0], y)
    down = bce_loss(forward(X, w, b - h)[0], y)
    diffs.append(abs((up - down) / (2 * h) - db))
    return max(diffs)


# attempt a6bf46c69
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


# attempt 8ec3baea9e
def relu_gradients(x, w, b, target):
    z = sum(xi * wi for xi, wi in zip(x, w)) + b
    a = z if z > 0 else 0.0
    g = 2 * (a - target) if z > 0 else 0.0
    return (a - target) ** 2, [g * xi for xi in x], g


q1_gradient = 0.0


q1_why = "c"


q2_cannot = "b"


q2_data = [(-3.0, 1), (-1.0, 0), (2.0, 0)]


q3_parameters = 768 + 1


q4_z = -0.8


q4_a = 0.31


q4_new_z = 0.8 - 0.7 + 1.5 - 0.4


q4_new_a = 0.7685


q5_first_loss = np.log(2)


q5_xor = "B, E"


q1_in_words = "The gradient is too small."


q2_in_words = "It makes the model non-linear."
