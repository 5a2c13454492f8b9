"""Made-up text in which, as in real text, a few words are common and most are rare."""

import random
from itertools import accumulate, product

LATIN = ["".join(parts) for parts in product("bdfgklmnprst", "aeiou", "lmnrs", "aeiou", "kt")]
CHINESE = [chr(code) for code in range(0x5400, 0x5400 + len(LATIN))]
_WEIGHTS = list(accumulate(1 / rank for rank in range(3, len(LATIN) + 3)))


class Writer:
    def __init__(self, vocabulary=LATIN, seed=1):
        self.vocabulary = vocabulary
        self.chance = random.Random(seed)

    def words(self, count):
        return self.chance.choices(self.vocabulary, cum_weights=_WEIGHTS, k=count)

    def text(self, count):
        return self.join(self.words(count))

    def join(self, words):
        return ("" if self.vocabulary is CHINESE else " ").join(words)

    def edited(self, words):
        changed = set(self.chance.sample(range(len(words)), len(words) // 33))
        return [self.words(1)[0] if n in changed else word for n, word in enumerate(words)]

    def cut(self, words):
        start = self.chance.randrange(len(words) * 9 // 10)
        return words[:start] + words[start + len(words) // 10 :]
