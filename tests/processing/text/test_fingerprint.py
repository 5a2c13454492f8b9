import zlib

from processing.text.fingerprint import Fingerprint


def numbered(start, end):
    return Fingerprint.of([b"w%d" % number for number in range(start, end)])


def test_fingerprints_are_those_that_archives_already_hold():
    fingerprint = numbered(0, 200)
    assert (fingerprint.keys()[1], zlib.crc32(fingerprint.sketch)) == (5857241491, 98922872)


def test_likeness_follows_the_share_of_common_text():
    text = numbered(0, 900)
    assert text.likeness(text.sketch) == 1
    assert 0.4 < text.likeness(numbered(300, 1200).sketch) < 0.65
    assert text.likeness(numbered(900, 1800).sketch) < 0.15
