# A synthetic submission.
import numpy as np


# attempt 7deeeacbe2
def sigmoid(z):
    z = np.clip(z, -500, 500)
    return 1 / (1 + np.exp(-z))


# attempt a6bf46c69
def forward(X, w, b):
    z = X @ w + b
    a = sigmoid(z)
    return a, z


# attempt abf646e1f4
def bce_loss(a, y, eps=1e-8):
    a = np.clip(a, eps, 1 - eps)
    return float(-np.mean(y * np.log(a) + (1 - y) * np.log(1 - a)))


# attempt c313deef86
def gradients(X, y, w, b):
    err = sigmoid(X @ w + b) - y
    return np.mean(X * err[:, None], axis=0), np.mean(err)


# attempt 928ede0d7a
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


# attempt e0ca02135e
def train_neuron(features, labels, alpha=0.5, epochs=200, show=True):
    weights = np.zeros(len(features[0]))
    bias = 0
    losses = []
    while len(losses) < epochs:
        probs, _ = forward(features, weights, bias)
        losses.append(bce_loss(probs, labels))
        grad_w, grad_b = gradients(features, labels, weights, bias)
        weights -= alpha * grad_w
        bias -= alpha * grad_b
        if show:
            print(len(losses), losses[-1])
    return weights, bias, losses


# attempt 50d17f9aca
def relu_gradients(x, w, b, target):
    z = np.dot(w, x) + b
    if z <= 0:
        return target ** 2, np.zeros_like(w), 0.0
    return (z - target) ** 2, 2 * (z - target) * x, 2 * (z - target)


q1_gradient = 0.0


q1_why = "c"


q2_cannot = "b"


q2_data = [(-3.0, 1), (-1.0, 0), (2.0, 0)]


q3_parameters = 769


q4_z = -0.8


q4_a = "0,31"


q4_new_z = 0.8 - 0.7 + 1.5 - 0.4


q4_new_a = 0.77


q5_first_loss = np.log(2)


q5_xor = "eb"


q1_in_words = "The gradient is too small."


q2_in_words = "It makes the model non-linear."
