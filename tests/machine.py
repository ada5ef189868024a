"""Running a command as it would run on another kind of machine, or for another user."""

import os
import sys

_HIDE_LANDLOCK = """
import errno, os, sys, pyseccomp
rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
rules.add_rule(pyseccomp.ERRNO(errno.ENOSYS), "landlock_create_ruleset")
rules.load()
os.execvp(sys.argv[1], sys.argv[1:])
"""
IS_ROOT = os.geteuid() == 0
ORDINARY_USER = 12345


def without_landlock(command):
    """The kernel then answers as one that was built without Landlock does."""
    return [sys.executable, "-c", _HIDE_LANDLOCK, *map(str, command)]


def as_ordinary_user(command):
    """Root's Python may be in a private folder, so the user keeps one privilege: to read any file."""
    if not IS_ROOT:
        return list(map(str, command))
    user = [f"--reuid={ORDINARY_USER}", f"--regid={ORDINARY_USER}", "--clear-groups"]
    return ["setpriv", *user, "--inh-caps=+dac_read_search", "--ambient-caps=+dac_read_search", *map(str, command)]
