"""The learned order of the queue.

`features`, `model` and `learner` need NumPy or scikit-learn, which are slow to import. Only
`upkeep` imports them, and only when there is something to score.
"""
