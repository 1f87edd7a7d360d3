"""Loaded into every Python of a check. It has unittest, which writes no report, list its tests as TAP."""
import os
import sys


def _report(folder):
    import unittest

    def note(method, line):
        plain = getattr(unittest.TestResult, method)

        def noting(result, test, *details):
            if isinstance(result, unittest.TextTestResult) and (method != "addSubTest" or details[1]):
                with open(os.path.join(folder, "%d.tap" % os.getpid()), "a", encoding="utf-8") as file:
                    file.write(line % " ".join(test.id().split()).replace("#", "\\#") + "\n")
            return plain(result, test, *details)

        setattr(unittest.TestResult, method, noting)

    note("addSuccess", "ok - %s")
    for method in ("addFailure", "addError", "addSubTest", "addUnexpectedSuccess"):
        note(method, "not ok - %s")
    for method in ("addSkip", "addExpectedFailure"):
        note(method, "ok - %s # SKIP")


def _load():
    folder = os.path.dirname(os.path.abspath(__file__))
    words = getattr(sys, "orig_argv", getattr(sys, "argv", []))
    if any(word == "unittest" or word.endswith(".py") and ("test" in word or "manage" in word) for word in words):
        _report(folder)
    # The Python may have a file of this name of its own.
    sys.path[:] = [entry for entry in sys.path if os.path.abspath(entry) != folder]
    own = sys.modules.pop("sitecustomize")
    try:
        import sitecustomize  # noqa: F401
    except ImportError:
        sys.modules["sitecustomize"] = own


_load()
