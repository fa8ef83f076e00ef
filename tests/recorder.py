"""A plugin that writes down every event of a match, with nothing hidden."""

import pickle

RECORDER = """
    import pickle
    from oldmaid_core import hookimpl

    @hookimpl
    def oldmaid_event(event):
        with open("events", "ab") as file:
            pickle.dump(event, file)
"""


def recorded():
    """All that really happened, if RECORDER was a plugin."""
    events = []
    with open("events", "rb") as file:
        while file.peek():
            events.append(pickle.load(file))
    return events
