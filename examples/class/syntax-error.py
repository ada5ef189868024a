# A synthetic submission.
import numpy as np


# attempt 236d6b987a
def sigmoid(z):
    return 0.5 * (1 + np.tanh(z / 2))


# attempt 318c3ba859
def forward(X, w, b):
    z = X @ w + b
    a = sigmoid(z)
    return a, z


def bce_loss(a, y, eps=1e-8):
    return -np.mean(y * np.log(a)


# attempt 572cb8d14c
def gradients(X, y, w, b):
    err = sigmoid(X @ w + b) - y
    return np.mean(X * err[:, None], axis=0), np.mean(err)


# attempt 178e4dc3a3
def check_grad(X, y, w, b, dw, db, h=1e-6):
    def loss(w, b):
        z = X @ w + b
        return np.mean(np.logaddexp(0, z) - y * z)

    num_w = np.array([(loss(w + h * e, b) - loss(w - h * e, b)) / (2 * h) for e in np.eye(len(w))])
    num_b = (loss(w, b + h) - loss(w, b - h)) / (2 * h)
    print("dw claimed:", dw, "numeric:", num_w)
    print("db claimed:", db, "numeric:", num_b)
    return max(np.abs(num_w - dw).max(), np.abs(num_b - db))


# attempt 3d51bcd77a
def train_neuron(X, y, lr=0.5, steps=200, verbose=True):
    w, b = np.zeros(X.shape[1]), 0.0
    history = np.empty(steps)
    for t in range(steps):
        history[t] = bce_loss(forward(X, w, b)[0], y)
        dw, db = gradients(X, y, w, b)
        w, b = w - lr * dw, b - lr * db
    if verbose:
        print("final loss", history[-1])
    return w, b, history


# attempt 425e49422a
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


q2_data = [(-3.0, 1), (-1.0, 0), (2.0, 0)]


q3_parameters = 768 + 1


q4_z = "−0.8"


q4_a = 0.69


q4_new_z = 1.2


q4_new_a = 0.23


q5_first_loss = 0.693


q5_xor = "eb"


q1_in_words = "It is dead."


q2_in_words = "It shifts the line."
