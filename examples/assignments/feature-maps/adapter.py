import numpy as np


def fit(student, X, y):
    model = student.Model()
    model.fit(X, y)
    return model.theta


def predict(student, X, theta):
    return student.Model(theta).predict(X)


def powers(student, k, x):
    return student.Model().powers(k, np.c_[np.ones(len(x)), x])


def sine(student, k, x):
    return student.Model().with_sine(k, np.c_[np.ones(len(x)), x])
