"""Readers that go wrong, in a module that parser processes can import without Django."""

import os


def hang(document):
    while True:
        pass


def die(document):
    os._exit(1)


def stumble(document):
    return 1 / 0


def gorge(document):
    return len(bytearray(450 * 1024 * 1024))
