"""YAML files as people save them, read into nodes that know their places; and written."""
