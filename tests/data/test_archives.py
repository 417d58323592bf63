"""The one opener of archives, which corpora and images share."""

import gzip

import pytest
from support.corpora import tarred, write, zipped

from lexprobe.data.files import read_members
from lexprobe.runtime.errors import UserError

MEMBERS = {"b.txt": b"two", "in/é.txt": b"three"}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.zip", zipped(MEMBERS)),
        ("a.zip", b"#!/bin/sh\n" + zipped(MEMBERS)),
        ("a.zip", gzip.compress(tarred(MEMBERS))),
        ("a.tar", zipped(MEMBERS)),
        ("a.tar", gzip.compress(tarred(MEMBERS))),
        ("a.tgz", gzip.compress(tarred(MEMBERS))),
        ("a.tgz", tarred(MEMBERS)),
    ],
    ids=range(7),
)
def test_an_archive_is_known_by_its_content(tmp_path, name, content):
    members = read_members(write(tmp_path / name, content), lambda name: name != "b.txt", 4)
    assert list(members) == [("b.txt", None), ("in/é.txt", b"thre")]


def test_an_archive_with_a_password_is_to_be_unpacked(tmp_path):
    content = bytearray(zipped(MEMBERS))
    content[content.index(b"PK\1\2") + 8] |= 1  # the flag of encryption
    with pytest.raises(UserError, match=r"a\.zip cannot be read .*password.*Unpack the archive"):
        list(read_members(write(tmp_path / "a.zip", bytes(content)), bool, 4))
