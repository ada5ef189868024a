# A synthetic submission.
import numpy as np


# attempt 28b88073
def sigmoid(z):
    out = np.zeros(z.shape)
    for idx in np.ndindex(z.shape):
        if z[idx] >= 0:
            out[idx] = 1 / (1 + np.exp(-z[idx]))
        else:
            out[idx] = np.exp(z[idx]) / (1 + np.exp(z[idx]))
    return out


# attempt 7df3308ce5
def forward(X, w, b):
    z = np.zeros(len(X))
    for i in range(len(X)):
        z[i] = np.dot(X[i], w) + b
    return sigmoid(z), z


# attempt 73ae7c8f09
def bce_loss(a, y, eps=1e-8):
    a = np.clip(a, eps, 1 - eps)
    return float(-np.mean(y * np.log(a) + (1 - y) * np.log(1 - a)))


# attempt 4d67c98fb9
def gradients(X, y, w, b):
    a, _ = forward(X, w, b)
    error = a - y
    return X.T @ error / len(y), float(np.mean(error))


# attempt 24ba28a679
def check_grad(X, y, w, b, dw, db, h=1e-6):
    def L(w_, b_):
        return bce_loss(forward(X, w_, b_)[0], y)

    dw_num = np.zeros_like(w)
    for i in range(len(w)):
        w_p = w.copy(); w_p[i] += h
        w_m = w.copy(); w_m[i] -= h
        dw_num[i] = (L(w_p, b) - L(w_m, b)) / (2*h)
    db_num = (L(w, b+h) - L(w, b-h)) / (2*h)
    return max(np.max(np.abs(dw - dw_num)), abs(db - db_num))


def train_neuron(X, y, lr=0.5, steps=200, verbose=True):
    w, b, history = np.zeros(X.shape[1]), 0.0, []
    for _ in range(steps):
        history.append(bce_loss(forward(X, w, b)[0], y))
        dw, db = gradients(X, y, w, b)
        w += lr * dw
        b += lr * db
    return w, b, history


# attempt 5060487e15
def relu_gradients(x, w, b, target):
    z = (w * x).sum() + b
    a = max(0, z)
    loss = (a - target) ** 2
    dL_da = 2 * (a - target)
    da_dz = 1 if z > 0 else 0
    dz_dw = x
    return loss, dL_da * da_dz * dz_dw, dL_da * da_dz


q1_gradient = -2


q1_why = "c"


q2_cannot = "b"


q2_data = [(-1, 0), (1, 1)]


q3_parameters = 769


q4_z = "−0.8"


q4_a = 0.31


q4_new_z = 1.2


q4_new_a = 0.7685


q5_first_loss = np.log(2)


q5_xor = "B, E"


q1_in_words = "The gradient is too small."


q2_in_words = "It shifts the line."
