"""Loaded into every Python of a check. It has unittest, which writes no report, list its tests as TAP."""
import os
import sys


def _report(folder):
    import re
    import unittest

    failed = set()

    def write(line, name):
        # A module that cannot be imported, or a class that cannot be set up, goes by its own name.
        name = re.sub(r"^unittest\.loader\._FailedTest\.|^(?:setUp|tearDown)(?:Class|Module) \((.*)\)$", lambda m: m.group(1) or "", name)
        # One test can fail many times, once for each subtest.
        if name in failed:
            return
        if line.startswith("not"):
            failed.add(name)
        try:
            with open(os.path.join(folder, "%d.tap" % os.getpid()), "a", encoding="utf-8") as file:
                file.write(line % " ".join(name.split()).replace("#", "\\#") + "\n")
        except OSError:
            pass

    def note(method, line):
        plain = getattr(unittest.TestResult, method)

        def noting(result, test, *details):
            if isinstance(result, unittest.TextTestResult) and (method != "addSubTest" or details[1]):
                write(line, test.id())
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
    # pytest expands this in the name of its report, so that a second run does not overwrite the first.
    os.environ["WORKBENCH_PYTHON"] = str(os.getpid())
    if "PYTEST_CURRENT_TEST" in os.environ:
        # A runner that a test starts reports on that test's samples, which may be meant to fail.
        os.environ["WORKBENCH_PYTHON"] = ".nested"
    # Before 3.10, Python does not say yet which module it is about to run.
    elif words[:1] == ["-m"] or any(word == "unittest" or word.endswith(".py") and ("test" in word or "manage" in word) for word in words):
        _report(folder)
    # The Python may have a file of this name of its own.
    sys.path[:] = [entry for entry in sys.path if os.path.abspath(entry) != folder]
    own = sys.modules.pop("sitecustomize")
    try:
        import sitecustomize  # noqa: F401
    except ImportError:
        sys.modules["sitecustomize"] = own


_load()
