from hashlib import blake2b


def digest(*texts: str) -> int:
    """A 64-bit stand-in for the texts, for telling whether they have changed. Zero for none."""
    if not any(texts):
        return 0
    hashed = blake2b("\n".join(texts).encode(errors="replace"), digest_size=8)
    return int.from_bytes(hashed.digest(), signed=True)
