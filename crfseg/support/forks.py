"""A lock that no forked child finds taken."""

import os
import threading

# Held while shared state is changed or first built. A fork waits for it, so a child inherits that
# state whole, and no lock of a thread that it lacks.
NO_FORK = threading.RLock()

if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=NO_FORK.acquire, after_in_parent=NO_FORK.release, after_in_child=NO_FORK.release
    )
