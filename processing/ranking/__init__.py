"""The learned order of the queue. Only `learner` needs scikit-learn, which is slow to import."""
