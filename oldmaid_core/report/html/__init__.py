"""The self-contained pages. Each picture's figures have a file, and its markup a template."""
