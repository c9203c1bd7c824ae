"""Workers for the engines' tests. They live in a module that other processes can import."""

import os
import signal
import time
import warnings
from pathlib import Path

from spanbridge.errors import ConfigError, ModelError, SpanbridgeWarning


def make_worker():
    made = os.urandom(8)

    def work(item):
        match item:
            case "warn":
                warnings.warn("guessed something", SpanbridgeWarning, stacklevel=1)
            case "fail":
                raise ConfigError("a bad item; mend it")
            case "bug":
                raise ZeroDivisionError("a bug")
            case "die":
                os.kill(os.getpid(), signal.SIGKILL)
            case "who":
                return os.getpid(), made
            case Path():
                (item / str(os.getpid())).touch()
                time.sleep(600)
            case float():
                time.sleep(item)
        return item

    return work


def make_nothing():
    raise ModelError("no such model; check the name")
