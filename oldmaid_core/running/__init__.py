"""A match from its plain description: in this process, in a worker, or on a cluster."""
