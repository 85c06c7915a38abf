"""Fits one logistic regression. It runs as a child process, and reads and writes pickles on its pipes.

scikit-learn would take 60 MB of every web process for good, although only the first start needs it.
"""

import pickle
import sys

from sklearn.linear_model import LogisticRegression

if __name__ == "__main__":
    rows, labels, options = pickle.load(sys.stdin.buffer)
    fitted = LogisticRegression(**options).fit(rows, labels)
    pickle.dump((fitted.coef_, fitted.intercept_), sys.stdout.buffer)
