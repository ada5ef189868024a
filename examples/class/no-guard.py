# A synthetic submission.
import numpy as np


# attempt 54626467ba
def sigmoid(z):
    z = np.asarray(z, dtype=float)
    e = np.exp(-np.abs(z))
    return np.where(z >= 0, 1 / (1 + e), e / (1 + e))


# attempt 9f84768b8c
def forward(X, w, b):
    z = np.zeros(len(X))
    for i in range(len(X)):
        z[i] = np.dot(X[i], w) + b
    return sigmoid(z), z


def bce_loss(a, y, eps=1e-8):
    return -np.mean(y * np.log(a) + (1 - y) * np.log(1 - a))


# attempt 10f5f554ed
def gradients(X, y, w, b):
    a, _ = forward(X, w, b)
    dw = np.zeros_like(w)
    db = 0.0
    for i in range(len(y)):
        dw += (a[i] - y[i]) * X[i]
        db += a[i] - y[i]
    return dw / len(y), db / len(y)


# attempt fc1ce3bc0c
def check_grad(X, y, w, b, dw, db, h=1e-6):
    def loss(w, b):
        z = X @ w + b
        return np.mean(np.logaddexp(0, z) - y * z)

    num_w = np.array([(loss(w + h * e, b) - loss(w - h * e, b)) / (2 * h) for e in np.eye(len(w))])
    num_b = (loss(w, b + h) - loss(w, b - h)) / (2 * h)
    print("dw claimed:", dw, "numeric:", num_w)
    print("db claimed:", db, "numeric:", num_b)
    return max(np.abs(num_w - dw).max(), np.abs(num_b - db))


# attempt c9eb25f8a1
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


# attempt f83a828159
def relu_gradients(x, w, b, target):
    z = (w * x).sum() + b
    a = max(0, z)
    loss = (a - target) ** 2
    dL_da = 2 * (a - target)
    da_dz = 1 if z > 0 else 0
    dz_dw = x
    return loss, dL_da * da_dz * dz_dw, dL_da * da_dz


q1_gradient = 0


q1_why = "C"


q2_cannot = "B"


q2_data = [(1, 0), (2, 1)]


q3_parameters = 768 + 1


q4_z = "−0.8"


q4_a = 0.31


q4_new_z = 1.2


q4_new_a = 0.77


q5_first_loss = np.log(2)


q5_xor = "eb"


q1_in_words = "The ReLU is flat there, so nothing gets updated."


q2_in_words = "It makes the model non-linear."
