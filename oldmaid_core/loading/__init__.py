"""From names and files to objects: plugins, variants, tournaments and bots."""
