import os
import time
from random import Random
from uuid import UUID

_VERSION_AND_VARIANT = 0x7000_8000_0000_0000_0000
_RANDOM_BITS = 0x0FFF_3FFF_FFFF_FFFF_FFFF

_random = Random()
os.register_at_fork(after_in_child=_random.seed)


def uuid7() -> UUID:
    """Ids that grow with time are added at the end of an index, and not all over it.

    `uuid.uuid7` asks the system for each id's random bits, which hands the interpreter to another
    thread. Ids are no secret.
    """
    milliseconds = time.time_ns() // 1_000_000
    return UUID(
        int=milliseconds << 80 | _VERSION_AND_VARIANT | _random.getrandbits(76) & _RANDOM_BITS
    )
